// Mocks of functions, methods and properties.

const { codedError, invalidArgType, invalidArgValue, unsupported } = require('internal/errors');
const { validateBoolean, validateFunction, validateInteger, validateObject } = require('internal/validators');

/** @param {object} object @param {unknown} key @param {string} name */
function inheritedDescriptor(object, key, name) {
  if (typeof key !== 'string' && typeof key !== 'symbol') throw invalidArgType(name, ['string', 'symbol'], key);
  for (let holder = object; holder !== null; holder = Object.getPrototypeOf(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, key);
    if (descriptor !== undefined) return descriptor;
  }
  return undefined;
}

/** @param {object} object @param {PropertyKey} key @returns {() => void} what puts the property back as it is now */
function restorerOf(object, key) {
  const own = Object.getOwnPropertyDescriptor(object, key);
  return () =>
    own === undefined ? delete (/** @type {Fields} */ (object)[key]) : Object.defineProperty(object, key, own);
}

class MockFunctionContext {
  /** @type {object[]} */
  #calls = [];
  /** @type {Map<number, Function>} */
  #once = new Map();
  #implementation;
  #undo;

  /** @param {Function} implementation @param {() => void} undo */
  constructor(implementation, undo) {
    this.#implementation = implementation;
    this.#undo = undo;
  }

  get calls() {
    return this.#calls.slice();
  }

  callCount() {
    return this.#calls.length;
  }

