const { CustomEvent } = require('internal/events/event');
const { EventTarget, stateOf } = require('internal/events/event_target');
const { validateFunction, validateNumber } = require('internal/validators');

/** @param {Fields} event */
const payloadOf = (event) => ('data' in event ? event.data : (event.detail ?? undefined));

/** An EventTarget that also has an emitter's methods. Listeners added with those get the payload, not the event. */
class NodeEventTarget extends EventTarget {
  /** @param {string} type @param {Function} callback */
  on(type, callback) {
    validateFunction(callback, 'listener');
    stateOf(this).register(`${type}`, { callback, pick: payloadOf });
    return this;
  }

  /** @param {string} type @param {Function} callback */
  addListener(type, callback) {
    return this.on(type, callback);
  }

  /** @param {string} type @param {Function} callback */
  once(type, callback) {
    validateFunction(callback, 'listener');
    stateOf(this).register(`${type}`, { callback, pick: payloadOf, once: true });
    return this;
  }

  /** @param {string} type @param {Function} callback @param {{ capture?: unknown }} [options] */
  off(type, callback, options) {
    this.removeEventListener(type, callback, options);
    return this;
  }

  /** @param {string} type @param {Function} callback @param {object} [options] */
  removeListener(type, callback, options) {
    return this.off(type, callback, options);
  }

  /** @param {string} [type] */
  removeAllListeners(type) {
    const state = stateOf(this);
    for (const each of type === undefined ? this.eventNames() : [`${type}`]) {
      for (const registration of Array.from(state.byType.get(each) ?? [])) state.unregister(each, registration);
    }
    return this;
  }

  /** @param {string} type @param {unknown} [detail] */
  emit(type, detail) {
    const hasListeners = this.listenerCount(type) > 0;
    this.dispatchEvent(new CustomEvent(type, { detail }));
    return hasListeners;
  }

  eventNames() {
    return Array.from(stateOf(this).byType.keys());
  }

  /** @param {string} type */
  listenerCount(type) {
    return stateOf(this).byType.get(`${type}`)?.size ?? 0;
  }

  /** @param {number} limit */
  setMaxListeners(limit) {
    validateNumber(limit, 'setMaxListeners', 0);
    stateOf(this).setMaxListeners(limit);
    return this;
  }

  getMaxListeners() {
    return stateOf(this).maxListeners;
  }
}

module.exports = { NodeEventTarget };
