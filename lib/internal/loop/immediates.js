const { drain, invoke } = require('internal/loop/callbacks');
const context = require('internal/loop/context');
const { validateFunction } = require('internal/validators');

const { setImmediates } = internalBinding('loop');

/** @type {Immediate[]} */
let queue = [];
let refCount = 0;

/** @type {() => { immediate: Immediate, frame: unknown }[]} */
let keepingAlive;

class Immediate {
  #hasRef = false;
  #frame;

  /** @param {Function} callback @param {unknown[]} args */
  constructor(callback, args) {
    /** @type {Function | null} */
    this._onImmediate = callback;
    this._argv = args;
    this._destroyed = false;
    this.#frame = context.tracker?.open('Immediate', this) ?? context.current;
    queue.push(this);
    this.#setRef(true);
  }

  ref() {
    return this.#setRef(!this._destroyed);
  }

  unref() {
    return this.#setRef(false);
  }

  hasRef() {
    return this.#hasRef;
  }

  [Symbol.dispose]() {
    clearImmediate(this);
  }

  /** @param {boolean} hasRef */
  #setRef(hasRef) {
    if (hasRef === this.#hasRef) return this;
    this.#hasRef = hasRef;
    refCount += hasRef ? 1 : -1;
    if (refCount === +hasRef) setImmediates(true, hasRef);
    return this;
  }

  static {
    keepingAlive = () =>
      queue.flatMap((immediate) => (immediate.#hasRef ? { immediate, frame: immediate.#frame } : []));
    internalBinding('engine').setHook('immediates', () => {
      const batch = queue;
      queue = [];
      let hasReturned = true;
      for (const immediate of batch) {
        const callback = immediate._onImmediate;
        if (callback === null) {
          context.tracker?.close(immediate.#frame);
          continue;
        }
        immediate._destroyed = true;
        immediate._onImmediate = null;
        if (immediate.#hasRef) refCount--;
        immediate.#hasRef = false;
        // After one that throws, Node goes on to the next before it runs any tick.
        hasReturned = invoke(callback, immediate, immediate._argv, immediate.#frame);
        if (hasReturned) drain();
      }
      if (!hasReturned) drain();
      setImmediates(queue.length > 0, refCount > 0);
    });
  }
}

/** @param {Function} callback @param {...unknown} args */
function setImmediate(callback, ...args) {
  if (typeof callback !== 'function') validateFunction(callback, 'callback');
  return new Immediate(callback, args);
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (!(immediate instanceof Immediate)) return;
  immediate._destroyed = true;
  immediate._onImmediate = null;
  immediate.unref();
}

Object.defineProperty(setImmediate, Symbol.for('nodejs.util.promisify.custom'), {
  enumerable: true,
  get: () => require('timers/promises').setImmediate,
});

module.exports = {
  Immediate,
  activeImmediates: () => refCount,
  clearImmediate,
  setImmediate,
  waitingImmediates: () => keepingAlive(),
};
