const { showWatermarks } = require('internal/events/watermarks');
const { Queue } = require('internal/queue');

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

/**
 * The lines of an interface as an async iterator, which pauses the input while too many wait. It does without
 * `events.on`, whose list of arguments and second promise for each line would cost more than finding the line.
 * @param {InstanceType<typeof import('./interface.js').Interface>} rl
 * @param {number} highWaterMark
 */
function iterateLines(rl, highWaterMark) {
  const lines = new Queue();
  /** The `resolve` of each `next()` that has no line yet. */
  const readers = new Queue();
  let isPaused = false;
  let isDone = Boolean(rl.closed);
  /** @type {{ error: unknown } | undefined} */
  let failure;

  /** @returns {IteratorResult<string> | Promise<never>} */
  function ending() {
    const { error } = failure ?? {};
    if (failure === undefined) return { value: undefined, done: true };
    failure = undefined;
    return Promise.reject(error);
  }

  /** @param {string} line */
  function onLine(line) {
    if (readers.length > 0) return readers.take()({ value: line, done: false });
    lines.put(line);
    if (isPaused || lines.length <= highWaterMark) return;
    isPaused = true;
    rl.pause();
  }

  function finish() {
    isDone = true;
    rl.removeListener('line', onLine).removeListener('close', finish).removeListener('error', fail);
    while (readers.length > 0) readers.take()(ending());
  }

  /** @param {unknown} error */
  function fail(error) {
    failure = { error };
    finish();
  }

  rl.on('line', onLine).on('close', finish).on('error', fail);
  const iterator = {
    __proto__: AsyncIteratorPrototype,
    next() {
      if (lines.length === 0) return new Promise((resolve) => (isDone ? resolve(ending()) : readers.put(resolve)));
      const value = lines.take();
      if (isPaused && lines.length === 0) {
        isPaused = false;
        if (!rl.closed) rl.resume();
      }
      return Promise.resolve({ value, done: false });
    },
    async return() {
      finish();
      return { value: undefined, done: true };
    },
    throw: fail,
  };
  return showWatermarks(iterator, lines, 1, highWaterMark, () => isPaused);
}

module.exports = { iterateLines };
