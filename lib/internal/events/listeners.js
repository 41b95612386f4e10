// The functions of `events` that take an EventEmitter or an EventTarget alike.

const EventEmitter = require('events');
const { invalidArgType } = require('internal/errors');
const { queueMicrotask } = require('internal/loop/callbacks');
const { validateAbortSignal, validateFunction, validateNumber } = require('internal/validators');

const targets = () => require('internal/events/event_target');

/** @param {unknown} target @param {string} name */
function stateOfTarget(target, name) {
  if (!targets().isEventTarget(target)) throw invalidArgType(name, ['EventEmitter', 'EventTarget'], target);
  return targets().stateOf(target);
}

/** @param {Emitter} emitter @param {string} name @returns {unknown[]} */
function getEventListeners(emitter, name) {
  if (typeof emitter?.listeners === 'function') return emitter.listeners(name);
  return stateOfTarget(emitter, 'emitter').callbacksOf(name);
}

/** @param {Emitter} emitter @param {string} name @returns {number} */
function listenerCount(emitter, name) {
  if (typeof emitter.listenerCount === 'function') return emitter.listenerCount(name);
  if (targets().isEventTarget(emitter)) return getEventListeners(emitter, name).length;
  return EventEmitter.prototype.listenerCount.call(emitter, name);
}

/** @param {Emitter} emitter @returns {number} */
function getMaxListeners(emitter) {
  if (typeof emitter?.getMaxListeners === 'function') return emitter.getMaxListeners();
  return stateOfTarget(emitter, 'emitter').maxListeners;
}

/** @param {number} limit @param {...Emitter} emitters */
function setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...emitters) {
  validateNumber(limit, 'setMaxListeners', 0);
  if (emitters.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const emitter of emitters) {
    if (typeof emitter?.setMaxListeners === 'function') emitter.setMaxListeners(limit);
    else stateOfTarget(emitter, 'eventTargets').setMaxListeners(limit);
  }
}

/**
 * Listens for an abort in a way that `stopImmediatePropagation` cannot prevent.
 * @param {Signal} signal
 * @param {(event?: unknown) => void} listener
 */
function addAbortListener(signal, listener) {
  validateAbortSignal(signal ?? null, 'signal');
  validateFunction(listener, 'listener');
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener('abort', listener, { once: true, [targets().kUnstoppable]: true });
  return { [Symbol.dispose]: () => void signal.removeEventListener('abort', listener) };
}

module.exports = { addAbortListener, getEventListeners, getMaxListeners, listenerCount, setMaxListeners };
