// A Buffer's methods, apart from those for numbers.

const {
  Bytes,
  TypedArrayPrototype,
  isUint8Array,
  outOfBounds,
  validateBytes,
  validateOffset,
  windowOn,
} = require('internal/buffer/bytes');
const { normalizeEncoding, requireEncoding } = require('internal/buffer/encodings');

/** @typedef {import('internal/buffer/encodings').Encoding} Encoding */

/** Node's limit. The engine could hold a longer string, but the host could never take it back. */
const MAX_DECODED_LENGTH = 0x1fffffe8;

const binding = internalBinding('buffer');
const { fill: fillWithByte, indexOf: indexOfByte, lastIndexOf: lastIndexOfByte } = TypedArrayPrototype;
const errors = () => require('internal/errors');

/** @param {unknown} value @param {number} length an index from the start, or if negative from the end */
function clampIndex(value, length) {
  const index = Math.trunc(/** @type {number} */ (value)) || 0;
  return index < 0 ? Math.max(index + length, 0) : Math.min(index, length);
}

/** @param {unknown} value */
function toIndex(value) {
  const number = +(/** @type {number} */ (value));
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? Math.floor(number) : 0;
}

/** @param {Uint8Array} bytes @param {Encoding} encoding @param {number} start @param {number} end */
function decode(bytes, encoding, start, end) {
  if (end - start > MAX_DECODED_LENGTH) {
    const message = `Cannot create a string longer than 0x${MAX_DECODED_LENGTH.toString(16)} characters`;
    throw errors().codedError(Error, 'ERR_STRING_TOO_LONG', message);
  }
  return binding.decode(bytes, encoding, start, end);
}

/** @param {unknown} text */
function validateText(text) {
  if (typeof text !== 'string')
    throw errors().codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'argument must be a string');
}

/** @param {Uint8Array} bytes @param {unknown} value @param {unknown} offset @param {unknown} encoding @param {boolean} back */
function search(bytes, value, offset, encoding, back) {
  if (!ArrayBuffer.isView(bytes)) void require('internal/validators').validateBuffer(bytes);
  if (typeof offset === 'string') return search(bytes, value, undefined, offset, back);
  let from = +(/** @type {number} */ (offset));
  if (Number.isNaN(from)) from = back ? bytes.byteLength : 0;
  if (typeof value === 'number') {
    const haystack = isUint8Array(bytes)
      ? bytes
      : windowOn(bytes, 0, /** @type {ArrayBufferView} */ (bytes).byteLength);
    return (back ? lastIndexOfByte : indexOfByte).call(haystack, value & 255, from);
  }
  if (typeof value === 'string') return binding.indexOf(bytes, value, requireEncoding(encoding), from, back);
  if (isUint8Array(value)) return binding.indexOf(bytes, value, normalizeEncoding(encoding) ?? 'utf8', from, back);
  throw errors().invalidArgType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
}

