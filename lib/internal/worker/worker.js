// The parent's side of a worker. Beside the public channel they have one of their own, which `internal/main/worker` serves.

const EventEmitter = require('events');
const path = require('path');
const { codedError, invalidArgType, invalidArgValue, unsupported } = require('internal/errors');
const { isLoaded } = require('internal/bootstrap/loaders');
const { nextTick } = require('internal/loop/callbacks');
const context = require('internal/loop/context');
const resources = require('internal/loop/resources');
const { MessageChannel, drainPort, expectOtherThreads, portOver, receiveMessageOnPort } = require('internal/messaging');
const { addRefusals } = require('internal/refusals');
const { validateArray, validateNumber, validateObject, validateString } = require('internal/validators');
const { Link } = require('internal/worker/link');
const { ask, relay, setRoute } = require('internal/worker/relay');
const { SHARE_ENV, environmentData } = require('internal/worker/state');

const binding = internalBinding('workers');

/**
 * @typedef {import('internal/worker/state').Port} Port
 * @typedef {InstanceType<typeof import('stream').Readable>} Readable
 * @typedef {{ href: string, protocol: string }} Address a URL
 * @typedef {{ kind: 'file' | 'source' | 'url' | 'hooks', text: string }} Entry
 * @typedef {{ argv?: unknown[], env?: unknown, eval?: boolean, execArgv?: unknown[], name?: string, stdin?: boolean,
 *   stdout?: boolean, stderr?: boolean, resourceLimits?: Record<string, unknown>, transferList?: object[],
 *   workerData?: unknown }} Options
 * @typedef {['online'] | ['drain'] | ['print', 1 | 2, string | Uint8Array] |
 *   ['error', import('internal/worker/errors').Thrown] | import('internal/worker/relay').Relayed} FromWorker
 */

const DEFAULT_LIMITS = {
  maxYoungGenerationSizeMb: 48,
  maxOldGenerationSizeMb: 4096,
  codeRangeSizeMb: 0,
  stackSizeMb: 4,
};

/** In place of a file, for the worker of `module.register`. */
const HOOKS_ENTRY = { href: '', protocol: '' };

/** Emits what a worker has printed, for a parent that is not going back to its loop. @type {(worker: Worker) => void} */
let drainWorker;

/** @param {unknown} filename @param {boolean | undefined} isSource @returns {Entry} */
function entryFor(filename, isSource) {
  if (filename === HOOKS_ENTRY) return { kind: 'hooks', text: '' };
  if (isSource) {
    if (typeof filename === 'string') return { kind: 'source', text: filename };
    throw invalidArgValue('options.eval', isSource, "must be false when 'filename' is not a string");
  }
  if (typeof filename !== 'string') {
    const url = /** @type {Address | undefined} */ (filename);
    if (!url?.href || !url.protocol) throw invalidArgType('filename', ['string', 'URL'], filename);
    if (url.protocol === 'data:') return { kind: 'url', text: url.href };
    return { kind: 'file', text: require('url').fileURLToPath(url) };
  }
  if (path.isAbsolute(filename) || /^\.\.?[\\/]/.test(filename)) return { kind: 'file', text: path.resolve(filename) };
  const scheme = /^(file:\/\/|data:)/.exec(filename)?.[0];
  const rule =
    "The worker script or module filename must be an absolute path or a relative path starting with './' or '../'.";
  const hint = scheme === undefined ? '' : ` Wrap ${scheme} URLs with \`new URL\`.`;
  throw codedError(TypeError, 'ERR_WORKER_PATH', `${rule}${hint} Received "${filename}"`);
}

/** @param {unknown} given */
function variablesFor(given) {
  const env = given === SHARE_ENV ? process.env : (given ?? process.env);
  if (typeof env !== 'object')
    throw invalidArgType('options.env', ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'], given);
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, `${value}`]));
}

const notRunning = () => codedError(Error, 'ERR_WORKER_NOT_RUNNING', 'Worker instance not running');

class Worker extends EventEmitter {
  /** Undefined once it has ended. @type {number | undefined} */
  #id;
  #threadId;
  #name;
  #limits;
  #options;
  #control;
  #port;
  #isRefed = true;
  /** By descriptor, and only once they are needed. @type {Readable[]} */
  #outputs = [];
  /** @type {object | undefined} */
  #stdin;
  /** @type {(() => void) | undefined} */
  #onDrain;
  /** What `async_hooks` know it by. */
  #handle = { hasRef: () => (this.#frame === null ? undefined : this.#isRefed) };
  /** Null once it is closed. @type {unknown} */
  #frame;

