// `process` is an emitter, so this file is in the heap image. All but the emitter itself loads on first use.
//
// Packages reach into `_events`, so it has Node's layout: by event name, one listener or an array of several.

const { standIn } = require('internal/callable_class');
const { defineLazy } = require('internal/lazy');
const { validateBoolean, validateFunction, validateNumber } = require('internal/validators');

/** @typedef {Callable & { listener?: Listener }} Listener */
/** @typedef {Record<PropertyKey, Listener | (Listener[] & { warned?: boolean }) | undefined>} Events */

const errorMonitor = Symbol('events.errorMonitor');
const kCapture = Symbol('kCapture');
let defaultMaxListeners = 10;

const failures = () => require('internal/events/failures');

/** @param {EventEmitter} emitter */
function clear(emitter) {
  emitter._events = /** @type {Events} */ (/** @type {object} */ ({ __proto__: null }));
  emitter._eventsCount = 0;
}

/** @param {EventEmitter} emitter */
const isCapturing = (emitter) => /** @type {EventEmitter & { [kCapture]?: boolean }} */ (emitter)[kCapture];

/** @param {Listener} listener */
const unwrap = (listener) => listener.listener ?? listener;

/** @param {EventEmitter} emitter @param {PropertyKey} name @returns {Listener[]} */
function storedListeners(emitter, name) {
  const stored = emitter._events?.[name];
  if (stored === undefined) return [];
  return typeof stored === 'function' ? [stored] : stored.slice();
}

/** @template {EventEmitter} Self @param {Self} emitter @param {PropertyKey} name @param {Listener} listener @param {boolean} isFirst */
function add(emitter, name, listener, isFirst) {
  if (typeof listener !== 'function') validateFunction(listener, 'listener');
  if (emitter._events === undefined) clear(emitter);
  else if (emitter._events.newListener !== undefined) emitter.emit('newListener', name, unwrap(listener));

  const events = /** @type {Events} */ (emitter._events);
  let stored = events[name];
  if (stored === undefined) {
    events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof stored === 'function') stored = events[name] = [stored];
  if (isFirst) stored.unshift(listener);
  else stored.push(listener);

  const limit = emitter._maxListeners ?? defaultMaxListeners;
  if (stored.length > limit && limit > 0 && !stored.warned) {
    stored.warned = true;
    failures().warnOfLeak(emitter, name, stored.length, limit);
  }
  return emitter;
}

/** @param {EventEmitter} emitter @param {PropertyKey} name @param {Listener} listener */
function firingOnce(emitter, name, listener) {
  if (typeof listener !== 'function') validateFunction(listener, 'listener');
  let hasFired = false;
  // It names itself as an expression. A variable that it captured would make a cycle, which only a collection frees.
  const wrapper = function onceWrapper(/** @type {unknown[]} */ ...args) {
    if (hasFired) return;
    hasFired = true;
    emitter.removeListener(name, onceWrapper);
    return Reflect.apply(listener, emitter, args);
  };
  wrapper.listener = listener;
  return wrapper;
}

/** @this {EventEmitter & { [kCapture]?: boolean }} @param {{ captureRejections?: boolean }} [options] */
function init(options) {
  // An heir whose prototype is itself an emitter must not share that emitter's listeners.
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) clear(this);
  this._maxListeners = this._maxListeners || undefined;
  if (options?.captureRejections) validateBoolean(options.captureRejections, 'options.captureRejections');
  this[kCapture] = options?.captureRejections || shared[kCapture];
}

class EventEmitter {
  /** @type {Events | undefined} */
  _events;
  _eventsCount = 0;
  /** @type {number | undefined} */
  _maxListeners;

  // biome-ignore lint/complexity/noUselessConstructor: it gives the type of `construct`, which stands in for it.
  constructor(/** @type {{ captureRejections?: boolean } | undefined} */ _options = undefined) {}

  /** @param {number} limit */
  setMaxListeners(limit) {
    validateNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  }

  getMaxListeners() {
    return this._maxListeners ?? defaultMaxListeners;
  }

