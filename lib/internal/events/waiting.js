// Events as a promise (`once`) and as an async iterator (`on`).

const { AbortError, invalidArgType } = require('internal/errors');
const { Queue } = require('internal/queue');
const { validateAbortSignal, validateInteger, validateObject } = require('internal/validators');

/** Listeners that are removed together. */
/** @typedef {Emitter & Record<'addEventListener' | 'removeEventListener' | 'pause' | 'resume', Callback>} Source either kind */

class Subscriptions {
  /** @type {(() => void)[]} */
  #removers = [];

  /** @param {Source} source @param {PropertyKey} name @param {(...args: unknown[]) => void} listener */
  listen(source, name, listener, isOnce = false) {
    if (typeof source?.on === 'function') {
      source[isOnce ? 'once' : 'on'](name, listener);
      this.#removers.push(() => source.removeListener?.(name, listener));
    } else if (typeof source?.addEventListener === 'function') {
      source.addEventListener(name, listener, { once: isOnce });
      this.#removers.push(() => source.removeEventListener(name, listener));
    } else {
      throw invalidArgType('emitter', 'EventEmitter', source);
    }
  }

  /** @param {Source} source @param {PropertyKey} name @param {Signal | undefined} signal @param {(error: unknown) => void} fail */
  listenForFailure(source, name, signal, fail) {
    if (name !== 'error' && typeof source.on === 'function') this.listen(source, 'error', fail);
    if (signal === undefined) return;
    const { addAbortListener } = require('internal/events/listeners');
    this.#removers.push(addAbortListener(signal, () => fail(abortErrorOf(signal)))[Symbol.dispose]);
  }

  cancel() {
    for (const remove of this.#removers.splice(0)) remove();
  }
}

/** @param {Signal} signal */
const abortErrorOf = (signal) => new AbortError(undefined, { cause: signal.reason });

/** @param {unknown} options */
function signalOf(options) {
  validateObject(options, 'options');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) throw abortErrorOf(signal);
  return signal;
}

/** @param {Source} emitter @param {PropertyKey} name @param {{ signal?: unknown }} [options] @returns {Promise<unknown[]>} */
async function once(emitter, name, options = {}) {
  const signal = signalOf(options);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    /** @param {(outcome: unknown) => void} settle @param {unknown} outcome */
    const finish = (settle, outcome) => {
      subscriptions.cancel();
      settle(outcome);
    };
    subscriptions.listen(emitter, name, (...args) => finish(/** @type {Callback} */ (resolve), args), true);
    subscriptions.listenForFailure(emitter, name, signal, (error) => finish(reject, error));
  });
}

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

/**
 * @param {Source} emitter
 * @param {PropertyKey} name
 * @param {Fields & { close?: PropertyKey[] }} [options]
 * @param {(args: unknown[]) => unknown} [pick] what to yield for an event's arguments
 * @returns {AsyncIterableIterator<unknown>}
 */
function iterate(emitter, name, options = {}, pick = (args) => args) {
  const signal = signalOf(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(high, 'options.highWaterMark', 1);
  validateInteger(low, 'options.lowWaterMark', 1);

  const subscriptions = new Subscriptions();
  const values = new Queue();
  /** @type {InstanceType<typeof Queue<PromiseWithResolvers<unknown>>>} */
  const readers = new Queue();
  /** @type {{ error: unknown } | undefined} */
  let failure;
  let isPaused = false;
  let isClosed = false;

  const close = () => {
    isClosed = true;
    subscriptions.cancel();
    const done = { value: undefined, done: true };
    while (readers.length > 0) readers.take().resolve(done);
    return Promise.resolve(done);
  };
  /** @param {unknown} error */
  const fail = (error) => {
    if (readers.length > 0) readers.take().reject(error);
    else failure = { error };
    close();
  };

  subscriptions.listen(emitter, name, (...args) => {
    if (readers.length > 0) return readers.take().resolve({ value: pick(args), done: false });
    values.put(pick(args));
    if (isPaused || values.length <= high) return;
    isPaused = true;
    emitter.pause();
  });
  subscriptions.listenForFailure(emitter, name, signal, fail);
  for (const closing of options.close ?? []) subscriptions.listen(emitter, closing, close);

  const iterator = {
    next() {
      if (values.length > 0) {
        const value = values.take();
        if (isPaused && values.length < low) {
          isPaused = false;
          emitter.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure !== undefined) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      if (isClosed) return close();
      const reader = Promise.withResolvers();
      readers.put(reader);
      return reader.promise;
    },
    return: close,
    /** @param {unknown} error */
    throw(error) {
      if (!(error instanceof Error)) throw invalidArgType('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
  };
  require('internal/events/watermarks').showWatermarks(iterator, values, low, high, () => isPaused);
  return Object.setPrototypeOf(iterator, AsyncIteratorPrototype);
}

/** @param {Source} emitter @param {PropertyKey} name @param {Fields} [options] */
const on = (emitter, name, options = {}) => iterate(emitter, name, options);

module.exports = { iterate, on, once };
