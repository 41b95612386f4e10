// `web-streams-polyfill` throws plain errors. Programs written for Node test for a code.

const { codedError, invalidState } = require('internal/errors');

/** The first pattern that matches the package's message gives the code. @type {[RegExp, string][]} */
const CODES = [
  [/can only be used on/, 'ERR_INVALID_THIS'],
  [/^Illegal constructor/, 'ERR_ILLEGAL_CONSTRUCTOR'],
  [/is not iterable/, 'ERR_ARG_NOT_ITERABLE'],
  [/is required in/, 'ERR_MISSING_OPTION'],
  [/enumeration value|byte source|must be greater than 0$|accepted range/, 'ERR_INVALID_ARG_VALUE'],
  [/is not an? |must be an? |only respond with/, 'ERR_INVALID_ARG_TYPE'],
];

/** Node's words for the states that programs most often run into. @type {[RegExp, string][]} */
const STATES = [
  [/exclusive reading|already has a reader|locked ReadableStream/, 'ReadableStream is locked'],
  [/exclusive writing|already has a writer|locked WritableStream/, 'WritableStream is locked'],
  [/^The stream is not in a state that permits/, 'Controller is already closed'],
  [/closing or closed|already-closing/, 'WritableStream is closed'],
  [/^Reader was released/, 'Releasing reader'],
  [/^Writer was released/, 'Writer has been released'],
];

/** @param {ErrorConstructor} Base @param {string} message */
function streamError(Base, message) {
  const code = Base === RangeError ? 'ERR_INVALID_ARG_VALUE' : CODES.find(([pattern]) => pattern.test(message))?.[1];
  if (code !== undefined) return codedError(Base, code, message);
  return invalidState(STATES.find(([pattern]) => pattern.test(message))?.[1] ?? message, Base);
}

module.exports = { streamError };
