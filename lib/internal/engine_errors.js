// Errors that QuickJS throws itself, given the classes and the words that V8 uses and programs look for.

const { captureFrames, failedArgument, reword: wordingOfV8 } = internalBinding('engine');

/** Where the parser stopped, for each error it has thrown. @type {WeakMap<object, { file: string, line: number, column: number }>} */
const syntaxLocations = new WeakMap();

/** Whatever ends a line of JavaScript. */
const LINE_END = /\r\n?|[\n\u2028\u2029]/;

/** The place of the character that comes after `text`. @param {string} file @param {string} text */
function placeAfter(file, text) {
  const lines = text.split(LINE_END);
  return { file, line: lines.length, column: lines[lines.length - 1].length + 1 };
}

/** What `lib` is compiling, for the token that a syntax error names. @type {{ source: string | undefined }} */
const compiling = { source: undefined };

/** V8 has a RangeError for each of these. @type {Record<string, string>} */
const INTERNAL_ERRORS = {
  'stack overflow': 'Maximum call stack size exceeded',
  'string too long': 'Invalid string length',
  'out of memory': 'Array buffer allocation failed',
};

/** @type {{ place: string, message: string } | undefined} */
let refusal;

/**
 * A proxy's trap can only answer no. This gives the words for the error, if its caller is one that throws.
 * @param {Function} trap @param {string} message
 */
function refuseWith(trap, message) {
  refusal = { place: captureFrames(2, trap, undefined), message };
  return false;
}

/**
 * Runs in the engine's hook, perhaps with almost no stack left, so a stack overflow must need no further module.
 * @param {Function} hook
 * @param {Error} error
 * @param {string | undefined} file
 * @param {number} line
 * @param {number} column
 */
function reword(hook, error, file, line, column) {
  const { name, message } = error;
  if (typeof name !== 'string' || typeof message !== 'string') return;
  if (Object.hasOwn(INTERNAL_ERRORS, message)) {
    Object.setPrototypeOf(error, RangeError.prototype);
    error.message = INTERNAL_ERRORS[message];
    return;
  }
  if (message.startsWith('proxy') && refusal?.place === captureFrames(2, hook, undefined)) {
    error.message = refusal.message;
    return;
  }
  const wording = wordingOfV8(hook, name, message, file === undefined ? 0 : line, column, compiling.source);
  if (typeof wording === 'string') error.message = wording;
  // A replacer may have led somewhere else.
  if (message === 'circular reference' && !failedArgument(hook, 1))
    error.message += require('internal/json_cycle').describeCycle(failedArgument(hook, 0));
  if (file !== undefined) {
    const [path, lineOffset = 0, columnOffset = 0] = file.split('\x01');
    syntaxLocations.set(error, {
      file: path,
      line: line + +lineOffset,
      column: line === 1 ? column + +columnOffset : column,
    });
  }
}

module.exports = { compiling, LINE_END, placeAfter, refuseWith, reword, syntaxLocations };