  /** @param {Function} implementation */
  mockImplementation(implementation) {
    validateFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  /** @param {Function} implementation @param {number} [onCall] */
  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    validateFunction(implementation, 'implementation');
    validateInteger(onCall, 'onCall', this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  resetCalls() {
    this.#calls = [];
  }

  restore() {
    this.#undo();
  }

  /** @param {Function} original @param {Function} implementation @param {unknown} times @param {() => void} [undo] */
  static spyOn(original, implementation, times = Infinity, undo = undefined) {
    if (times !== Infinity) validateInteger(times, 'options.times', 1);
    /** @type {MockFunctionContext} */
    const context = new MockFunctionContext(implementation, undo ?? (() => context.mockImplementation(original)));
    /** @template T @param {(implementation: Function) => T} invoke @param {unknown[]} args @param {unknown} self @param {Function} [target] */
    function record(invoke, args, self, target) {
      const index = context.#calls.length;
      const chosen = context.#once.get(index) ?? context.#implementation;
      context.#once.delete(index);
      if (index + 1 === times) context.restore();
      let result;
      let error;
      try {
        result = invoke(chosen);
        return result;
      } catch (thrown) {
        error = thrown;
        throw thrown;
      } finally {
        const call = { arguments: args, error, result, stack: new Error(), target, this: target ? result : self };
        context.#calls.push({ __proto__: null, ...call });
      }
    }
    return new Proxy(original, {
      apply: (_, self, args) => record((chosen) => Reflect.apply(chosen, self, args), args, self),
      construct: (target, args, newTarget) =>
        record((chosen) => Reflect.construct(chosen, args, newTarget), args, undefined, target),
      get: (target, key, receiver) => (key === 'mock' ? context : Reflect.get(target, key, receiver)),
    });
  }
}

class MockPropertyContext {
  /** @type {object[]} */
  #accesses = [];
  /** @type {Map<number, unknown>} */
  #once = new Map();
  #value;
  #undo;

  /** @param {object} object @param {string} key @param {PropertyDescriptor} descriptor @param {unknown} value */
  constructor(object, key, descriptor, value) {
    this.#value = value;
    this.#undo = restorerOf(object, key);
    Object.defineProperty(object, key, {
      configurable: true,
      enumerable: descriptor.enumerable,
      get: () => this.#access('get', this.#value),
      set: (next) => {
        if (descriptor.writable === false) throw invalidArgValue('propertyName', key, 'cannot be set');
        this.mockImplementation(next);
      },
    });
  }

  /** @param {string} type @param {unknown} usual */
  #access(type, usual) {
    const index = this.#accesses.length;
    const value = this.#once.has(index) ? this.#once.get(index) : usual;
    this.#once.delete(index);
    this.#accesses.push({ __proto__: null, type, value, stack: new Error() });
    return value;
  }

  get accesses() {
    return this.#accesses.slice();
  }

  accessCount() {
    return this.#accesses.length;
  }

  /** @param {unknown} value */
  mockImplementation(value) {
    this.#value = this.#access('set', value);
  }

  /** @param {unknown} value @param {number} [onAccess] */
  mockImplementationOnce(value, onAccess = this.#accesses.length) {
    validateInteger(onAccess, 'onAccess', this.#accesses.length);
    this.#once.set(onAccess, value);
  }

  resetAccesses() {
    this.#accesses = [];
  }

  restore() {
    this.#undo();
  }
}

/** @param {unknown[]} args functions, then perhaps options @returns {[unknown[], Fields]} */
function splitOptions(args) {
  const at = args.findIndex((arg) => typeof arg === 'object' && arg !== null);
  return at === -1 ? [args, {}] : [args.slice(0, at), /** @type {Fields} */ (args[at])];
}

class MockTracker {
  /** @type {{ restore(): void }[]} */
  #contexts = [];
  /** @type {InstanceType<typeof import('internal/test/mock_timers').MockTimers> | undefined} */
  #timers;

  get timers() {
    this.#timers ??= new (require('internal/test/mock_timers').MockTimers)();
    return this.#timers;
  }

  /** @param {object} spy */
  #track(spy) {
    this.#contexts.push(/** @type {{ mock: MockFunctionContext | MockPropertyContext }} */ (spy).mock);
    return spy;
  }

  /** @param {...unknown} args */
  fn(...args) {
    const [[original = function () {}, implementation = original], options] = splitOptions(args);
    validateFunction(original, 'original');
    validateFunction(implementation, 'implementation');
    return this.#track(MockFunctionContext.spyOn(original, implementation, options.times));
  }

  /** @param {unknown} object @param {string} key @param {...unknown} args */
  method(object, key, ...args) {
    const [[implementation], { getter = false, setter = false, times }] = splitOptions(args);
    validateObject(object, 'object', { allowArray: true, allowFunction: true });
    if (implementation !== undefined) validateFunction(implementation, 'implementation');
    validateBoolean(getter, 'options.getter');
    validateBoolean(setter, 'options.setter');
    if (getter && setter) throw invalidArgValue('options.setter', setter, "cannot be used with 'options.getter'");
    const slot = getter ? 'get' : setter ? 'set' : 'value';
    // Reading it first turns a member that loads on first use into a plain one.
    if (slot === 'value') Reflect.get(object, key);
    const descriptor = inheritedDescriptor(object, key, 'methodName');
    const original = descriptor?.[slot];
    if (typeof original !== 'function') throw invalidArgValue('methodName', original, 'must be a method');
    const spy = MockFunctionContext.spyOn(original, implementation ?? original, times, restorerOf(object, key));
    Object.defineProperty(object, key, { ...descriptor, [slot]: spy });
    return this.#track(spy);
  }

  /** @param {object} object @param {string} key @param {...unknown} args */
  getter(object, key, ...args) {
    const [[implementation], options] = splitOptions(args);
    return this.method(object, key, implementation, { ...options, getter: true });
  }

  /** @param {object} object @param {string} key @param {...unknown} args */
  setter(object, key, ...args) {
    const [[implementation], options] = splitOptions(args);
    return this.method(object, key, implementation, { ...options, setter: true });
  }

  /** @param {unknown} object @param {string} key @param {...unknown} value */
  property(object, key, ...value) {
    validateObject(object, 'object', { allowArray: true, allowFunction: true });
    const descriptor = inheritedDescriptor(object, key, 'propertyName');
    if (descriptor === undefined) {
      const message = `The argument 'propertyName' is not a property of the object. Received ${String(key)}`;
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    }
    const context = new MockPropertyContext(object, key, descriptor, value.length > 0 ? value[0] : object[key]);
    return this.#track(new Proxy(object, { get: (target, name) => (name === 'mock' ? context : target[name]) }));
  }

  module() {
    throw unsupported('mock.module()');
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#contexts = [];
  }

  restoreAll() {
    for (const context of this.#contexts.toReversed()) context.restore();
  }
}

module.exports = { MockTracker };
