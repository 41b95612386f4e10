// Asynchronous ids and the hooks that hear of them. The loop tracks nothing until a program first asks.

const { followPromises, runInFrame } = require('internal/async_hooks/frames');
const { codedError, unsupported } = require('internal/errors');
const context = require('internal/loop/context');

/** @typedef {'init' | 'before' | 'after' | 'destroy'} HookName */
/** @type {HookName[]} */
const HOOK_NAMES = ['init', 'before', 'after', 'destroy'];

/** Replaced, never changed, so that a hook may enable or disable another. @type {any[]} */
let enabledHooks = [];
let lastId = 1;
/** @type {{ id: number, triggerId: number, resource: object }} */
let running = { id: 1, triggerId: 0, resource: {} };

/** @param {HookName} name @param {...unknown} args */
function notify(name, ...args) {
  for (const hook of enabledHooks) if (hook[name] !== undefined) Reflect.apply(hook[name], hook.owner, args);
}

/** @type {number[]} */
let destroyed = [];

function reportDestroyed() {
  const ids = destroyed;
  destroyed = [];
  for (const id of ids) notify('destroy', id);
}

const hearsDestroy = () => enabledHooks.some((hook) => hook.destroy !== undefined);

/** @param {number} id */
function destroy(id) {
  if (!hearsDestroy() || destroyed.push(id) > 1) return;
  const { track } = context;
  // Tracked, this immediate would be destroyed in its turn, and so on for ever.
  context.track = undefined;
  require('internal/loop/immediates').setImmediate(reportDestroyed).unref();
  context.track = track;
}

const collected = new FinalizationRegistry(destroy);

/** One asynchronous operation, and the frame in which its callbacks run. */
class Scope {
  frame = context.current;
  #isWatched = false;
  #isDestroyed = false;

  /** @param {object} resource @param {boolean} isSingleUse @param {number} [triggerId] */
  constructor(resource, isSingleUse, triggerId = running.id) {
    this.id = ++lastId;
    this.triggerId = triggerId;
    this.resource = resource;
    this.isSingleUse = isSingleUse;
  }

  /** @param {string} type */
  announce(type) {
    if (enabledHooks.length > 0) notify('init', this.id, type, this.triggerId, this.resource);
    return this;
  }

  /** @param {Function} callback @param {unknown} receiver @param {ArrayLike<unknown>} args */
  run(callback, receiver, args) {
    const outer = running;
    running = this;
    try {
      if (enabledHooks.length > 0) notify('before', this.id);
      return runInFrame(this.frame, callback, receiver, args);
    } finally {
      if (enabledHooks.length > 0) notify('after', this.id);
      running = outer;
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

/** @type {NonNullable<typeof context.track>} */
function track(type, resource = {}, isSingleUse = true) {
  const scope = new Scope(resource, isSingleUse);
  if (!isSingleUse) scope.destroyWhenCollected();
  return scope.announce(type);
}

/** The engine offers the two handlers of a reaction one after the other, and they share a scope. @type {Scope | undefined} */
let halfWrapped;

/** @param {unknown} handler */
function inPromiseScope(handler) {
  const isFirst = halfWrapped === undefined;
  const scope = halfWrapped ?? new Scope({}, true).announce('PROMISE');
  halfWrapped = isFirst ? scope : undefined;
  if (typeof handler !== 'function') return handler;
  /** @this {unknown} */
  return function (/** @type {unknown[]} */ ...args) {
    return scope.run(handler, this, args);
  };
}

function runningScope() {
  if (context.track === undefined) {
    context.track = track;
    followPromises(inPromiseScope);
  }
  return running;
}

class AsyncHook {
  /** @type {Record<string, unknown>} */
  #hook = { owner: this };

  /** @param {Record<string, unknown>} callbacks */
  constructor(callbacks) {
    for (const name of [...HOOK_NAMES, 'promiseResolve']) {
      const callback = callbacks[name];
      if (callback !== undefined && typeof callback !== 'function')
        throw codedError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${name} must be a function`);
      this.#hook[name] = callback;
    }
    if (this.#hook.promiseResolve !== undefined)
      throw unsupported('The promiseResolve hook of async_hooks.createHook()');
  }

  enable() {
    runningScope();
    if (!enabledHooks.includes(this.#hook)) enabledHooks = [...enabledHooks, this.#hook];
    return this;
  }

  disable() {
    enabledHooks = enabledHooks.filter((hook) => hook !== this.#hook);
    return this;
  }
}

/** @param {Record<string, unknown>} callbacks */
const createHook = (callbacks) => new AsyncHook(callbacks);

module.exports = { Scope, createHook, runningScope };
