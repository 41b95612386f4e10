// `module.register`. Asynchronous hooks run in a worker, and the loader blocks until that has answered.

const { MessageChannel, receiveMessageOnPort } = require('internal/messaging');
const { hookImports } = require('internal/modules/hooks');
const { reviveThrown } = require('internal/worker/errors');
const { HOOKS_ENTRY, Worker, drainWorker } = require('internal/worker/worker');

/** @typedef {import('internal/worker/hooks').Answer} Answer */

/** @type {ReturnType<typeof startHooksThread> | undefined} */
let thread;
/** For a new thread, should one end with a cell that is undone. @type {[specifier: string, context: object][]} */
const registrations = [];

function startHooksThread() {
  const { port1, port2: port } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(HOOKS_ENTRY, { workerData: { port, answered }, transferList: [port] });
  worker.unref();
  worker.on('exit', () => {
    thread = undefined;
  });

  /** @param {'register' | 'resolve' | 'load'} step @param {string} subject @param {object} context @param {object[]} [transfer] */
  return (step, subject, context, transfer = []) => {
    Atomics.store(answered, 0, 0);
    port1.postMessage([step, subject, context], transfer);
    while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
    const answer = /** @type {Answer} */ (receiveMessageOnPort(port1)?.message);
    drainWorker(worker);
    if ('exitCode' in answer) return process.exit(answer.exitCode);
    if ('thrown' in answer) throw reviveThrown(answer.thrown);
    return { ...answer.result, shortCircuit: true };
  };
}

/** @type {ReturnType<typeof startHooksThread>} */
function call(...request) {
  if (thread === undefined) {
    const started = startHooksThread();
    for (const registration of registrations) started('register', ...registration);
    thread = started;
  }
  return thread(...request);
}

/**
 * @typedef {{ parentURL?: unknown, data?: unknown, transferList?: object[] }} Options
 * @param {unknown} specifier
 * @param {Options | string} [parent] or the options
 * @param {Options} [options]
 */
function register(specifier, parent = undefined, options = undefined) {
  const hasOnlyOptions = typeof parent === 'object' && parent !== null && !('href' in parent);
  const { data, transferList, parentURL } = hasOnlyOptions ? parent : { ...options, parentURL: parent };
  const context = { parentURL: `${parentURL ?? 'data:'}`, data };
  call('register', `${specifier}`, context, transferList);
  if (registrations.push([`${specifier}`, context]) > 1) return;
  hookImports({
    resolve: (/** @type {string} */ name, /** @type {object} */ context) => call('resolve', name, context),
    load: (/** @type {string} */ url, /** @type {object} */ context) => call('load', url, context),
  });
}

module.exports = { register };
