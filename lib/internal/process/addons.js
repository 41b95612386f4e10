// `process.dlopen`. An addon runs in the host; its functions and objects have likenesses here, which pass each call on
// with a token for the original. `builtins/addons.ts` is the other end.

const { classOf } = require('internal/class_of');
const { notices } = require('internal/embed/messages');
const { codedError, missingArgs } = require('internal/errors');
const { runCallback } = require('internal/loop/callbacks');
const { requestPromise } = require('internal/loop/requests');
const { isProxy } = require('util/types');

const binding = internalBinding('addons');

/** @typedef {[result: unknown, written: unknown[]]} Outcome */

/** Likeness to token. @type {WeakMap<object, Function>} */
const tokens = new WeakMap();
/** Token to likeness. A function of the guest's own that has crossed stands for itself. @type {WeakMap<object, object>} */
const likenesses = new WeakMap();

/**
 * A copy of the arrays and ordinary objects in `value`, with each object that `swap` has an answer for replaced.
 * @param {unknown} value
 * @param {(object: object) => unknown} swap
 * @returns {unknown}
 */
function swapIn(value, swap, seen = new Map()) {
  if (Object(value) !== value) return value;
  const known = seen.get(value) ?? swap(/** @type {object} */ (value));
  if (known !== undefined || !(Array.isArray(value) || classOf(value) === 'Object')) return known ?? value;
  const copy = Array.isArray(value) ? [] : {};
  seen.set(value, copy);
  for (const key of Object.keys(/** @type {Fields} */ (value))) {
    const field = {
      value: swapIn(/** @type {Fields} */ (value)[key], swap, seen),
      enumerable: true,
      writable: true,
      configurable: true,
    };
    Object.defineProperty(copy, key, field);
  }
  return copy;
}

/** A copy of a proxy or a promise would be empty, so the host gets one of its own that asks this one. @param {object} object */
function lend(object) {
  /** @param {'get' | 'has' | 'ownKeys'} trap @param {string} key */
  const ask = (trap, key) => (trap === 'ownKeys' ? Object.keys(object) : Reflect[trap](object, key));
  /** @param {() => void} resolve @param {() => void} reject */
  const subscribe = (resolve, reject) => void Promise.prototype.then.call(object, resolve, reject);
  const token = /** @type {Function} */ (isProxy(object) ? binding.lendProxy(ask) : binding.lendPromise(subscribe));
  tokens.set(object, token);
  likenesses.set(token, object);
}

/** @param {object} object */
const isLive = (object) =>
  isProxy(object) ? typeof object !== 'function' && !Array.isArray(object) : classOf(object) === 'Promise';

/** @param {unknown} value */
const toHost = (value) =>
  swapIn(value, (object) => {
    if (!tokens.has(object) && isLive(object)) lend(object);
    if (typeof object === 'function' && !tokens.has(object)) likenesses.set(object, object);
    return tokens.get(object);
  });

/** @param {unknown} value */
const fromHost = (value) =>
  swapIn(value, (object) => (typeof object === 'function' ? (likenesses.get(object) ?? imitate(object)) : undefined));

/** @param {unknown} bytes */
const viewOf = (bytes) =>
  ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(/** @type {ArrayBuffer} */ (bytes));

/** @param {Function} token @param {object} receiver @param {unknown[]} args @param {boolean} isNew */
function call(token, receiver, args, isNew) {
  /** @param {Outcome} outcome */
  const finish = ([result, written]) => {
    for (const [index, bytes] of written.entries()) if (bytes) viewOf(args[index]).set(viewOf(bytes));
    return isNew && !likenesses.has(/** @type {object} */ (result))
      ? imitate(/** @type {Function} */ (result), receiver)
      : fromHost(result);
  };
  const outcome = binding.call([token, tokens.get(receiver), toHost(args)], isNew);
  if (typeof outcome !== 'number') return finish(/** @type {Outcome} */ (outcome));
  return requestPromise(binding.wait, [outcome]).then(() => finish(/** @type {Outcome} */ (binding.take(outcome))));
}

/** @param {Function} token @param {object} [instance] what `new` has made already, perhaps for a subclass */
function imitate(token, instance) {
  const { isFunction, prototype, fields } =
    /** @type {{ isFunction: boolean, prototype: unknown, fields: unknown }} */ (binding.describe(token));
  /** @this {object} @param {...unknown} args */
  function native(...args) {
    return call(token, this, args, new.target !== undefined);
  }
  const likeness = instance ?? (isFunction ? native : {});
  tokens.set(likeness, token);
  likenesses.set(token, likeness);
  if (instance === undefined && prototype !== undefined)
    Object.setPrototypeOf(likeness, /** @type {object | null} */ (fromHost(prototype)));
  for (const [key, field] of /** @type {[string, [string, unknown][]][]} */ (fromHost(fields)))
    Object.defineProperty(likeness, key, Object.fromEntries(field));
  return likeness;
}

/** @param {Function} callback @param {unknown} sent @param {boolean} isDuringCall */
function callBack(callback, sent, isDuringCall) {
  let result;
  const run = () => {
    const [receiver, args] = /** @type {[unknown, unknown[]]} */ (fromHost(sent));
    result = toHost(Reflect.apply(callback, receiver, args));
  };
  try {
    if (isDuringCall) run();
    else runCallback(run, undefined, [], undefined);
  } catch (error) {
    return [false, error];
  }
  return [true, result];
}
notices.set('callback', callBack);

/** @param {{ exports: unknown }} module @param {string} filename @param {number} [flags] */
function dlopen(module, filename, flags) {
  if (arguments.length < 2) throw missingArgs('module', 'filename');
  if (flags !== undefined && (flags | 0) !== flags)
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'flag argument must be an integer.');
  module.exports = fromHost(binding.load(`${filename}`, flags));
}

module.exports = { dlopen };
