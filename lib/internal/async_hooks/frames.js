// A frame is a Map from each storage to its store. It never changes once made, so noting one is all it takes to keep it.

const context = require('internal/loop/context');

const { setHook } = internalBinding('engine');

/**
 * @param {unknown} frame
 * @param {Function} callback
 * @param {unknown} receiver
 * @param {ArrayLike<unknown>} args
 */
function runInFrame(frame, callback, receiver, args) {
  const outer = context.current;
  context.current = frame;
  try {
    return Reflect.apply(callback, receiver, args);
  } finally {
    context.current = outer;
  }
}

/**
 * A handler is wrapped even where there is no frame, so that an `enterWith` inside it ends with it.
 * @param {unknown} handler
 */
function inCurrentFrame(handler) {
  if (typeof handler !== 'function') return handler;
  const frame = context.current;
  /** @this {unknown} */
  return function (/** @type {unknown[]} */ ...args) {
    return runInFrame(frame, handler, this, args);
  };
}

let wrapHandler = inCurrentFrame;

/**
 * From now on, each `then` and `await` resumes where it left off. Until then promises cost nothing extra.
 * @param {typeof inCurrentFrame} [wrap] takes over the wrapping of handlers for good
 */
function followPromises(wrap = wrapHandler) {
  wrapHandler = wrap;
  setHook('promiseReaction', wrap);
}

module.exports = { followPromises, runInFrame };
