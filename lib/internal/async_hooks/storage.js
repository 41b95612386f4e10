const { followPromises, runInFrame } = require('internal/async_hooks/frames');
const { validateFunction, validateObject } = require('internal/validators');

const context = /** @type {{ current: Record<symbol, unknown> | undefined }} */ (require('internal/loop/context'));

class AsyncLocalStorage {
  #key = Symbol('store');
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: unknown, name?: unknown }} [options] */
  constructor(options = {}) {
    validateObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
    followPromises();
  }

  /** @param {Function} fn */
  static bind(fn) {
    validateFunction(fn, 'fn');
    return require('internal/async_hooks/resource').bindToNewResource(fn);
  }

  static snapshot() {
    const frame = context.current;
    return (/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) =>
      runInFrame(frame, callback, undefined, args);
  }

  get name() {
    return this.#name;
  }

  disable() {
    const { [this.#key]: _, ...others } = context.current ?? {};
    context.current = others;
  }

  /** @param {unknown} store */
  enterWith(store) {
    context.current = { ...context.current, [this.#key]: store };
  }

  /**
   * What the callback does to other storages, with `enterWith` or `disable`, outlasts it.
   * @param {unknown} store @param {Function} callback @param {...unknown} args
   */
  run(store, callback, ...args) {
    const key = this.#key;
    const outer = context.current;
    const inner = outer === undefined ? { [key]: store } : { ...outer, [key]: store };
    context.current = inner;
    try {
      return Reflect.apply(callback, null, args);
    } finally {
      if (context.current === inner) context.current = outer;
      else if (outer !== undefined && key in outer) this.enterWith(outer[key]);
      else this.disable();
    }
  }

  /** @param {Function} callback @param {...unknown} args */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  getStore() {
    const frame = context.current;
    return frame !== undefined && this.#key in frame ? frame[this.#key] : this.#defaultValue;
  }
}

module.exports = { AsyncLocalStorage };
