const { AbortError, illegalConstructor, invalidThis } = require('internal/errors');
const { Immediate } = require('internal/loop/immediates');
const { Timeout } = require('internal/loop/timers');
const { validateAbortSignal, validateBoolean, validateNumber, validateObject } = require('internal/validators');

/** @typedef {{ signal?: unknown, ref?: boolean }} Options */

/** @param {Signal} signal */
const aborted = (signal) => new AbortError(undefined, { cause: signal.reason });

/** @param {unknown} delay @param {Options} options */
function validate(delay, options) {
  if (delay !== undefined) validateNumber(delay, 'delay');
  validateObject(options, 'options');
  const { signal, ref = true } = options;
  validateAbortSignal(signal, 'options.signal');
  validateBoolean(ref, 'options.ref');
  if (signal?.aborted) throw aborted(signal);
  return { signal, ref };
}

/** @param {Signal | undefined} signal @param {() => void} listener */
const onAbort = (signal, listener) => signal && require('events').addAbortListener(signal, listener);

/**
 * @param {(callback: () => void) => InstanceType<typeof Timeout | typeof Immediate>} start
 * @param {unknown} delay
 * @param {unknown} value
 * @param {Options} options
 */
function wait(start, delay, value, options) {
  return new Promise((resolve, reject) => {
    const { signal, ref } = validate(delay, options);
    const timer = start(() => {
      watch?.[Symbol.dispose]();
      resolve(value);
    });
    if (!ref) timer.unref();
    const watch = onAbort(signal, () => {
      /** @type {Disposable} */ (timer)[Symbol.dispose]();
      reject(aborted(/** @type {Signal} */ (signal)));
    });
  });
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
function setTimeout(delay, value, options = {}) {
  return wait((callback) => new Timeout(callback, delay, [], false), delay, value, options);
}

/** @param {unknown} [value] @param {Options} [options] */
function setImmediate(value, options = {}) {
  return wait((callback) => new Immediate(callback, []), undefined, value, options);
}

/** @param {number} [delay] @param {unknown} [value] @param {Options} [options] */
async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = validate(delay, options);
  let owed = 0;
  /** @type {(value?: unknown) => void} */
  let wake = () => {};
  const onTick = () => {
    owed++;
    wake();
  };
  const timer = new Timeout(onTick, delay, [], true);
  if (!ref) timer.unref();
  const watch = onAbort(signal, () => {
    timer.close();
    wake();
  });
  try {
    for (;;) {
      for (; owed > 0; owed--) yield value;
      if (signal?.aborted) throw aborted(signal);
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
  } finally {
    timer.close();
    watch?.[Symbol.dispose]();
  }
}

class Scheduler {
  constructor() {
    throw illegalConstructor();
  }

  yield() {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setImmediate();
  }

  /** @param {number} delay @param {Options} [options] */
  wait(delay, options) {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return setTimeout(delay, undefined, options);
  }
}

/** @type {Scheduler} */
const scheduler = Object.create(Scheduler.prototype);

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
