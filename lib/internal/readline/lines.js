const { on } = require('events');

/**
 * The lines of an interface as an async iterator, which pauses the input while too many wait.
 * @param {any} rl
 * @param {number} highWaterMark
 */
function iterateLines(rl, highWaterMark) {
  /** Lines still wait to be taken after the interface has closed, when it can no longer be paused or resumed. */
  const source = {
    on: rl.on.bind(rl),
    removeListener: rl.removeListener.bind(rl),
    pause: () => rl.closed || rl.pause(),
    resume: () => rl.closed || rl.resume(),
  };
  const events = on(source, 'line', { close: ['close'], highWaterMark });
  const { next } = events;
  /** @param {IteratorResult<string[]>} result */
  const unwrap = (result) => (result.done ? result : { value: result.value[0], done: false });
  events.next = () => next.call(events).then(unwrap);
  return events;
}

module.exports = { iterateLines };
