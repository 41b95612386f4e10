// `Buffer.from`, `Buffer.alloc` and the other functions of the constructor.

const {
  Bytes,
  MAX_LENGTH,
  isAnyArrayBuffer,
  isUint8Array,
  outOfBounds,
  typedArrayKind,
  validateBytes,
  validateOffset,
  windowOn,
} = require('internal/buffer/bytes');
const { normalizeEncoding, requireEncoding } = require('internal/buffer/encodings');
const { fill } = require('internal/buffer/methods').methods;

const binding = internalBinding('buffer');
const errors = () => require('internal/errors');

/** @param {unknown} size */
function allocate(size) {
  if (typeof size !== 'number' || !(size >= 0 && size <= MAX_LENGTH)) {
    void require('internal/validators').validateNumber(size, 'size', 0, MAX_LENGTH);
  }
  return new Bytes(size);
}

/** From this length on, base64 is decoded straight into the guest's memory, which saves the host a buffer and a copy. */
const LONG_BASE64 = 1 << 16;

/** @param {string} text @param {unknown} name */
function fromString(text, name) {
  const encoding = typeof name === 'string' && name !== '' ? requireEncoding(name) : 'utf8';
  if (text.length < LONG_BASE64 || !encoding.startsWith('base64')) return binding.encode(text, encoding);
  const digits = text.length - (text.endsWith('==') ? 2 : Number(text.endsWith('=')));
  const bytes = new Bytes(Math.floor((digits * 3) / 4));
  const size = binding.write(bytes, text, encoding, 0, bytes.length);
  return size === bytes.length ? bytes : new Bytes(windowOn(bytes, 0, size));
}

/** @param {ArrayBuffer} memory @param {number} offset @param {number | undefined} length */
function fromArrayBuffer(memory, offset, length) {
  const start = +offset || 0;
  const room = memory.byteLength - start;
  if (room < 0) throw outOfBounds('offset');
  if (length === undefined) return new Bytes(memory, start);
  const size = Math.max(+length || 0, 0);
  if (size > room) throw outOfBounds('length');
  return new Bytes(memory, start, size);
}

/** @param {ArrayLike<number>} items */
function fromItems(items) {
  if (typeof items.length !== 'number' || !(items.length > 0)) return new Bytes(0);
  const bytes = new Bytes(items.length);
  bytes.set(items);
  return bytes;
}

/** @typedef {ArrayLike<number> & Fields & { [Symbol.toPrimitive]?: Callback }} Source what an object may turn out to be */

/** @param {Source | string | null | undefined} value @param {unknown} [encodingOrOffset] @param {unknown} [length] @returns {Uint8Array} */
function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') return fromString(value, encodingOrOffset);
  if (typeof value === 'object' && value !== null) {
    if (typedArrayKind(value) !== undefined) return value.length === 0 ? new Bytes(0) : new Bytes(value);
    if (Array.isArray(value)) return fromItems(value);
    if (isAnyArrayBuffer(value))
      return fromArrayBuffer(
        value,
        /** @type {number} */ (encodingOrOffset),
        /** @type {number | undefined} */ (length),
      );
    const inner = value.valueOf?.();
    if (inner !== value && inner !== null && (typeof inner === 'string' || typeof inner === 'object')) {
      return from(/** @type {Source | string} */ (inner), encodingOrOffset, length);
    }
    if (value.length !== undefined || isAnyArrayBuffer(value.buffer)) return fromItems(value);
    if (value.type === 'Buffer' && Array.isArray(value.data)) return fromItems(value.data);
    const text =
      typeof value[Symbol.toPrimitive] === 'function' && /** @type {Callback} */ (value[Symbol.toPrimitive])('string');
    if (typeof text === 'string') return fromString(text, encodingOrOffset);
  }
  const expected = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'];
  throw errors().invalidArgType('first argument', expected, value);
}

const statics = {
  /** Programs read it to size their own buffers. No Buffer here shares memory with another. */
  poolSize: 8192,
  from,

  /** @param {Uint8Array} view @param {number} [offset] @param {number} [length] */
  copyBytesFrom(view, offset = 0, length = undefined) {
    if (typedArrayKind(view) === undefined) throw errors().invalidArgType('view', ['TypedArray'], view);
    validateOffset(offset, 'offset');
    if (offset >= view.length) return new Bytes(0);
    if (length !== undefined) validateOffset(length, 'length');
    const end = Math.min(view.length, offset + (length ?? Infinity));
    return new Bytes(windowOn(view, offset * view.BYTES_PER_ELEMENT, end * view.BYTES_PER_ELEMENT));
  },

  of: (/** @type {number[]} */ ...items) => fromItems(items),

  /** @param {unknown} size @param {unknown} [value] @param {unknown} [encoding] */
  alloc: function alloc(size, value, encoding) {
    const bytes = allocate(size);
    return value === undefined || value === 0 || size === 0
      ? bytes
      : fill.call(bytes, value, 0, bytes.length, encoding);
  },

  // Old programs call these with `new`, which a method would refuse.
  allocUnsafe: function allocUnsafe(/** @type {unknown} */ size) {
    return allocate(size);
  },
  allocUnsafeSlow: function allocUnsafeSlow(/** @type {unknown} */ size) {
    return allocate(size);
  },

  isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes,

  /** @param {unknown} a @param {unknown} b */
  compare(a, b) {
    validateBytes(a, 'buf1');
    validateBytes(b, 'buf2');
    return binding.compare(a, b);
  },

  isEncoding: (/** @type {unknown} */ name) =>
    typeof name === 'string' && name !== '' && normalizeEncoding(name) !== undefined,

  /** @param {unknown} list @param {number} [length] */
  concat(list, length) {
    if (!Array.isArray(list)) throw errors().invalidArgType('list', 'Array', list);
    if (list.length === 0) return new Bytes(0);
    if (length !== undefined) validateOffset(length, 'length');
    let total = 0;
    for (let index = 0; index < list.length; index++) {
      if (!isUint8Array(list[index])) validateBytes(list[index], `list[${index}]`);
      total += list[index].byteLength;
    }
    const size = length ?? total;
    const joined = allocate(size);
    for (let index = 0, at = 0; index < list.length && at < size; index++) {
      const part = list[index];
      const count = part.byteLength;
      if (count > 0) joined.set(at + count > size ? windowOn(part, 0, size - at) : part, at);
      at += count;
    }
    return joined;
  },

  /** @param {unknown} value @param {unknown} [encoding] */
  byteLength(value, encoding) {
    if (typeof value === 'string') return binding.byteLength(value, normalizeEncoding(encoding) ?? 'utf8');
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
    throw errors().invalidArgType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
  },
};

module.exports = { allocate, statics };