  static {
    drainWorker = (worker) => {
      for (let next = receiveMessageOnPort(worker.#control); next; next = receiveMessageOnPort(worker.#control))
        worker.#onControl(/** @type {FromWorker} */ (next.message));
    };
  }

  /** @param {string | Address} filename @param {Options} [options] */
  constructor(filename, options = {}) {
    super();
    const { argv = [], execArgv, name = '', stdin, stdout, stderr, workerData, transferList = [] } = options;
    if (execArgv) validateArray(execArgv, 'options.execArgv');
    validateArray(argv, 'options.argv');
    const entry = entryFor(filename, options.eval);
    const variables = variablesFor(options.env);
    validateString(name, 'options.name');
    const given = Object.entries(options.resourceLimits ?? {}).filter(
      ([key, mb]) => key in DEFAULT_LIMITS && typeof mb === 'number',
    );
    const limits = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
    const isCapped = limits.maxOldGenerationSizeMb !== DEFAULT_LIMITS.maxOldGenerationSizeMb;
    this.#name = name.trim();
    this.#limits = limits;
    this.#options = { stdin, stdout, stderr };

    this.#frame = context.tracker?.open('WORKER', this.#handle, false);
    const { port1, port2: parentPort } = new MessageChannel();
    const envChannel = options.env === SHARE_ENV ? new MessageChannel() : undefined;
    const envPort = envChannel?.port2;
    const [near, far] = Link.pair();
    const script = { file: [entry.text], source: ['[worker eval]'], url: [], hooks: [] }[entry.kind];
    try {
      const start = {
        entry,
        name: this.#name,
        limits,
        hasStdin: !!stdin,
        parentPort,
        envPort,
        timeOrigin: require('internal/perf/origin').timeOrigin(),
        environmentData,
        workerData,
      };
      near.post(start, [parentPort, ...(envPort ? [envPort] : []), ...transferList]);
      expectOtherThreads();
      const words = execArgv ? execArgv.map(String) : undefined;
      const memoryMb = isCapped ? limits.maxOldGenerationSizeMb + limits.maxYoungGenerationSizeMb : 0;
      [this.#id, this.#threadId] = binding.spawn(far.id, [...script, ...argv.map(String)], words, variables, memoryMb);
    } catch (error) {
      for (const end of [near, far, port1, envChannel?.port1]) end?.close();
      throw error;
    }
    if (envChannel) require('internal/worker/shared_env').shareEnvThrough(envChannel.port1);

    this.#control = portOver(near);
    this.#control.on('message', (/** @type {FromWorker} */ message) => this.#onControl(message)).unref();
    setRoute(this.#threadId, this.#control);
    this.#port = port1;
    this.#forwardMessages();
    const describe = () => this.#isRefed && { type: 'Worker', owner: this };
    resources.listen(this.#id, this.#onExit.bind(this), describe, () => this.#onExit(1));
    resources.keepAlive(this.#id, true);
    if (entry.kind === 'hooks') return;
    nextTick(() => process.emit('worker', this));
    if (isLoaded('diagnostics_channel'))
      require('diagnostics_channel').channel('worker_threads').publish({ worker: this });
  }

  /** As with a port, messages wait until something listens. */
  #forwardMessages() {
    const forward = (/** @type {unknown} */ value) => this.emit('message', value);
    const port = this.#port;
    const follow = (/** @type {'on' | 'off'} */ method) => (/** @type {unknown} */ name) => {
      if (name === 'message' && this.listenerCount(name) === 0) port[method](name, forward);
    };
    this.on('newListener', follow('on')).on('removeListener', follow('off'));
    port.on('messageerror', (/** @type {unknown} */ error) => this.emit('messageerror', error));
  }

  /** @param {FromWorker} message */
  #onControl(message) {
    if (message[0] === 'print') this.#print(message[1], message[2]);
    else if (message[0] === 'online') this.emit('online');
    else if (message[0] === 'drain') this.#onDrain?.();
    else if (message[0] !== 'error') relay(message, this.#control);
    else {
      drainPort(this.#port);
      this.emit('error', require('internal/worker/errors').reviveThrown(message[1]));
    }
  }

  /** @param {1 | 2} fd @param {string | Uint8Array} data */
  #print(fd, data) {
    const name = fd === 1 ? 'stdout' : 'stderr';
    if (this.#options[name]) return void this.#output(fd).push(data);
    if (require('internal/process/stdio').canSkipStream(fd)) internalBinding('stdio').write(fd, data);
    else process[name].write(data);
    this.#outputs[fd]?.push(data);
  }

  /** @param {1 | 2} fd */
  #output(fd) {
    if (this.#outputs[fd] !== undefined) return this.#outputs[fd];
    const stream = new (require('stream').Readable)({ read() {} });
    this.#outputs[fd] = stream;
    if (!this.#options[fd === 1 ? 'stdout' : 'stderr']) stream.resume();
    if (this.#id === undefined) stream.push(null);
    return stream;
  }

  /** @param {number} exitCode @param {{ code: string, message: string }} [failure] */
  #onExit(exitCode, failure) {
    drainPort(this.#control);
    drainPort(this.#port);
    resources.close(/** @type {number} */ (this.#id), () => {
      context.tracker?.close(this.#frame);
      this.#frame = null;
    });
    setRoute(this.#threadId, undefined);
    this.#id = undefined;
    this.#control.close();
    this.#port.close();
    this.#port.unref();
    for (const stream of this.#outputs) stream?.push(null);
    // What the streams hold flows first.
    nextTick(() => {
      try {
        if (failure) this.emit('error', codedError(Error, failure.code, failure.message));
      } finally {
        this.emit('exit', exitCode);
        this.removeAllListeners();
      }
    });
  }

  /** @param {unknown} value @param {unknown} [transfer] */
  postMessage(value, transfer = undefined) {
    if (this.#id !== undefined) this.#port.postMessage(value, transfer);
  }

  /** @param {(error: null, exitCode: number) => void} [callback] @returns {Promise<number | undefined>} */
  terminate(callback = undefined) {
    if (typeof callback === 'function') {
      const message = 'Passing a callback to worker.terminate() is deprecated. It returns a Promise instead.';
      process.emitWarning(message, 'DeprecationWarning', 'DEP0132');
      this.once('exit', (/** @type {number} */ exitCode) => callback(null, exitCode));
    }
    if (this.#id === undefined) return Promise.resolve(undefined);
    this.ref();
    binding.terminate(this.#id);
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  ref() {
    this.#setRefed(true);
    if (this.#id !== undefined) this.#port.ref();
  }

  unref() {
    this.#setRefed(false);
    this.#port.unref();
  }

  /** @param {boolean} isRefed */
  #setRefed(isRefed) {
    this.#isRefed = isRefed;
    if (this.#id !== undefined) resources.keepAlive(this.#id, isRefed);
  }

  get threadId() {
    return this.#id === undefined ? -1 : this.#threadId;
  }

  get threadName() {
    return this.#id === undefined ? null : this.#name;
  }

  get resourceLimits() {
    return this.#id === undefined ? {} : { ...this.#limits };
  }

  get stdin() {
    if (!this.#options.stdin) return null;
    this.#stdin ??= new (require('stream').Writable)({
      write: (/** @type {Uint8Array} */ chunk, /** @type {string} */ _, /** @type {() => void} */ done) => {
        this.#onDrain = () => {
          this.#onDrain = undefined;
          done();
        };
        this.#control.postMessage(['input', new Uint8Array(chunk)]);
      },
      final: (/** @type {() => void} */ done) => {
        this.#control.postMessage(['input', null]);
        done();
      },
    });
    return this.#stdin;
  }

  get stdout() {
    return this.#output(1);
  }

  get stderr() {
    return this.#output(2);
  }

  /** @param {'cpuUsage' | 'heapStatistics'} topic */
  async #ask(topic) {
    const answer = this.#id === undefined ? undefined : await ask(this.#threadId, topic);
    if (answer === undefined) throw notRunning();
    return /** @type {Record<string, number>} */ (answer);
  }

  /** @param {{ user: number, system: number }} [previous] */
  cpuUsage(previous) {
    const since = previous || { user: 0, system: 0 };
    validateObject(since, 'prev');
    validateNumber(since.user, 'prev.user', 0, Number.MAX_SAFE_INTEGER);
    validateNumber(since.system, 'prev.system', 0, Number.MAX_SAFE_INTEGER);
    return this.#ask('cpuUsage').then(({ user, system }) => ({
      user: user - since.user,
      system: system - since.system,
    }));
  }

  getHeapStatistics() {
    return this.#ask('heapStatistics');
  }

  /** @param {object} [options] */
  getHeapSnapshot(options = {}) {
    validateObject(options, 'options');
    return Promise.reject(this.#id === undefined ? notRunning() : unsupported('worker.getHeapSnapshot()'));
  }

  performance = addRefusals({}, 'worker.performance', 'eventLoopUtilization');
}

addRefusals(Worker.prototype, 'worker', 'startCpuProfile startHeapProfile');

module.exports = { HOOKS_ENTRY, Worker, drainWorker };
