class EventEmitter {
  /** @type {Record<PropertyKey, Function[]> | undefined} */
  _events;

  /** @param {PropertyKey} name @param {Function} listener */
  on(name, listener) {
    this._events ??= {};
    this._events[name] = [...(this._events[name] ?? []), listener];
    return this;
  }

  /** @param {PropertyKey} name @param {...unknown} args */
  emit(name, ...args) {
    const listeners = this._events?.[name] ?? [];
    for (const listener of listeners) listener.apply(this, args);
    return listeners.length > 0;
  }
}

module.exports = EventEmitter;
