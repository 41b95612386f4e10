const EventEmitter = require('events');
const { callable } = require('internal/callable_class');
const { hostCommand, signalNumber } = require('internal/child_process/arguments');
const { slotsFrom } = require('internal/child_process/slots');
const { channel } = require('internal/diagnostics/channel');
const { nextTick } = require('internal/loop/callbacks');
const resources = require('internal/loop/resources');
const { errnoError } = require('internal/process/signals');
const { validateArray, validateObject, validateOneOf, validateString } = require('internal/validators');

const binding = internalBinding('children');
const creations = channel('child_process');

/** Streams that another child reads in this program's place. @type {WeakSet<object>} */
const lent = new WeakSet();

/** @param {number} id @param {number} index */
function pipeOver(id, index) {
  const { Socket } = require('internal/net/socket');
  const { StreamHandle } = require('internal/net/stream_handle');
  const pipe = new Socket({ handle: new StreamHandle(id), readable: index > 0, manualStart: true });
  // Not at once, so that it can still be given to another child with all of its data.
  if (index > 0) nextTick(() => lent.has(pipe) || pipe.read(0));
  return pipe;
}

/** @param {Stream & { fd?: number, _handle?: { readStop(): void } }} stream */
function lend(stream) {
  if (typeof stream?._handle?.readStop !== 'function' || !stream.readable || stream.fd !== undefined) return;
  lent.add(stream);
  stream._handle.readStop();
  stream.pause();
  stream._readableState.reading = false;
}

class ChildProcess extends EventEmitter {
  connected = false;
  /** @type {string | null} */
  signalCode = null;
  /** @type {number | null} */
  exitCode = null;
  killed = false;
  /** @type {string | null} */
  spawnfile = null;
  /** The host's number for the child, while it runs. @type {number | undefined} */
  #id;
  /** The process itself, its channel and each pipe that it writes to. */
  #openParts = 1;
  #hasRef = true;

  constructor() {
    super();
    if (creations.hasSubscribers) creations.publish({ process: this });
  }

  /** @param {import('internal/child_process/arguments').Command} options */
  spawn(options) {
    validateObject(options, 'options');
    const slots = slotsFrom(options.stdio);
    validateOneOf(options.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
    if (options.envPairs !== undefined) validateArray(options.envPairs, 'options.envPairs');
    validateString(options.file, 'options.file');
    if (options.args !== undefined) validateArray(options.args, 'options.args');
    this.spawnfile = options.file;
    /** @type {string[]} */
    this.spawnargs = /** @type {string[] | undefined} */ (options.args) ?? [];

    const { id, pid, slots: ends = [], errno } = binding.spawn(hostCommand(options, slots));
    if (id === undefined) throw errnoError(/** @type {number} */ (errno), 'spawn');
    this.#id = id;
    this.pid = pid;
    resources.listen(
      id,
      (event, /** @type {number} */ code, /** @type {string | null} */ signal) =>
        event === 'exit' ? this.#onExit(code, signal) : this.#onFailure(code),
      () => this.#hasRef && { type: 'ProcessWrap', owner: this },
      () => this.#onExit(null, 'SIGKILL'),
    );
    if (pid !== undefined) nextTick(() => this.emit('spawn'));
    if (Array.isArray(options.stdio)) for (const stream of options.stdio) lend(stream);

    /** @type {(Stream | null | undefined)[]} */
    const stdio = slots.map((slot, index) => this.#connect(slot, index, ends[index], options.serialization));
    this.stdin = stdio[0];
    this.stdout = stdio[1];
    this.stderr = stdio[2];
    this.stdio = stdio;
    return 0;
  }

  /**
   * @param {import('internal/child_process/slots').Slot} slot
   * @param {number} index
   * @param {number | undefined} id
   * @param {string | undefined} serialization
   */
  #connect(slot, index, id, serialization) {
    if (slot === 'ipc') {
      if (id !== undefined) this.#openParts++;
      const { attachChannel } = require('internal/child_process/channel');
      attachChannel(this, id, serialization, () => this.#closePart());
      if (id !== undefined) resources.keepAlive(id, true);
      return null;
    }
    if (id === undefined) return null;
    const pipe = pipeOver(id, index);
    if (index === 0) return pipe;
    this.#openParts++;
    pipe.on('close', () => this.#closePart());
    if (slot === 'pipe') return pipe;
    // A sandbox's own output is no descriptor that the child could inherit.
    pipe.on('data', (/** @type {Uint8Array} */ bytes) => internalBinding('stdio').write(slot === 1 ? 1 : 2, bytes));
    return null;
  }

  /** @param {number | null} code @param {string | null} signal */
  #onExit(code, signal) {
    this.#end(code, signal, () => this.emit('exit', code, signal));
  }

  /** @param {number} errno */
  #onFailure(errno) {
    const error = errnoError(errno, `spawn ${this.spawnfile}`);
    Object.assign(error, { path: this.spawnfile, spawnargs: this.spawnargs?.slice(1) });
    this.#end(errno, null, () => this.emit('error', error));
  }

  /** @param {number | null} code @param {string | null} signal @param {() => void} announce */
  #end(code, signal, announce) {
    this.exitCode = code;
    this.signalCode = signal;
    this.stdin?.destroy();
    resources.close(/** @type {number} */ (this.#id));
    this.#id = undefined;
    announce();
    // Output that nobody reads would keep its pipe, and so the `close` event, waiting for ever.
    nextTick(() => {
      for (const pipe of this.stdio ?? []) if (pipe?.readable && !lent.has(pipe)) pipe.resume();
    });
    this.#closePart();
  }

  #closePart() {
    if (--this.#openParts === 0) this.emit('close', this.exitCode, this.signalCode);
  }

  /** @param {unknown} [signal] */
  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : signalNumber(signal);
    if (this.#id === undefined || !binding.kill(this.#id, number)) return false;
    this.killed = true;
    return true;
  }

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  }

  ref() {
    this.#hasRef = true;
    if (this.#id !== undefined) resources.keepAlive(this.#id, true);
  }

  unref() {
    this.#hasRef = false;
    if (this.#id !== undefined) resources.keepAlive(this.#id, false);
  }
}

module.exports = { ChildProcess: callable(ChildProcess) };
