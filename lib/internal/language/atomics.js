// Atomics. A guest has one thread, so plain reads and writes are atomic, and nothing can wake a blocking wait.

const { classOf } = require('internal/class_of');
const { defineMembers } = require('internal/language/members');

const INTEGER_ARRAY = /^(?:Big)?(?:Int|Uint)\d+Array$/;

/** @typedef {{ memory: unknown, address: number, wake: () => void }} Waiter */

/** @typedef {(array: unknown, at: unknown, value: unknown) => unknown} Update */

/** @type {Set<Waiter>} */
const waiters = new Set();

/** Throws the language's own error if the buffer is detached or too short for the array. @param {any} array */
const checkAttached = (array) => void Uint8Array.prototype.at.call(array, 0);

/** @param {any} array @param {boolean} isWaitable */
function checkArray(array, isWaitable) {
  const kind = classOf(array);
  if (isWaitable ? kind !== 'Int32Array' && kind !== 'BigInt64Array' : !INTEGER_ARRAY.test(kind)) {
    const expected = isWaitable ? 'an int32 or BigInt64' : 'an integer';
    throw new TypeError(`${Object.prototype.toString.call(array)} is not ${expected} typed array.`);
  }
  if (array.length === 0) checkAttached(array);
}

/** @param {any} array @param {any} at @param {boolean} [isWaitable] */
function checkedIndex(array, at, isWaitable = false) {
  checkArray(array, isWaitable);
  const { length } = array;
  const index = Math.trunc(at) || 0;
  if (index < 0 || index >= length) throw new RangeError('Invalid atomic access index');
  return index;
}

/** Converting an argument may have detached the buffer or shrunk it. @param {any} array @param {number} index */
const read = (array, index) => array[index] ?? checkAttached(array) ?? array[checkedIndex(array, index)];

/** @param {any} array @param {any} value @returns {any} */
function operand(array, value) {
  if (array.BYTES_PER_ELEMENT < 8) return Math.trunc(value) || 0;
  if (typeof value === 'number') throw new TypeError(`Cannot convert ${value} to a BigInt`);
  return BigInt(value);
}

/** @param {any} array @param {number} index @param {any} value whether the element equals it, once it is cut to size */
function holds(array, index, value) {
  const bits = array.BYTES_PER_ELEMENT * 8;
  const expected = operand(array, value);
  return bits === 64
    ? BigInt.asUintN(64, BigInt(array[index] ^ expected)) === 0n
    : (array[index] ^ expected) << (32 - bits) === 0;
}

/** @param {any} array @param {unknown} at @param {unknown} value @param {(old: any, value: any) => unknown} combine */
function update(array, at, value, combine) {
  const index = checkedIndex(array, at);
  const given = operand(array, value);
  const old = read(array, index);
  array[index] = combine(old, given);
  return old;
}

/** @param {any} array @param {unknown} at @param {unknown} value @param {any} timeout */
function beginWait(array, at, value, timeout) {
  checkArray(array, true);
  if (classOf(array.buffer) !== 'SharedArrayBuffer') {
    throw new TypeError(`${Object.prototype.toString.call(array)} is not a shared typed array.`);
  }
  const index = checkedIndex(array, at, true);
  return { index, isEqual: holds(array, index, value), ms: Number.isNaN(+timeout) ? Infinity : Math.max(0, timeout) };
}

/** @param {any} array @param {number} index */
const addressOf = (array, index) => array.byteOffset + index * array.BYTES_PER_ELEMENT;

const members = {
  load: (/** @type {any} */ array, /** @type {unknown} */ at) => read(array, checkedIndex(array, at)),

  /** @param {any} array @param {unknown} at @param {unknown} value */
  store(array, at, value) {
    const index = checkedIndex(array, at);
    const given = operand(array, value);
    read(array, index);
    array[index] = given;
    return given;
  },

  /** @type {Update} */
  add: (array, at, value) => update(array, at, value, (a, b) => a + b),
  /** @type {Update} */
  sub: (array, at, value) => update(array, at, value, (a, b) => a - b),
  /** @type {Update} */
  and: (array, at, value) => update(array, at, value, (a, b) => a & b),
  /** @type {Update} */
  or: (array, at, value) => update(array, at, value, (a, b) => a | b),
  /** @type {Update} */
  xor: (array, at, value) => update(array, at, value, (a, b) => a ^ b),
  /** @type {Update} */
  exchange: (array, at, value) => update(array, at, value, (_, b) => b),

  /** @param {any} array @param {unknown} at @param {unknown} expected @param {unknown} replacement */
  compareExchange(array, at, expected, replacement) {
    const index = checkedIndex(array, at);
    const [wanted, given] = [operand(array, expected), operand(array, replacement)];
    const old = read(array, index);
    if (holds(array, index, wanted)) array[index] = given;
    return old;
  },

  isLockFree: (/** @type {any} */ size) => [1, 2, 4, 8].includes(Math.trunc(size)),

  /** @param {any} array @param {unknown} at @param {unknown} value @param {unknown} timeout */
  wait(array, at, value, timeout) {
    const { isEqual, ms } = beginWait(array, at, value, timeout);
    if (!isEqual) return 'not-equal';
    const { now } = internalBinding('loop');
    for (const end = now() + ms; now() < end; ) internalBinding('language').nap(end - now());
    return 'timed-out';
  },

  /** @param {any} array @param {unknown} at @param {unknown} value @param {unknown} timeout */
  waitAsync(array, at, value, timeout) {
    const { index, isEqual, ms } = beginWait(array, at, value, timeout);
    if (!isEqual || ms === 0) return { async: false, value: isEqual ? 'timed-out' : 'not-equal' };
    const timers = require('internal/loop/timers');
    const outcome = new Promise((resolve) => {
      /** @param {string} result */
      const settle = (result) => {
        waiters.delete(waiter);
        timers.clearTimeout(timer);
        resolve(result);
      };
      const waiter = { memory: array.buffer, address: addressOf(array, index), wake: () => settle('ok') };
      const timer = ms < 2 ** 31 ? timers.setTimeout(settle, ms, 'timed-out').unref() : undefined;
      waiters.add(waiter);
    });
    return { async: true, value: outcome };
  },

  /** @param {any} array @param {unknown} at @param {any} count */
  notify(array, at, count) {
    const address = addressOf(array, checkedIndex(array, at, true));
    const limit = count === undefined ? Infinity : Math.max(0, Math.trunc(count) || 0);
    const woken = [...waiters]
      .filter((each) => each.memory === array.buffer && each.address === address)
      .slice(0, limit);
    for (const waiter of woken) waiter.wake();
    return woken.length;
  },

  /** @param {unknown} [iterations] */
  pause(iterations = undefined) {
    if (iterations !== undefined && !Number.isInteger(iterations)) {
      throw new TypeError('Atomics.pause argument must be undefined or an integer');
    }
  },

  [Symbol.toStringTag]: 'Atomics',
};

module.exports = { Atomics: defineMembers({}, members) };
