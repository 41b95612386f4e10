// What happens to an error that no `catch` takes.

const { getFlag } = require('internal/process/start');

const binding = internalBinding('process');

const BROKEN_HANDLER = 6;
const HANDLER_THREW = 7;

/** @type {Function | null} */
let captureCallback = null;

/** @param {Function | null} callback */
function setUncaughtExceptionCaptureCallback(callback) {
  const { codedError, invalidArgType } = require('internal/errors');
  if (callback !== null && typeof callback !== 'function') throw invalidArgType('fn', ['Function', 'null'], callback);
  if (callback !== null && captureCallback !== null) {
    const message = '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active';
    throw codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
  }
  captureCallback = callback;
}

/** Has the first say on an error, and returns whether it took it. Set by `domain`. @type {((error: unknown) => boolean) | undefined} */
let firstTaker;

/** Offers an error to the program, and says whether it was taken. @param {unknown} error @param {boolean} [fromPromise] */
function _fatalException(error, fromPromise) {
  const origin = fromPromise ? 'unhandledRejection' : 'uncaughtException';
  process.emit('uncaughtExceptionMonitor', error, origin);
  if (firstTaker?.(error)) return true;
  if (captureCallback === null) return process.emit('uncaughtException', error, origin);
  captureCallback(error);
  return true;
}

/**
 * Ends the program over an error that nothing handled.
 * @param {unknown} error
 * @param {number} [exitCode] given if the program's own handling failed, in which case it hears no more
 */
let onFatal = (error, exitCode) => {
  if (exitCode === undefined && !process._exiting) {
    process._exiting = true;
    process.exitCode = 1;
    try {
      process.emit('exit', 1);
    } catch {
      // The first error is the one to report.
    }
  }
  try {
    internalBinding('stdio').write(
      2,
      require('internal/process/fatal_report').fatalReport(/** @type {Failure} */ (error)),
    );
  } finally {
    binding.exit(exitCode ?? process.exitCode ?? 1);
  }
};

/**
 * A sandbox hands such an error to its host instead of printing it.
 * @param {(error: unknown, exitCode?: number) => void} handler
 * @returns {(error: unknown, exitCode?: number) => void} the handler it replaces
 */
function setFatalHandler(handler) {
  const previous = onFatal;
  onFatal = handler;
  return previous;
}

/** @param {unknown} error @param {'uncaughtException' | 'unhandledRejection'} origin */
function reportUncaught(error, origin) {
  if (captureCallback === null && getFlag('abort-on-uncaught-exception')) {
    internalBinding('stdio').write(
      2,
      require('internal/process/fatal_report').fatalReport(/** @type {Failure} */ (error)),
    );
    binding.abort();
  }
  if (typeof process._fatalException !== 'function') return onFatal(error, BROKEN_HANDLER);
  try {
    if (process._fatalException(error, origin === 'unhandledRejection')) return;
  } catch (second) {
    return onFatal(second, HANDLER_THREW);
  }
  onFatal(error);
}

module.exports = {
  _fatalException,
  hasUncaughtExceptionCaptureCallback: () => captureCallback !== null,
  reportUncaught,
  setFatalHandler,
  /** @param {typeof firstTaker} taker */
  setFirstTaker(taker) {
    firstTaker = taker;
  },
  setUncaughtExceptionCaptureCallback,
};
