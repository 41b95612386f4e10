// Atomics. Until a buffer has gone to another guest, plain reads and writes of it are atomic, and nothing can wake a
// blocking wait. From then on the host does them, on the master copy.

const { classOf } = require('internal/class_of');
const { defineMembers } = require('internal/language/members');

const INTEGER_ARRAY = /^(?:Big)?(?:Int|Uint)\d+Array$/;

/** @typedef {{ memory: unknown, address: number, wake: () => void, moveToHost: () => void }} Waiter */

/** @typedef {Int32Array} Cells stands for any array of integers, since bigints take the same operators */
/** @typedef {(array: Cells, at: number, value: number) => unknown} Update */

/** @type {Set<Waiter>} */
const waiters = new Set();

const openHost = () => internalBinding('workers');
/** The host's number for each buffer that other guests may have. @type {WeakMap<object, number>} */
let sharedIds = new WeakMap();
/** @type {ReturnType<typeof openHost>} */
let host;

/**
 * The host's number for a SharedArrayBuffer, which it keeps in step with other guests' copies from now on.
 * @param {SharedArrayBuffer} buffer
 * @param {number} [place] for a new buffer that is to be the copy of a memory in the message just taken
 */
function share(buffer, place) {
  let id = sharedIds.get(buffer);
  if (id !== undefined) return id;
  if (buffer.growable)
    throw require('internal/errors').unsupported('Sending a growable SharedArrayBuffer to another thread');
  host ??= openHost();
  id = host.share(buffer, place);
  sharedIds.set(buffer, id);
  for (const waiter of waiters) if (waiter.memory === buffer) waiter.moveToHost();
  return id;
}

/** The host has ended the other guests, so each buffer is this one's alone again. */
function forgetShared() {
  sharedIds = new WeakMap();
}

/** @typedef {[id: number, type: 'Int32Array', index: number]} HostCell */

/** @param {Int32Array} array @param {number} index @returns {HostCell | undefined} */
function hostCell(array, index) {
  const id = host && sharedIds.get(array.buffer);
  if (id === undefined) return undefined;
  return [id, /** @type {'Int32Array'} */ (classOf(array)), array.byteOffset / array.BYTES_PER_ELEMENT + index];
}

/** @param {HostCell} cell @param {number} value @param {number} ms @returns {string | Promise<string>} */
function waitOnHost(cell, value, ms) {
  const id = host.waitAsync(...cell, value, ms);
  if (typeof id === 'string') return id;
  const { close, listen } = require('internal/loop/resources');
  return new Promise((resolve, reject) =>
    listen(id, (/** @type {string | ErrorData} */ result) => {
      close(id);
      if (typeof result === 'string') resolve(result);
      else reject(require('internal/errors').fromHost(result));
    }),
  );
}

/** Throws the language's own error if the buffer is detached or too short for the array. @param {Cells} array */
const checkAttached = (array) => void Uint8Array.prototype.at.call(array, 0);

/** @param {Cells} array @param {boolean} isWaitable */
function checkArray(array, isWaitable) {
  const kind = classOf(array);
  if (isWaitable ? kind !== 'Int32Array' && kind !== 'BigInt64Array' : !INTEGER_ARRAY.test(kind)) {
    const expected = isWaitable ? 'an int32 or BigInt64' : 'an integer';
    throw new TypeError(`${Object.prototype.toString.call(array)} is not ${expected} typed array.`);
  }
  if (array.length === 0) checkAttached(array);
}

/** @param {Cells} array @param {number} at @param {boolean} [isWaitable] */
function checkedIndex(array, at, isWaitable = false) {
  checkArray(array, isWaitable);
  const { length } = array;
  const index = Math.trunc(at) || 0;
  if (index < 0 || index >= length) throw new RangeError('Invalid atomic access index');
  return index;
}

/** Converting an argument may have detached the buffer or shrunk it. @param {Cells} array @param {number} index */
const read = (array, index) => array[index] ?? checkAttached(array) ?? array[checkedIndex(array, index)];

/** @param {Cells} array @param {number} value @returns {number} */
function operand(array, value) {
  if (array.BYTES_PER_ELEMENT < 8) return Math.trunc(value) || 0;
  if (typeof value === 'number') throw new TypeError(`Cannot convert ${value} to a BigInt`);
  return /** @type {number} */ (/** @type {number | bigint} */ (BigInt(value)));
}

/** @param {Cells} array @param {number} index @param {number} value whether the element equals it, once it is cut to size */
function holds(array, index, value) {
  const bits = array.BYTES_PER_ELEMENT * 8;
  const expected = operand(array, value);
  return bits === 64
    ? BigInt.asUintN(64, BigInt(array[index] ^ expected)) === 0n
    : (array[index] ^ expected) << (32 - bits) === 0;
}

/**
 * @param {Cells} array @param {number} at @param {number} value
 * @param {Parameters<typeof host.atomic>[3]} name @param {(old: number, value: number) => number} combine
 */
