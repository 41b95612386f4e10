const { Buffer } = require('buffer');
const { classOf } = require('internal/class_of');
const { codedError, fromHost, invalidArgType } = require('internal/errors');

/** @param {unknown} value @returns {value is ArrayBuffer} */
const isAnyArrayBuffer = (value) => classOf(value).endsWith('ArrayBuffer');

/** A Buffer over the same memory. @param {ArrayBuffer | ArrayBufferView} source @returns {NodeBuffer} */
const viewOf = (source) =>
  ArrayBuffer.isView(source) ? Buffer.from(source.buffer, source.byteOffset, source.byteLength) : Buffer.from(source);

/** A Buffer that shares its memory with nothing. @param {ArrayBuffer | ArrayBufferView} source @returns {NodeBuffer} */
function copyOf(source) {
  const view = viewOf(source);
  const copy = Buffer.allocUnsafeSlow(view.length);
  copy.set(view);
  return copy;
}

/** @param {unknown} value @param {string} name @param {string[]} [alternatives] what else the caller accepts */
function requireBytes(value, name, alternatives = []) {
  if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return viewOf(value);
  throw invalidArgType(name, ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView', ...alternatives], value);
}

/** Undoes what the host did to carry an OpenSSL error across. @param {Error & { code?: string, isPlain?: boolean, opensslErrorStack?: unknown }} error */
function restoreError(error) {
  if (error?.isPlain === undefined) return error;
  if (error.isPlain && error.code !== undefined) Object.setPrototypeOf(error, error.constructor.prototype);
  delete error.isPlain;
  if (error.opensslErrorStack !== undefined)
    error.opensslErrorStack = /** @type {string} */ (error.opensslErrorStack).split('\n');
  return error;
}

/** @template T @param {() => T} call */
function onHost(call) {
  try {
    return call();
  } catch (error) {
    throw restoreError(/** @type {Error} */ (error));
  }
}

/** @param {Parameters<typeof fromHost>[0]} data an error as an event carries it */
const errorFromEvent = (data) => restoreError(fromHost(data));

/** @param {string} message */
const invalidCryptoState = (message) => codedError(Error, 'ERR_CRYPTO_INVALID_STATE', message);

/** @type {Set<string>} */
const warnedCodes = new Set();

/** @param {string} message @param {string} code */
function warnOnce(message, code) {
  if (warnedCodes.has(code)) return;
  warnedCodes.add(code);
  process.emitWarning(message, 'DeprecationWarning', code);
}

module.exports = {
  copyOf,
  errorFromEvent,
  invalidCryptoState,
  isAnyArrayBuffer,
  onHost,
  requireBytes,
  viewOf,
  warnOnce,
};
