const { invalidArgType } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { validateFunction } = require('internal/validators');

/** @typedef {{ run(store: unknown, callback: () => unknown): unknown }} Store */

/** @type {Map<string | symbol, WeakRef<Channel>>} */
const channels = new Map();
/** A channel that someone listens to must outlive the references to it. @type {Set<Channel>} */
const inUse = new Set();

/** @param {string | symbol} name */
const findChannel = (name) => channels.get(name)?.deref();

const unused = new FinalizationRegistry((/** @type {string | symbol} */ name) => {
  if (findChannel(name) === undefined) channels.delete(name);
});

/** A listener's fault is not the publisher's, so it surfaces on its own. @param {unknown} error */
function throwLater(error) {
  nextTick(() => {
    throw error;
  });
}

class Channel {
  /** Replaced, never changed, so that a message reaches those who listened when it was published. @type {Function[]} */
  #subscribers = [];
  /** @type {Map<Store, Function | undefined>} */
  #stores = new Map();
  #isInUse = false;

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
    channels.set(name, new WeakRef(this));
    unused.register(this, name);
  }

  get hasSubscribers() {
    return this.#isInUse;
  }

  /** @param {Function} subscription */
  subscribe(subscription) {
    validateFunction(subscription, 'subscription');
    this.#subscribers = [...this.#subscribers, subscription];
    this.#noteUse();
  }

  /** @param {Function} subscription */
  unsubscribe(subscription) {
    const index = this.#subscribers.indexOf(subscription);
    if (index < 0) return false;
    this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#noteUse();
    return true;
  }

  /** @param {Store} store @param {Function} [transform] */
  bindStore(store, transform) {
    this.#stores.set(store, transform);
    this.#noteUse();
  }

  /** @param {Store} store */
  unbindStore(store) {
    const wasBound = this.#stores.delete(store);
    this.#noteUse();
    return wasBound;
  }

  /** @param {unknown} message */
  publish(message) {
    if (!this.#isInUse) return;
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /** @param {unknown} message @param {Function} fn @param {unknown} [thisArg] @param {...unknown} args @returns {unknown} */
  runStores(message, fn, thisArg, ...args) {
    let run = () => {
      this.publish(message);
      return Reflect.apply(fn, thisArg, args);
    };
    this.#stores.forEach((transform, store) => {
      const inner = run;
      run = () => {
        let value;
        try {
          value = transform === undefined ? message : transform(message);
        } catch (error) {
          throwLater(error);
          return inner();
        }
        return store.run(value, inner);
      };
    });
    return run();
  }

  #noteUse() {
    this.#isInUse = this.#subscribers.length + this.#stores.size > 0;
    if (this.#isInUse) inUse.add(this);
    else inUse.delete(this);
  }
}

/** @param {string | symbol} name */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') throw invalidArgType('channel', ['string', 'symbol'], name);
  return findChannel(name) ?? new Channel(name);
}

module.exports = { Channel, channel, findChannel };
