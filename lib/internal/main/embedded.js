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
let isAwaitingValue = false;
/** How a process ends over an uncaught error. */
const crash = setFatalHandler(onUncaught);

/** @param {unknown} error @param {number} [exitCode] */
function onUncaught(error, exitCode) {
  if (isRunningFile) crash(error, exitCode);
  else if (!require('internal/embed/failure').sendError(error, host.reportUncaught)) {
    // With no call to fail, it is shown where a process would show it, and the sandbox carries on.
    internalBinding('stdio').write(2, require('internal/process/fatal_report').fatalReport(error));
  }
}

/** For a guest that is no sandbox. */
function standDown() {
  setFatalHandler(crash);
}

requests.set('eval', evaluateCode);
requests.set('import', importExports);

requests.set('run', (/** @type {Parameters<typeof evaluateCode>} */ ...args) => {
  const value = evaluateCode(...args);
  if (Object(value) !== value || typeof value.then !== 'function') return value;
  isAwaitingValue = true;
  return (async () => {
    const known = await value;
    isAwaitingValue = false;
    return known;
  })();
});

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

notices.set('durable', () => require('internal/embed/weak_targets').holdWeakTargets(globalThis));

notices.set('tidy', () => {
  drain();
  sweepAll();
});

// Unlike a process, the sandbox goes on after a file's exit, so what belonged to that run is put away.
notices.set('endFile', () => {
  require('internal/embed/main_file').endMainFile();
  isRunningFile = false;
});

function reportUnsettledValue() {
  if (!isAwaitingValue || process.exitCode !== undefined) return;
  internalBinding('stdio').write(2, 'Warning: Detected unsettled top-level await\n');
  process.exitCode = UNSETTLED_EXIT_CODE;
}

module.exports = { reportUnsettledValue, run: forgetStart, standDown };
