// DisposableStack, AsyncDisposableStack, SuppressedError, and what `using` declarations do at run time.

const { defineMembers, ensurePrototype } = require('internal/language/members');
const { captureStackTrace } = require('internal/stack_trace');

/** @param {unknown} error @param {unknown} suppressed @param {unknown} [message] @returns {Error} */
function SuppressedError(error, suppressed, message) {
  const target = new.target ?? SuppressedError;
  const self = Reflect.construct(Error, [message], target);
  ensurePrototype(self, target, SuppressedError);
  // The standard has these straight after the message.
  Reflect.deleteProperty(self, 'stack');
  defineMembers(self, { error, suppressed });
  captureStackTrace(self, target);
  return self;
}
Object.setPrototypeOf(SuppressedError, Error);
Object.setPrototypeOf(SuppressedError.prototype, Error.prototype);
Object.defineProperty(SuppressedError, 'prototype', { writable: false });
defineMembers(SuppressedError.prototype, { name: 'SuppressedError', message: '' });

const NOTHING = () => {};

/** What a stack has to do, and what has gone wrong in doing it. */
class Cleanups {
  /** @type {Function[]} */
  pending = [];
  isDisposed = false;
  /** Holds at most one, since anything at all may be thrown. @type {unknown[]} */
  #errors = [];

  /** @param {string} method */
  checkOpen(method) {
    if (this.isDisposed) throw new ReferenceError(`Cannot call ${method} on an already-disposed DisposableStack`);
  }

  /** @param {string} method @param {unknown} callback @param {unknown} [receiver] @param {unknown[]} [args] */
  add(method, callback, receiver, args = []) {
    this.checkOpen(method);
    if (typeof callback !== 'function') throw new TypeError(`${String(callback)} is not a function`);
    this.pending.push(() => Reflect.apply(callback, receiver, args));
  }

  /** @param {string} method @param {unknown} value @param {(value: unknown) => unknown} disposerOf */
  addResource(method, value, disposerOf) {
    this.checkOpen(method);
    if (value === undefined || value === null) return value;
    if (Object(value) !== value) throw new TypeError('An object is expected with `using` declarations');
    const disposer = disposerOf(value);
    if (typeof disposer !== 'function') throw new TypeError('Symbol(Symbol.dispose) is not a function');
    this.add(method, disposer, value);
    return value;
  }

  /** Ends the stack, and returns its cleanups in the order they were added. */
  take() {
    this.isDisposed = true;
    return this.pending.splice(0);
  }

  /** @param {unknown} error */
  fail(error) {
    const earlier = this.#errors;
    earlier[0] =
      earlier.length === 0 ? error : SuppressedError(error, earlier[0], 'An error was suppressed during disposal');
  }

  throwFailure() {
    if (this.#errors.length > 0) throw this.#errors.pop();
  }
}

/** @param {unknown} resource */
const syncDisposerOf = (resource) => /** @type {Fields} */ (resource)[Symbol.dispose];

class DisposableStack {
  #cleanups = new Cleanups();

  constructor() {
    ensurePrototype(this, new.target, DisposableStack);
  }

  /** @param {unknown} value */
  use(value) {
    return this.#cleanups.addResource('DisposableStack.prototype.use', value, syncDisposerOf);
  }

  dispose() {
    const cleanups = this.#cleanups;
    for (const cleanup of cleanups.take().reverse()) {
      try {
        cleanup();
      } catch (error) {
        cleanups.fail(error);
      }
    }
    cleanups.throwFailure();
  }

  /** @param {unknown} value @param {unknown} onDispose */
  adopt(value, onDispose) {
    this.#cleanups.add('DisposableStack.prototype.adopt', onDispose, undefined, [value]);
    return value;
  }

  /** @param {unknown} onDispose */
  defer(onDispose) {
    this.#cleanups.add('DisposableStack.prototype.defer', onDispose);
  }

  move() {
    this.#cleanups.checkOpen('DisposableStack.prototype.move');
    const heir = new DisposableStack();
    heir.#cleanups.pending = this.#cleanups.take();
    return heir;
  }

