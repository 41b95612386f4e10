// What a run of tests tells its reporters, and the totals that it ends with.

/** @typedef {Error & { failureType: string, cause: unknown }} Failure */
/**
 * The fields of all kinds of event. Each kind has some of them.
 * @typedef {object} Data
 * @property {number} nesting
 * @property {string} name
 * @property {string} message
 * @property {number} count
 * @property {number} testNumber
 * @property {{ duration_ms: number, type: string, error?: Failure }} details
 * @property {string} [level]
 * @property {string | boolean} [skip]
 * @property {string | boolean} [todo]
 * @property {string | boolean} [expectFailure]
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column]
 */
/** @typedef {{ type: string, data: Data }} TestEvent */
/** @typedef {(type: string, data: object) => void} Emit */
/** @typedef {{ start?: string, format(event: TestEvent): string, end(): string }} Format */

const CANCELLATIONS = ['cancelledByParent', 'testAborted', 'testTimeoutFailure'];
const LABELS = {
  tests: 'tests',
  suites: 'suites',
  passed: 'pass',
  failed: 'fail',
  cancelled: 'cancelled',
  skipped: 'skipped',
  todo: 'todo',
};

/** @param {string} type */
const isResult = (type) => type === 'test:pass' || type === 'test:fail';

/** @param {Data} result */
function outcomeOf({ skip, todo, details: { error } }) {
  if (skip !== undefined) return 'skipped';
  if (todo !== undefined) return 'todo';
  if (error === undefined) return 'passed';
  return CANCELLATIONS.includes(error.failureType) ? 'cancelled' : 'failed';
}

/** Passes events on, and counts the results among them. */
class Tally {
  counts = {
    __proto__: null,
    tests: 0,
    failed: 0,
    passed: 0,
    cancelled: 0,
    skipped: 0,
    todo: 0,
    topLevel: 0,
    suites: 0,
  };
  hasFailed = false;
  #start = process.hrtime.bigint();
  #emit;

  /** @param {Emit} emit */
  constructor(emit) {
    this.#emit = emit;
  }

  /** @type {Emit} */
  emit = (type, fields) => {
    const data = /** @type {Data} */ (fields);
    if (isResult(type)) {
      const isSuite = data.details.type === 'suite';
      const outcome = outcomeOf(data);
      this.counts[isSuite ? 'suites' : 'tests']++;
      if (!isSuite) this.counts[outcome]++;
      if (data.nesting === 0) data.testNumber = ++this.counts.topLevel;
      this.hasFailed ||= outcome === 'failed' || outcome === 'cancelled';
    }
    this.#emit(type, data);
  };

  /** @param {string[]} notes @param {string} [file] @param {boolean} [isPart] whether another process prints the totals */
  finish(notes, file, isPart = false) {
    const { counts } = this;
    const duration = Number(process.hrtime.bigint() - this.#start) / 1e6;
    const totals = Object.entries(LABELS).map(([key, label]) => `${label} ${Reflect.get(counts, key)}`);
    if (!isPart) this.#emit('test:plan', { nesting: 0, count: counts.topLevel });
    for (const message of isPart ? notes : [...notes, ...totals, `duration_ms ${duration}`])
      this.#emit('test:diagnostic', { nesting: 0, message, level: 'info' });
    this.#emit('test:summary', { success: !this.hasFailed, counts, duration_ms: duration, file });
  }
}

/** The `TestsStream` of `run()`. It gives each event as data, and also by its type. */
function openEventStream() {
  class TestsStream extends require('stream').Readable {
    constructor() {
      super({ objectMode: true, read() {} });
    }
  }
  const stream = new TestsStream();
  /** @type {Emit} */
  const emit = (type, data) => {
    stream.emit(type, data);
    stream.push({ type, data });
  };
  return { stream, emit };
}

module.exports = { Tally, isResult, openEventStream };
