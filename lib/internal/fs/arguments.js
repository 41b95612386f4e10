// What programs pass to `fs`, checked as Node checks it and turned into what the binding takes.

const { classOf } = require('internal/class_of');
const { validateAbortSignal, validateInt32, validateInteger, validateUint32 } = require('internal/validators');

const errors = () => require('internal/errors');

const READ_ONLY = 0;
const WRITE_ONLY = 0o1;
const READ_WRITE = 0o2;
const CREATE = 0o100;
const EXCLUSIVE = 0o200;
const TRUNCATE = 0o1000;
const APPEND = 0o2000;
const SYNC = 0o4010000;

const FLAG_SYNTAX = /^(?:([ra]s?|s[ra])|([wa]x?|x[wa]))\+?$/;
const NO_OPTIONS = Object.freeze({ __proto__: null });

/** @param {unknown} value @returns {value is Uint8Array} */
const isBytes = (value) => classOf(value) === 'Uint8Array';

/** @param {unknown} value @returns {FilePath} */
function toPath(value, name = 'path') {
  let path = value;
  if (typeof path !== 'string') {
    if (!isBytes(path)) path = require('internal/url/file_url').toPathIfFileURL(path);
    if (typeof path !== 'string' && !isBytes(path))
      throw errors().invalidArgType(name, ['string', 'Buffer', 'URL'], path);
  }
  if (typeof path === 'string' ? path.includes('\0') : path.includes(0))
    throw errors().invalidArgValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  return path;
}

/** @param {string | Uint8Array} path @returns {string} */
const pathText = (path) => (typeof path === 'string' ? path : require('buffer').Buffer.from(path).toString());

/** @param {unknown} fd @returns {number} */
function toDescriptor(fd) {
  if (typeof fd !== 'number' || (fd | 0) !== fd || fd < 0) validateInt32(fd, 'fd', 0);
  return fd;
}

/** @param {unknown} file a path or a descriptor */
const toFile = (file) => (typeof file === 'number' && (file | 0) === file ? toDescriptor(file) : toPath(file));

/** @param {unknown} flags @returns {number} */
function toFlags(flags) {
  if (flags === undefined || flags === null || flags === 'r') return READ_ONLY;
  if (typeof flags === 'number') {
    validateInt32(flags, 'flags');
    return flags;
  }
  if (flags === 'w') return WRITE_ONLY | CREATE | TRUNCATE;
  if (typeof flags !== 'string' || !FLAG_SYNTAX.test(flags)) throw errors().invalidArgValue('flags', flags);
  /** @param {string} letter @param {number} bits */
  const when = (letter, bits) => (flags.includes(letter) ? bits : 0);
  const access = when('+', READ_WRITE) || (flags.includes('r') ? READ_ONLY : WRITE_ONLY);
  return access | when('w', CREATE | TRUNCATE) | when('a', CREATE | APPEND) | when('x', EXCLUSIVE) | when('s', SYNC);
}

/** @param {unknown} value @param {number} [fallback] @returns {number} */
function toMode(value, fallback, name = 'mode') {
  let mode = value ?? fallback ?? value;
  if (typeof mode === 'string') {
    if (!/^[0-7]+$/.test(mode))
      throw errors().invalidArgValue(name, mode, 'must be a 32-bit unsigned integer or an octal string');
    mode = Number.parseInt(mode, 8);
  }
  validateUint32(mode, name);
  return mode;
}

/** The mode of `access` or `copyFile`. @param {unknown} mode @returns {number} */
function toModeBits(mode) {
  if (mode === undefined || mode === null) return 0;
  if (typeof mode !== 'number')
    throw errors().codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'mode must be int32 or null/undefined');
  if (mode > -1 && mode < 8) return Math.trunc(mode) | 0;
  const message = Number.isFinite(mode) ? 'mode is out of range: >= 0 && <= 7' : 'mode is out of range';
  throw errors().codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @param {unknown} id @param {string} name @returns {number} */
function toOwnerId(id, name) {
  validateInteger(id, name, -1, 2 ** 32 - 1);
  return id;
}

/** @param {unknown} time @returns {number} seconds */
function toUnixTimestamp(time, name = 'time') {
  if (typeof time === 'string' && !Number.isNaN(+time)) return +time;
  if (Number.isFinite(time)) return /** @type {number} */ (time) < 0 ? Date.now() / 1000 : /** @type {number} */ (time);
  if (classOf(time) === 'Date') return /** @type {Date} */ (time).getTime() / 1000;
  throw errors().invalidArgType(name, ['Date', 'Time in seconds'], time);
}

/** @param {unknown} encoding */
function validateEncoding(encoding) {
  if (!encoding || encoding === 'utf8' || encoding === 'buffer') return;
  if (require('internal/buffer/encodings').normalizeEncoding(encoding) === undefined)
    throw errors().invalidArgValue('encoding', encoding, 'is invalid encoding');
}

/**
 * Options for which a string stands for the encoding.
 * @param {unknown} value
 * @returns {Fields & { signal?: Signal }}
 */
function toOptions(value) {
  if (value === undefined || value === null || typeof value === 'function') return NO_OPTIONS;
  const options = /** @type {Fields & { signal?: Signal }} */ (typeof value === 'string' ? { encoding: value } : value);
  if (typeof options !== 'object') throw errors().invalidArgType('options', ['string', 'Object'], value);
  validateEncoding(options.encoding);
  if (options.signal !== undefined) validateAbortSignal(options.signal, 'options.signal');
  return options;
}

/** @param {unknown} encoding */
const isUtf8 = (encoding) => encoding === 'utf8' || encoding === 'utf-8';

/** Whether the binding must give a name as bytes. @param {unknown} encoding */
const needsBytes = (encoding) => Boolean(encoding) && !isUtf8(encoding);

/** @param {TextOrBytes} name as the binding gave it @param {unknown} encoding */
const encodeName = (name, encoding) =>
  typeof name === 'string' || encoding === 'buffer' ? name : /** @type {NodeBuffer} */ (name).toString(encoding);

/** @param {Signal} signal */
const abortError = (signal) => new (errors().AbortError)(undefined, { cause: signal.reason });

/** @param {Signal | undefined} signal */
function checkAborted(signal) {
  if (signal?.aborted) throw abortError(signal);
}

module.exports = {
  checkAborted,
  encodeName,
  isBytes,
  isUtf8,
  needsBytes,
  pathText,
  toDescriptor,
  toFile,
  toFlags,
  toMode,
  toModeBits,
  toOptions,
  toOwnerId,
  toPath,
  toUnixTimestamp,
};
