const EventEmitter = require('events');
const { codedError, invalidArgType, invalidThis, missingArgs } = require('internal/errors');
const { isEvent, stateOf: eventStateOf } = require('internal/events/event');
const { validateAbortSignal, validateObject } = require('internal/validators');
const { defineInterface } = require('internal/webidl');

/** A listener option: it runs even after `stopImmediatePropagation`. */
const kUnstoppable = Symbol('kUnstoppable');

/**
 * @typedef {object} Registration
 * @property {unknown} callback
 * @property {boolean} [capture]
 * @property {boolean} [once]
 * @property {boolean} [passive]
 * @property {boolean} [isUnstoppable]
 * @property {(event: Fields) => unknown} [pick] what the callback gets in place of the event
 * @property {boolean} [isRemoved]
 * @property {Disposable} [abortListener]
 */

/** @param {unknown} error */
function reportLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

/** @param {string} name @param {string} message @param {object} fields */
function warn(name, message, fields) {
  process.emitWarning(Object.assign(new Error(message), { name }, fields));
}

/** The listeners of one target. */
class TargetState {
  /** A set keeps the order of registration, and removes in constant time. @type {Map<string, Set<Registration>>} */
  byType = new Map();
  /** What a dispatch walks, kept until the listeners change. @type {Map<string, Registration[]> | undefined} */
  #snapshots;
  /** @type {Map<unknown, Registration[]>} */
  #byCallback = new Map();
  /** The values of attributes such as `onabort`. @type {Map<string, Registration & { handler: unknown }> | undefined} */
  handlers;
  /** Told when a type gains or loses a listener. @type {((type: string, count: number) => void) | undefined} */
  onChange;
  maxListeners = EventEmitter.defaultMaxListeners;
  #hasWarned = false;

  /** @param {object} target */
  constructor(target) {
    this.target = target;
  }

  /** @param {number} limit */
  setMaxListeners(limit) {
    this.maxListeners = limit;
    this.#hasWarned = false;
  }

  /** @param {string} type */
  callbacksOf(type) {
    return Array.from(this.byType.get(type) ?? [], ({ callback }) => callback);
  }

  /** @param {string} type @param {Callback} callback @param {boolean} capture */
  lookUp(type, callback, capture) {
    const registrations = this.byType.get(type);
    return this.#byCallback.get(callback)?.find((each) => !!each.capture === capture && registrations?.has(each));
  }

  /** @param {string} type @param {Registration} registration @returns {boolean} false for a duplicate */
  register(type, registration) {
    const { callback } = registration;
    if (this.lookUp(type, /** @type {Callback} */ (callback), !!registration.capture) !== undefined) return false;
    const registrations = this.byType.get(type) ?? new Set();
    this.byType.set(type, registrations.add(registration));
    this.#byCallback.set(callback, [...(this.#byCallback.get(callback) ?? []), registration]);
    this.#snapshots?.delete(type);
    const count = registrations.size;
    if (count > this.maxListeners && this.maxListeners > 0 && !this.#hasWarned) {
      this.#hasWarned = true;
      const { target } = this;
      const message =
        `Possible EventTarget memory leak detected. ${count} ${type} listeners added to [${target.constructor.name}]. ` +
        `MaxListeners is ${this.maxListeners}. Use events.setMaxListeners() to increase limit`;
      warn('MaxListenersExceededWarning', message, { target, type, count });
    }
    this.onChange?.(type, count);
    return true;
  }

  /** @param {string} type @param {Registration | undefined} registration */
  unregister(type, registration) {
    const registrations = this.byType.get(type);
    if (registration === undefined || !registrations?.delete(registration)) return;
    registration.isRemoved = true;
    this.#snapshots?.delete(type);
    registration.abortListener?.[Symbol.dispose]();
    const others = (this.#byCallback.get(registration.callback) ?? []).filter((each) => each !== registration);
    if (others.length > 0) this.#byCallback.set(registration.callback, others);
    else this.#byCallback.delete(registration.callback);
    if (registrations.size === 0) this.byType.delete(type);
    this.onChange?.(type, registrations.size);
  }

  /** @param {string} type */
  #takeSnapshot(type) {
    const snapshot = Array.from(this.byType.get(type) ?? []);
    this.#snapshots ??= new Map();
    if (snapshot.length > 0) this.#snapshots.set(type, snapshot);
    return snapshot;
  }

