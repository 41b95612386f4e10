const { addRefusals } = require('internal/refusals');
const { junit } = require('internal/test/formats/junit');
const formats = require('internal/test/formats/spec');
const { tap } = require('internal/test/formats/tap');

/** @typedef {import('internal/test/events').TestEvent} TestEvent */

/** @param {() => import('internal/test/events').Format} open */
const generatorFor = (open) =>
  async function* (/** @type {AsyncIterable<TestEvent>} */ events) {
    const { start, format, end } = open();
    if (start) yield start;
    for await (const event of events) {
      const text = format(event);
      if (text) yield text;
    }
    yield end();
  };

/** With or without `new` it gives a stream, and `compose` can take it as it takes the others. @param {AsyncIterable<TestEvent>} [events] */
function spec(events) {
  if (events?.[Symbol.asyncIterator]) return generatorFor(formats.spec)(events);
  const { format, end } = formats.spec();
  /** @typedef {(error: null, text?: string) => void} Done */
  return new (require('stream').Transform)({
    writableObjectMode: true,
    transform: (/** @type {TestEvent} */ event, /** @type {string} */ _, /** @type {Done} */ done) =>
      done(null, format(event) || undefined),
    flush: (/** @type {Done} */ done) => done(null, end() || undefined),
  });
}

module.exports = addRefusals(
  { dot: generatorFor(formats.dot), junit: generatorFor(junit), spec, tap: generatorFor(tap) },
  'test/reporters',
  'lcov',
);
