const { codedError, illegalConstructor, missingArgs } = require('internal/errors');
const { validateNumber, validateObject } = require('internal/validators');
const { defineInspect, defineInterface } = require('internal/webidl');

const { readClock } = internalBinding('loop');

/** Lets `lib` construct what programs may not. */
const INTERNAL = Symbol('internal');

/** The moments of start-up that `measure` accepts in place of a mark. */
const MILESTONES = ['nodeStart', 'v8Start', 'environment', 'loopStart', 'loopExit', 'bootstrapComplete'];

/** @typedef {Fields & { name: string, entryType: string, startTime: number, duration: number }} EntryFields */

/** @type {(entry: PerformanceEntry) => EntryFields} */
let fieldsOf;

class PerformanceEntry {
  #fields;

  static {
    fieldsOf = (entry) => entry.#fields;
  }

  /** @param {unknown} [token] @param {Fields} [fields] what the attributes give */
  constructor(token = undefined, fields = {}) {
    if (token !== INTERNAL) throw illegalConstructor();
    this.#fields = /** @type {EntryFields} */ (fields);
  }

  get name() {
    return this.#fields.name;
  }

  get entryType() {
    return this.#fields.entryType;
  }

  get startTime() {
    return this.#fields.startTime;
  }

  get duration() {
    return this.#fields.duration;
  }

  toJSON() {
    return { ...this.#fields };
  }
}

/** @param {Function} Class @param {string[]} names */
function defineAttributes(Class, names) {
  for (const name of names) {
    Object.defineProperty(Class.prototype, name, {
      configurable: true,
      get() {
        return fieldsOf(this)[name];
      },
    });
  }
  defineInterface(Class);
}

/** @param {unknown} time @param {string} name */
function checkedTime(time, name) {
  validateNumber(time, name);
  if (time < 0) throw codedError(TypeError, 'ERR_PERFORMANCE_INVALID_TIMESTAMP', `${time} is not a valid timestamp`);
  return time;
}

/** @param {unknown} detail */
const copyOfDetail = (detail) =>
  detail === undefined || detail === null ? null : require('internal/structured_clone').structuredClone(detail);

class PerformanceMark extends PerformanceEntry {
  /** @param {unknown} name @param {unknown} [options] */
  constructor(name, options = undefined) {
    if (arguments.length === 0) throw missingArgs('name');
    if (MILESTONES.includes(`${name}`)) throw require('internal/errors').invalidArgValue('name', name);
    if (options !== undefined) validateObject(options, 'options', { nullable: true });
    const startTime = checkedTime(options?.startTime ?? readClock(), 'startTime');
    super(INTERNAL, {
      name: `${name}`,
      entryType: 'mark',
      startTime,
      duration: 0,
      detail: copyOfDetail(options?.detail),
    });
  }
}

class PerformanceMeasure extends PerformanceEntry {}
class PerformanceNodeEntry extends PerformanceEntry {}
class PerformanceNodeTiming extends PerformanceEntry {}
class PerformanceResourceTiming extends PerformanceEntry {}

/** @param {Record<string, number> & { finalConnectionTimingInfo?: Fields }} timing @param {string} url @param {string} initiatorType @param {string} cacheMode @param {number} status */
function resourceFields(timing, url, initiatorType, cacheMode, status, deliveryType = '') {
  const connection = timing.finalConnectionTimingInfo;
  // The standard counts a fixed size for the headers.
  const transferSize = cacheMode === 'local' ? 0 : 300 + (cacheMode === 'validated' ? 0 : timing.encodedBodySize);
  return {
    name: url,
    entryType: 'resource',
    startTime: timing.startTime,
    duration: timing.endTime - timing.startTime,
    initiatorType,
    nextHopProtocol: connection?.ALPNNegotiatedProtocol,
    workerStart: timing.finalServiceWorkerStartTime,
    redirectStart: timing.redirectStartTime,
    redirectEnd: timing.redirectEndTime,
    fetchStart: timing.postRedirectStartTime,
    domainLookupStart: connection?.domainLookupStartTime,
    domainLookupEnd: connection?.domainLookupEndTime,
    connectStart: connection?.connectionStartTime,
    connectEnd: connection?.connectionEndTime,
    secureConnectionStart: connection?.secureConnectionStartTime,
    requestStart: timing.finalNetworkRequestStartTime,
    responseStart: timing.finalNetworkResponseStartTime,
    responseEnd: timing.endTime,
    transferSize,
    encodedBodySize: timing.encodedBodySize,
    decodedBodySize: timing.decodedBodySize,
    deliveryType,
    responseStatus: status,
  };
}

defineInterface(PerformanceEntry);
defineInspect(PerformanceEntry, (entry) => entry.toJSON());
for (const Class of [PerformanceMark, PerformanceMeasure, PerformanceNodeEntry]) defineAttributes(Class, ['detail']);
defineAttributes(PerformanceNodeTiming, [...MILESTONES, 'idleTime']);
defineAttributes(PerformanceResourceTiming, Object.keys(resourceFields({}, '', '', '', 0)).slice(4));

module.exports = {
  INTERNAL,
  MILESTONES,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceNodeEntry,
  PerformanceNodeTiming,
  PerformanceResourceTiming,
  checkedTime,
  copyOfDetail,
  resourceFields,
};
