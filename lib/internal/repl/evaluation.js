// Runs one input of the REPL, or finds that it is only the start of one.

const { codedError } = require('internal/errors');
const { nextTick, setJobRunner } = require('internal/loop/callbacks');
const { catchInterrupts } = require('internal/process/interrupts');
const { prepareInput } = require('internal/vm/script');

/** @typedef {import('./server.js').Server} Server */

const { runInterruptibly, runJobs } = internalBinding('engine');

const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
const REPL_MODE_STRICT = Symbol('repl-strict');

/** Carries a thrown value that is falsy, which a callback would take for success. */
class Thrown {
  /** @param {unknown} value */
  constructor(value) {
    this.value = value;
  }
}

/** What an evaluator reports for input that more lines could complete. */
class Recoverable extends SyntaxError {
  /** @param {unknown} [err] */
  constructor(err) {
    super();
    this.err = err;
  }
}

/** The commonest case, which saves a slow second parse for each line of a long paste. @param {unknown} error */
const ranOutOfInput = (error) => /** @type {Options} */ (error)?.message === 'Unexpected end of input';

/** @param {string} code */
function isUnfinished(code) {
  try {
    require('vendor/acorn').parse(code, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true });
    return false;
  } catch (error) {
    const { message, pos } = /** @type {SyntaxError & { pos: number }} */ (error);
    if (/^Unterminated (template|comment)/.test(message)) return true;
    return message.startsWith('Unterminated string') ? /\\\r?\n$/.test(code) : pos >= code.length;
  }
}

/**
 * @param {string} code
 * @param {object} context
 * @param {string} filename
 * @param {boolean} isStrict
 * @returns {{ run: () => unknown, isAsync: boolean }} an asynchronous input gives a promise of `{ value }`
 */
function compileInput(code, context, filename, isStrict) {
  const isAsync = /\bawait\b/.test(code);
  /** @param {string} opening @param {string} closing */
  const compile = (opening, closing) => {
    const prefix = (isStrict ? "'use strict'; void 0; " : '') + opening;
    const origin = { filename, lineOffset: 0, columnOffset: -prefix.length, kind: isAsync ? 'async' : 'script' };
    return { run: prepareInput(prefix + code + closing, origin, context), isAsync };
  };
  // `{ a: 1 }` is a block to the language, and an object to the person who types it.
  const mayBeObject = /^\s*\{/.test(code) && !/;\s*$/.test(code);
  try {
    if (mayBeObject) return compile('(', ')');
  } catch {
    // It is a block after all, or unfinished.
  }
  try {
    return compile('', '');
  } catch (error) {
    if (ranOutOfInput(error) || isUnfinished(code) || (mayBeObject && isUnfinished(`0, ${code}`)))
      throw new Recoverable(error);
    if (!/^\s*import(\s+\w|\s*[{*'"])/.test(code)) throw error;
    throw new SyntaxError('Cannot use an import statement in the REPL. Use await import() in its place');
  }
}

const interrupted = () =>
  codedError(Error, 'ERR_SCRIPT_EXECUTION_INTERRUPTED', 'Script execution was interrupted by `SIGINT`');

/**
 * Lets Ctrl-C end an evaluation, whether it is computing, waiting, or computing after a wait.
 * @param {Server} server
 * @param {(error: unknown) => void} fail
 * @returns {() => void} puts things back
 */
function allowInterrupts(server, fail) {
  const stopCatching = catchInterrupts(() => fail(interrupted()));
  // In raw mode Ctrl-C is only a byte, which a busy script would never read.
  const wasRaw = server.terminal && server._setRawMode(false);
  setJobRunner(() => {
    try {
      runInterruptibly(runJobs, Infinity, true);
    } catch (error) {
      fail(error);
    }
  });
  return () => {
    setJobRunner(runJobs);
    if (wasRaw && !server.closed) server._setRawMode(true);
    stopCatching();
  };
}

/**
 * The default for a server's `eval` option.
 * @this {Server}
 * @param {string} code
 * @param {object} context
 * @param {string} filename
 * @param {(error: unknown, value?: unknown) => void} callback
 */
function evaluateInput(code, context, filename, callback) {
  let input;
  try {
    input = compileInput(code, context, filename, this.replMode === REPL_MODE_STRICT);
  } catch (error) {
    return callback(error);
  }
  let isOver = false;
  /** @param {unknown} error @param {unknown} [value] */
  const finish = (error, value) => {
    if (isOver) return;
    isOver = true;
    restore?.();
    callback(error, value);
  };
  const fail = (/** @type {unknown} */ error) => finish(error || new Thrown(error));
  const restore = this.breakEvalOnSigint ? allowInterrupts(this, fail) : undefined;
  let result;
  try {
    result = runInterruptibly(input.run, Infinity, this.breakEvalOnSigint);
  } catch (error) {
    return fail(error);
  }
  if (!input.isAsync) return finish(null, result);
  // A tick, so that what the next input runs is not inside this one's interruptible jobs.
  result.then(
    (/** @type {{ value: unknown }} */ { value }) => nextTick(finish, null, value),
    (/** @type {unknown} */ error) => nextTick(fail, error),
  );
}

module.exports = { REPL_MODE_SLOPPY, REPL_MODE_STRICT, Recoverable, Thrown, evaluateInput };
