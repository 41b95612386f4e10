// Asynchronous ids and the hooks that hear of them. The loop tracks nothing until a program first asks.

const { runInFrame } = require('internal/async_hooks/frames');
const context = require('internal/loop/context');

/** @typedef {'init' | 'before' | 'after' | 'destroy' | 'promiseResolve'} HookName */
/** @typedef {Partial<Record<HookName, Function>> & { owner: object }} Hook */

/** Replaced, never changed, so that a hook may enable or disable another. @type {Hook[]} */
let hooks = [];
let lastId = 1;
/** @type {{ id: number, triggerId: number, resource: object }} */
let running = { id: 1, triggerId: 0, resource: {} };

/** @param {HookName} name @param {...unknown} args */
function notify(name, ...args) {
  for (const hook of hooks) if (hook[name] !== undefined) Reflect.apply(hook[name], hook.owner, args);
}

/** @type {number[]} */
let destroyed = [];

function reportDestroyed() {
  const ids = destroyed;
  destroyed = [];
  for (const id of ids) notify('destroy', id);
}

const hearsDestroy = () => hooks.length > 0 && hooks.some((hook) => hook.destroy !== undefined);

/** @param {number} id */
function destroy(id) {
  if (!hearsDestroy() || destroyed.push(id) > 1) return;
  // Tracked, this immediate would be destroyed in its turn, and so on for ever.
  context.tracker = undefined;
  require('internal/loop/immediates').setImmediate(reportDestroyed);
  context.tracker = tracker;
}

const collected = new FinalizationRegistry(destroy);

/** One asynchronous operation, and the frame in which its callbacks run. */
class Scope {
  frame = context.current;
  #isWatched = false;
  #isDestroyed = false;
  /** @type {typeof running | undefined} */
  #outer;

  /** @param {object} resource @param {boolean} isSingleUse @param {number} [triggerId] */
  constructor(resource, isSingleUse, triggerId = running.id) {
    this.id = ++lastId;
    this.triggerId = triggerId;
    this.resource = resource;
    this.isSingleUse = isSingleUse;
  }

  /** @param {string} type */
  announce(type) {
    if (hooks.length > 0) notify('init', this.id, type, this.triggerId, this.resource);
    return this;
  }

  /** With `leave`, for an operation whose callbacks never nest. */
  enter() {
    this.#outer = running;
    running = this;
    if (hooks.length > 0) notify('before', this.id);
  }

  leave(outer = this.#outer) {
    if (outer === undefined) return;
    this.#outer = undefined;
    if (hooks.length > 0) notify('after', this.id);
    running = outer;
  }

  /** @param {Function} callback @param {unknown} receiver @param {ArrayLike<unknown>} args */
  run(callback, receiver, args) {
    const outer = running;
    try {
      this.enter();
      return runInFrame(this.frame, callback, receiver, args);
    } finally {
      this.leave(outer);
      if (this.isSingleUse) this.destroy();
    }
  }

  destroyWhenCollected() {
    this.#isWatched = hearsDestroy();
    if (this.#isWatched) collected.register(this, this.id, this);
  }

  destroy() {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    if (this.#isWatched) collected.unregister(this);
    destroy(this.id);
  }
}

/** @type {import('internal/loop/context').Tracker} */
const tracker = {
  open: (type, resource = {}, isSingleUse = true) => new Scope(resource, isSingleUse).announce(type),
  run(frame, callback, receiver, args) {
    if (!(frame instanceof Scope)) return Reflect.apply(callback, receiver, args);
    context.current = frame.frame;
    return frame.run(callback, receiver, args);
  },
  close: (frame) => void (frame instanceof Scope && frame.destroy()),
};

function runningScope() {
  context.tracker = tracker;
  return running;
}

/** @param {Hook} hook @param {boolean} isEnabled */
function setEnabled(hook, isEnabled) {
  context.tracker = tracker;
  if (!isEnabled) hooks = hooks.filter((each) => each !== hook);
  else if (!hooks.includes(hook)) hooks = [...hooks, hook];
}

const hasHooks = () => hooks.length > 0;

module.exports = { Scope, hasHooks, notify, runningScope, setEnabled };
