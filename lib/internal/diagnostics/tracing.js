const { Channel, channel } = require('internal/diagnostics/channel');
const { invalidArgType } = require('internal/errors');
const { validateFunction } = require('internal/validators');

/** @typedef {'start' | 'end' | 'asyncStart' | 'asyncEnd' | 'error'} TraceEvent */
/** @typedef {Record<TraceEvent, InstanceType<typeof Channel>>} Channels */
/** @typedef {Record<string, unknown>} Trace */

/** @type {TraceEvent[]} */
const EVENTS = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

/** @param {unknown} source @param {TraceEvent} event */
function channelFor(source, event) {
  if (typeof source === 'string') return channel(`tracing:${source}:${event}`);
  if (typeof source !== 'object' || source === null)
    throw invalidArgType('nameOrChannels', ['string', 'object', 'TracingChannel'], source);
  const given = /** @type {Fields} */ (source)[event];
  if (given === undefined || given === null) throw new TypeError('Cannot convert undefined or null to object');
  if (given instanceof Channel) return given;
  throw invalidArgType(`nameOrChannels.${event}`, ['Channel'], given);
}

class TracingChannel {
  #channels = /** @type {Channels} */ ({});

  /** @param {unknown} nameOrChannels */
  constructor(nameOrChannels) {
    for (const event of EVENTS) {
      this.#channels[event] = channelFor(nameOrChannels, event);
      Object.defineProperty(this, event, { value: this.#channels[event] });
    }
  }

  get hasSubscribers() {
    const { start, end, asyncStart, asyncEnd, error } = this.#channels;
    return (
      start.hasSubscribers ||
      end.hasSubscribers ||
      asyncStart.hasSubscribers ||
      asyncEnd.hasSubscribers ||
      error.hasSubscribers
    );
  }

  /** @param {Partial<Record<TraceEvent, Function>>} handlers */
  subscribe(handlers) {
    for (const event of EVENTS) if (handlers[event]) this.#channels[event].subscribe(handlers[event]);
  }

  /** @param {Partial<Record<TraceEvent, Function>>} handlers */
  unsubscribe(handlers) {
    const missing = EVENTS.filter((event) => handlers[event] && !this.#channels[event].unsubscribe(handlers[event]));
    return missing.length === 0;
  }

  /** @param {Function} fn @param {Trace} [trace] @param {unknown} [thisArg] @param {...unknown} args */
  traceSync(fn, trace = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    return this.#span(trace, () => {
      trace.result = Reflect.apply(fn, thisArg, args);
      return trace.result;
    });
  }

  /** @param {Function} fn @param {Trace} [trace] @param {unknown} [thisArg] @param {...unknown} args */
  tracePromise(fn, trace = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const settle = () => {
      this.#channels.asyncStart.publish(trace);
      this.#channels.asyncEnd.publish(trace);
    };
    return this.#span(trace, () =>
      Promise.resolve(Reflect.apply(fn, thisArg, args)).then(
        (result) => {
          trace.result = result;
          settle();
          return result;
        },
        (error) => {
          this.#fail(trace, error);
          settle();
          throw error;
        },
      ),
    );
  }

  /** @param {Function} fn @param {number} [position] @param {Trace} [trace] @param {unknown} [thisArg] @param {...unknown} args */
  traceCallback(fn, position = -1, trace = {}, thisArg = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const callback = args.at(position);
    validateFunction(callback, 'callback');
    const tracer = this;
    const { asyncStart, asyncEnd } = this.#channels;
    /** @this {unknown} */
    function traced(/** @type {unknown[]} */ ...outcome) {
      if (outcome[0]) tracer.#fail(trace, outcome[0]);
      else trace.result = outcome[1];
      return asyncStart.runStores(trace, () => {
        try {
          return Reflect.apply(/** @type {Callback} */ (callback), this, outcome);
        } finally {
          asyncEnd.publish(trace);
        }
      });
    }
    return this.#span(trace, () => Reflect.apply(fn, thisArg, args.with(position, traced)));
  }

  /** The synchronous part of any trace. @param {Trace} trace @param {() => unknown} work */
  #span(trace, work) {
    return this.#channels.start.runStores(trace, () => {
      try {
        return work();
      } catch (error) {
        this.#fail(trace, error);
        throw error;
      } finally {
        this.#channels.end.publish(trace);
      }
    });
  }

  /** @param {Trace} trace @param {unknown} error */
  #fail(trace, error) {
    trace.error = error;
    this.#channels.error.publish(trace);
  }
}

module.exports = { TracingChannel };
