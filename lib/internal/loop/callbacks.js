// Every callback from the loop runs through here, and is followed by the tick queue and then the microtasks.

const context = require('internal/loop/context');
const { validateFunction } = require('internal/validators');

const { setHook } = internalBinding('engine');
let { runJobs } = internalBinding('engine');

/** Each tick takes three places: the callback, its arguments and its context. @type {unknown[]} */
let ticks = [];
/** Rejected promises that have no handler yet, with their reasons and contexts.
 * @type {Map<Promise<unknown>, { reason: unknown, frame: unknown }>} */
const rejected = new Map();
/** Promises that got a handler after they were reported. @type {Promise<unknown>[]} */
const handledLate = [];
/** A debugger's. @type {((reason: unknown) => void) | undefined} */
let onRejection;

setHook(
  'rejection',
  (/** @type {Promise<unknown>} */ promise, /** @type {unknown} */ reason, /** @type {number} */ handled) => {
    if (!handled) rejected.set(promise, { reason, frame: context.current ?? context.latest });
    else if (!rejected.delete(promise)) handledLate.push(promise);
    if (!handled) onRejection?.(reason);
  },
);

/**
 * Counts the latest unhandled rejection with this reason as handled, for a promise that the engine keeps to itself.
 * @param {unknown} reason
 */
function forgetRejection(reason) {
  const latest = [...rejected].findLast((entry) => Object.is(entry[1].reason, reason));
  if (latest !== undefined) rejected.delete(latest[0]);
}

/** @param {(reason: unknown) => boolean} isUnwanted */
function forgetRejections(isUnwanted) {
  for (const [promise, { reason }] of rejected) if (isUnwanted(reason)) rejected.delete(promise);
}

/**
 * Calls `callback`, reports what it throws as uncaught, and says whether it returned.
 * @param {Function} callback
 * @param {unknown} receiver
 * @param {ArrayLike<unknown>} args
 * @param {unknown} frame the asynchronous context to run in
 */
function invoke(callback, receiver, args, frame) {
  const outer = context.current;
  let hasReturned = true;
  context.current = frame;
  try {
    if (context.tracker !== undefined) context.tracker.run(frame, callback, receiver, args);
    else if (receiver === undefined && args.length === 0) callback();
    else Reflect.apply(callback, receiver, args);
  } catch (error) {
    hasReturned = false;
    require('internal/process/uncaught').reportUncaught(error, 'uncaughtException');
  }
  context.latest = context.current;
  context.current = outer;
  return hasReturned;
}

function runTicks() {
  while (ticks.length > 0) {
    const batch = ticks;
    ticks = [];
    for (let index = 0; index < batch.length; index += 3)
      invoke(
        /** @type {Function} */ (batch[index]),
        undefined,
        /** @type {unknown[]} */ (batch[index + 1]),
        batch[index + 2],
      );
  }
}

function drain() {
  for (;;) {
    runTicks();
    runJobs();
    if (ticks.length > 0) continue;
    context.latest = undefined;
    if (rejected.size === 0 && handledLate.length === 0) return;
    require('internal/process/rejections').reportRejections(rejected, handledLate);
  }
}

/** @type {(...args: Parameters<typeof invoke>) => void} */
function runCallback(callback, receiver, args, frame) {
  invoke(callback, receiver, args, frame);
  drain();
}

/** @param {Function} callback @param {...unknown} args */
function nextTick(callback, ...args) {
  if (typeof callback !== 'function') validateFunction(callback, 'callback');
  if (!process._exiting) ticks.push(callback, args, context.tracker?.open('TickObject') ?? context.current);
}

const settled = Promise.resolve();
// With no constructor to consult, `then` cannot be diverted by a script's `Symbol.species`.
Object.defineProperty(settled, 'constructor', { value: undefined });

/** @param {Function} callback */
function queueMicrotask(callback) {
  if (typeof callback !== 'function') validateFunction(callback, 'callback');
  const frame = context.tracker?.open('Microtask') ?? context.current;
  Promise.prototype.then.call(settled, () => invoke(callback, undefined, [], frame));
}

/** The REPL runs promise jobs in a way that Ctrl-C can stop. @param {() => void} runner */
function setJobRunner(runner) {
  runJobs = runner;
}

module.exports = {
  drain,
  forgetRejection,
  forgetRejections,
  invoke,
  nextTick,
  queueMicrotask,
  runCallback,
  setJobRunner,
  /** @param {typeof onRejection} watcher */
  watchRejections(watcher) {
    onRejection = watcher;
  },
};
