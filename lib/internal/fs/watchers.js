const EventEmitter = require('events');
const { codedError, fromHost, invalidArgType } = require('internal/errors');
const { checkAborted, encodeName, needsBytes, pathText, toOptions, toPath } = require('internal/fs/arguments');
const { operations } = require('internal/fs/operations');
const { runSync } = require('internal/fs/plan');
const { emptyStats } = require('internal/fs/stats');
const resources = require('internal/loop/resources');
const validators = require('internal/validators');
const { clearInterval, setInterval } = require('timers');

const binding = internalBinding('fs');

const DEFAULT_POLL_MS = 5007;

/** @param {unknown} rule a glob, a RegExp, a function, or a list of them @returns {(name: string) => boolean} */
function toFilter(rule, name = 'options.ignore') {
  if (rule === undefined || rule === null) return () => false;
  if (Array.isArray(rule)) {
    const filters = rule.map((each, index) => toFilter(each ?? false, `${name}[${index}]`));
    return (path) => filters.some((ignores) => ignores(path));
  }
  if (typeof rule === 'function') return /** @type {(name: string) => boolean} */ (rule);
  if (rule instanceof RegExp) return (path) => path.search(rule) >= 0;
  if (typeof rule !== 'string') throw invalidArgType(name, ['string', 'RegExp', 'Function'], rule);
  if (rule === '') throw require('internal/errors').invalidArgValue(name, rule, 'must be a non-empty string');
  const matcher = require('internal/path/glob').compileGlob(rule);
  return (path) => matcher.match(rule.includes('/') ? path : require('path').basename(path));
}

class FSWatcher extends EventEmitter {
  /** @type {number | undefined} */
  #id;
  #hasRef = true;

