// Header compression. The encoder keeps no table, so a block may be made at any time before it is sent.

const { Buffer } = require('buffer');
const { ConnectionError, ErrorCode } = require('internal/http2/frames');
const { CODE_LENGTHS, STATIC_FIELDS } = require('internal/http2/tables');

/** @typedef {[name: string, value: string, isSensitive?: boolean]} Field */

const FIELD_OVERHEAD = 32;
const END_MARK = 256;

/** @param {Field} field */
const sizeOf = (field) => field[0].length + field[1].length + FIELD_OVERHEAD;
const damaged = () => new ConnectionError(ErrorCode.compression, 'A header block cannot be decoded');

/** Each code with a 1 in front of it, which tells codes of different lengths apart. @type {Map<number, number>} */
const symbols = new Map();
for (let length = 1, code = 0; length <= 30; length++, code *= 2) {
  const digit = length.toString(36);
  for (let at = CODE_LENGTHS.indexOf(digit); at >= 0; at = CODE_LENGTHS.indexOf(digit, at + 1)) {
    symbols.set(2 ** length + code++, at);
  }
}

/** @param {Uint8Array} bytes */
function expand(bytes) {
  const text = Buffer.allocUnsafe(bytes.length * 2);
  let length = 0;
  let code = 1;
  for (let index = 0; index < bytes.length; index++) {
    for (let shift = 7; shift >= 0; shift--) {
      code = (code << 1) | ((bytes[index] >> shift) & 1);
      const symbol = code < 32 ? undefined : symbols.get(code);
      if (symbol === undefined) continue;
      if (symbol === END_MARK) throw damaged();
      text[length++] = symbol;
      code = 1;
    }
  }
  // What is left must be fewer than eight bits, all of them set.
  if (code > 0xff || (code & (code + 1)) !== 0) throw damaged();
  return /** @type {string} */ (text.toString('latin1', 0, length));
}

class Decoder {
  /** Newest first. @type {Field[]} */
  #table = [];
  size = 0;
  #capacity;
  #allowedCapacity;
  /** @type {Uint8Array} */
  #bytes = new Uint8Array(0);
  #at = 0;

  /** @param {number} capacity */
  constructor(capacity) {
    this.#capacity = this.#allowedCapacity = capacity;
  }

  /** @param {number} capacity that the peer has been told it may use */
  allow(capacity) {
    this.#allowedCapacity = Math.max(this.#allowedCapacity, capacity);
  }

  /** @param {Uint8Array} block */
  decode(block) {
    this.#bytes = block;
    this.#at = 0;
    /** @type {Field[]} */
    const fields = [];
    while (this.#at < block.length) {
      const first = block[this.#at];
      if (first >= 0x80) fields.push(this.#entry(this.#integer(0x7f)));
      else if (first >= 0x40) fields.push(this.#remember(this.#literal(0x3f, false)));
      else if (first >= 0x20) this.#resize(this.#integer(0x1f));
      else fields.push(this.#literal(0x0f, first >= 0x10));
    }
    return fields;
  }

  /** @param {number} mask of the bits that the first byte gives it */
  #integer(mask) {
    let value = this.#bytes[this.#at++] & mask;
    for (let scale = 1, more = value === mask; more; scale *= 0x80) {
      const byte = this.#bytes[this.#at++];
      if (byte === undefined || scale > 2 ** 28) throw damaged();
      value += (byte & 0x7f) * scale;
      more = byte >= 0x80;
    }
    return value;
  }

  /** @returns {string} */
  #text() {
    const isCoded = this.#bytes[this.#at] >= 0x80;
    const length = this.#integer(0x7f);
    this.#at += length;
    if (this.#at > this.#bytes.length) throw damaged();
    const bytes = this.#bytes.subarray(this.#at - length, this.#at);
    return isCoded ? expand(bytes) : Buffer.from(bytes.buffer, bytes.byteOffset, length).toString('latin1');
  }

  /** @param {number} index */
  #entry(index) {
    const field = STATIC_FIELDS[index - 1] ?? this.#table[index - 1 - STATIC_FIELDS.length];
    if (field === undefined) throw damaged();
    return field;
  }

  /** @param {number} mask @param {boolean} isSensitive @returns {Field} */
  #literal(mask, isSensitive) {
    const index = this.#integer(mask);
    return [index === 0 ? this.#text() : this.#entry(index)[0], this.#text(), isSensitive];
  }

  /** @param {Field} field */
  #remember(field) {
    this.#table.unshift(field);
    this.size += sizeOf(field);
    this.#resize(this.#capacity);
    return field;
  }

  /** @param {number} capacity */
  #resize(capacity) {
    if (capacity > this.#allowedCapacity) throw damaged();
    this.#capacity = capacity;
    while (this.size > capacity) this.size -= sizeOf(/** @type {Field} */ (this.#table.pop()));
  }
}

const nameIndexes = new Map(STATIC_FIELDS.map(([name], place) => [name, place + 1]));

/** As characters that stand for bytes. @param {number} value @param {number} mask @param {number} lead */
function integer(value, mask, lead) {
  if (value < mask) return String.fromCharCode(lead | value);
  let text = String.fromCharCode(lead | mask);
  let rest = value - mask;
  for (; rest >= 0x80; rest >>>= 7) text += String.fromCharCode((rest & 0x7f) | 0x80);
  return text + String.fromCharCode(rest);
}

/** @param {string} text */
const counted = (text) => integer(text.length, 0x7f, 0) + text;

/** Declares a table of no size, which suits whatever size the peer allows. */
const NO_TABLE = '\x20';

/** @param {Field[]} fields @returns {Uint8Array} */
function encode(fields) {
  let text = NO_TABLE;
  for (const [name, value, isSensitive] of fields) {
    const index = nameIndexes.get(name) ?? 0;
    text += integer(index, 0x0f, isSensitive ? 0x10 : 0) + (index === 0 ? counted(name) : '') + counted(value);
  }
  return Buffer.from(text, 'latin1');
}

module.exports = { Decoder, encode, sizeOf };
