// The errors of `node:sqlite`, whose wording differs from that of Node's other modules.

const { classOf } = require('internal/class_of');

/**
 * Unlike Node's other errors, these do not show their code in their stack.
 * @param {ErrorConstructor} Base
 * @param {string} code
 * @param {string} message
 * @param {object} [fields]
 */
const nativeError = (Base, code, message, fields) => Object.assign(new Base(message), { code }, fields);

/** @param {string} name @param {string} expected */
const invalidArgument = (name, expected) =>
  nativeError(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" argument must be ${expected}.`);

/** @param {string} message */
const invalidState = (message) => nativeError(Error, 'ERR_INVALID_STATE', message);

/**
 * @template T
 * @param {string} expected
 * @param {(value: unknown) => boolean} accepts
 * @returns {(value: unknown, name: string, otherwise?: T) => T} which takes undefined only if given an `otherwise`
 */
const argument =
  (expected, accepts) =>
  (value, name, ...otherwise) => {
    if (value === undefined && otherwise.length > 0) return /** @type {T} */ (otherwise[0]);
    if (accepts(value)) return /** @type {T} */ (value);
    throw invalidArgument(name, expected);
  };

/** @type {ReturnType<typeof argument<boolean>>} */
const toBoolean = argument('a boolean', (value) => typeof value === 'boolean');
/** @type {ReturnType<typeof argument<string>>} */
const toText = argument('a string', (value) => typeof value === 'string');
/** @type {ReturnType<typeof argument<number>>} */
const toInteger = argument('an integer', (value) => typeof value === 'number' && (value | 0) === value);
/** @type {ReturnType<typeof argument<Record<string, unknown>>>} */
const toOptions = argument('an object', (value) => Object(value) === value);
/** @type {ReturnType<typeof argument<Function | undefined>>} */
const toCallback = argument('a function', (value) => typeof value === 'function');
/** @type {ReturnType<typeof argument<Uint8Array>>} */
const toBytes = argument('a Uint8Array', (value) => classOf(value) === 'Uint8Array');

/** A file's name, or a `file:` URL, which SQLite reads itself. @param {unknown} path */
function toLocation(path) {
  const href = /** @type {{ href?: unknown } | undefined} */ (path)?.href;
  if (typeof href === 'string' && !href.startsWith('file:'))
    throw nativeError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file:');
  const isBytes = classOf(path) === 'Uint8Array';
  const location = isBytes
    ? require('buffer')
        .Buffer.from(/** @type {Uint8Array} */ (path))
        .toString()
    : (href ?? path);
  if (typeof location === 'string' && !location.includes('\0')) return location;
  throw invalidArgument('path', 'a string, Uint8Array, or URL without null bytes');
}

module.exports = {
  invalidArgument,
  invalidState,
  nativeError,
  toBoolean,
  toBytes,
  toCallback,
  toInteger,
  toLocation,
  toOptions,
  toText,
};
