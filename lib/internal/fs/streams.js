// File streams. They call `fs` by its public names, or `options.fs`, because programs replace those.

const { Buffer } = require('buffer');
const fs = require('fs');
const { callable } = require('internal/callable_class');
const { codedError, invalidArgType, outOfRange } = require('internal/errors');
const { toDescriptor, toOptions, toPath } = require('internal/fs/arguments');
const { deprecate } = require('internal/util/deprecate');
const { validateBoolean, validateFunction, validateInteger } = require('internal/validators');

const { Readable, Writable, addAbortSignal, finished } = require('stream');

const kFile = Symbol('kFile');
const READ_CHUNK_BYTES = 64 * 1024;
const MAX_STALLED_WRITES = 5;

/** @typedef {(error?: unknown) => void} Callback */
/**
 * @typedef {Record<'open' | 'close' | 'fsync' | 'read' | 'write' | 'writev', (...args: unknown[]) => void>} Calls
 * @typedef {StreamBase & { path?: unknown, flags?: unknown, mode?: unknown, fd: number | null, pos?: number, bytesWritten: number, [kFile]: StreamFile, open(): void,
 *   close(): void }} FileStream
 */

/** The file behind a stream: opened before the first transfer, and closed only between transfers. */
class StreamFile {
  isBusy = false;
  /** @type {Callback | undefined} */
  #whenIdle;
  /** @type {FileStream | undefined} */
  #stream;

  /** The stream's public fields. @type {Record<string, unknown>} */
  #fields;
  /** @type {Emitter | undefined} */
  #handle;

