// The errors of `WebAssembly`, and the checks of arguments that its interfaces share.

const { OnAnyObject } = require('internal/on_any_object');
const { captureStackTrace } = require('internal/stack_trace');
const { defineHidden, defineInterface, forbidCloning } = require('internal/webidl');

/** As with the language's own errors, a call with no `new` makes one too. @param {string} name */
function defineError(name) {
  /** @param {unknown} message @param {unknown[]} rest */
  function WasmError(message, ...rest) {
    const error = Reflect.construct(Error, [message, ...rest], new.target ?? WasmError);
    captureStackTrace(error, new.target ?? WasmError);
    return error;
  }
  Object.defineProperty(WasmError, 'name', { value: name });
  Object.defineProperty(WasmError, 'prototype', { writable: false });
  Object.setPrototypeOf(WasmError, Error);
  Object.setPrototypeOf(WasmError.prototype, Error.prototype);
  defineHidden(WasmError.prototype, 'name', name);
  defineHidden(WasmError.prototype, 'message', '');
  return /** @type {ErrorConstructor} */ (/** @type {unknown} */ (WasmError));
}

const CompileError = defineError('CompileError');
const LinkError = defineError('LinkError');
const RuntimeError = defineError('RuntimeError');

/** What no module can catch, even once it has passed through JavaScript. @type {WeakSet<object>} */
const traps = new WeakSet();

/** @param {unknown} value @returns {value is Record<PropertyKey, unknown>} */
const isObject = (value) => Object(value) === value;

/** @param {unknown} value @param {string} subject as a message starts */
function toUnsigned(value, subject) {
  const number = Math.trunc(+(/** @type {number} */ (value)));
  if (!Number.isFinite(number)) throw new TypeError(`${subject} must be convertible to a valid number`);
  if (number < 0) throw new TypeError(`${subject} must be non-negative`);
  if (number > 0xffffffff) throw new TypeError(`${subject} must be in the unsigned long range`);
  return number + 0;
}

/**
 * @param {Record<string, unknown>} descriptor
 * @param {string} api
 * @param {number} mostAtFirst
 * @param {number} mostInTheEnd
 */
function toLimits(descriptor, api, mostAtFirst, mostInTheEnd) {
  /** @param {string} name @param {number} least @param {number} most */
  const read = (name, least, most) => {
    const [given, subject] = [descriptor[name], `${api}: Property '${name}'`];
    if (given === undefined) return undefined;
    const value = toUnsigned(given, subject);
    if (value > most) throw new RangeError(`${subject}: value ${value} is above the upper bound ${most}`);
    if (value < least) throw new RangeError(`${subject}: value ${value} is below the lower bound ${least}`);
    return value;
  };
  const minimum = read('initial', 0, mostAtFirst);
  if (minimum === undefined) throw new TypeError(`${api}: Property 'initial' is required`);
  return { minimum, maximum: read('maximum', minimum, mostInTheEnd) };
}

/**
 * As a WeakMap, but quicker to read, and no work for the collector.
 * @template Value
 */
function privateField() {
  return class Field extends OnAnyObject {
    /** @type {Value} */
    #value;

    /** @param {object} object @param {Value} value */
    constructor(object, value) {
      super(object);
      this.#value = value;
    }

    /** @param {unknown} object */
    static of(object) {
      return isObject(object) && #value in object ? object.#value : undefined;
    }
  };
}

/**
 * Pairs the objects of an interface with their state, which has the same life and which no script can reach.
 * @template {{ object?: object }} State
 */
class Interface {
  /** @type {ReturnType<typeof privateField<State>>} */
  #Field = privateField();
  #Class;

  /** @param {Function} Class */
  constructor(Class) {
    this.#Class = Class;
    defineInterface(Class);
    forbidCloning(Class);
    Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: `WebAssembly.${Class.name}` });
  }

  /** @param {object} object @param {State} state */
  attach(object, state) {
    new this.#Field(object, state);
    state.object = object;
    return object;
  }

  /** @param {State} state */
  objectOf(state) {
    return state.object ?? this.attach(Object.create(this.#Class.prototype), state);
  }

  /** @param {unknown} value */
  find(value) {
    return this.#Field.of(value);
  }

  /** @param {unknown} receiver @param {string} member */
  stateOf(receiver, member) {
    const state = this.#Field.of(receiver);
    if (state !== undefined) return state;
    const name = `WebAssembly.${this.#Class.name}`;
    throw new TypeError(`${name}.${member}: Receiver is not a ${name}`);
  }
}

module.exports = {
  CompileError,
  Interface,
  isObject,
  LinkError,
  privateField,
  RuntimeError,
  toLimits,
  toUnsigned,
  traps,
};
