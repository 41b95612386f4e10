// The callback and promise forms of every op. An op called with a number as `this` returns at once, and the loop
// reports its outcome under that number in a later poll phase.

const { runCallback } = require('internal/loop/callbacks');
const context = require('internal/loop/context');

/** @type {Map<number, { callback: Function, frame: unknown }>} */
const pending = new Map();
let lastId = 0;

/**
 * @template {Callable} Op
 * @param {Op} op
 * @param {Parameters<Op>} args
 * @param {(error: Failure | null, result: ReturnType<Op>) => void} callback
 */
function request(op, args, callback) {
  lastId = (lastId % 0x7fffffff) + 1;
  const id = lastId;
  Reflect.apply(op, id, args);
  pending.set(id, { callback, frame: context.tracker?.open('Request') ?? context.current });
}

/**
 * The stack of a system call's error has only the loop in it. This gives it the functions that await the promise which
 * is resolved with the result.
 * @param {Failure} error
 * @returns {Promise<never>}
 */
async function rejectAtAwaiters(error) {
  // That promise adopts this one in a job of its own, which must come first.
  await await undefined;
  if (error?.syscall !== undefined) require('internal/stack_trace').captureStackTrace(error);
  throw error;
}

/**
 * @template {Callable} Op
 * @param {Op} op
 * @param {Parameters<Op>} args
 * @returns {Promise<ReturnType<Op>>}
 */
function requestPromise(op, args) {
  return new Promise((resolve) =>
    request(op, args, (error, result) => resolve(error ? rejectAtAwaiters(error) : result)),
  );
}

/** @param {number} id @param {ErrorData | undefined} error @param {unknown} result */
function complete(id, error, result) {
  const { callback, frame } = /** @type {{ callback: Function, frame: unknown }} */ (pending.get(id));
  pending.delete(id);
  runCallback(callback, undefined, [error && require('internal/errors').fromHost(error), result], frame);
}

internalBinding('engine').setHook('complete', complete);

/** The host has lost them all. @param {unknown} error as the host would give it */
function failRequests(error) {
  for (const id of [...pending.keys()]) complete(id, /** @type {ErrorData} */ (error), undefined);
}

module.exports = {
  activeRequests: () => [...pending.values()],
  failRequests,
  rejectAtAwaiters,
  request,
  requestPromise,
};
