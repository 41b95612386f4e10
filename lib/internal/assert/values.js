// Assertions about values.

const { failure, isError, optionsOf } = require('internal/assert/assertion_error');
const { classOf } = require('internal/class_of');
const { invalidArgType, missingArgs } = require('internal/errors');

/** @param {unknown} value */
const show = (value) => require('internal/util/inspect').inspect(value);

/** @param {Function} assertion */
const callText = (assertion) =>
  internalBinding('engine')
    .callText(assertion)
    .replace(/[^\t\n -\uffff]/g, (control) => JSON.stringify(control).slice(1, -1));

/** @param {unknown} asserter @param {Function} assertion @param {unknown[]} args */
function notOk(asserter, assertion, args) {
  const [actual, message] = args;
  if (isError(message)) return message;
  const text = args.length === 0 || (message !== undefined && message !== null) ? '' : callText(assertion);
  let generated = text === '' ? undefined : `The expression evaluated to a falsy value:\n\n  ${text}\n`;
  if (args.length === 0) generated = 'No value argument passed to `assert.ok()`';
  return failure(asserter, { actual, expected: true, message, operator: '==', stackStartFn: assertion }, generated);
}

/** `assert`, `assert.strict` and the `ok` of a test are functions of their own. @param {string} name @param {() => void} [onCall] */
function createOk(name, onCall) {
  /** @this {unknown} @param {...unknown} args */
  function ok(...args) {
    onCall?.();
    if (!args[0]) throw notOk(this, ok, args);
  }
  return Object.defineProperty(ok, 'name', { value: name });
}

/**
 * @param {string} name
 * @param {(actual: unknown, expected: unknown, asserter: unknown) => boolean} holds
 * @param {string} [operator]
 */
function comparison(name, holds, operator = name) {
  /** @this {unknown} @param {unknown} actual @param {unknown} expected @param {unknown} [message] */
  function assertion(actual, expected, message) {
    if (arguments.length < 2) throw missingArgs('actual', 'expected');
    if (holds(actual, expected, this)) return;
    throw isError(message) ? message : failure(this, { actual, expected, message, operator, stackStartFn: assertion });
  }
  return Object.defineProperty(assertion, 'name', { value: name });
}

/** @param {'loose' | 'strict' | 'partial'} standard @param {boolean} wanted @returns {(actual: unknown, expected: unknown, asserter: unknown) => boolean} */
const deeply = (standard, wanted) => (actual, expected, asserter) =>
  require('internal/util/deep_equal').isDeepEqual(
    actual,
    expected,
    standard,
    optionsOf.get(/** @type {object} */ (asserter))?.skipPrototype,
  ) === wanted;

/** @param {unknown} actual @param {unknown} expected */
// biome-ignore lint/suspicious/noDoubleEquals: this is what `assert.equal` means
const isLooselyEqual = (actual, expected) => actual == expected || Object.is(actual, expected);

/** @param {string} operator @param {boolean} wanted @param {string} complaint */
function matcher(operator, wanted, complaint) {
  /** @this {unknown} @param {unknown} actual @param {RegExp} expected @param {unknown} [message] */
  function assertion(actual, expected, message) {
    if (classOf(expected) !== 'RegExp') throw invalidArgType('regexp', 'RegExp', expected);
    if (typeof actual === 'string' && (RegExp.prototype.exec.call(expected, actual) !== null) === wanted) return;
    if (isError(message)) throw message;
    const generated =
      typeof actual === 'string'
        ? `The input ${complaint} the regular expression ${show(expected)}. Input:\n\n${show(actual)}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${show(actual)})`;
    throw failure(
      this,
      { actual, expected, message: message || undefined, operator, stackStartFn: assertion },
      generated,
    );
  }
  return Object.defineProperty(assertion, 'name', { value: operator });
}

const warnOfOperands = require('internal/util/deprecate').deprecate(
  () => {},
  'assert.fail() with more than one argument is deprecated. Please use assert.strictEqual() instead or only pass a message.',
  'DEP0094',
);

/** @this {unknown} @param {...unknown} args a message, or `actual, expected, message, operator, stackStartFn` */
function fail(...args) {
  const hasOperands = args.length > 1;
  if (hasOperands) warnOfOperands();
  const [actual, expected, message, operator = args.length === 2 ? '!=' : 'fail', stackStartFn = fail] = hasOperands
    ? args
    : [undefined, undefined, args[0]];
  if (isError(message)) throw message;
  throw failure(this, { actual, expected, message, operator, stackStartFn }, hasOperands ? undefined : 'Failed');
}

/** @this {unknown} @param {Options} value */
function ifError(value) {
  if (value === null || value === undefined) return;
  const hasMessage = typeof value === 'object' && typeof value.message === 'string';
  const reason = hasMessage ? value.message || (value.constructor?.name ?? '') : show(value);
  const message = `ifError got unwanted exception: ${reason}`;
  const error = failure(this, { actual: value, expected: null, operator: 'ifError', message, stackStartFn: ifError });
  const start = typeof value.stack === 'string' ? value.stack.indexOf('\n    at') : -1;
  if (start === -1) throw error;
  // The stack goes on with where the unwanted error came from.
  const theirs = /** @type {string} */ (value.stack).slice(start + 1).split('\n');
  const ours = `${error.stack}`.split('\n');
  const shared = ours.findIndex((line) => theirs.includes(line));
  error.stack = [...(shared === -1 ? ours : ours.slice(0, shared)), ...theirs].join('\n');
  throw error;
}

const valueAssertions = {
  fail,
  equal: comparison('equal', isLooselyEqual, '=='),
  notEqual: comparison('notEqual', (actual, expected) => !isLooselyEqual(actual, expected), '!='),
  deepEqual: comparison('deepEqual', deeply('loose', true)),
  notDeepEqual: comparison('notDeepEqual', deeply('loose', false)),
  deepStrictEqual: comparison('deepStrictEqual', deeply('strict', true)),
  notDeepStrictEqual: comparison('notDeepStrictEqual', deeply('strict', false)),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', (actual, expected) => !Object.is(actual, expected)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', deeply('partial', true)),
  match: matcher('match', true, 'did not match'),
  doesNotMatch: matcher('doesNotMatch', false, 'was expected to not match'),
  ifError,
};

module.exports = { createOk, valueAssertions };
