// A frame holds the store of each storage under that storage's own symbol. It never changes once made, so noting one is
// all it takes to keep it.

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

/** What a function that the engine offers is for: a promise's two handlers, or the `then` of a value it adopts. */
const Role = { fulfil: 0, reject: 1, adopt: 2 };

/**
 * A handler is wrapped even where there is no frame, so that an `enterWith` inside it ends with it.
 * @param {unknown} handler
 * @param {number} role
 * @returns {Function | undefined} nothing, to leave the handler as it is
 */
function inCurrentFrame(handler, role) {
  if (typeof handler !== 'function') return;
  const frame = context.current;
  if (role !== Role.adopt) {
    // Every `then` comes through here, so it does without `runInFrame` and its list of arguments.
    return (/** @type {unknown} */ value) => {
      const outer = context.current;
      context.current = frame;
      try {
        return handler(value);
      } finally {
        context.latest = frame;
        context.current = outer;
      }
    };
  }
  /** @this {unknown} */
  return function (/** @type {unknown[]} */ ...resolvers) {
    return runInFrame(frame, handler, this, resolvers);
  };
}

/** @type {(handler: unknown, role: number, promise: Promise<unknown>) => Function | undefined} */
let wrapHandler = inCurrentFrame;
/** @type {((handler: Function, role: number) => Function) | undefined} */
let observe;

/**
 * From now on, each `then` and `await` resumes where it left off. Until then promises cost nothing extra.
 * @param {typeof wrapHandler} [wrap] takes over the wrapping of handlers
 */
function followPromises(wrap = wrapHandler) {
  wrapHandler = wrap;
  context.carriesAwaits = wrap === inCurrentFrame && observe === undefined;
  setHook('awaitContext', context);
  setHook('promiseReaction', observe === undefined ? wrap : wrapObserved);
}

/** @type {typeof wrapHandler} */
const wrapObserved = (handler, role, promise) =>
  wrapHandler(typeof handler === 'function' ? observe?.(handler, role) : handler, role, promise);

/** Lets the loop's trace wrap each handler first. @param {typeof observe} wrap */
function observeReactions(wrap) {
  observe = wrap;
  followPromises();
}

module.exports = { Role, followPromises, inCurrentFrame, observeReactions, runInFrame };