  /** @param {object} event @returns {boolean} false if it was canceled */
  dispatch(event) {
    const state = eventStateOf(event);
    const { type } = state;
    if (state.isDispatching) {
      throw codedError(Error, 'ERR_EVENT_RECURSION', `The event "${type}" is already being dispatched`);
    }
    state.target = this.target;
    state.isDispatching = true;
    const registrations = this.#snapshots?.get(type) ?? this.#takeSnapshot(type);
    for (let index = 0; index < registrations.length; index++) {
      const registration = registrations[index];
      if (registration.isRemoved || (state.isStoppedNow && !registration.isUnstoppable)) continue;
      if (registration.once) this.unregister(type, registration);
      state.isPassive = !!registration.passive;
      const { callback, pick } = registration;
      try {
        const result =
          typeof callback === 'function'
            ? callback.call(this.target, pick ? pick(/** @type {Fields} */ (event)) : event)
            : /** @type {{ handleEvent?: Callback }} */ (callback).handleEvent?.(event);
        if (typeof result?.then === 'function') result.then(undefined, reportLater);
      } catch (error) {
        reportLater(error);
      }
    }
    state.isDispatching = state.isPassive = false;
    return !state.isCanceled;
  }
}

/** @param {unknown} listener @returns {boolean} false if there is none */
function checkListener(listener) {
  if (listener === undefined || listener === null) return false;
  if (typeof listener === 'function' || typeof listener === 'object') return true;
  throw invalidArgType('listener', 'EventListener', listener);
}

/** @type {(value: unknown) => value is EventTarget} */
let isEventTarget;
/** @type {(target: unknown) => TargetState} */
let stateOf;

class EventTarget {
  #state = new TargetState(this);

  static {
    isEventTarget = (value) => typeof value === 'object' && value !== null && #state in value;
    stateOf = (target) => {
      if (isEventTarget(target)) return target.#state;
      const inner = require('internal/behind_proxy').behindProxy(target);
      if (!isEventTarget(inner)) throw invalidThis('EventTarget');
      return stateOf(inner);
    };
  }

  /** @param {string} type @param {unknown} callback @param {unknown} [options] */
  addEventListener(type, callback, options = undefined) {
    const state = stateOf(this);
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    const given = typeof options === 'boolean' ? { capture: options } : (options ?? {});
    validateObject(given, 'options', { allowArray: true, allowFunction: true });
    const { once, capture, passive, signal } = given;
    validateAbortSignal(signal, 'options.signal');
    if (!checkListener(callback)) {
      const message = `addEventListener called with ${callback} which has no effect.`;
      return warn('AddEventListenerArgumentTypeWarning', message, { target: this, type });
    }
    const name = `${type}`;
    /** @type {Registration} */
    const registration = /** @type {Registration} */ ({
      callback,
      once,
      capture,
      passive,
      isUnstoppable: given[kUnstoppable],
    });
    if (signal?.aborted || !state.register(name, registration) || signal === undefined) return;
    registration.abortListener = EventEmitter.addAbortListener(signal, () => state.unregister(name, registration));
  }

  /** @param {string} type @param {unknown} callback @param {{ capture?: unknown } | true} [options] */
  removeEventListener(type, callback, options = undefined) {
    const state = stateOf(this);
    if (arguments.length < 2) throw missingArgs('type', 'listener');
    if (!checkListener(callback)) return;
    state.unregister(
      `${type}`,
      state.lookUp(`${type}`, /** @type {Callback} */ (callback), options === true || !!options?.capture),
    );
  }

  /** @param {object} event */
  dispatchEvent(event) {
    const state = stateOf(this);
    if (arguments.length < 1) throw missingArgs('event');
    if (!isEvent(event)) throw invalidArgType('event', 'Event', event);
    return state.dispatch(event);
  }
}

defineInterface(EventTarget, []);

/**
 * Defines an attribute such as `onabort`.
 * @param {Function} Class
 * @param {string} type
 */
function defineEventHandler(Class, type) {
  Object.defineProperty(Class.prototype, `on${type}`, {
    enumerable: true,
    configurable: true,
    get() {
      return stateOf(this).handlers?.get(type)?.handler ?? null;
    },
    set(handler) {
      const state = stateOf(this);
      state.handlers ??= new Map();
      const current = state.handlers.get(type);
      if (typeof handler !== 'function') {
        state.handlers.delete(type);
        state.unregister(type, current);
      } else if (current !== undefined) {
        current.handler = handler;
      } else {
        /** @type {Registration & { handler: Callback }} */
        const added = { handler, callback: (/** @type {unknown} */ event) => added.handler.call(this, event) };
        state.handlers.set(type, added);
        state.register(type, added);
      }
    },
  });
}

module.exports = { EventTarget, defineEventHandler, isEventTarget, kUnstoppable, stateOf };
