// The class behind every Buffer, and the checks that its methods share. `buffer` gives it those methods.

/** The most bytes that the engine lets an ArrayBuffer hold. */
const MAX_LENGTH = 2 ** 31 - 1;
const MAX_STRING_LENGTH = 2 ** 30 - 1;

const errors = () => require('internal/errors');

/** Makes Buffers without the checks and the warning of `new Buffer`. */
class Bytes extends Uint8Array {
  /** @param {unknown} source @param {number} [offset] @param {number} [length] */
  // The default constructor spreads its arguments, which is slower.
  constructor(source, offset, length) {
    super(/** @type {ArrayBuffer} */ (source), offset, length);
  }
}

const TypedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

/** The name of a typed array's class, whatever its prototype says, or undefined for any other value. */
const typedArrayKind = /** @type {(value: unknown) => string | undefined} */ (
  Function.prototype.call.bind(
    /** @type {{ get: Callback }} */ (Object.getOwnPropertyDescriptor(TypedArrayPrototype, Symbol.toStringTag)).get,
  )
);

/** @param {unknown} value @returns {value is Uint8Array} */
const isUint8Array = (value) => typedArrayKind(value) === 'Uint8Array';

/** @param {unknown} value @returns {value is ArrayBuffer} */
function isAnyArrayBuffer(value) {
  const kind = require('internal/class_of').classOf(value);
  return kind === 'ArrayBuffer' || kind === 'SharedArrayBuffer';
}

/** @param {unknown} value @param {string} name */
function validateBytes(value, name) {
  if (typedArrayKind(value) !== 'Uint8Array') throw errors().invalidArgType(name, ['Buffer', 'Uint8Array'], value);
}

/** @param {unknown} value @param {string} name */
function validateOffset(value, name, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value === 'number' && value >>> 0 === value && value <= max) return;
  void require('internal/validators').validateInteger(value, name, 0, max);
}

/** @param {string} [name] */
function outOfBounds(name) {
  const message = name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds';
  return errors().codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message);
}

/** A plain view of part of any view's bytes. @param {ArrayBufferView} view @param {number} start @param {number} end */
const windowOn = (view, start, end) => new Uint8Array(view.buffer, view.byteOffset + start, end - start);

module.exports = {
  Bytes,
  MAX_LENGTH,
  MAX_STRING_LENGTH,
  TypedArrayPrototype,
  isAnyArrayBuffer,
  isUint8Array,
  outOfBounds,
  typedArrayKind,
  validateBytes,
  validateOffset,
  windowOn,
};
