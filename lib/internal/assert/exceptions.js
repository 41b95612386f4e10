// Assertions about what code throws or rejects with.

const { AssertionError, failure, isError } = require('internal/assert/assertion_error');
const { classOf } = require('internal/class_of');
const { codedError, describeReceived, invalidArgType, invalidArgValue } = require('internal/errors');
const { validateFunction } = require('internal/validators');

/** @typedef {{ error: unknown } | undefined} Outcome */

/** @param {unknown} value @param {object} [options] */
const show = (value, options) => require('internal/util/inspect').inspect(value, options);

/** @param {unknown} value @returns {value is RegExp} */
const isRegExp = (value) => classOf(value) === 'RegExp';

/** @param {RegExp} pattern @param {unknown} value */
const matches = (pattern, value) => RegExp.prototype.exec.call(pattern, String(value)) !== null;

/** @param {Function} callable */
const isErrorClass = (callable) => Object.prototype.isPrototypeOf.call(Error, callable);

/** @param {Options} value */
const isPromiseLike = (value) =>
  typeof value === 'object' && typeof value?.then === 'function' && typeof value.catch === 'function';

/** @param {() => unknown} body @returns {Outcome} */
function outcomeOf(body) {
  validateFunction(body, 'fn');
  try {
    body();
  } catch (error) {
    return { error };
  }
}

