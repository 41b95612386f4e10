const { invalidThis, missingArgs } = require('internal/errors');
const { validateObject } = require('internal/validators');
const { defineConstants, defineInterface } = require('internal/webidl');

const { now } = internalBinding('loop');

/** @param {string} type @param {Options} [options] */
const newState = (type, options) => ({
  type,
  bubbles: !!options?.bubbles,
  cancelable: !!options?.cancelable,
  composed: !!options?.composed,
  timeStamp: now(),
  target: /** @type {object | null} */ (null),
  isTrusted: false,
  isCanceled: false,
  isDispatching: false,
  isPassive: false,
  isStopped: false,
  isStoppedNow: false,
});
/** What dispatch reads and writes. @typedef {ReturnType<typeof newState>} EventState */

/** @type {(value: unknown) => value is Event} */
let isEvent;
/** @type {(event: unknown) => EventState} */
let stateOf;

class Event {
  /** @type {EventState} */
  #state;

  static {
    isEvent = (value) => typeof value === 'object' && value !== null && #state in value;
    stateOf = (event) => {
      if (!isEvent(event)) throw invalidThis('Event');
      return event.#state;
    };
  }

  /** @param {string} type @param {unknown} [options] */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArgs('type');
    if (options !== undefined && options !== null) validateObject(options, 'options', { allowFunction: true });
    this.#state = newState(`${type}`, options ?? undefined);
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    if (arguments.length === 0) throw missingArgs('type');
    const state = stateOf(this);
    if (!state.isDispatching) Object.assign(state, { type: `${type}`, bubbles: !!bubbles, cancelable: !!cancelable });
  }

  stopImmediatePropagation() {
    Object.assign(stateOf(this), { isStopped: true, isStoppedNow: true });
  }

  preventDefault() {
    const state = stateOf(this);
    if (state.cancelable && !state.isPassive) state.isCanceled = true;
  }

  get target() {
    return stateOf(this).target;
  }

  get currentTarget() {
    const { isDispatching, target } = stateOf(this);
    return isDispatching ? target : null;
  }

  get srcElement() {
    return stateOf(this).target;
  }

  get type() {
    return stateOf(this).type;
  }

  get cancelable() {
    return stateOf(this).cancelable;
  }

  get defaultPrevented() {
    return stateOf(this).isCanceled;
  }

  get timeStamp() {
    return stateOf(this).timeStamp;
  }

  composedPath() {
    const { isDispatching, target } = stateOf(this);
    return isDispatching ? [target] : [];
  }

  get returnValue() {
    return !stateOf(this).isCanceled;
  }

  get bubbles() {
    return stateOf(this).bubbles;
  }

  get composed() {
    return stateOf(this).composed;
  }

  get eventPhase() {
    return stateOf(this).isDispatching ? PHASES.AT_TARGET : PHASES.NONE;
  }

  get cancelBubble() {
    return stateOf(this).isStopped;
  }

  set cancelBubble(value) {
    stateOf(this).isStopped ||= !!value;
  }

  stopPropagation() {
    stateOf(this).isStopped = true;
  }

  get isTrusted() {
    return stateOf(this).isTrusted;
  }
}

class CustomEvent extends Event {
  #detail;

  /** @param {string} type @param {Options} [options] */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArgs('type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    if (!(#detail in Object(this))) throw invalidThis('CustomEvent');
    return this.#detail;
  }
}

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };
defineInterface(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);
defineInterface(CustomEvent);
defineConstants(Event, PHASES);

/**
 * Marks an event as one that the runtime fired.
 * @template {Event} T
 * @param {T} event
 */
function trusted(event) {
  stateOf(event).isTrusted = true;
  return event;
}

module.exports = { CustomEvent, Event, isEvent, stateOf, trusted };