/** @param {Uint8Array} bytes @param {16 | 32 | 64} bits */
function swap(bytes, bits) {
  if (bytes.length % (bits / 8) !== 0) {
    throw errors().codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${bits}-bits`);
  }
  binding.swap(bytes, bits);
  return bytes;
}

/** @param {Uint8Array} bytes @param {unknown} start @param {unknown} end */
function subarray(bytes, start, end) {
  const { length } = bytes;
  const from = start === undefined ? 0 : clampIndex(start, length);
  const to = end === undefined ? length : clampIndex(end, length);
  return new Bytes(bytes.buffer, bytes.byteOffset + from, to > from ? to - from : 0);
}

/** @type {Record<string, { method(this: Uint8Array, ...args: unknown[]): unknown }['method']>} */
const methods = {
  /** @param {Uint8Array} target @param {unknown} targetStart @param {unknown} sourceStart @param {unknown} sourceEnd */
  copy(target, targetStart, sourceStart, sourceEnd) {
    if (!ArrayBuffer.isView(this)) validateBytes(this, 'source');
    if (!ArrayBuffer.isView(target)) validateBytes(target, 'target');
    const size = this.byteLength;
    const at = targetStart === undefined ? 0 : toIndex(targetStart);
    if (at < 0) throw errors().outOfRange('targetStart', '>= 0', at);
    const start = sourceStart === undefined ? 0 : toIndex(sourceStart);
    if (start < 0 || start > size) throw errors().outOfRange('sourceStart', `>= 0 && <= ${size}`, start);
    const end = sourceEnd === undefined ? size : toIndex(sourceEnd);
    if (end < 0) throw errors().outOfRange('sourceEnd', '>= 0', end);
    const count = Math.min(end - start, size - start, target.byteLength - at);
    if (count <= 0) return 0;
    const destination = isUint8Array(target)
      ? target
      : windowOn(target, 0, /** @type {ArrayBufferView} */ (target).byteLength);
    destination.set(windowOn(this, start, start + count), at);
    return count;
  },

  /** @this {Uint8Array} @param {unknown} encoding @param {number} start @param {number} [end] */
  toString(encoding, start, end) {
    const { length } = this;
    const from = start > 0 ? Math.trunc(start) : 0;
    const to = end === undefined || end > length ? length : Math.trunc(end) || 0;
    return to > from ? decode(this, requireEncoding(encoding), from, to) : '';
  },

  /** @param {Uint8Array} other */
  equals(other) {
    validateBytes(other, 'otherBuffer');
    return this.byteLength === other.byteLength && binding.compare(this, other) === 0;
  },

  inspect(_depth, options) {
    return require('internal/buffer/extras').inspectBuffer(this, /** @type {Fields} */ (options));
  },

  /** @param {Uint8Array} target @param {number} [sourceEnd] */
  compare(target, targetStart = 0, targetEnd = target?.length, sourceStart = 0, sourceEnd = undefined) {
    validateBytes(target, 'target');
    if (sourceEnd === undefined) sourceEnd = this.length;
    validateOffset(targetStart, 'targetStart');
    validateOffset(targetEnd, 'targetEnd', target.length);
    validateOffset(sourceStart, 'sourceStart');
    validateOffset(sourceEnd, 'sourceEnd', this.length);
    if (arguments.length === 1) return binding.compare(this, target);
    return binding.compare(subarray(this, sourceStart, sourceEnd), subarray(target, targetStart, targetEnd));
  },

  // As in Node, these are functions that `new` can be used on.
  indexOf: function indexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, false);
  },

  lastIndexOf: function lastIndexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, true);
  },

  includes: function includes(value, offset, encoding) {
    return search(this, value, offset, encoding, false) !== -1;
  },

  /** @param {unknown} value @param {number | undefined} offset @param {number | undefined} end @param {unknown} encoding */
  fill(value, offset, end, encoding) {
    const isText = typeof value === 'string';
    if (isText && (offset === undefined || typeof offset === 'string')) {
      encoding = offset;
      offset = undefined;
    } else if (isText && typeof end === 'string') {
      encoding = end;
      end = undefined;
    }
    const known = isText ? normalizeEncoding(encoding) : 'utf8';
    if (known === undefined) {
      void require('internal/validators').validateString(encoding, 'encoding');
      throw errors().unknownEncoding(encoding);
    }
    const from = offset === undefined ? 0 : offset;
    const to = offset === undefined || end === undefined ? this.length : end;
    validateOffset(from, 'offset');
    validateOffset(to, 'end', this.length);
    if (from >= to) return this;
    if (to > this.byteLength) throw outOfBounds();
    if (isText ? value === '' : !ArrayBuffer.isView(value)) fillWithByte.call(this, value, from, to);
    else if (!binding.fill(this, value, known, from, to)) throw errors().invalidArgValue('value', value);
    return this;
  },

  /** @param {string} text @param {number} offset @param {number | undefined} length @param {unknown} encoding */
  write(text, offset, length, encoding) {
    const size = this.length;
    if (offset === undefined || (length === undefined && typeof offset === 'string')) {
      encoding = offset;
      offset = 0;
      length = undefined;
    } else if (typeof length === 'string') {
      encoding = length;
      length = undefined;
    }
    validateOffset(offset, 'offset', size);
    if (length !== undefined) validateOffset(length, 'length', size);
    const known = encoding ? requireEncoding(encoding) : 'utf8';
    validateText(text);
    return binding.write(this, text, known, offset, Math.min(length ?? size, size - offset));
  },

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },

  subarray(start, end) {
    return subarray(this, start, end);
  },

  slice(start, end) {
    return subarray(this, start, end);
  },

  swap16() {
    return swap(this, 16);
  },

  swap32() {
    return swap(this, 32);
  },

  swap64() {
    return swap(this, 64);
  },
};
methods.toLocaleString = methods.toString;

// Undocumented, but packages call them for speed.
for (const name of ['ascii', 'base64', 'base64url', 'latin1', 'hex', 'ucs2', 'utf8']) {
  const encoding = requireEncoding(name);
  const refusesExcess = ['ascii', 'latin1', 'utf8'].includes(name);
  /** @param {number} start @param {number} [given] */
  methods[`${name}Slice`] = function (start = 0, given = undefined) {
    const end = given ?? this.length;
    if (start > this.length) throw outOfBounds('start');
    if (start < 0 || end < 0 || end > this.length) {
      throw errors().codedError(RangeError, 'ERR_OUT_OF_RANGE', 'Index out of range');
    }
    return decode(this, encoding, start >>> 0, end >>> 0);
  };
  /** @param {string} text @param {number} offset @param {number} [given] */
  methods[`${name}Write`] = function (text, offset = 0, given = undefined) {
    const length = given ?? this.length - offset;
    validateText(text);
    if (offset < 0 || offset > this.length) throw outOfBounds('offset');
    if (length < 0 || (refusesExcess && length > this.length - offset)) throw outOfBounds('length');
    return binding.write(this, text, encoding, offset >>> 0, Math.min(length, this.length - offset) >>> 0);
  };
}

module.exports = { methods };
