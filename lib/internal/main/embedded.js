// The main module of a sandbox. It runs no program of its own, and waits for the host's calls.

const { evaluateCode, forgetStart, importExports } = require('internal/embed/code');
const { sweepAll } = require('internal/embed/dropped');
const { notices, requests } = require('internal/embed/messages');
const { drain, invoke } = require('internal/loop/callbacks');
const context = require('internal/loop/context');
const { setFatalHandler } = require('internal/process/uncaught');

const host = internalBinding('host');

/** Node's exit code for a program that ends while its top-level await is still pending. */
const UNSETTLED_EXIT_CODE = 13;

let isRunningFile = false;
/** Stands for the value that a `run` or a cell is waiting for. @type {object | undefined} */
let awaited;
/** How a process ends over an uncaught error. */
const crash = setFatalHandler(onUncaught);

/** @param {unknown} error @param {number} [exitCode] */
function onUncaught(error, exitCode) {
  if (isRunningFile) crash(error, exitCode);
  else if (!require('internal/embed/failure').sendError(error, host.reportUncaught)) {
    // With no call to fail, it is shown where a process would show it, and the sandbox carries on.
    internalBinding('stdio').write(
      2,
      require('internal/process/fatal_report').fatalReport(/** @type {Failure} */ (error)),
    );
  }
}

/** For a guest that is no sandbox. */
function standDown() {
  setFatalHandler(crash);
}

/** @typedef {[code: string, isTypeScript?: boolean, filename?: string]} Code */

/** @param {unknown} value @param {'run' | 'cell'} purpose */
const presented = (value, purpose) =>
  typeof value === 'object' && value !== null
    ? require('internal/embed/last_value').presentable(value, purpose === 'cell')
    : value;

/** @param {unknown} value */
const isThenable = (value) => Object(value) === value && typeof Object(value).then === 'function';

/** @param {unknown} promise @param {'run' | 'cell'} purpose */
async function awaitValue(promise, purpose) {
  const own = {};
  awaited = own;
  try {
    return await presented(await promise, purpose);
  } finally {
    if (awaited === own) awaited = undefined;
  }
}

/** For code that runs until its work is done. @param {'run' | 'cell'} purpose @param {Code} code */
function evaluateToEnd(purpose, code) {
  const value = evaluateCode(purpose, code[0], code[1], code[2]);
  if (isThenable(value)) return awaitValue(value, purpose);
  const shown = presented(value, purpose);
  return Object.is(shown, value) || shown === undefined ? shown : awaitValue(shown, purpose);
}

requests.set('eval', (/** @type {Code} */ ...code) => evaluateCode('eval', ...code));
requests.set('import', importExports);
requests.set('run', (/** @type {Code} */ ...code) => evaluateToEnd('run', code));

requests.set('cell', (/** @type {Code} */ ...code) => {
  require('internal/embed/cell');
  return evaluateToEnd('cell', code);
});
notices.set('cell', (/** @type {'end'} */ step, /** @type {unknown[]} */ ...args) =>
  Reflect.apply(require('internal/embed/cell').steps[step], undefined, args),
);

requests.set('runFile', (/** @type {string} */ path) => {
  isRunningFile = true;
  invoke(require('internal/embed/main_file').runMainFile, undefined, [path], context.current);
});

notices.set('attach', (/** @type {Record<string, Record<string, unknown>>} */ { globals = {}, modules = {} }) => {
  for (const name of Object.keys(globals)) {
    Object.defineProperty(globalThis, name, {
      value: globals[name],
      writable: true,
      enumerable: true,
      configurable: true,
    });
  }
  for (const [name, exported] of Object.entries(modules))
    require('internal/modules/linked').registerLinked(name, exported);
});

notices.set('durable', () => {
  require('internal/embed/weak_targets').holdWeakTargets(globalThis);
  require('internal/embed/own_frames').showOwnFrames();
});

notices.set('tidy', () => {
  drain();
  sweepAll();
});

// Unlike a process, the sandbox goes on after a file's exit, so what belonged to that run is put away.
notices.set('endFile', () => {
  require('internal/embed/main_file').endMainFile();
  isRunningFile = false;
});

function forgetAwaited() {
  awaited = undefined;
}

function reportUnsettledValue() {
  const isUnsettled = awaited !== undefined;
  awaited = undefined;
  if (!isUnsettled || process.exitCode !== undefined) return;
  internalBinding('stdio').write(2, 'Warning: Detected unsettled top-level await\n');
  process.exitCode = UNSETTLED_EXIT_CODE;
}

module.exports = { forgetAwaited, isInFile: () => isRunningFile, reportUnsettledValue, run: forgetStart, standDown };
