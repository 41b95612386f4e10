const { followPromises } = require('internal/async_hooks/frames');
const { AsyncResource } = require('internal/async_hooks/resource');
const context = require('internal/loop/context');
const { validateFunction, validateObject } = require('internal/validators');

const currentFrame = () => /** @type {Map<AsyncLocalStorage, unknown> | undefined} */ (context.current);

/** @param {AsyncLocalStorage} storage @param {unknown} store */
function frameWith(storage, store) {
  const frame = new Map();
  currentFrame()?.forEach((value, key) => void frame.set(key, value));
  return frame.set(storage, store);
}

class AsyncLocalStorage {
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
    return AsyncResource.bind(fn);
  }

  static snapshot() {
    return AsyncResource.bind((/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) =>
      callback(...args),
    );
  }

  get name() {
    return this.#name;
  }

  disable() {
    const frame = frameWith(this, undefined);
    frame.delete(this);
    context.current = frame;
  }

  /** @param {unknown} store */
  enterWith(store) {
    context.current = frameWith(this, store);
  }

  /** What the callback does to other storages, with `enterWith` or `disable`, outlasts it. @param {unknown} store @param {Function} callback @param {...unknown} args */
  run(store, callback, ...args) {
    const outer = currentFrame();
    const inner = frameWith(this, store);
    context.current = inner;
    try {
      return Reflect.apply(callback, null, args);
    } finally {
      if (context.current === inner) context.current = outer;
      else if (outer?.has(this)) this.enterWith(outer.get(this));
      else this.disable();
    }
  }

  /** @param {Function} callback @param {...unknown} args */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  getStore() {
    const frame = currentFrame();
    return frame?.has(this) ? frame.get(this) : this.#defaultValue;
  }
}

module.exports = { AsyncLocalStorage };