  get disposed() {
    return this.#cleanups.isDisposed;
  }
}
defineMembers(DisposableStack.prototype, {
  [Symbol.dispose]: DisposableStack.prototype.dispose,
  [Symbol.toStringTag]: 'DisposableStack',
});

/** What a synchronous disposer returns is not awaited. @param {unknown} resource */
function asyncDisposerOf(resource) {
  const disposeAsync = /** @type {Fields} */ (resource)[Symbol.asyncDispose];
  if (disposeAsync !== undefined && disposeAsync !== null) return disposeAsync;
  const dispose = /** @type {Fields} */ (resource)[Symbol.dispose];
  return typeof dispose === 'function' ? async () => void dispose.call(resource) : dispose;
}

class AsyncDisposableStack {
  #cleanups = new Cleanups();

  constructor() {
    ensurePrototype(this, new.target, AsyncDisposableStack);
  }

  /** @param {unknown} value */
  use(value) {
    this.#cleanups.addResource('AsyncDisposableStack.prototype.use', value, asyncDisposerOf);
    if (value === undefined || value === null) this.#cleanups.pending.push(NOTHING);
    return value;
  }

  async disposeAsync() {
    const cleanups = this.#cleanups;
    if (cleanups.isDisposed) return;
    const all = cleanups.take().reverse();
    const real = all.filter((cleanup) => cleanup !== NOTHING);
    // A stack that was given only `null` still waits once.
    for (const cleanup of real.length > 0 ? real : all.slice(0, 1)) {
      try {
        await cleanup();
      } catch (error) {
        cleanups.fail(error);
      }
    }
    cleanups.throwFailure();
  }

  /** @param {unknown} value @param {unknown} onDispose */
  adopt(value, onDispose) {
    this.#cleanups.add('AsyncDisposableStack.prototype.adopt', onDispose, undefined, [value]);
    return value;
  }

  /** @param {unknown} onDispose */
  defer(onDispose) {
    this.#cleanups.add('AsyncDisposableStack.prototype.defer', onDispose);
  }

  move() {
    this.#cleanups.checkOpen('AsyncDisposableStack.prototype.move');
    const heir = new AsyncDisposableStack();
    heir.#cleanups.pending = this.#cleanups.take();
    return heir;
  }

  get disposed() {
    return this.#cleanups.isDisposed;
  }
}
defineMembers(AsyncDisposableStack.prototype, {
  [Symbol.asyncDispose]: AsyncDisposableStack.prototype.disposeAsync,
  [Symbol.toStringTag]: 'AsyncDisposableStack',
});

/** The resources of one block, for the code that `runtime/syntax/using.ts` writes. */
class UsingScope extends Cleanups {
  /** What to wait for before `unwind` goes on. @type {unknown} */
  awaited;
  /** For each pending cleanup, whether its result is awaited. @type {boolean[]} */
  #isAsync = [];
  #hasAwaited = false;
  /** An `await using` of null waits once, unless something else has. */
  #owesAwait = false;

  /** @param {unknown} value */
  use(value) {
    this.addResource('using', value, syncDisposerOf);
    if (value !== undefined && value !== null) this.#isAsync.push(false);
    return value;
  }

  /** @param {unknown} value */
  useAsync(value) {
    if (value === undefined || value === null) this.pending.push(NOTHING);
    else this.addResource('await using', value, asyncDisposerOf);
    this.#isAsync.push(true);
    return value;
  }

  /** Disposes until there is something to wait for, and says whether there is. At the end, throws what went wrong. */
  unwind() {
    this.awaited = undefined;
    for (;;) {
      if (this.#owesAwait && !this.#hasAwaited && !this.#isAsync.at(-1)) {
        this.#owesAwait = false;
        return true;
      }
      const cleanup = this.pending.pop();
      if (cleanup === undefined) break;
      const isAsync = this.#isAsync.pop();
      try {
        const result = cleanup();
        if (cleanup === NOTHING) {
          this.#owesAwait = true;
        } else if (isAsync) {
          this.awaited = result;
          this.#hasAwaited = true;
          return true;
        }
      } catch (error) {
        this.fail(error);
      }
    }
    this.throwFailure();
    return false;
  }
}

module.exports = { AsyncDisposableStack, DisposableStack, SuppressedError, UsingScope };
