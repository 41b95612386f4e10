// V8's `error.stack`. The frames are captured when the error is made, and formatted when the property is first read.

const { reword } = require('internal/engine_errors');
const { OnAnyObject } = require('internal/on_any_object');

const { captureFrames, setHook } = internalBinding('engine');

const ErrorClass = /** @type {ErrorConstructor & { stackTraceLimit: number }} */ (Error);

/** A durable sandbox's. @type {((frames: string, limit: number) => string) | undefined} */
let filter;
let spareFrames = 0;

/** @param {typeof filter} given @param {number} spare how many frames it may leave out */
function filterFrames(given, spare) {
  filter = given;
  spareFrames = spare;
}

/** Private fields keep the stack out of sight, and stay writable when the error is frozen. */
class Stack extends OnAnyObject {
  /** Until the stack is formatted or assigned. @type {string | undefined} */
  #frames;
  /** @type {unknown} */
  #value;

  /** @param {object} target @param {string} frames */
  static attach(target, frames) {
    Object.defineProperty(target, 'stack', /** @type {PropertyDescriptor} */ (ACCESSOR));
    (#frames in target ? target : new Stack(target)).#frames = filter?.(frames, ErrorClass.stackTraceLimit) ?? frames;
  }

  /** @param {unknown} object */
  static #owner(object) {
    let owner = Object(object);
    while (owner !== null && !(#frames in owner)) owner = Object.getPrototypeOf(owner);
    return /** @type {Stack | null} */ (owner);
  }

  /** @param {unknown} error */
  static read(error) {
    const owner = Stack.#owner(error);
    if (owner === null) return undefined;
    const frames = owner.#frames;
    if (frames !== undefined) {
      owner.#value = require('internal/call_site').formatStack(owner, frames);
      owner.#frames = undefined;
    }
    return owner.#value;
  }

  /** @param {unknown} error @param {unknown} value */
  static write(error, value) {
    const owner = Stack.#owner(error);
    if (owner === null) return;
    owner.#frames = undefined;
    owner.#value = value;
  }
}

/** @type {unknown} */
const ACCESSOR = {
  __proto__: null,
  configurable: true,
  enumerable: false,
  get() {
    return Stack.read(this);
  },
  /** @param {unknown} value */
  set(value) {
    Stack.write(this, value);
  },
};

/**
 * @param {object} target
 * @param {Function} above
 * @param {unknown} building
 */
function capture(target, above, building) {
  const limit = ErrorClass.stackTraceLimit;
  const frames = limit >= 1 ? captureFrames(Math.min(Math.floor(limit) + spareFrames, 0xffff), above, building) : '';
  Stack.attach(target, frames);
  if (typeof limit !== 'number') Stack.write(target, undefined);
}

/**
 * @param {object} target
 * @param {Function} [above] the frames of this function and of everything it called are left out
 */
function captureStackTrace(target, above) {
  if (Object(target) !== target) throw new TypeError('Invalid argument');
  capture(target, typeof above === 'function' ? above : captureStackTrace, undefined);
}

/**
 * The engine calls this for every error: those that a script constructs, and those it throws itself.
 * @param {Error} error
 * @param {number} constructed
 * @param {string | undefined} file where a syntax error is
 * @param {number} line
 * @param {number} column
 */
function onError(error, constructed, file, line, column) {
  capture(error, onError, constructed ? Object.getPrototypeOf(error)?.constructor : undefined);
  if (!constructed) reword(onError, error, file, line, column);
}

Object.defineProperty(Error, 'captureStackTrace', { value: captureStackTrace, writable: true, configurable: true });
Object.defineProperty(Error, 'prepareStackTrace', {
  value: function ErrorPrepareStackTrace(
    /** @type {object} */ error,
    /** @type {Parameters<typeof import('internal/call_site').stackText>[1]} */ sites,
  ) {
    return require('internal/call_site').stackText(error, sites);
  },
  writable: true,
  configurable: true,
});
ErrorClass.stackTraceLimit = 10;
// Frames are named after these tags, which the engine makes only when they are first read.
for (const namespace of [JSON, Math, Reflect]) Reflect.get(namespace, Symbol.toStringTag);
setHook('backtrace', onError);

module.exports = { attachFrames: Stack.attach, captureStackTrace, filterFrames };
