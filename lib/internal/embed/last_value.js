// The value of a `run` or a cell. Its author often did not think of the last expression as one.

const { isLoaded } = require('internal/bootstrap/loaders');
const { classOf } = require('internal/class_of');
const { Immediate } = require('internal/loop/immediates');
const { Timeout } = require('internal/loop/timers');

const { holdsPromise } = internalBinding('engine');

/** What `setTimeout`, `pipe`, `on` and `listen` give. @param {unknown} value */
const isHandle = (value) =>
  value instanceof Timeout ||
  value instanceof Immediate ||
  value === process ||
  (isLoaded('events') && value instanceof require('events'));

/**
 * A copy of the lists, maps and plain objects in `value`. Each promise in them adds one to `waits`, which puts its result
 * in its place.
 * @param {unknown} given
 * @param {Promise<unknown>[]} waits
 * @param {Map<unknown, unknown>} copies
 * @returns {unknown}
 */
function copyOf(given, waits, copies) {
  const value = Object(given);
  if (value !== given) return given;
  if (copies.has(value)) return copies.get(value);
  /** @param {unknown} item @param {(result: unknown) => void} put */
  const fill = (item, put) => {
    if (classOf(item) !== 'Promise') return put(copyOf(item, waits, copies));
    put(undefined);
    waits.push((async () => put(copyOf(await item, waits, copies)))());
  };
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Map.prototype) {
    const copy = new Map();
    copies.set(value, copy);
    for (const [key, item] of value) fill(item, (result) => copy.set(key, result));
    return copy;
  }
  if (!Array.isArray(value) && prototype !== Object.prototype && prototype !== null) return value;
  const copy = Array.isArray(value) ? new Array(value.length) : {};
  copies.set(value, copy);
  for (const key of Object.keys(value)) {
    fill(value[key], (result) =>
      Object.defineProperty(copy, key, { value: result, writable: true, enumerable: true, configurable: true }),
    );
  }
  return copy;
}

/** @param {unknown} value */
async function withResults(value) {
  /** @type {Promise<unknown>[]} */
  const waits = [];
  const copy = copyOf(value, waits, new Map());
  while (waits.length > 0) await Promise.all(waits.splice(0));
  return copy;
}

/** @param {object} value @param {boolean} lasts whether the sandbox does @returns {unknown} a promise, if any must be awaited */
function presentable(value, lasts) {
  // A stream that nobody reads yet is meant for the host.
  if (lasts && isHandle(value) && Object(value).readableFlowing === null && !Object(value).writable) return value;
  if (isHandle(value) || (Array.isArray(value) && isHandle(value[0]) && value.every(isHandle))) return undefined;
  return holdsPromise(value) ? withResults(value) : value;
}

module.exports = { presentable };
