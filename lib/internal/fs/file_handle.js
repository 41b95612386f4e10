const EventEmitter = require('events');
const { codedError, invalidState } = require('internal/errors');
const { DEFAULT_READ_BYTES } = require('internal/fs/callbacks');
const { descriptorOperations: operations } = require('internal/fs/operations');
const { runPromise } = require('internal/fs/plan');
const transfers = require('internal/fs/transfers');
const { own } = require('internal/loop/ownership');
const { validateBoolean, validateObject } = require('internal/validators');

/** @typedef {(fd: number) => import('internal/fs/plan').Plan} Describe */

/** @type {(value: unknown) => boolean} */
let isFileHandle;
/** Carries out a plan on a handle's descriptor, which stays open until it is done. */
/** @type {(handle: FileHandle, syscall: string, describe: Describe) => Promise<unknown>} */
let runOn;

const writeFile = transfers.writingBy('w', true);

/** @template {object} T @param {T} fields @returns {T} */
const outcome = (fields) => Object.setPrototypeOf(fields, null);

class FileHandle extends EventEmitter {
  #fd;
  /** @type {Set<Promise<unknown>>} */
  #running = new Set();
  /** @type {Promise<unknown> | undefined} */
  #closing;
  #isLocked = false;

  static {
    isFileHandle = (value) => typeof value === 'object' && value !== null && #fd in value;
    runOn = (handle, syscall, describe) => handle.#run(syscall, describe);
  }

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
    own(this, fd);
    // Programs pass `close` around by itself.
    this.close = () => this.#close();
  }

  get fd() {
    return this.#fd;
  }

  getAsyncId() {
    return this.#fd;
  }

  /** @param {string} syscall @param {Describe} describe */
  async #run(syscall, describe) {
    if (this.#fd === -1) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall });
    const running = runPromise(describe(this.#fd));
    this.#running.add(running);
    try {
      return await running;
    } finally {
      this.#running.delete(running);
    }
  }

  #close() {
    if (this.#closing !== undefined) return this.#closing.catch(() => {});
    const fd = this.#fd;
    const release = () => runPromise(operations.close(fd));
    this.#fd = -1;
    this.#closing = this.#running.size === 0 ? release() : Promise.allSettled(this.#running).then(release);
    this.emit('close');
    return this.#closing;
  }

  /** @param {unknown} data @param {unknown} [options] */
  appendFile(data, options) {
    return this.#run('writeFile', (fd) => writeFile(fd, data, options));
  }

  /** @param {unknown} mode */
  chmod(mode) {
    return this.#run('fchmod', (fd) => operations.fchmod(fd, mode));
  }

  /** @param {unknown} uid @param {unknown} gid */
  chown(uid, gid) {
    return this.#run('fchown', (fd) => operations.fchown(fd, uid, gid));
  }

  datasync() {
    return this.#run('fdatasync', operations.fdatasync);
  }

  sync() {
    return this.#run('fsync', operations.fsync);
  }

  /** @param {unknown} [target] a buffer or options @param {unknown} [offset] @param {unknown} [length] @param {unknown} [position] */
  async read(target, offset, length, position) {
    const hasBuffer = ArrayBuffer.isView(target);
    if (!hasBuffer && target !== undefined) validateObject(target, 'options', { nullable: true });
    const { buffer = require('buffer').Buffer.alloc(DEFAULT_READ_BYTES) } = hasBuffer
      ? { buffer: target }
      : (target ?? {});
    const bytesRead = await this.#run('read', (fd) => {
      const hasOptions = typeof offset === 'object' && offset !== null;
      const options = /** @type {Options} */ (
        hasBuffer ? (hasOptions ? offset : { offset, length, position }) : target
      );
      if (hasOptions) validateObject(offset, 'options');
      return transfers.readWithOptions(fd, buffer, { ...options, length: options?.length ?? undefined });
    });
    return outcome({ bytesRead, buffer });
  }

  /** @param {unknown} buffers @param {unknown} [position] */
  async readv(buffers, position) {
    return outcome({ bytesRead: await this.#run('readv', (fd) => transfers.readv(fd, buffers, position)), buffers });
  }

  /** @param {unknown} [options] */
  readFile(options) {
    return this.#run('readFile', (fd) => transfers.readFile(fd, options));
  }

  /** @param {unknown} [options] */
  readLines(options) {
    return require('readline').createInterface({
      input: this.createReadStream(/** @type {Options} */ (options)),
      crlfDelay: Infinity,
    });
  }

  /** @param {unknown} [options] */
  stat(options) {
    return this.#run('fstat', (fd) => operations.fstat(fd, options));
  }

  /** @param {unknown} [length] */
  truncate(length) {
    return this.#run('ftruncate', (fd) => operations.ftruncate(fd, length));
  }

  /** @param {unknown} atime @param {unknown} mtime */
  utimes(atime, mtime) {
    return this.#run('futimes', (fd) => operations.futimes(fd, atime, mtime));
  }

  /** @param {unknown} buffer @param {unknown} [offset] @param {unknown} [length] @param {unknown} [position] */
  async write(buffer, offset, length, position) {
    const bytesWritten = await this.#run('write', (fd) => transfers.write(fd, buffer, offset, length, position));
    return outcome({ bytesWritten, buffer });
  }

  /** @param {unknown} buffers @param {unknown} [position] */
  async writev(buffers, position) {
    const bytesWritten = await this.#run('writev', (fd) => transfers.writev(fd, buffers, position));
    return outcome({ bytesWritten, buffers });
  }

  /** @param {unknown} data @param {unknown} [options] */
  writeFile(data, options) {
    return this.#run('writeFile', (fd) => writeFile(fd, data, options));
  }

  /** @param {unknown} [options] */
  readableWebStream(options = {}) {
    if (this.#fd === -1) throw invalidState('The FileHandle is closed');
    if (this.#isLocked) throw invalidState('The FileHandle is locked');
    validateObject(options, 'options');
    const { type = 'bytes', autoClose = false } = options;
    validateBoolean(autoClose, 'options.autoClose');
    if (type !== 'bytes') {
      const warning = 'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.';
      process.emitWarning(warning, 'ExperimentalWarning');
    }
    this.#isLocked = true;
    let isOver = false;
    /** @param {{ close(): void, byobRequest: { respond(count: number): void } | null }} controller */
    const finish = (controller) => {
      if (isOver) return;
      isOver = true;
      controller.close();
      controller.byobRequest?.respond(0);
    };
    return new (require('internal/webstreams/core').ReadableStream)({
      type: 'bytes',
      autoAllocateChunkSize: DEFAULT_READ_BYTES,
      start: (controller) => void this.once('close', () => finish(controller)),
      pull: async (controller) => {
        const { bytesRead } = await this.read(
          /** @type {NonNullable<typeof controller.byobRequest>} */ (controller.byobRequest).view,
        );
        if (isOver) return;
        if (/** @type {number} */ (bytesRead) > 0)
          return /** @type {NonNullable<typeof controller.byobRequest>} */ (controller.byobRequest).respond(
            /** @type {number} */ (bytesRead),
          );
        finish(controller);
        if (autoClose) await this.close();
      },
      cancel: async () => {
        isOver = true;
        if (autoClose) await this.close();
      },
    });
  }

  /** @param {Options} [options] */
  createReadStream(options) {
    return new (require('internal/fs/streams').ReadStream)(undefined, { ...options, fd: this });
  }

  /** @param {Options} [options] */
  createWriteStream(options) {
    return new (require('internal/fs/streams').WriteStream)(undefined, { ...options, fd: this });
  }

  async [Symbol.asyncDispose]() {
    await this.close();
  }
}

/**
 * The part of `fs` that streams use, carried out on a handle.
 * @param {FileHandle} handle
 */
function callbacksFor(handle) {
  /** @param {Promise<unknown> | undefined} promise @param {string} count @param {unknown} callback */
  const settle = (promise, count, callback) =>
    /** @type {Promise<Options>} */ (promise).then(
      (value) => process.nextTick(callback, null, value?.[count], value?.buffer ?? value?.buffers),
      (error) => process.nextTick(callback, error),
    );
  /** @type {Record<string, (...args: unknown[]) => unknown>} */
  const callbacks = {
    open() {
      throw codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The open() method is not implemented');
    },
    close: (_fd, done) => settle(handle.close(), '', done),
    fsync: (_fd, done) => settle(handle.sync(), '', done),
    read: (_fd, buffer, offset, length, at, done) => settle(handle.read(buffer, offset, length, at), 'bytesRead', done),
    write: (_fd, data, offset, length, at, done) =>
      settle(handle.write(data, offset, length, at), 'bytesWritten', done),
    writev: (_fd, buffers, at, done) => settle(handle.writev(buffers, at), 'bytesWritten', done),
  };
  return callbacks;
}

module.exports = { FileHandle, callbacksFor, isFileHandle, runOn };
