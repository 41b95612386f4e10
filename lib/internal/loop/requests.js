// The callback and promise forms of every op. An op called with a number as `this` returns at once, and the loop
// reports its outcome under that number in a later poll phase.

const { runCallback } = require('internal/loop/callbacks');
const context = require('internal/loop/context');

/** @type {Map<number, { callback: Function, frame: unknown }>} */
const pending = new Map();
let lastId = 0;

/**
 * @template {(...args: any[]) => any} Op
 * @param {Op} op
 * @param {Parameters<Op>} args
 * @param {(error: any, result: ReturnType<Op>) => void} callback
 */
function request(op, args, callback) {
  lastId = (lastId % 0x7fffffff) + 1;
  const id = lastId;
  Reflect.apply(op, id, args);
  pending.set(id, { callback, frame: context.tracker?.open('Request') ?? context.current });
}

/**
 * @template {(...args: any[]) => any} Op
 * @param {Op} op
 * @param {Parameters<Op>} args
 * @returns {Promise<ReturnType<Op>>}
 */
function requestPromise(op, args) {
  return new Promise((resolve, reject) =>
    request(op, args, (error, result) => (error ? reject(error) : resolve(result))),
  );
}

/** @param {number} id @param {any} error @param {unknown} result */
function complete(id, error, result) {
  const { callback, frame } = /** @type {{ callback: Function, frame: unknown }} */ (pending.get(id));
  pending.delete(id);
  runCallback(callback, undefined, [error && require('internal/errors').fromHost(error), result], frame);
}

internalBinding('engine').setHook('complete', complete);

module.exports = { activeRequests: () => [...pending.values()], request, requestPromise };
