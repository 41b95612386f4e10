const { Buffer } = require('buffer');
const { isUint8Array, windowOn } = require('internal/buffer/bytes');
const { normalizeEncoding } = require('internal/buffer/encodings');

/**
 * The first `held` bytes of `partial` begin a character of `total` bytes.
 * @typedef {{ encoding: import('internal/buffer/encodings').Encoding, partial: Uint8Array, held: number, total: number }} State
 */

const { decode } = internalBinding('buffer');
const errors = () => require('internal/errors');
const kState = Symbol('state');

/** @param {State} state @param {number} held @param {number} total */
function hold(state, held, total) {
  state.held = held;
  state.total = held > 0 ? total : 0;
}

/** Notes how many bytes at the end must wait for more. @param {State} state @param {Uint8Array} bytes */
function findPartial(state, bytes) {
  const { length } = bytes;
  switch (state.encoding) {
    case 'utf8':
      for (let count = 1; count <= 3 && count <= length; count++) {
        const byte = bytes[length - count];
        if (byte >> 6 === 0b10) continue;
        const total = byte < 0xc0 || byte >= 0xf8 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
        return hold(state, count < total ? count : 0, total);
      }
      return hold(state, 0, 0);
    case 'utf16le':
      if (length === 3 && state.held > 0 && bytes[1] >> 2 === 0x36) return hold(state, 3, 4);
      if (length % 2 === 1) return hold(state, 1, 2);
      return hold(state, bytes[length - 1] >> 2 === 0x36 ? 2 : 0, 4);
    case 'base64':
    case 'base64url':
      return hold(state, length % 3, 3);
  }
}

/** @param {object} decoder @returns {State} */
function stateOf(decoder) {
  const state = /** @type {{ [kState]?: State }} */ (decoder)?.[kState];
  if (state === undefined) throw errors().invalidThis('StringDecoder');
  return state;
}

/** @typedef {Fields & { write(bytes: unknown): string, end(bytes?: unknown): string }} Decoder */

/** Packages inherit from it with `StringDecoder.call(this)`, so it cannot be a class. */
const StringDecoder = /** @type {new (name?: unknown) => Decoder} */ (
  /** @type {Function} */ (
    /** @this {Decoder} */ function StringDecoder(/** @type {unknown} */ name) {
      const encoding = normalizeEncoding(name);
      if (encoding === undefined) throw errors().unknownEncoding(name);
      this.encoding = encoding;
      this[kState] = { encoding, partial: Buffer.alloc(4), held: 0, total: 0 };
    }
  )
);

/** @typedef {unknown} StringDecoder */

const members = {
  /** @param {unknown} input */
  write(input) {
    if (typeof input === 'string') return input;
    if (!ArrayBuffer.isView(input)) throw errors().invalidArgType('buf', ['Buffer', 'TypedArray', 'DataView'], input);
    const state = stateOf(this);
    if (input.byteLength === 0) return '';
    let bytes = isUint8Array(input) ? input : windowOn(input, 0, input.byteLength);
    if (state.held > 0) bytes = Buffer.concat([windowOn(state.partial, 0, state.held), bytes]);
    findPartial(state, bytes);
    const end = bytes.length - state.held;
    if (state.held > 0) state.partial.set(windowOn(bytes, end, bytes.length));
    return Buffer.prototype.toString.call(bytes, state.encoding, 0, end);
  },

  /** @param {unknown} [input] */
  end(input) {
    const text = input === undefined ? '' : this.write(input);
    const state = stateOf(this);
    const { held } = state;
    hold(state, 0, 0);
    return held > 0 ? text + decode(state.partial, state.encoding, 0, held) : text;
  },

  /** @param {Uint8Array} input @param {number} offset */
  text(input, offset) {
    hold(stateOf(this), 0, 0);
    return this.write(input.slice(offset));
  },

  get lastChar() {
    return stateOf(this).partial;
  },

  get lastNeed() {
    return stateOf(this).total - stateOf(this).held;
  },

  get lastTotal() {
    return stateOf(this).total;
  },
};
Object.defineProperties(StringDecoder.prototype, Object.getOwnPropertyDescriptors(members));

module.exports = { StringDecoder };
