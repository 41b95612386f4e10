// `fs.Utf8Stream`: a buffered writer for logs, which can be flushed at once and reopened after a rotation.

const { Buffer } = require('buffer');
const EventEmitter = require('events');
const { invalidArgType, invalidArgValue, invalidState } = require('internal/errors');
const {
  validateBoolean,
  validateFunction,
  validateObject,
  validateOneOf,
  validateUint32,
} = require('internal/validators');
const { clearInterval, setInterval, setTimeout } = require('timers');

const DEFAULT_MAX_WRITE = 16_384;
const RETRY_DELAY_MS = 100;
const CLOSED = -1;

const DEFAULTS = {
  append: true,
  contentMode: 'utf8',
  fsync: false,
  maxLength: 0,
  maxWrite: DEFAULT_MAX_WRITE,
  minLength: 0,
  mkdir: false,
  mode: undefined,
  periodicFlush: 0,
  retryEAGAIN: () => true,
  sync: false,
};

/** @typedef {Omit<typeof DEFAULTS, 'retryEAGAIN'> & Fields & { retryEAGAIN: Callback }} Settings */

/** @param {unknown} options @returns {Settings} */
function toSettings(options) {
  validateObject(options, 'options');
  const settings = Object.fromEntries(Object.entries(DEFAULTS).map(([name, usual]) => [name, options[name] ?? usual]));
  for (const name of ['append', 'fsync', 'mkdir', 'sync']) validateBoolean(settings[name], `options.${name}`);
  for (const name of ['maxLength', 'maxWrite', 'minLength', 'periodicFlush'])
    validateUint32(settings[name], `options.${name}`);
  validateFunction(settings.retryEAGAIN, 'options.retryEAGAIN');
  validateOneOf(settings.contentMode, 'options.contentMode', ['buffer', 'utf8']);
  if (options.fs !== undefined) validateObject(options.fs, 'options.fs');
  settings.maxWrite ||= DEFAULT_MAX_WRITE;
  if (/** @type {number} */ (settings.minLength) >= /** @type {number} */ (settings.maxWrite))
    throw invalidArgValue(
      'minLength',
      settings.minLength,
      `should be smaller than maxWrite (${settings.maxWrite})`,
      RangeError,
    );
  return /** @type {Settings} */ (settings);
}

/** @param {string | Uint8Array} chunk @param {number} count @returns {Uint8Array | undefined} what is left once `count` bytes are written, if anything */
function after(chunk, count) {
  if (count >= Buffer.byteLength(chunk)) return undefined;
  return (typeof chunk === 'string' ? Buffer.from(chunk) : chunk).subarray(count);
}

class Utf8Stream extends EventEmitter {
  #settings;
  /** @type {Record<string, Callback>} */
  #fs;
  #fd = CLOSED;
  /** @type {unknown} */
  #file;
  /** Batches of about `maxWrite`, each a list of what `write` was given. @type {{ parts: (string | Uint8Array)[], length: number }[]} */
  #batches = [];
  /** The length of all that is accepted and not yet written. */
  #length = 0;
  #isBusy = false;
  #isEnding = false;
  #isDestroyed = false;
  #owesDrain = false;
  /** What failed stays queued, and is tried again by the next `write`, `flush` or `end`. */
  #hasFailed = false;
  /** What must wait for the open or write that is under way. @type {(() => void)[]} */
  #waiting = [];
  /** The callbacks of `flush`. @type {((error?: unknown) => void)[]} */
  #flushes = [];
  /** @type {unknown} */
  #timer;

