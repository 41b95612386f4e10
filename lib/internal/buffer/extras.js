// The parts of `buffer` that few programs use.

const { isAnyArrayBuffer, typedArrayKind, validateBytes } = require('internal/buffer/bytes');
const { normalizeEncoding } = require('internal/buffer/encodings');
const { invalidArgType, invalidState, missingArgs } = require('internal/errors');
const { getFlag } = require('internal/process/start');

const binding = internalBinding('buffer');
const TRANSCODABLE = ['utf8', 'utf16le', 'latin1', 'ascii'];

/** @param {Uint8Array} bytes @param {Fields} [options] */
function inspectBuffer(bytes, options) {
  const shown = Math.trunc(Math.min(bytes.length, require('buffer').INSPECT_MAX_BYTES));
  const hidden = bytes.length - shown;
  let text = binding.decode(bytes, 'hex', 0, shown).replace(/..(?!$)/g, '$& ');
  if (hidden > 0) text += ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}`;
  const extra = options ? inspectExtraProperties(/** @type {Uint8Array & Fields} */ (bytes), options) : '';
  if (extra !== '') text += bytes.length > 0 ? `, ${extra}` : extra;
  const name = bytes.constructor?.name;
  return `<${typeof name === 'string' ? name : 'Buffer'} ${text}>`;
}

/** @param {Uint8Array & Fields} bytes @param {Fields} options */
function inspectExtraProperties(bytes, options) {
  const keys = Reflect.ownKeys(bytes)
    .slice(bytes.length)
    .filter((key) => options.showHidden || Object.prototype.propertyIsEnumerable.call(bytes, key));
  if (keys.length === 0) return '';
  const properties = Object.fromEntries(keys.map((key) => [key, bytes[key]]));
  const { inspect } = require('internal/util/inspect');
  return inspect(properties, { ...options, breakLength: Infinity, compact: true }).slice(2, -2);
}

/** @param {unknown} input */
function checkedInput(input) {
  if (typedArrayKind(input) === undefined && !isAnyArrayBuffer(input)) {
    throw invalidArgType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
  }
  if (/** @type {Fields} */ (/** @type {Fields} */ (input).buffer ?? input).detached)
    throw invalidState('Cannot validate on a detached buffer');
  return input;
}

/** @param {Uint8Array} source @param {unknown} fromEncoding @param {unknown} toEncoding */
function transcode(source, fromEncoding, toEncoding) {
  validateBytes(source, 'source');
  if (source.length === 0) return require('buffer').Buffer.alloc(0);
  const from = normalizeEncoding(fromEncoding);
  const to = normalizeEncoding(toEncoding);
  if (from && to && TRANSCODABLE.includes(from) && TRANSCODABLE.includes(to))
    return binding.transcode(source, from, to);
  const code = 'U_ILLEGAL_ARGUMENT_ERROR';
  throw Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno: 1 });
}

/** @param {string} message */
const invalidCharacter = (message) =>
  new (require('internal/dom_exception').DOMException)(message, 'InvalidCharacterError');

/** @param {unknown} input */
function atob(input) {
  if (arguments.length === 0) throw missingArgs('input');
  const text = binding.atob(`${input}`);
  if (typeof text === 'string') return text;
  throw invalidCharacter(text === 0 ? 'Invalid character' : 'The string to be decoded is not correctly encoded.');
}

/** @param {unknown} input */
function btoa(input) {
  if (arguments.length === 0) throw missingArgs('input');
  const text = binding.btoa(`${input}`);
  if (typeof text !== 'string') throw invalidCharacter('Invalid character');
  return text;
}

let hasWarned = false;

/** @param {Function} callee */
function warnOfConstructor(callee) {
  if (hasWarned) return;
  if (!getFlag('pending-deprecation') && require('internal/callers').isCalledFromPackage(callee)) return;
  hasWarned = true;
  process.emitWarning(
    'Buffer() is deprecated due to security and usability issues. ' +
      'Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.',
    'DeprecationWarning',
    'DEP0005',
  );
}

module.exports = {
  atob,
  btoa,
  inspectBuffer,
  isAscii: (/** @type {unknown} */ input) => binding.isAscii(checkedInput(input)),
  isUtf8: (/** @type {unknown} */ input) => binding.isUtf8(checkedInput(input)),
  transcode,
  warnOfConstructor,
};