function update(array, at, value, name, combine) {
  const index = checkedIndex(array, at);
  const given = operand(array, value);
  const cell = hostCell(array, index);
  if (cell) return host.atomic(...cell, name, given, 0);
  const old = read(array, index);
  array[index] = combine(old, given);
  return old;
}

/** @param {Cells} array @param {number} at @param {number} value @param {number} timeout */
function beginWait(array, at, value, timeout) {
  checkArray(array, true);
  if (classOf(array.buffer) !== 'SharedArrayBuffer') {
    throw new TypeError(`${Object.prototype.toString.call(array)} is not a shared typed array.`);
  }
  const index = checkedIndex(array, at, true);
  const expected = operand(array, value);
  const given = +timeout;
  const ms = Number.isNaN(given) ? Infinity : Math.max(0, given);
  return { index, expected, cell: hostCell(array, index), isEqual: holds(array, index, expected), ms };
}

/** @param {Cells} array @param {number} index */
const addressOf = (array, index) => array.byteOffset + index * array.BYTES_PER_ELEMENT;

const members = {
  /** @param {Int32Array} array @param {number} at */
  load(array, at) {
    const index = checkedIndex(array, at);
    const cell = hostCell(array, index);
    return cell ? host.atomic(...cell, 'load', 0, 0) : read(array, index);
  },

  /** @param {Cells} array @param {number} at @param {number} value */
  store(array, at, value) {
    const index = checkedIndex(array, at);
    const given = operand(array, value);
    read(array, index);
    const cell = hostCell(array, index);
    if (cell) host.atomic(...cell, 'exchange', given, 0);
    else array[index] = given;
    return given;
  },

  /** @type {Update} */
  add: (array, at, value) => update(array, at, value, 'add', (a, b) => a + b),
  /** @type {Update} */
  sub: (array, at, value) => update(array, at, value, 'sub', (a, b) => a - b),
  /** @type {Update} */
  and: (array, at, value) => update(array, at, value, 'and', (a, b) => a & b),
  /** @type {Update} */
  or: (array, at, value) => update(array, at, value, 'or', (a, b) => a | b),
  /** @type {Update} */
  xor: (array, at, value) => update(array, at, value, 'xor', (a, b) => a ^ b),
  /** @type {Update} */
  exchange: (array, at, value) => update(array, at, value, 'exchange', (_, b) => b),

  /** @param {Cells} array @param {number} at @param {number} expected @param {number} replacement */
  compareExchange(array, at, expected, replacement) {
    const index = checkedIndex(array, at);
    const [wanted, given] = [operand(array, expected), operand(array, replacement)];
    const cell = hostCell(array, index);
    if (cell) return host.atomic(...cell, 'compareExchange', wanted, given);
    const old = read(array, index);
    if (holds(array, index, wanted)) array[index] = given;
    return old;
  },

  isLockFree: (/** @type {number} */ size) => [1, 2, 4, 8].includes(Math.trunc(size)),

  /** @param {Cells} array @param {number} at @param {number} value @param {number} timeout */
  wait(array, at, value, timeout) {
    const { cell, expected, isEqual, ms } = beginWait(array, at, value, timeout);
    if (cell) return host.wait(...cell, expected, ms);
    if (!isEqual) return 'not-equal';
    const { now } = internalBinding('loop');
    for (const end = now() + ms; now() < end; ) internalBinding('language').nap(end - now());
    return 'timed-out';
  },

  /** @param {Cells} array @param {number} at @param {number} value @param {number} timeout */
  waitAsync(array, at, value, timeout) {
    const { cell, expected, index, isEqual, ms } = beginWait(array, at, value, timeout);
    if (cell) {
      const outcome = waitOnHost(cell, expected, ms);
      return { async: typeof outcome !== 'string', value: outcome };
    }
    if (!isEqual || ms === 0) return { async: false, value: isEqual ? 'timed-out' : 'not-equal' };
    const timers = require('internal/loop/timers');
    const outcome = new Promise((resolve) => {
      /** @param {string | Promise<string>} result */
      const settle = (result) => {
        waiters.delete(waiter);
        timers.clearTimeout(timer);
        resolve(result);
      };
      const endsAt = internalBinding('loop').now() + ms;
      const moveToHost = () => {
        const moved = /** @type {HostCell} */ (hostCell(array, index));
        settle(waitOnHost(moved, array[index], Math.max(0, endsAt - internalBinding('loop').now())));
      };
      const waiter = { memory: array.buffer, address: addressOf(array, index), wake: () => settle('ok'), moveToHost };
      const timer = ms < 2 ** 31 ? timers.setTimeout(settle, ms, 'timed-out').unref() : undefined;
      waiters.add(waiter);
    });
    return { async: true, value: outcome };
  },

  /** @param {Cells} array @param {number} at @param {number | undefined} count */
  notify(array, at, count) {
    const index = checkedIndex(array, at, true);
    const address = addressOf(array, index);
    const limit = count === undefined ? Infinity : Math.max(0, Math.trunc(count) || 0);
    const cell = hostCell(array, index);
    if (cell) return host.notify(...cell, limit);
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

module.exports = { Atomics: defineMembers({}, members), forgetShared, share };