  /** @param {Fields} options */
  constructor(options = {}) {
    super();
    this.#settings = toSettings(options);
    this.#fs = /** @type {Record<string, Callback>} */ (
      options.fs === undefined ? require('fs') : { ...require('fs'), ...options.fs }
    );
    const target = options.fd ?? options.dest;
    if (typeof target === 'string') this.#open(target);
    else if (typeof target === 'number') {
      this.#fd = target;
      process.nextTick(() => this.emit('ready'));
    } else throw invalidArgType('fd', ['number', 'string'], target);
    const { periodicFlush } = this.#settings;
    if (periodicFlush > 0) this.#timer = setInterval(() => this.flush(), periodicFlush).unref();
  }

  get fd() {
    return this.#fd;
  }

  get file() {
    return this.#file;
  }

  get writing() {
    return this.#isBusy;
  }

  static {
    for (const name of Object.keys(DEFAULTS).filter((name) => name !== 'maxWrite' && name !== 'retryEAGAIN')) {
      Object.defineProperty(Utf8Stream.prototype, name, {
        configurable: true,
        /** @this {Utf8Stream} */
        get() {
          return this.#settings[name];
        },
      });
    }
  }

  /** Calls a function of `fs` in the stream's manner. @param {string} name @param {unknown[]} args @param {Function} done */
  #call(name, args, done) {
    if (!this.#settings.sync) return this.#fs[name](...args, done);
    let value;
    try {
      value = this.#fs[`${name}Sync`](...args);
    } catch (error) {
      return done(error);
    }
    done(null, value);
  }

  #requireOpen() {
    if (this.#isDestroyed) throw invalidState('Utf8Stream is destroyed');
  }

  /** @param {() => void} work */
  #whenIdle(work) {
    if (this.#isBusy) this.#waiting.push(work);
    else work();
  }

  /** @param {unknown} file */
  #open(file) {
    const { append, mkdir, mode, sync } = this.#settings;
    const previous = this.#fd;
    /** @param {unknown} error @param {number} fd */
    const opened = (error, fd) => {
      if (error && sync) {
        this.#isBusy = false;
        throw error;
      }
      if (error) return this.#fail(error);
      this.#fd = fd;
      this.#file = file;
      if (previous !== CLOSED)
        this.#fs.close(previous, (/** @type {unknown} */ failure) => failure && this.emit('error', failure));
      if (sync) process.nextTick(() => this.emit('ready'));
      else this.emit('ready');
      this.#isBusy = false;
      this.#advance();
    };
    const open = () => this.#call('open', [file, append ? 'a' : 'w', mode], opened);
    this.#isBusy = true;
    if (!mkdir) return open();
    const folder = require('path').dirname(/** @type {string} */ (file));
    this.#call('mkdir', [folder, { recursive: true }], (/** @type {unknown} */ error) =>
      error ? opened(error, CLOSED) : open(),
    );
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#isBusy = false;
    this.#hasFailed = true;
    for (const callback of this.#flushes.splice(0)) callback(error);
    for (const work of this.#waiting.splice(0)) this.#whenIdle(work);
    this.emit('error', error);
  }

  /** @param {string | Uint8Array} data */
  write(data) {
    this.#requireOpen();
    const { contentMode, maxLength, maxWrite, minLength } = this.#settings;
    if (contentMode === 'utf8' ? typeof data !== 'string' : !Buffer.isBuffer(data))
      throw invalidArgType('data', contentMode === 'utf8' ? 'string' : 'Buffer', data);
    if (maxLength > 0 && this.#length + data.length > maxLength) this.emit('drop', data);
    else {
      const last = this.#batches.at(-1);
      if (last === undefined || last.length + data.length > maxWrite)
        this.#batches.push({ parts: [data], length: data.length });
      else {
        last.parts.push(data);
        last.length += data.length;
      }
      this.#length += data.length;
      if (this.#length >= minLength) this.#advance();
    }
    return this.#length < Math.max(minLength, DEFAULT_MAX_WRITE);
  }

  /** @returns {string | Uint8Array} the oldest batch as one string or Buffer */
  #takeBatch() {
    const { parts } = /** @type {{ parts: (string | Uint8Array)[] }} */ (this.#batches.shift());
    if (parts.every((part) => typeof part === 'string')) return parts.join('');
    return parts.length === 1 ? parts[0] : Buffer.concat(parts.map((part) => Buffer.from(part)));
  }

  /** Accounts for a write of `chunk`, and puts back what it left. @param {string | Uint8Array} chunk @param {number} count */
  #settle(chunk, count) {
    const rest = count === 0 && chunk.length > 0 ? chunk : after(chunk, count);
    this.#length -= chunk.length - (rest?.length ?? 0);
    if (rest !== undefined) this.#batches.unshift({ parts: [rest], length: rest.length });
  }

  /** @param {Failure} error @param {string | Uint8Array} chunk */
  #mayRetry(error, chunk) {
    const isBusy = error.code === 'EAGAIN' || error.code === 'EBUSY';
    return isBusy && this.#settings.retryEAGAIN(error, chunk.length, this.#length - chunk.length);
  }

  #writeBatch() {
    const chunk = this.#takeBatch();
    this.#isBusy = true;
    this.#owesDrain = true;
    this.#call('write', [this.#fd, chunk], (/** @type {Failure | null} */ error, /** @type {number} */ count) => {
      const retries = error && this.#mayRetry(error, chunk);
      this.#settle(chunk, error ? 0 : count);
      if (error && !retries) return this.#fail(error);
      if (!error) {
        if (this.#settings.fsync) this.#fs.fsyncSync(this.#fd);
        this.emit('write', count);
      }
      const goOn = () => {
        this.#isBusy = false;
        this.#advance();
      };
      if (this.#settings.sync) this.#isBusy = false;
      else if (retries) setTimeout(goOn, RETRY_DELAY_MS);
      else goOn();
    });
  }

  /** Does whatever is due, until something has to be waited for. */
  #advance() {
    while (!this.#isBusy && this.#waiting.length > 0) this.#waiting.shift()?.();
    const isUrgent = this.#isEnding || this.#flushes.length > 0;
    const isDue = () => this.#batches.length > 0 && (isUrgent || this.#length >= this.#settings.minLength);
    const isHeld = () => this.#isBusy || this.#isDestroyed || this.#hasFailed;
    this.#hasFailed = false;
    while (!isHeld() && this.#fd !== CLOSED && isDue()) this.#writeBatch();
    if (isHeld()) return;
    for (const callback of this.#flushes.splice(0)) this.#syncToDisk(callback);
    if (this.#isEnding) this.destroy();
    else if (this.#owesDrain) process.nextTick(() => this.#drain());
  }

  #drain() {
    if (!this.#owesDrain || this.#isBusy) return;
    this.#owesDrain = false;
    this.emit('drain');
  }

  /** A terminal or a pipe cannot be synchronised, and need not be. @param {(error?: unknown) => void} callback */
  #syncToDisk(callback) {
    this.#fs.fsync(this.#fd, (/** @type {unknown} */ error) =>
      callback(['EBADF', 'EINVAL'].includes(/** @type {{ code: string }} */ (error)?.code) ? null : error),
    );
  }

  /** @param {(error?: unknown) => void} [callback] */
  flush(callback = () => {}) {
    validateFunction(callback, 'cb');
    if (this.#isDestroyed) callback(invalidState('Utf8Stream is destroyed'));
    else if (this.#settings.minLength === 0) callback();
    else {
      this.#flushes.push(callback);
      this.#advance();
    }
  }

  flushSync() {
    this.#requireOpen();
    if (this.#fd === CLOSED) throw invalidState('Invalid file descriptor');
    while (this.#batches.length > 0) {
      const chunk = this.#takeBatch();
      let count = 0;
      try {
        count = /** @type {number} */ (this.#fs.writeSync(this.#fd, chunk));
      } catch (error) {
        if (!this.#mayRetry(/** @type {Failure} */ (error), chunk)) throw error;
      } finally {
        this.#settle(chunk, count);
      }
    }
  }

  /** @param {unknown} [file] */
  reopen(file = undefined) {
    this.#requireOpen();
    this.#whenIdle(() => {
      if (this.#isEnding || this.#isDestroyed) return;
      if (this.#file === undefined)
        throw new Error('Unable to reopen a file descriptor, you must pass a file to Utf8Stream');
      this.#open(file ?? this.#file);
    });
  }

  end() {
    this.#requireOpen();
    this.#isEnding = true;
    this.#advance();
  }

  destroy() {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    clearInterval(this.#timer);
    /** @param {unknown} error */
    const closed = (error) => {
      if (error) return void this.emit('error', error);
      if (this.#isEnding) this.emit('finish');
      this.emit('close');
    };
    const isOwn = () => this.#fd !== CLOSED && this.#fd !== 1 && this.#fd !== 2;
    this.#whenIdle(() => {
      this.#batches = [];
      for (const callback of this.#flushes.splice(0)) callback(invalidState('Utf8Stream is destroyed'));
      if (isOwn()) this.#syncToDisk(() => this.#fs.close(this.#fd, closed));
      else process.nextTick(closed);
    });
  }

  [Symbol.dispose]() {
    this.destroy();
  }
}

module.exports = { Utf8Stream };
