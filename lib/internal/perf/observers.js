const { DOMException } = require('internal/dom_exception');
const { illegalConstructor, invalidArgType, invalidArgValue, missingArgs, unsupported } = require('internal/errors');
const { invoke } = require('internal/loop/callbacks');
const context = require('internal/loop/context');
const { setImmediate } = require('internal/loop/immediates');
const { INTERNAL, PerformanceNodeEntry } = require('internal/perf/entries');
const { validateFunction, validateObject } = require('internal/validators');
const { defineInterface } = require('internal/webidl');

/** @typedef {InstanceType<typeof import('internal/perf/entries').PerformanceEntry>} Entry */

const ENTRY_TYPES = Object.freeze(['dns', 'function', 'http', 'mark', 'measure', 'net', 'resource']);
/** Node reports these too. A type that neither knows is ignored, as the standard asks. */
const MISSING_TYPES = ['gc', 'http2'];

/** The entries that `performance.getEntries` gives, by type. @type {Record<string, Entry[]>} */
const timeline = { mark: [], measure: [], resource: [] };

/** @param {Entry[]} entries @param {unknown} [name] @param {unknown} [type] @returns {Entry[]} in order of time */
const select = (entries, name, type) =>
  entries
    .filter(
      (entry) => (name === undefined || entry.name === name) && (type === undefined || entry.entryType === `${type}`),
    )
    .sort((a, b) => a.startTime - b.startTime);

/**
 * The three methods that look entries up.
 * @param {(self: unknown) => Entry[]} entriesOf
 */
function queriesOver(entriesOf) {
  return {
    getEntries() {
      return select(entriesOf(this));
    },
    /** @param {unknown} type */
    getEntriesByType(type) {
      if (arguments.length === 0) throw missingArgs('type');
      return select(entriesOf(this), undefined, `${type}`);
    },
    /** @param {unknown} name @param {unknown} [type] */
    getEntriesByName(name, type = undefined) {
      if (arguments.length === 0) throw missingArgs('name');
      return select(entriesOf(this), `${name}`, type);
    },
  };
}

const timelineQueries = queriesOver(() => Object.values(timeline).flat());

class PerformanceObserverEntryList {
  #entries;

  static {
    Object.assign(
      PerformanceObserverEntryList.prototype,
      queriesOver((list) => /** @type {PerformanceObserverEntryList} */ (list).#entries),
    );
  }

  /** @param {unknown} [token] @param {Entry[]} [entries] */
  constructor(token = undefined, entries = []) {
    if (token !== INTERNAL) throw illegalConstructor();
    this.#entries = entries;
  }
}

/** @type {Set<PerformanceObserver>} */
const observers = new Set();
/** Passes an entry to those who observe its type. @type {(entry: Entry) => void} */
let notify;
/** @type {(type: string) => boolean} */
let isObserved;

class PerformanceObserver {
  #callback;
  /** @type {Set<string>} */
  #types = new Set();
  /** @type {Entry[]} */
  #records = [];
  /** @type {boolean | undefined} */
  #takesList;

  static {
    isObserved = (type) => [...observers].some((observer) => observer.#types.has(type));
    notify = (entry) => {
      for (const observer of observers) if (observer.#types.has(entry.entryType)) observer.#record(entry);
    };
  }

  /** @param {Function} callback */
  constructor(callback) {
    validateFunction(callback, 'callback');
    this.#callback = callback;
  }

  /** @param {Entry} entry */
  #record(entry) {
    if (this.#records.push(entry) > 1) return;
    setImmediate(() => {
      if (this.#records.length === 0) return;
      const list = new PerformanceObserverEntryList(INTERNAL, this.takeRecords());
      invoke(this.#callback, this, [list, this], context.current);
    });
  }

  /** @param {unknown} [options] */
  observe(options = {}) {
    validateObject(options, 'options');
    const { entryTypes, type, buffered } = options;
    const takesList = entryTypes !== undefined;
    if (!takesList && type === undefined) throw missingArgs('options.entryTypes', 'options.type');
    if (takesList && type !== undefined) {
      throw invalidArgValue(
        'options.entryTypes',
        entryTypes,
        'options.entryTypes can not set with options.type together',
      );
    }
    if (takesList && !Array.isArray(entryTypes)) throw invalidArgType('options.entryTypes', 'string[]', entryTypes);
    if (this.#takesList === !takesList) {
      const message = `PerformanceObserver can not change to ${takesList ? 'multiple' : 'single'} observations`;
      throw new DOMException(message, 'InvalidModificationError');
    }
    const missing = MISSING_TYPES.find((name) => (takesList ? entryTypes.includes(name) : type === name));
    if (missing) throw unsupported(`Observing performance entries of type '${missing}'`);
    this.#takesList = takesList;
    this.#types = new Set(takesList ? entryTypes : [...this.#types, type]);
    observers.add(this);
    if (this.#types.has('http') || this.#types.has('net')) require('internal/perf/network');
    if (buffered && Object.hasOwn(timeline, /** @type {string} */ (type)))
      for (const entry of timeline[/** @type {string} */ (type)]) this.#record(entry);
  }

  disconnect() {
    observers.delete(this);
    this.#types.clear();
    this.#records = [];
    this.#takesList = undefined;
  }

  takeRecords() {
    return this.#records.splice(0);
  }

  static get supportedEntryTypes() {
    return ENTRY_TYPES;
  }
}

defineInterface(PerformanceObserver);
defineInterface(PerformanceObserverEntryList);

/**
 * Tells observers of something that the runtime timed.
 * @param {{ name: string, entryType: string, startTime: number, duration: number, detail: unknown }} fields
 * @param {object} [own] properties of the entry itself
 */
const report = (fields, own) => notify(Object.assign(new PerformanceNodeEntry(INTERNAL, fields), own));

module.exports = {
  PerformanceObserver,
  PerformanceObserverEntryList,
  isObserved,
  notify,
  report,
  timeline,
  timelineQueries,
};