  /**
   * Checks the options. That comes before there is a stream, which would begin to open the file on the next tick.
   * @param {unknown} path
   * @param {Fields} options
   * @param {string} defaultFlags
   */
  constructor(path, options, defaultFlags) {
    const { fd, flags = defaultFlags, mode = 0o666, start } = options;
    this.fs = /** @type {Calls} */ (options.fs || fs);
    this.flush = false;
    if (fd === undefined || fd === null) {
      validateFunction(this.fs.open, 'options.fs.open');
      this.#fields = { fd: null, path: toPath(path), flags, mode, start };
    } else
      this.#fields = {
        fd: toDescriptor(
          typeof fd === 'number'
            ? fd
            : this.#borrow(
                /** @type {InstanceType<typeof import('internal/fs/file_handle').FileHandle>} */ (fd),
                options,
              ),
        ),
        start,
      };
    if (options.autoDestroy) validateFunction(this.fs.close, 'options.fs.close');
    if (start !== undefined) validateInteger(start, 'start', 0);
  }

  /** @param {InstanceType<typeof import('internal/fs/file_handle').FileHandle>} handle @param {Fields} options */
  #borrow(handle, options) {
    const { callbacksFor, isFileHandle } = require('internal/fs/file_handle');
    if (!isFileHandle(handle)) throw invalidArgType('options.fd', ['number', 'FileHandle'], handle);
    if (options.fs)
      throw codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The FileHandle with fs method is not implemented');
    this.fs = /** @type {Calls} */ (callbacksFor(handle));
    this.#handle = handle;
    return handle.fd;
  }

  /** The signal comes last, as it may destroy the stream at once. @param {FileStream} stream @param {unknown} signal */
  attach(stream, signal) {
    this.#stream = Object.assign(stream, this.#fields, { [kFile]: this });
    this.#handle?.on('close', () => stream.close());
    if (signal) addAbortSignal(signal, stream);
  }

  /** @param {Callback} callback */
  open(callback) {
    const stream = /** @type {FileStream} */ (this.#stream);
    if (typeof stream.fd === 'number') callback();
    else if (stream.open !== openRead && stream.open !== openWrite) this.#awaitOwnOpen(callback);
    else {
      this.fs.open(stream.path, stream.flags, stream.mode, (/** @type {unknown} */ error, /** @type {number} */ fd) => {
        if (error) return callback(error);
        stream.fd = fd;
        callback();
        stream.emit('open', fd);
        stream.emit('ready');
      });
    }
  }

  /** An heir with its own `open`, as graceful-fs has, tells the outcome only by an event. @param {Callback} callback */
  #awaitOwnOpen(callback) {
    const stream = /** @type {FileStream} */ (this.#stream);
    const { emit } = stream;
    stream.emit = (/** @type {string} */ event, /** @type {unknown[]} */ ...args) => {
      if (event === 'open' || event === 'error') {
        stream.emit = emit;
        callback(event === 'error' ? args[0] : undefined);
      }
      return event === 'error' || Reflect.apply(emit, stream, [event, ...args]);
    };
    stream.open();
  }

  /** Returns whether the stream still wants the result. @param {unknown} error */
  endTransfer(error) {
    this.isBusy = false;
    if (!(/** @type {FileStream} */ (this.#stream).destroyed)) return true;
    this.#whenIdle?.(error);
    return false;
  }

  /** @param {unknown} reason @param {Callback} callback */
  close(reason, callback) {
    const stream = /** @type {FileStream} */ (this.#stream);
    const { fd } = stream;
    /** @param {unknown} error */
    const release = (error) => {
      this.fs.close(fd, (/** @type {unknown} */ failure) => callback(failure || error || reason));
      stream.fd = null;
    };
    if (this.isBusy) this.#whenIdle = (error) => this.close(reason || error, callback);
    else if (typeof fd !== 'number') callback(reason);
    else if (this.flush) this.fs.fsync(fd, release);
    else release(null);
  }
}

/** A copy with inherited options too. @param {unknown} given @returns {Fields & { start?: number }} */
function streamOptions(given) {
  const source = toOptions(given);
  /** @type {Fields} */
  const options = {};
  for (const key in source) options[key] = source[key];
  options.autoDestroy = options.autoClose === undefined ? true : options.autoClose;
  return options;
}

const openRead = deprecate(() => {}, 'ReadStream.prototype.open() is deprecated', 'DEP0135');
const openWrite = deprecate(() => {}, 'WriteStream.prototype.open() is deprecated', 'DEP0135');

class ReadStream extends /** @type {new (options: object) => FileStream} */ (/** @type {Function} */ (Readable)) {
  /** @param {unknown} path @param {unknown} [given] */
  constructor(path, given) {
    const options = streamOptions(given);
    const {
      start,
      end = Infinity,
      highWaterMark = READ_CHUNK_BYTES,
    } = /** @type {{ start?: number, end?: number, highWaterMark?: number }} */ (options);
    const file = new StreamFile(path, options, 'r');
    validateFunction(file.fs.read, 'options.fs.read');
    if (end !== Infinity) validateInteger(end, 'end', 0);
    if (/** @type {number} */ (start) > end) throw outOfRange('start', `<= "end" (here: ${end})`, start);
    super({ ...options, highWaterMark, signal: undefined });
    file.attach(this, options.signal);
    this.end = end;
    this.pos = start;
    this.bytesRead = 0;
  }

  get autoClose() {
    return stateOf(this, '_readableState', 'ReadStream').autoDestroy;
  }

  set autoClose(value) {
    stateOf(this, '_readableState', 'ReadStream').autoDestroy = value;
  }

  get pending() {
    return this.fd === null;
  }

  /** @param {Callback} callback */
  _construct(callback) {
    this[kFile].open(callback);
  }

  /** @param {number} wanted */
  _read(wanted) {
    const length = Math.min(this.end - (this.pos ?? this.bytesRead) + 1, wanted);
    if (length <= 0) return void this.push(null);
    const file = this[kFile];
    const buffer = Buffer.allocUnsafeSlow(length);
    file.isBusy = true;
    file.fs.read(this.fd, buffer, 0, length, this.pos, (/** @type {unknown} */ error, /** @type {number} */ count) => {
      if (!file.endTransfer(error)) return;
      if (error) return this.autoClose ? this.destroy(error) : this.emit('error', error);
      if (count === 0) return this.push(null);
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      // A short chunk would otherwise keep the whole buffer alive.
      this.push(count === length ? buffer : Buffer.from(buffer.subarray(0, count)));
    });
  }

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    this[kFile].close(error, callback);
  }

  /** @param {unknown} [callback] */
  close(callback) {
    if (typeof callback === 'function') finished(this, callback);
    this.destroy();
  }
}

class WriteStream extends /** @type {new (options: object) => FileStream & Pick<Stream, 'end'>} */ (
  /** @type {Function} */ (Writable)
) {
  /** @param {unknown} path @param {unknown} [given] */
  constructor(path, given) {
    const options = streamOptions(given);
    const file = new StreamFile(path, options, 'w');
    const { write, writev, fsync } = file.fs;
    if (write || !writev) validateFunction(write, 'options.fs.write');
    if (writev) validateFunction(writev, 'options.fs.writev');
    file.flush = /** @type {boolean | undefined} */ (options.flush) ?? false;
    validateBoolean(file.flush, 'options.flush');
    if (file.flush) validateFunction(fsync, 'options.fs.fsync');
    super({ ...options, decodeStrings: true, signal: undefined });
    file.attach(this, options.signal);
    this.pos = options.start;
    this.bytesWritten = 0;
    if (!writev) Object.assign(this, { _writev: null });
    if (options.encoding) this.setDefaultEncoding(/** @type {string} */ (options.encoding));
  }

  get autoClose() {
    return stateOf(this, '_writableState', 'WriteStream').autoDestroy;
  }

  set autoClose(value) {
    stateOf(this, '_writableState', 'WriteStream').autoDestroy = value;
  }

  get pending() {
    return this.fd === null;
  }

  /** @param {Callback} callback */
  _construct(callback) {
    this[kFile].open(callback);
  }

  /** @param {Uint8Array} chunk @param {string} _encoding @param {Callback} callback */
  _write(chunk, _encoding, callback) {
    writeAll(this, [chunk], !this[kFile].fs.write, callback);
  }

  /** @param {{ chunk: Uint8Array }[]} entries @param {Callback} callback */
  _writev(entries, callback) {
    const chunks = entries.map(({ chunk }) => chunk);
    writeAll(this, chunks, true, callback);
  }

  /** @param {unknown} error @param {Callback} callback */
  _destroy(error, callback) {
    this[kFile].close(error, callback);
  }

  /** @param {unknown} [callback] */
  close(callback) {
    if (callback && this.closed) return void process.nextTick(callback);
    if (callback) this.on('close', /** @type {Callable} */ (callback));
    if (!this.autoClose) this.on('finish', () => this.destroy());
    this.end();
  }
}

/**
 * Writes until all of `chunks` is taken, since the system may take part, or for a while nothing.
 * @param {FileStream} stream
 * @param {Uint8Array[]} chunks
 * @param {boolean} isVector
 * @param {Callback} callback
 */
function writeAll(stream, chunks, isVector, callback, stalls = 0) {
  const file = stream[kFile];
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  /** @param {unknown} failure @param {number} written */
  const onWritten = (failure, written) => {
    const error = /** @type {Failure | null} */ (failure)?.code === 'EAGAIN' ? null : failure;
    const count = failure ? 0 : written;
    if (stream.destroyed) {
      callback(error || codedError(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed'));
      return file.endTransfer(error);
    }
    file.endTransfer(error);
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    if (error || !(count < size)) callback(error);
    else if (count === 0 && stalls === MAX_STALLED_WRITES)
      callback(
        codedError(Error, 'ERR_SYSTEM_ERROR', `A system error occurred: ${isVector ? 'writev' : 'write'} failed`),
      );
    else writeAll(stream, [Buffer.concat(chunks).subarray(count)], isVector, callback, count === 0 ? stalls + 1 : 0);
  };
  file.isBusy = true;
  if (isVector) file.fs.writev(stream.fd, chunks, stream.pos, onWritten);
  else file.fs.write(stream.fd, chunks[0], 0, size, stream.pos, onWritten);
}

/** @param {FileStream} stream @param {'_readableState' | '_writableState'} key @param {string} type */
function stateOf(stream, key, type) {
  if (stream[key] === undefined) throw require('internal/errors').invalidThis(type);
  return stream[key];
}

Object.assign(ReadStream.prototype, { open: openRead });
Object.assign(WriteStream.prototype, { open: openWrite, destroySoon: WriteStream.prototype.end });

module.exports = { ReadStream: callable(ReadStream), WriteStream: callable(WriteStream) };
