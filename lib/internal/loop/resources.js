// The guest's side of what the host holds for it: events from a resource, and closing one.

const { runCallback } = require('internal/loop/callbacks');
const context = require('internal/loop/context');

const loop = internalBinding('loop');
const { setHook } = internalBinding('engine');

/** @typedef {() => { type: string, owner: object } | false} Describe for `process`'s lists; false while it has no ref */

/** @typedef {(error: ErrorData) => void} OnLost the host has closed it, as it went back to before a cell */

/** @type {Map<number, { listener: Function, frame: unknown, describe?: Describe, onLost?: OnLost }>} */
const listeners = new Map();
/** @type {{ callback: Function, frame: unknown }[]} */
let closers = [];

/**
 * Receives the arguments of each `env.emit(id, ...)`, until the resource is closed.
 * @param {number} id
 * @param {Handler} listener
 * @param {Describe} [describe]
 * @param {OnLost} [onLost] by default, `listener` gets the error
 */
function listen(id, listener, describe, onLost) {
  context.tracker?.close(listeners.get(id)?.frame);
  const frame = context.tracker?.open('Handle', { id }, false) ?? context.current;
  listeners.set(id, { listener, frame, describe, onLost });
}

const activeHandles = () => [...listeners.values()].flatMap(({ describe }) => describe?.() || []);

/**
 * @param {number} id
 * @param {() => void} [callback] runs in the loop's close phase
 */
function close(id, callback) {
  context.tracker?.close(listeners.get(id)?.frame);
  loop.close(id);
  if (callback !== undefined) closers.push({ callback, frame: context.tracker?.open('Closer') ?? context.current });
  // As in Node, closing a handle takes the loop round once more, so `beforeExit` can come again.
  if (listeners.delete(id) || callback !== undefined) loop.requestClosePhase();
}

/** @param {number} id @param {...unknown} args */
function emit(id, ...args) {
  const entry = listeners.get(id);
  if (entry !== undefined) runCallback(entry.listener, undefined, args, entry.frame);
}
setHook('event', emit);

setHook('closers', () => {
  // As in libuv, what was closed last is heard of first.
  const batch = closers.reverse();
  closers = [];
  for (const { callback, frame } of batch) runCallback(callback, undefined, [], frame);
});

module.exports = {
  activeHandles,
  close,
  hasClosers: () => closers.length > 0,
  keepAlive: loop.keepAlive,
  listen,
  listeners,
};