  /** @param {PropertyKey} name @param {...unknown} args @returns {boolean} */
  emit(name, ...args) {
    const events = this._events;
    if (name === 'error') {
      if (events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (events?.error === undefined) throw failures().unhandledError(args[0]);
    }
    const stored = events?.[name];
    if (stored === undefined) return false;
    if (typeof stored === 'function') {
      const result = Reflect.apply(stored, this, args);
      if (result !== undefined && isCapturing(this)) failures().captureRejection(this, kCapture, result, name, args);
      return true;
    }
    // A literal is several times quicker than `slice`.
    const listeners = stored.length === 2 ? [stored[0], stored[1]] : stored.slice();
    for (let index = 0; index < listeners.length; index++) {
      const result = Reflect.apply(listeners[index], this, args);
      if (result !== undefined && isCapturing(this)) failures().captureRejection(this, kCapture, result, name, args);
    }
    return true;
  }

  /** @param {PropertyKey} name @param {Listener} listener @returns {this} */
  addListener(name, listener) {
    return add(this, name, listener, false);
  }

  /** The same function as `addListener`. @param {PropertyKey} name @param {Listener} listener @returns {this} */
  on(name, listener) {
    return this.addListener(name, listener);
  }

  /** @param {PropertyKey} name @param {Listener} listener @returns {this} */
  prependListener(name, listener) {
    return add(this, name, listener, true);
  }

  /** @param {PropertyKey} name @param {Listener} listener */
  once(name, listener) {
    this.on(name, firingOnce(this, name, listener));
    return this;
  }

  /** @param {PropertyKey} name @param {Listener} listener */
  prependOnceListener(name, listener) {
    this.prependListener(name, firingOnce(this, name, listener));
    return this;
  }

  /** @param {PropertyKey} name @param {Listener} listener */
  removeListener(name, listener) {
    if (typeof listener !== 'function') validateFunction(listener, 'listener');
    const events = this._events;
    const stored = events?.[name];
    if (stored === undefined) return this;
    let removed = stored;
    if (typeof stored === 'function') {
      if (stored !== listener && stored.listener !== listener) return this;
      delete (/** @type {Events} */ (events)[name]);
      this._eventsCount--;
    } else {
      let index = stored.length - 1;
      while (index >= 0 && stored[index] !== listener && stored[index].listener !== listener) index--;
      if (index < 0) return this;
      removed = stored.splice(index, 1)[0];
      if (stored.length === 1) /** @type {Events} */ (events)[name] = stored[0];
    }
    if (/** @type {Events} */ (events).removeListener !== undefined)
      this.emit('removeListener', name, unwrap(/** @type {Listener} */ (removed)));
    return this;
  }

  /** The same function as `removeListener`. @param {PropertyKey} name @param {Listener} listener */
  off(name, listener) {
    return this.removeListener(name, listener);
  }

  /** @param {...PropertyKey} names none, for every event */
  removeAllListeners(...names) {
    const events = this._events;
    if (events === undefined) return this;
    const isWatched = events.removeListener !== undefined;
    if (names.length === 0) {
      if (isWatched) {
        for (const name of Reflect.ownKeys(events)) if (name !== 'removeListener') this.removeAllListeners(name);
        this.removeAllListeners('removeListener');
      }
      clear(this);
    } else if (isWatched) {
      for (const listener of storedListeners(this, names[0]).reverse()) this.removeListener(names[0], listener);
    } else if (events[names[0]] !== undefined) {
      delete events[names[0]];
      this._eventsCount--;
    }
    return this;
  }

  /** @param {PropertyKey} name @returns {Listener[]} */
  listeners(name) {
    return storedListeners(this, name).map(unwrap);
  }

  /** @param {PropertyKey} name */
  rawListeners(name) {
    return storedListeners(this, name);
  }

  /** @param {PropertyKey} name @param {Listener} [listener] @returns {number} */
  listenerCount(name, listener) {
    const stored = this._events?.[name];
    if (stored === undefined) return 0;
    if (listener === undefined || listener === null) return typeof stored === 'function' ? 1 : stored.length;
    return storedListeners(this, name).filter((each) => each === listener || each.listener === listener).length;
  }

  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(/** @type {Events} */ (this._events)) : [];
  }

  static get defaultMaxListeners() {
    return defaultMaxListeners;
  }

  static set defaultMaxListeners(limit) {
    validateNumber(limit, 'defaultMaxListeners', 0);
    defaultMaxListeners = limit;
  }

  /** @returns {boolean} */
  static get captureRejections() {
    return /** @type {boolean} */ (shared[kCapture]);
  }

  static set captureRejections(value) {
    validateBoolean(value, 'EventEmitter.captureRejections');
    shared[kCapture] = value;
  }

  static init = init;
  static errorMonitor = errorMonitor;
  static captureRejectionSymbol = Symbol.for('nodejs.rejection');
  static usingDomains = false;
  /** @type {typeof EventEmitter} */
  static EventEmitter;
  /** @type {typeof import('internal/events/waiting').once} */
  static once;
  /** @type {typeof import('internal/events/waiting').on} */
  static on;
  /** @type {typeof import('internal/events/listeners').addAbortListener} */
  static addAbortListener;
}

/** @this {unknown} @param {unknown} options */
function construct(options) {
  /** @type {typeof construct & { init: Callback }} */ (construct).init.call(this, options);
}

/** @type {EventEmitter & { [kCapture]?: boolean }} */
const shared = EventEmitter.prototype;
Object.assign(shared, { _events: undefined, _eventsCount: 0, _maxListeners: undefined });
Object.assign(shared, { on: shared.addListener, off: shared.removeListener });
Object.defineProperty(shared, kCapture, { value: false, writable: true });

const exported = standIn(construct, EventEmitter);
exported.EventEmitter = exported;
for (const name of ['defaultMaxListeners', 'captureRejections']) {
  Object.defineProperty(exported, name, { enumerable: true });
}

const LAZY_MEMBERS = {
  waiting: ['on', 'once'],
  listeners: ['addAbortListener', 'getEventListeners', 'getMaxListeners', 'listenerCount', 'setMaxListeners'],
  async_resource: ['EventEmitterAsyncResource'],
};
for (const [file, names] of Object.entries(LAZY_MEMBERS)) {
  for (const name of names) defineLazy(exported, name, () => require(`internal/events/${file}`)[name]);
}

module.exports = exported;
