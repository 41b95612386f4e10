// DisposableStack, AsyncDisposableStack and SuppressedError.

const { defineMembers } = require('internal/language/members');
const { captureStackTrace } = require('internal/stack_trace');

/** @param {unknown} error @param {unknown} suppressed @param {unknown} [message] @returns {Error} */
function SuppressedError(error, suppressed, message) {
  const target = new.target ?? SuppressedError;
  const self = Reflect.construct(Error, [message], target);
  captureStackTrace(self, target);
  defineMembers(self, { error, suppressed });
  return self;
}
Object.setPrototypeOf(SuppressedError, Error);
Object.setPrototypeOf(SuppressedError.prototype, Error.prototype);
defineMembers(SuppressedError.prototype, { name: 'SuppressedError', message: '' });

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

  /** @param {string} method @param {any} value @param {(value: any) => unknown} disposerOf */
  use(method, value, disposerOf) {
    this.checkOpen(method);
    if (value === undefined || value === null) return value;
    if (Object(value) !== value) throw new TypeError('An object is expected with `using` declarations');
    this.add(method, disposerOf(value), value);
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

class DisposableStack {
  #cleanups = new Cleanups();

  /** @param {unknown} value */
  use(value) {
    return this.#cleanups.use('DisposableStack.prototype.use', value, (resource) => resource[Symbol.dispose]);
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

/** What a synchronous disposer returns is not awaited. @param {any} resource */
function asyncDisposerOf(resource) {
  const disposeAsync = resource[Symbol.asyncDispose];
  if (disposeAsync !== undefined && disposeAsync !== null) return disposeAsync;
  const dispose = resource[Symbol.dispose];
  return typeof dispose === 'function' ? async () => void dispose.call(resource) : dispose;
}

class AsyncDisposableStack {
  #cleanups = new Cleanups();

  /** @param {unknown} value */
  use(value) {
    return this.#cleanups.use('AsyncDisposableStack.prototype.use', value, asyncDisposerOf);
  }

  async disposeAsync() {
    const cleanups = this.#cleanups;
    if (cleanups.isDisposed) return;
    for (const cleanup of cleanups.take().reverse()) {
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

module.exports = { AsyncDisposableStack, DisposableStack, SuppressedError };
