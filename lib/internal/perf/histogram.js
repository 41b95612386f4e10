const { illegalConstructor, invalidArgType, outOfRange } = require('internal/errors');
const { clearInterval, setInterval } = require('internal/loop/timers');
const { validateInteger, validateNumber, validateObject } = require('internal/validators');
const { defineHidden, inspectAs, kClone, kInspect } = require('internal/webidl');

const { readClock } = internalBinding('loop');

/** What `min` is while nothing is recorded: the largest 64-bit integer. */
const NO_MINIMUM = 2n ** 63n - 1n;

/** Counts in buckets that widen with the value, as in an HDR histogram, so memory does not grow with the samples. */
class Samples {
  /** By the lowest value of the bucket. @type {Map<number, number>} */
  counts = new Map();
  count = 0;
  exceeds = 0;
  /** @type {number | undefined} */
  lastTime;

  /** @param {number} lowest @param {number} highest @param {number} figures */
  constructor(lowest, highest, figures) {
    this.highest = highest;
    this.unitBits = Math.floor(Math.log2(lowest));
    this.exactBits = Math.ceil(Math.log2(2 * 10 ** figures));
  }

  /** @param {number} value */
  widthAt(value) {
    return 2 ** Math.max(Math.floor(Math.log2(value)) + 1 - this.exactBits, this.unitBits);
  }

  /** @param {number} value */
  record(value, times = 1) {
    if (value > this.highest) {
      this.exceeds += times;
      return;
    }
    const bucket = value - (value % this.widthAt(value));
    this.counts.set(bucket, (this.counts.get(bucket) ?? 0) + times);
    this.count += times;
  }

  recordDelta() {
    const time = readClock();
    if (this.lastTime !== undefined) this.record(Math.max(Math.round((time - this.lastTime) * 1e6), 1));
    this.lastTime = time;
  }

  buckets() {
    return Array.from(this.counts.keys()).sort((a, b) => a - b);
  }

  /** @param {(value: number) => number} measure */
  average(measure) {
    let total = 0;
    for (const [bucket, count] of this.counts) total += count * measure(bucket + Math.floor(this.widthAt(bucket) / 2));
    return total / this.count;
  }

  /** @param {number} percentile */
  valueAt(percentile) {
    let remaining = Math.max(Math.round((percentile / 100) * this.count), 1);
    for (const bucket of this.buckets()) {
      remaining -= /** @type {number} */ (this.counts.get(bucket));
      if (remaining <= 0) return bucket + this.widthAt(bucket) - 1;
    }
    return 0;
  }
}

/** @type {(histogram: Histogram) => Samples} */
let samplesOf;

class Histogram {
  #samples;

  static {
    samplesOf = (histogram) => histogram.#samples;
  }

  /** @param {Samples} [samples] */
  constructor(samples = undefined) {
    if (!(samples instanceof Samples)) throw illegalConstructor();
    this.#samples = samples;
  }

  get count() {
    return this.#samples.count;
  }

  get min() {
    return this.#samples.buckets()[0] ?? Number(NO_MINIMUM);
  }

  get max() {
    return this.#samples.valueAt(100);
  }

  get exceeds() {
    return this.#samples.exceeds;
  }

  get mean() {
    return this.#samples.average((value) => value);
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#samples.average((value) => (value - mean) ** 2));
  }

  /** Each step is half of the way that is left to 100, until one reaches the largest value. */
  get percentiles() {
    const { count, max } = this;
    const steps = new Map();
    for (let rest = 100; count > 0; rest /= 2) {
      const value = this.#samples.valueAt(100 - rest);
      steps.set(100 - rest, rest === 100 ? this.min : value);
      if (value === max) break;
    }
    return steps.set(100, max);
  }

  /** @param {number} percentile */
  percentile(percentile) {
    validateNumber(percentile, 'percentile');
    if (!(percentile > 0 && percentile <= 100)) throw outOfRange('percentile', '> 0 && <= 100', percentile);
    return this.#samples.valueAt(percentile);
  }

  get countBigInt() {
    return BigInt(this.count);
  }

  get minBigInt() {
    return this.count > 0 ? BigInt(this.min) : NO_MINIMUM;
  }

  get maxBigInt() {
    return BigInt(this.max);
  }

  get exceedsBigInt() {
    return BigInt(this.exceeds);
  }

  get percentilesBigInt() {
    return new Map(Array.from(this.percentiles, (step) => [step[0], BigInt(step[1])]));
  }

  /** @param {number} percentile */
  percentileBigInt(percentile) {
    return BigInt(this.percentile(percentile));
  }

  reset() {
    Object.assign(this.#samples, { counts: new Map(), count: 0, exceeds: 0, lastTime: undefined });
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(this.percentiles) };
  }

  /** @param {number} depth @param {object} options */
  [kInspect](depth, options) {
    const { min, max, mean, exceeds, stddev, count, percentiles } = this;
    const fields = { min, max, mean, exceeds, stddev, count, percentiles };
    return inspectAs(depth < 0 ? this.constructor.name : 'Histogram', fields, depth, options);
  }

  /** A copy shares the samples. @returns {Histogram} */
  [kClone]() {
    return new (this instanceof RecordableHistogram ? RecordableHistogram : Histogram)(this.#samples);
  }
}

/** @param {unknown} value @param {string} name @param {number} min */
function toInteger(value, name, min) {
  if (typeof value !== 'bigint') validateInteger(value, name, min);
  else if (value < min) throw outOfRange(name, `>= ${min}`, value);
  return Number(value);
}

class RecordableHistogram extends Histogram {
  /** @param {number | bigint} value */
  record(value) {
    samplesOf(this).record(toInteger(value, 'val', 1));
  }

  recordDelta() {
    samplesOf(this).recordDelta();
  }

  /** @param {RecordableHistogram} other */
  add(other) {
    if (!(other instanceof RecordableHistogram)) throw invalidArgType('other', 'RecordableHistogram', other);
    for (const [bucket, count] of Array.from(samplesOf(other).counts)) samplesOf(this).record(bucket, count);
  }
}

class ELDHistogram extends Histogram {
  #resolution;
  /** @type {unknown} */
  #timer;

  /** @param {Samples} samples @param {number} resolution */
  constructor(samples, resolution) {
    super(samples);
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer !== undefined) return false;
    const samples = samplesOf(this);
    samples.lastTime = undefined;
    this.#timer = setInterval(() => samples.recordDelta(), this.#resolution).unref();
    return true;
  }

  disable() {
    if (this.#timer === undefined) return false;
    clearInterval(this.#timer);
    this.#timer = undefined;
    return true;
  }
}
defineHidden(ELDHistogram.prototype, Symbol.dispose, ELDHistogram.prototype.disable);

/** @param {unknown} [options] */
function createHistogram(options = {}) {
  validateObject(options, 'options');
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = options;
  const low = toInteger(lowest, 'options.lowest', 1);
  const high = toInteger(highest, 'options.highest', 2 * low);
  validateInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(new Samples(low, high, figures));
}

/** @param {unknown} [options] */
function monitorEventLoopDelay(options = {}) {
  validateObject(options, 'options');
  const { resolution = 10 } = options;
  validateInteger(resolution, 'options.resolution', 1);
  return new ELDHistogram(new Samples(1000, Number.MAX_SAFE_INTEGER, 3), resolution);
}

module.exports = { RecordableHistogram, createHistogram, monitorEventLoopDelay };