  /** @param {FilePath} path @param {Fields & { signal?: Signal }} options */
  constructor(path, { encoding, ignore, persistent = true, recursive, signal, throwIfNoEntry = true }) {
    super();
    if (recursive !== undefined && recursive !== null) validators.validateBoolean(recursive, 'options.recursive');
    const isIgnored = toFilter(ignore);
    try {
      this.#id = binding.watch(path, Boolean(recursive), needsBytes(encoding));
    } catch (error) {
      if (/** @type {Failure} */ (error).code === 'ENOENT' && !throwIfNoEntry) return;
      throw /** @type {Failure} */ (error).syscall === undefined
        ? error
        : Object.assign(/** @type {Failure} */ (error), { filename: /** @type {Failure} */ (error).path });
    }
    /** @param {string} event @param {unknown} detail */
    const receive = (event, detail) => {
      if (event === 'error') this.emit('error', fromHost(/** @type {ErrorData} */ (detail)));
      else if (!isIgnored(pathText(/** @type {TextOrBytes} */ (detail))))
        this.emit('change', event, encodeName(/** @type {TextOrBytes} */ (detail), encoding));
    };
    const describe = () => this.#hasRef && { type: 'FSEventWrap', owner: this };
    resources.listen(this.#id, receive, describe, (error) => {
      this.close();
      receive('error', error);
    });
    if (persistent) this.ref();
    else this.unref();
    if (signal?.aborted) process.nextTick(() => this.close());
    else if (signal !== undefined) {
      const close = () => this.close();
      signal.addEventListener('abort', close);
      this.once('close', () => signal.removeEventListener('abort', close));
    }
  }

  close() {
    if (this.#id === undefined) return;
    resources.close(this.#id);
    this.#id = undefined;
    process.nextTick(() => this.emit('close'));
  }

  ref() {
    this.#hasRef = true;
    if (this.#id !== undefined) binding.keepWatching(this.#id, true);
    return this;
  }

  unref() {
    this.#hasRef = false;
    if (this.#id !== undefined) binding.keepWatching(this.#id, false);
    return this;
  }
}

/** @param {unknown} filename @param {unknown} options @param {unknown} listener */
function watch(filename, options, listener) {
  const watcher = new FSWatcher(toPath(filename, 'filename'), toOptions(options));
  const onChange = typeof options === 'function' ? options : listener;
  if (onChange) watcher.on('change', /** @type {Callable} */ (onChange));
  return watcher;
}

/** `fsPromises.watch`. @param {unknown} filename @param {unknown} [options] */
async function* changesOf(filename, options = {}) {
  const path = toPath(filename);
  validators.validateObject(options, 'options');
  const { persistent = true, recursive = false, maxQueue = 2048, overflow = 'ignore', signal } = toOptions(options);
  validators.validateBoolean(persistent, 'options.persistent');
  validators.validateBoolean(recursive, 'options.recursive');
  validators.validateInteger(maxQueue, 'options.maxQueue');
  validators.validateOneOf(overflow, 'options.overflow', ['ignore', 'error']);
  checkAborted(signal);

  /** @type {object[]} */
  const queue = [];
  /** @type {(value?: unknown) => void} */
  let wake = () => {};
  /** @param {object} item */
  const enqueue = (item) => {
    queue.push(item);
    wake();
  };
  const watcher = new FSWatcher(path, options);
  watcher.on('error', enqueue).on('close', () => wake());
  watcher.on('change', (/** @type {string} */ eventType, /** @type {unknown} */ name) => {
    if (queue.length < maxQueue) enqueue({ __proto__: null, eventType, filename: name });
    else if (overflow === 'ignore') process.emitWarning('fs.watch maxQueue exceeded');
    else {
      queue.length = 0;
      enqueue(codedError(Error, 'ERR_FS_WATCH_QUEUE_OVERFLOW', `fs.watch() queued more than ${maxQueue} events`));
    }
  });
  try {
    for (;;) {
      checkAborted(signal);
      const item = queue.shift();
      if (item instanceof Error) throw item;
      if (item !== undefined) yield item;
      else {
        await new Promise((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    watcher.close();
  }
}

const COMPARED_FIELDS = ['ctimeMs', 'mtimeMs', 'birthtimeMs', 'size', 'mode', 'uid', 'gid', 'ino', 'dev'];

/** Looks at a file now and then. It stays referenced while any of those who share it has not unreferenced it. */
class StatWatcher extends EventEmitter {
  /** @type {{ ref(): void, unref(): void } | undefined} */
  #timer;
  #references = 1;
  #sharers = 1;

  /** @param {string} path @param {{ bigint?: boolean, interval?: unknown, persistent?: unknown }} options */
  constructor(path, { bigint, interval = DEFAULT_POLL_MS, persistent = true }) {
    super();
    validators.validateUint32(interval, 'interval');
    const look = () => {
      try {
        return runSync(operations.stat(path, { bigint }));
      } catch (error) {
        if (/** @type {Failure} */ (error).syscall === undefined) throw error;
      }
    };
    let latest = look();
    let lastSeen = latest ?? emptyStats(bigint);
    if (latest === undefined)
      require('timers').setImmediate(() => this.#timer && this.emit('change', emptyStats(bigint), lastSeen));
    this.#timer = setInterval(() => {
      const [before, previous] = [latest, lastSeen];
      latest = look();
      lastSeen = latest ?? lastSeen;
      if (
        COMPARED_FIELDS.some(
          (field) => /** @type {Options} */ (before)?.[field] !== /** @type {Options} */ (latest)?.[field],
        )
      )
        this.emit('change', latest ?? emptyStats(bigint), previous);
    }, interval);
    if (!persistent) this.unref();
  }

  /** @param {StatWatcher} watcher @param {1 | -1} change */
  static share(watcher, change) {
    watcher.#sharers += change;
    watcher.#count(change);
  }

  /** @param {number} change */
  #count(change) {
    this.#references = Math.max(0, Math.min(this.#references + change, this.#sharers));
    if (this.#references > 0) this.#timer?.ref();
    else this.#timer?.unref();
    return this;
  }

  ref() {
    return this.#count(1);
  }

  unref() {
    return this.#count(-1);
  }

  stop() {
    if (this.#timer === undefined) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    process.nextTick(() => this.emit('stop'));
  }
}

/** By absolute path. @type {Map<string, StatWatcher>} */
const polled = new Map();

/** @param {unknown} filename */
const keyOf = (filename) => require('path').resolve(pathText(toPath(filename, 'filename')));

/** @param {unknown} filename @param {unknown} options @param {unknown} listener */
function watchFile(filename, options, listener) {
  const path = keyOf(filename);
  const hasOptions = typeof options === 'object' && options !== null;
  const onChange = hasOptions ? listener : (listener ?? options);
  validators.validateFunction(onChange, 'listener');
  let watcher = polled.get(path);
  if (watcher === undefined) {
    watcher = new StatWatcher(path, hasOptions ? options : {});
    polled.set(path, watcher);
  } else StatWatcher.share(watcher, 1);
  return watcher.on('change', onChange);
}

/** @param {unknown} filename @param {unknown} listener */
function unwatchFile(filename, listener) {
  const path = keyOf(filename);
  const watcher = polled.get(path);
  if (watcher === undefined) return;
  if (typeof listener !== 'function') watcher.removeAllListeners('change');
  else if (watcher.listeners('change').includes(/** @type {Callable} */ (listener)))
    StatWatcher.share(watcher.off('change', /** @type {Callable} */ (listener)), -1);
  if (watcher.listenerCount('change') > 0) return;
  watcher.stop();
  polled.delete(path);
}

module.exports = { changesOf, unwatchFile, watch, watchFile };
