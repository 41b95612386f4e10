const { invalidArgValue } = require('internal/errors');
const { ESCAPE_CODE_TIMEOUT } = require('internal/readline/keypress');
const { validateAbortSignal, validateArray, validateNumber, validateUint32 } = require('internal/validators');

const MIN_CRLF_DELAY = 100;

/** @typedef {Stream & { isRaw?: boolean, setRawMode?(mode: boolean): unknown }} Input */
/** @typedef {Stream & { isTTY?: boolean, columns?: number, hasColors?(): boolean }} Output */
/**
 * The options that are used as they come. The rest are checked.
 * @typedef {object} Unchecked
 * @property {Input} input
 * @property {Output} [output]
 * @property {string} [prompt]
 * @property {number} [crlfDelay]
 * @property {number} [escapeCodeTimeout]
 */
/** @typedef {Omit<ReturnType<typeof readOptions>, 'prompt' | 'signal'>} Settings */

/** The settings of an interface, from an options object or from the same as a list. @param {unknown[]} args */
function readOptions(args) {
  const given = /** @type {Unchecked & Fields} */ (
    /** @type {Options} */ (args[0])?.input
      ? args[0]
      : { input: args[0], output: args[1], completer: args[2], terminal: args[3] }
  );
  const { input, output, completer, signal, crlfDelay, history = [], historySize = 30, tabSize = 8 } = given;
  const { prompt = '> ', escapeCodeTimeout = ESCAPE_CODE_TIMEOUT, terminal = output?.isTTY } = given;
  validateUint32(tabSize, 'tabSize', true);
  if (!Number.isFinite(escapeCodeTimeout)) throw invalidArgValue('input.escapeCodeTimeout', escapeCodeTimeout);
  if (signal) validateAbortSignal(signal, 'options.signal');
  if (completer !== undefined && typeof completer !== 'function') throw invalidArgValue('completer', completer);
  validateArray(history, 'history');
  validateNumber(historySize, 'historySize', 0);
  return {
    ...{ input, output, completer, signal, history, historySize, tabSize, prompt, escapeCodeTimeout },
    terminal: Boolean(terminal),
    removeHistoryDuplicates: Boolean(given.removeHistoryDuplicates),
    crlfDelay: crlfDelay ? Math.max(MIN_CRLF_DELAY, crlfDelay) : MIN_CRLF_DELAY,
  };
}

module.exports = { readOptions };
