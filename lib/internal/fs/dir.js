const { codedError, invalidThis, missingArgs } = require('internal/errors');
const { needsBytes, toOptions, toPath } = require('internal/fs/arguments');
const { listTree, toDirents } = require('internal/fs/operations');
const { call, result, start } = require('internal/fs/plan');
const { validateFunction, validateUint32 } = require('internal/validators');

const binding = internalBinding('fs');

const closedError = () => codedError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');

/** An open directory. Its entries are read when it is opened, so it holds no descriptor. */
class Dir {
  #entries;
  #path;
  #next = 0;
  #isClosed = false;
  #pending = 0;

  /** @param {unknown[]} entries @param {unknown} path */
  constructor(entries, path) {
    if (entries === undefined || entries === null) throw missingArgs('handle');
    this.#entries = entries;
    this.#path = path;
  }

  get path() {
    if (!(#path in this)) throw invalidThis('Dir');
    return this.#path;
  }

  #read() {
    if (this.#isClosed) throw closedError();
    return this.#entries[this.#next++] ?? null;
  }

  #close() {
    if (this.#isClosed) throw closedError();
    this.#isClosed = true;
    this.#entries = [];
  }

  /** @template T @param {() => T} work */
  #now(work) {
    if (this.#pending === 0 || this.#isClosed) return work();
    const message = 'Cannot do synchronous work on directory handle with concurrent asynchronous operations';
    throw codedError(Error, 'ERR_DIR_CONCURRENT_OPERATION', message);
  }

  /** @param {() => unknown} work @param {unknown} callback @returns {unknown} a promise if there is no callback */
  #later(work, callback) {
    if (callback === undefined) {
      return new Promise((resolve, reject) =>
        this.#later(work, (/** @type {unknown} */ error, /** @type {unknown} */ value) =>
          error ? reject(error) : resolve(value),
        ),
      );
    }
    validateFunction(callback, 'callback');
    this.#pending++;
    start(result(), () => {
      this.#pending--;
      let value;
      try {
        value = work();
      } catch (error) {
        return callback(error);
      }
      callback(null, value);
    });
  }

  /** @param {unknown} [callback] */
  read(callback) {
    if (callback !== undefined && this.#isClosed) throw closedError();
    return this.#later(() => this.#read(), callback);
  }

  readSync() {
    return this.#now(() => this.#read());
  }

  /** @param {unknown} [callback] */
  close(callback) {
    return this.#later(() => this.#close(), callback);
  }

  closeSync() {
    this.#now(() => this.#close());
  }

  async *entries() {
    try {
      for (let entry = this.#read(); entry !== null; entry = this.#read()) yield entry;
    } finally {
      this.#close();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  [Symbol.dispose]() {
    if (!this.#isClosed) this.closeSync();
  }

  async [Symbol.asyncDispose]() {
    if (!this.#isClosed) await this.close();
  }
}

/** @param {unknown} path @param {unknown} options */
function opendir(path, options) {
  const directory = toPath(path);
  const { bufferSize = 32, encoding, recursive } = toOptions(options);
  validateUint32(bufferSize, 'options.bufferSize', true);
  const listing = recursive
    ? listTree(directory, encoding, true)
    : call(binding.readEntries, [directory, needsBytes(encoding), 'opendir'], (found) =>
        toDirents(found, directory, encoding),
      );
  return call(
    listing.op,
    listing.args,
    (found) => new Dir(/** @type {unknown[]} */ (listing.finish?.(found)), directory),
  );
}

module.exports = { Dir, opendir };
