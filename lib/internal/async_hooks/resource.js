const { Scope } = require('internal/async_hooks/scopes');
const { codedError } = require('internal/errors');
const { validateFunction, validateString } = require('internal/validators');

class AsyncResource {
  #scope;

  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number, requireManualDestroy?: boolean }} [options]
   */
  constructor(type, options = {}) {
    validateString(type, 'type');
    const { triggerAsyncId, requireManualDestroy = false } =
      typeof options === 'number' ? { triggerAsyncId: options } : options;
    if (triggerAsyncId !== undefined && !(Number.isSafeInteger(triggerAsyncId) && triggerAsyncId >= -1))
      throw codedError(RangeError, 'ERR_INVALID_ASYNC_ID', `Invalid triggerAsyncId value: ${triggerAsyncId}`);
    this.#scope = new Scope(this, false, triggerAsyncId);
    if (!requireManualDestroy) this.#scope.destroyWhenCollected();
    this.#scope.announce(type);
  }

  /** @param {Function} fn @param {string} [type] @param {unknown} [thisArg] */
  static bind(fn, type, thisArg) {
    return bindToNewResource(fn, type, thisArg);
  }

  /** @param {Function} fn @param {unknown} [thisArg] @param {...unknown} args */
  runInAsyncScope(fn, thisArg, ...args) {
    return this.#scope.run(fn, thisArg, args);
  }

  emitDestroy() {
    this.#scope.destroy();
    return this;
  }

  asyncId() {
    return this.#scope.id;
  }

  triggerAsyncId() {
    return this.#scope.triggerId;
  }

  /** @param {Function} fn @param {unknown} [thisArg] */
  bind(fn, thisArg) {
    return bindTo(this, fn, thisArg);
  }
}

/** @param {AsyncResource} resource @param {Function} fn @param {unknown} thisArg */
function bindTo(resource, fn, thisArg) {
  validateFunction(fn, 'fn');
  /** @this {unknown} */
  function bound(/** @type {unknown[]} */ ...args) {
    return resource.runInAsyncScope(fn, thisArg === undefined ? this : thisArg, ...args);
  }
  return Object.defineProperty(bound, 'length', { value: fn.length });
}

/** @param {Function} fn @param {string} [type] @param {unknown} [thisArg] */
const bindToNewResource = (fn, type, thisArg) =>
  bindTo(new AsyncResource(type || fn?.name || 'bound-anonymous-fn'), fn, thisArg);

module.exports = { AsyncResource, bindToNewResource };
