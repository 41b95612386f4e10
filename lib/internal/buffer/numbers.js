// A Buffer's methods that read and write numbers.

const { outOfBounds } = require('internal/buffer/bytes');

/** @typedef {(this: Uint8Array, ...args: number[]) => unknown} Method its arguments are yet to be checked */

const errors = () => require('internal/errors');
const scratch = new Uint8Array(8);
const scratchView = new DataView(scratch.buffer);

/** @param {unknown} value @param {string} name @param {number} min @param {number} max */
function badPosition(value, name, min, max) {
  if (typeof value !== 'number') return errors().invalidArgType(name, 'number', value);
  if (Math.floor(value) !== value) return errors().outOfRange(name, 'an integer', value);
  return max < 0 ? outOfBounds() : errors().outOfRange(name, `>= ${min} and <= ${max}`, value);
}

/** @param {Uint8Array} bytes @param {unknown} offset @param {number} size */
function checkOffset(bytes, offset, size) {
  if (typeof offset !== 'number' || bytes[offset] === undefined || bytes[offset + size - 1] === undefined) {
    throw badPosition(offset, 'offset', 0, bytes.length - size);
  }
}

/** @param {number | bigint} value @param {number} size @param {boolean} signed */
function badValue(value, size, signed) {
  const bits = size * 8 - (signed ? 1 : 0);
  const n = typeof value === 'bigint' ? 'n' : '';
  const power = `2${n} ** ${bits}${n}`;
  const range =
    size > 4
      ? `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}`
      : `>= ${signed ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`;
  return errors().outOfRange('value', range, value);
}

/**
 * The reader and writer of an integer of one to six bytes.
 * @param {number} size @param {boolean} signed @param {boolean} little
 * @returns {Method[]}
 */
function integer(size, signed, little) {
  const last = size - 1;
  // Where the bytes are, from the least significant up.
  const first = little ? 0 : last;
  const step = little ? 1 : -1;
  const span = 2 ** (size * 8);
  const min = signed ? -span / 2 : 0;
  const max = min + span - 1;
  return [
    function (offset = 0) {
      if (typeof offset !== 'number' || this[offset] === undefined || this[offset + last] === undefined) {
        checkOffset(this, offset, size);
      }
      const at = offset + first;
      let value = this[at];
      if (size > 1) value |= this[at + step] << 8;
      if (size > 2) value |= this[at + step * 2] << 16;
      if (size > 3) value += this[at + step * 3] * 2 ** 24;
      if (size > 4) value += (this[at + step * 4] + (size > 5 ? this[at + step * 5] << 8 : 0)) * 2 ** 32;
      return value > max ? value - span : value;
    },
    function (input, offset = 0) {
      const value = +input;
      if (value < min || value > max) throw badValue(value, size, signed);
      if (typeof offset !== 'number' || this[offset] === undefined || this[offset + last] === undefined) {
        checkOffset(this, offset, size);
      }
      const at = offset + first;
      this[at] = value;
      if (size > 1) this[at + step] = value >> 8;
      if (size > 2) this[at + step * 2] = value >> 16;
      if (size > 3) this[at + step * 3] = value >> 24;
      if (size > 4) this[at + step * 4] = Math.floor(value / 2 ** 32);
      if (size > 5) this[at + step * 5] = Math.floor(value / 2 ** 40);
      return offset + size;
    },
  ];
}

/**
 * The same where each call says how many bytes.
 * @param {boolean} signed @param {boolean} little
 * @returns {Method[]}
 */
function anyInteger(signed, little) {
  /** @type {Method[][]} */
  const bySize = [];
  /** @param {unknown} offset @param {number} size */
  const pairFor = (offset, size) => {
    if (!Number.isInteger(size) || size < 1 || size > 6) throw badPosition(size, 'byteLength', 1, 6);
    if (offset === undefined) throw badPosition(offset, 'offset', 0, 0);
    bySize[size] ??= integer(size, signed, little);
    return bySize[size];
  };
  return [
    function (offset, size) {
      return pairFor(offset, size)[0].call(this, offset);
    },
    function (value, offset, size) {
      return pairFor(offset, size)[1].call(this, value, offset);
    },
  ];
}

/**
 * The same for a type that a DataView converts.
 * @param {'Float32' | 'Float64' | 'BigInt64' | 'BigUint64'} type @param {boolean} little
 * @returns {Method[]}
 */
function converted(type, little) {
  const size = type === 'Float32' ? 4 : 8;
  const load = /** @type {Function} */ (scratchView[`get${type}`]).bind(scratchView, 0, little);
  const store = /** @type {Function} */ (scratchView[`set${type}`]).bind(scratchView, 0);
  const used = size === 4 ? new Uint8Array(scratch.buffer, 0, 4) : scratch;
  const isBig = type[0] === 'B';
  const signed = type === 'BigInt64';
  return [
    function (offset = 0) {
      checkOffset(this, offset, size);
      for (let index = 0; index < size; index++) scratch[index] = this[offset + index];
      return load();
    },
    function (input, offset = 0) {
      const value = /** @type {number | bigint} */ (isBig ? input : +input);
      if (isBig && (signed ? value < -(2n ** 63n) || value >= 2n ** 63n : value < 0n || value >= 2n ** 64n)) {
        throw badValue(value, size, signed);
      }
      checkOffset(this, offset, size);
      // Mixing types is what throws in Node, where a DataView would parse a string.
      store(isBig ? /** @type {bigint} */ (value) - 0n : value, little);
      this.set(used, offset);
      return offset + size;
    },
  ];
}

/** @type {Record<string, Method>} */
const numberMethods = {};

/** @param {string} type @param {Method[]} pair */
function define(type, pair) {
  numberMethods[`read${type}`] = pair[0];
  numberMethods[`write${type}`] = pair[1];
}

/** @param {string} suffix @param {Method[]} signed @param {Method[]} unsigned */
function defineIntegers(suffix, signed, unsigned, prefix = '') {
  define(`${prefix}Int${suffix}`, signed);
  define(`${prefix}UInt${suffix}`, unsigned);
  define(`${prefix}Uint${suffix}`, unsigned);
}

defineIntegers('8', integer(1, true, true), integer(1, false, true));
for (const order of ['LE', 'BE']) {
  const little = order === 'LE';
  defineIntegers(order, anyInteger(true, little), anyInteger(false, little));
  defineIntegers(`16${order}`, integer(2, true, little), integer(2, false, little));
  defineIntegers(`32${order}`, integer(4, true, little), integer(4, false, little));
  defineIntegers(`64${order}`, converted('BigInt64', little), converted('BigUint64', little), 'Big');
  define(`Float${order}`, converted('Float32', little));
  define(`Double${order}`, converted('Float64', little));
}

module.exports = { numberMethods };
