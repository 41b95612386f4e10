const { commandFrom, limitsFrom, pathFrom, refuseNullBytes } = require('internal/child_process/arguments');
const { ChildProcess } = require('internal/child_process/child');
const { stdioList } = require('internal/child_process/slots');
const { AbortError, codedError } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { clearTimeout, setTimeout } = require('internal/loop/timers');
const { validateAbortSignal, validateArray, validateObject } = require('internal/validators');

/** @param {InstanceType<typeof ChildProcess>} child @param {Signal} signal @param {number} killSignal */
function killOnAbort(child, signal, killSignal) {
  const abort = () => {
    if (child.kill(killSignal)) child.emit('error', new AbortError(undefined, { cause: signal.reason }));
  };
  if (signal.aborted) return nextTick(abort);
  const watch = require('events').addAbortListener(signal, abort);
  child.once('exit', () => watch[Symbol.dispose]());
}

/** @param {unknown} file @param {unknown} [args] @param {unknown} [options] */
function spawn(file, args, options) {
  const command = commandFrom(file, args, options);
  const { timeout, killSignal } = limitsFrom({ timeout: command.timeout, killSignal: command.killSignal });
  validateAbortSignal(command.signal, 'options.signal');
  const child = new ChildProcess();
  child.spawn(command);
  if (timeout > 0 && child.pid !== undefined) {
    const timer = setTimeout(() => child.kill(killSignal), timeout);
    child.once('exit', () => clearTimeout(timer));
  }
  if (command.signal) killOnAbort(child, command.signal, killSignal);
  return child;
}

/** A child that inherited `--eval` would run the parent's code again, in place of its module. */
function inheritedExecArgv() {
  const execArgv = [...process.execArgv];
  const position = process._eval === undefined ? -1 : execArgv.lastIndexOf(process._eval);
  if (position > 0) execArgv.splice(position - 1, 2);
  return execArgv.filter((word) => !/^--(eval|print)=/.test(word));
}

/** @param {unknown} modulePath @param {unknown} [givenArgs] @param {unknown} [givenOptions] */
function fork(modulePath, givenArgs, givenOptions) {
  const path = pathFrom(modulePath, 'modulePath');
  const skipsArgs = typeof givenArgs === 'object' && givenArgs !== null && !Array.isArray(givenArgs);
  const args = (skipsArgs ? undefined : givenArgs) ?? [];
  const given = (skipsArgs ? givenArgs : givenOptions) ?? {};
  validateArray(args, 'args');
  validateObject(given, 'options');
  /** @type {Fields & { execArgv?: string[], stdio?: unknown[] }} */
  const options = { __proto__: null, ...given, shell: false };
  refuseNullBytes(options.execPath, 'options.execPath');
  const execArgv = options.execArgv || inheritedExecArgv();
  if (!Array.isArray(options.stdio))
    options.stdio = [...stdioList(options.stdio ?? (options.silent ? 'pipe' : 'inherit')), 'ipc'];
  if (!options.stdio.includes('ipc')) {
    const message = "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw codedError(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', message);
  }
  return spawn(options.execPath || process.execPath, [...execArgv, path, ...args], options);
}

module.exports = { fork, spawn };
