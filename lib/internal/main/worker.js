// Runs a worker. Its parent's first message says what to run.

const { codedError } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { expectOtherThreads, portOver, receiveMessageOnPort } = require('internal/messaging');
const { Module } = require('internal/modules/cjs');
const { afterPreloads, awaitEntry } = require('internal/modules/entry');
const { setFatalHandler } = require('internal/process/uncaught');
const { Link } = require('internal/worker/link');
const { relay, setParent } = require('internal/worker/relay');
const { environmentData, thread } = require('internal/worker/state');

/**
 * @typedef {import('internal/worker/state').Port} Port
 * @typedef {{ entry: import('internal/worker/worker').Entry, name: string, limits: Record<string, number>,
 *   timeOrigin: number, hasStdin: boolean, parentPort: Port, envPort?: Port, environmentData: Map<unknown, unknown>, workerData: unknown }} Start
 * @typedef {['input', Uint8Array | null] | import('internal/worker/relay').Relayed} FromParent
 */

const MAIN_ONLY = 'abort chdir execve setuid seteuid setgid setegid setgroups initgroups'.split(' ');

/** @param {string} what */
const notInWorkers = (what) =>
  codedError(TypeError, 'ERR_WORKER_UNSUPPORTED_OPERATION', `${what} is not supported in workers`);

/** What belongs to the process as a whole is the main thread's to change, and only that one hears signals. */
function limitProcess() {
  const hasChannel = process.env.NODE_CHANNEL_FD !== undefined;
  /** @param {string} what */
  const refuse = (what) => () => {
    throw notInWorkers(what);
  };
  for (const name of hasChannel ? [...MAIN_ONLY, 'send', 'disconnect'] : MAIN_ONLY)
    process[name] = Object.assign(refuse(`process.${name}()`), { disabled: true });
  for (const name of hasChannel ? ['channel', 'connected'] : [])
    Object.defineProperty(process, name, { get: refuse(`process.${name}`), configurable: true });
  process.umask = (/** @type {unknown} */ mask) =>
    mask === undefined ? internalBinding('process').umask() : refuse('Setting process.umask()')();
  Object.defineProperty(process, 'title', { value: process.title, writable: true });
  process.removeAllListeners('newListener').removeAllListeners('removeListener');
}

/** @param {Port} control @param {boolean} hasStdin */
function serveParent(control, hasStdin) {
  /** @type {InstanceType<typeof import('stream').Readable> | undefined} */
  let stdin;
  const input = () => {
    stdin ??= new (require('stream').Readable)({
      read() {
        if (!hasStdin) return void stdin?.push(null);
        control.ref();
        control.postMessage(['drain']);
      },
    });
    return stdin;
  };
  defineLazy(process, 'stdin', input);
  control.on('message', (/** @type {FromParent} */ message) => {
    if (message[0] !== 'input') return relay(message, control);
    control.unref();
    input().push(message[1]);
  });
  control.unref();
  setParent(control);

  setFatalHandler((error, exitCode) => {
    if (typeof process._fatalException !== 'function') internalBinding('process').exit(exitCode ?? 1);
    control.postMessage(['error', require('internal/worker/errors').describeThrown(error)]);
    if (!process._exiting) {
      process._exiting = true;
      process.exitCode = 1;
      try {
        process.emit('exit', 1);
      } catch {
        // The first error is the one to report.
      }
    }
    internalBinding('process').exit(process.exitCode ?? 1);
  });
}

/** @param {Start['entry']} entry */
function runEntry({ kind, text }) {
  if (kind === 'source') require('internal/modules/eval_source').runSource(text, '[worker eval]');
  else if (kind === 'url') awaitEntry(require('internal/modules/esm/loader').importModule(text));
  else Reflect.get(Module, 'runMain')(text);
}

function run() {
  const [threadId, portId] = internalBinding('workers').join();
  const control = portOver(new Link(portId));
  const start = /** @type {Start} */ (receiveMessageOnPort(control)?.message);
  const { name: threadName, limits: resourceLimits, parentPort, workerData } = start;
  Object.assign(thread, { isMainThread: false, threadId, threadName, parentPort, workerData, resourceLimits });
  thread.isInternalThread = start.entry.kind === 'hooks';
  for (const [key, value] of start.environmentData) environmentData.set(key, value);
  if (start.envPort && process.platform === 'win32') require('internal/process/windows').ignoreCaseOfVariables();
  if (start.envPort) require('internal/worker/shared_env').shareEnvThrough(start.envPort);
  require('internal/perf/origin').setTimeOrigin(start.timeOrigin);
  expectOtherThreads();
  limitProcess();
  serveParent(control, start.hasStdin);
  control.postMessage(['online']);
  // A preload may be what registers the hooks, and would start this thread again without end.
  if (thread.isInternalThread) require('internal/worker/hooks').serveHooks();
  else afterPreloads(() => runEntry(start.entry));
}

module.exports = { run };