/** @param {unknown} source @returns {Promise<Outcome>} */
async function settled(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (!isPromiseLike(promise)) {
    if (promise === source) throw invalidArgType('promiseFn', ['Function', 'Promise'], source);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${describeReceived(promise)}.`;
    throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
  }
  try {
    await promise;
  } catch (error) {
    return { error };
  }
}

/** Its name heads the diff of the properties that were compared. */
class Comparison {}

/** @param {unknown} actual @param {unknown} expected @param {unknown} [message] */
const diffOf = (actual, expected, message) =>
  new AssertionError({ actual, expected, message, operator: 'deepStrictEqual' }).message;

/** Why an error does not have the expected properties, if it does not. @param {Fields} actual @param {Fields} expected */
function propertyMismatch(actual, expected) {
  const keys = Object.keys(expected);
  if (expected instanceof Error) keys.push('name', 'message');
  else if (keys.length === 0) throw invalidArgValue('error', expected, 'may not be an empty object');
  const { isDeepStrictEqual } = require('internal/util/deep_equal');
  /** @param {string} key */
  const fitsPattern = (key) =>
    typeof actual[key] === 'string' && isRegExp(expected[key]) && matches(expected[key], actual[key]);
  if (keys.every((key) => fitsPattern(key) || (key in actual && isDeepStrictEqual(actual[key], expected[key])))) return;
  /** @param {Fields} source */
  const pick = (source) =>
    Object.assign(
      new Comparison(),
      Object.fromEntries(
        keys.filter((key) => key in source).map((key) => [key, (fitsPattern(key) ? actual : source)[key]]),
      ),
    );
  return diffOf(pick(actual), pick(expected));
}

/** @param {unknown} actual @param {Function} expected a class or a validator */
function functionMismatch(actual, expected) {
  if (expected.prototype !== undefined && actual instanceof expected) return;
  if (isErrorClass(expected)) {
    const start = `The error is expected to be an instance of "${expected.name}". Received`;
    if (!isError(actual)) return `${start} "${show(actual, { depth: -1 })}"`;
    const name = actual.constructor?.name || actual.name;
    const received = name === expected.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
    return `${start} ${received}${actual.message ? `\n\nError message:\n\n${actual.message}` : ''}`;
  }
  const verdict = Reflect.apply(expected, {}, [actual]);
  if (verdict === true) return;
  const subject = expected.name ? `"${expected.name}" validation` : 'validation';
  return `The ${subject} function is expected to return "true". Received ${show(verdict)}${isError(actual) ? `\n\nCaught error:\n\n${actual}` : ''}`;
}

/** @param {unknown} error @param {string} message */
function rejectAmbiguity(error, message) {
  const isObject = typeof error === 'object' && error !== null;
  if ((isObject ? /** @type {Fields} */ (error).message : error) !== message) return;
  const reason = `The error ${isObject ? 'message ' : ''}"${message}" is identical to the message.`;
  throw codedError(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', `The "error/message" argument is ambiguous. ${reason}`);
}

/** @param {Function} assertion */
const nounOf = (assertion) => (assertion === rejects || assertion === doesNotReject ? 'rejection' : 'exception');

/** @param {unknown} asserter @param {Function} assertion @param {Outcome} outcome @param {unknown[]} args */
function expectFailure(asserter, assertion, outcome, args) {
  const hasOnlyMessage = typeof args[0] === 'string' && args.length === 1;
  const [expected, message] = hasOnlyMessage ? [undefined, args[0]] : args;
  if (expected !== undefined && typeof expected !== 'object' && typeof expected !== 'function') {
    throw invalidArgType('error', ['Object', 'Error', 'Function', 'RegExp'], expected);
  }
  const actual = outcome?.error;
  const fields = {
    actual,
    expected,
    operator: assertion.name,
    stackStartFn: assertion === rejects ? expectFailure : assertion,
  };
  if (outcome === undefined) {
    const missing = `Missing expected ${nounOf(assertion)}${/** @type {Options} */ (expected)?.name ? ` (${/** @type {Fields} */ (expected).name})` : ''}`;
    throw failure(asserter, { ...fields, message: message ? `${missing}: ${message}` : `${missing}.` });
  }
  if (hasOnlyMessage) rejectAmbiguity(actual, /** @type {string} */ (message));
  if (!expected) return;

  let mismatch;
  if (typeof expected === 'function') {
    mismatch = functionMismatch(actual, expected);
  } else if (isRegExp(expected)) {
    if (matches(expected, actual)) return;
    mismatch = `The input did not match the regular expression ${show(expected)}. Input:\n\n${show(String(actual))}\n`;
  } else if (typeof actual === 'object' && actual !== null) {
    mismatch = propertyMismatch(/** @type {Fields} */ (actual), /** @type {Fields} */ (expected));
  } else {
    const text = diffOf(actual, expected, message);
    throw failure(asserter, { ...fields, message: message ? text : undefined }, text);
  }
  if (mismatch !== undefined)
    throw isError(message) ? message : failure(asserter, { ...fields, message: message || undefined }, mismatch);
}

/** @param {unknown} error @param {unknown} expected */
function isOfKind(error, expected) {
  if (isRegExp(expected)) return matches(expected, error);
  if (typeof expected !== 'function') throw invalidArgType('expected', ['Function', 'RegExp'], expected);
  if (expected.prototype !== undefined && error instanceof expected) return true;
  return !isErrorClass(expected) && Reflect.apply(expected, {}, [error]) === true;
}

/** @param {unknown} asserter @param {Function} assertion @param {Outcome} outcome @param {unknown[]} args */
function expectSuccess(asserter, assertion, outcome, args) {
  if (outcome === undefined) return;
  const actual = outcome.error;
  const [expected, note] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  if (expected && !isOfKind(actual, expected)) throw actual;
  const message = `Got unwanted ${nounOf(assertion)}${note ? `: ${note}` : '.'}\nActual message: "${/** @type {Options} */ (actual)?.message}"`;
  throw failure(asserter, { actual, expected, message, operator: assertion.name, stackStartFn: assertion });
}

/** @this {unknown} @param {() => unknown} body @param {...unknown} args */
function throws(body, ...args) {
  expectFailure(this, throws, outcomeOf(body), args);
}

/** @this {unknown} @param {unknown} source @param {...unknown} args */
async function rejects(source, ...args) {
  expectFailure(this, rejects, await settled(source), args);
}

/** @this {unknown} @param {() => unknown} body @param {...unknown} args */
function doesNotThrow(body, ...args) {
  expectSuccess(this, doesNotThrow, outcomeOf(body), args);
}

/** @this {unknown} @param {unknown} source @param {...unknown} args */
async function doesNotReject(source, ...args) {
  expectSuccess(this, doesNotReject, await settled(source), args);
}

module.exports = { exceptionAssertions: { throws, rejects, doesNotThrow, doesNotReject } };
