const { AssertionError, optionsOf } = require('internal/assert/assertion_error');
const { exceptionAssertions } = require('internal/assert/exceptions');
const { createOk, valueAssertions } = require('internal/assert/values');
const { codedError } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { validateOneOf } = require('internal/validators');

const ASSERTIONS = { ...valueAssertions, ...exceptionAssertions };
const STRICT_FORMS = {
  equal: ASSERTIONS.strictEqual,
  deepEqual: ASSERTIONS.deepStrictEqual,
  notEqual: ASSERTIONS.notStrictEqual,
  notDeepEqual: ASSERTIONS.notDeepStrictEqual,
};

/** @this {object} @param {{ diff?: string, strict?: boolean, skipPrototype?: boolean }} [given] */
function Assert(given) {
  if (new.target === undefined) {
    throw codedError(
      TypeError,
      'ERR_CONSTRUCT_CALL_REQUIRED',
      'Class constructor Assert cannot be invoked without `new`',
    );
  }
  const options = { strict: true, ...given };
  if (options.diff !== undefined) validateOneOf(options.diff, 'options.diff', ['simple', 'full']);
  optionsOf.set(this, options);
  Object.assign(this, { AssertionError }, options.strict && STRICT_FORMS);
}
Object.assign(Assert.prototype, ASSERTIONS, { ok: createOk('ok') });

const assert = createOk('ok');
const strict = createOk('strict');
const SHARED = { AssertionError, ok: assert, ...ASSERTIONS, strict, Assert };
Object.assign(assert, SHARED);
Object.assign(strict, SHARED, STRICT_FORMS);

defineLazy(assert, 'CallTracker', () =>
  require('internal/util/deprecate').deprecate(
    require('internal/assert/call_tracker').CallTracker,
    'assert.CallTracker is deprecated.',
    'DEP0173',
  ),
);
defineLazy(strict, 'CallTracker', () => /** @type {Callback & Fields} */ (assert).CallTracker);

module.exports = /** @type {typeof assert & typeof SHARED & { strict: unknown }} */ (assert);
