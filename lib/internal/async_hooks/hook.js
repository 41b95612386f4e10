// `async_hooks.createHook`. As in Node, promises get ids only while a hook is enabled.

const promiseHooks = require('internal/async_hooks/promise_hooks');
const { Scope, hasHooks, notify, setEnabled } = require('internal/async_hooks/scopes');
const { codedError } = require('internal/errors');
const { queueMicrotask } = require('internal/loop/callbacks');

/** @type {import('internal/async_hooks/scopes').HookName[]} */
const HOOK_NAMES = ['init', 'before', 'after', 'destroy', 'promiseResolve'];

/** @type {WeakMap<object, InstanceType<typeof Scope>>} */
const scopeOf = new WeakMap();

const PROMISE_TRACKING = {
  /** @param {object} promise @param {object | undefined} parent */
  init(promise, parent) {
    // The engine never frees an entry whose value refers to its key, so an object stands in for the promise.
    const scope = new Scope({}, false, parent && scopeOf.get(parent)?.id);
    scopeOf.set(promise, scope);
    scope.announce('PROMISE').destroyWhenCollected();
  },
  before: (/** @type {object} */ promise) => scopeOf.get(promise)?.enter(),
  after: (/** @type {object} */ promise) => scopeOf.get(promise)?.leave(),
  settled: (/** @type {object} */ promise) =>
    scopeOf.has(promise) && notify('promiseResolve', scopeOf.get(promise)?.id),
};

/** @type {(() => void) | undefined} */
let stopTracking;

class AsyncHook {
  /** @type {import('internal/async_hooks/scopes').Hook} */
  #hook = { owner: this };

  /** @param {Fields} callbacks */
  constructor(callbacks) {
    for (const name of HOOK_NAMES) {
      const callback = callbacks[name];
      if (callback !== undefined && typeof callback !== 'function')
        throw codedError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${name} must be a function`);
      this.#hook[name] = callback;
    }
  }

  enable() {
    setEnabled(this.#hook, true);
    stopTracking ??= promiseHooks.createHook(PROMISE_TRACKING);
    return this;
  }

  disable() {
    setEnabled(this.#hook, false);
    // Later, because a promise's callback that is running now has still to leave its scope.
    queueMicrotask(() => {
      if (hasHooks()) return;
      stopTracking?.();
      stopTracking = undefined;
    });
    return this;
  }
}

module.exports = { AsyncHook };
