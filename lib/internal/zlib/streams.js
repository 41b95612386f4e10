// The stream classes of `zlib`.

const { Buffer } = require('buffer');
const { callable } = require('internal/callable_class');
const { codedError, invalidArgType } = require('internal/errors');
const { own } = require('internal/loop/ownership');
const { Handle, Job, later, trailingJunk } = require('internal/zlib/handle');
const { asBytes, constants, numberOr, settingsFor } = require('internal/zlib/settings');
const { Transform, finished } = require('stream');

/** @typedef {import('internal/zlib/settings').Mode} Mode */

/** A flush waits its turn among the writes as an empty chunk. The index of each is its kind. */
const FLUSH_MARKERS = Array.from({ length: 6 }, () => Buffer.alloc(0));
const NOTHING = Buffer.alloc(0);

/**
 * Feeds `input` to the compressor, one chunk of output a turn, and waits whenever the reader has enough.
 * @param {ZlibBase} stream @param {Uint8Array} input @param {number} flush @param {(error?: unknown) => void} done
 */
function pump(stream, input, flush, done) {
  let read = 0;
  later(function step() {
    const handle = stream._handle;
    if (!handle) return done();
    const { _outBuffer: output, _outOffset: start } = stream;
    try {
      handle.writeSync(flush, input, read, input.length - read, output, start, output.length - start);
    } catch (error) {
      return void stream.destroy(error);
    }
    const room = handle.state[0];
    const unread = handle.state[1];
    stream.bytesWritten += input.length - read - unread;
    read = input.length - unread;
    const end = output.length - room;
    if (room === 0) stream._outBuffer = Buffer.allocUnsafe(stream._chunkSize);
    stream._outOffset = room === 0 ? 0 : end;
    const wantsMore = end === start || stream.push(output.subarray(start, end));
    if (stream.destroyed) return done();
    if (room === 0) {
      if (wantsMore) later(step);
      else stream._resumeOutput = step;
      return;
    }
    // Input that is left over while there is room for output lies beyond the end of the compressed data.
    if (unread > 0 && stream._settings.rejectsGarbage) return done(trailingJunk());
    if (unread > 0) stream.push(null);
    done();
  });
}

class ZlibBase extends Transform {
  /** @param {Mode} mode @param {unknown} options */
  constructor(mode, options) {
    const settings = settingsFor(mode, options);
    super({
      autoDestroy: true,
      .../** @type {Options} */ (options),
      flush: undefined,
      encoding: null,
      objectMode: false,
      writableObjectMode: false,
    });
    const handle = new Handle(settings);
    own(handle, handle.id);
    this._settings = settings;
    /** @type {(() => void) | undefined} */
    this._resumeOutput = undefined;
    this.bytesWritten = 0;
    /** @type {InstanceType<typeof Handle> | null} */
    this._handle = handle;
    this._writeState = handle.state;
    this._outBuffer = Buffer.allocUnsafe(settings.chunkSize);
    this._outOffset = 0;
    this._chunkSize = settings.chunkSize;
    this._defaultFlushFlag = settings.flush;
    this._finishFlushFlag = settings.finishFlush;
  }

  get _closed() {
    return !this._handle;
  }

  reset() {
    openHandleOf(this).reset();
  }

  /** @param {unknown} [kind] @param {Callable} [callback] */
  flush(kind, callback) {
    const { fullFlush, lastFlush } = this._settings;
    const done = typeof kind === 'function' ? /** @type {Callable} */ (kind) : callback;
    const marker =
      FLUSH_MARKERS[typeof kind === 'function' ? fullFlush : numberOr(kind, 'kind', 0, lastFlush, fullFlush)];
    if (!this.writableEnded) this.write(marker, done);
    else if (done && this.writableFinished) process.nextTick(done);
    else if (done) this.once('end', done);
  }

  /** @param {Function} [callback] */
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  }

  /** @param {NodeBuffer} chunk @param {unknown} _encoding @param {() => void} done */
  _transform(chunk, _encoding, done) {
    const marked = chunk.length === 0 ? FLUSH_MARKERS.indexOf(chunk) : -1;
    const isLast = this.writableEnded && this.writableLength === chunk.byteLength;
    pump(this, chunk, isLast ? this._finishFlushFlag : marked < 0 ? this._defaultFlushFlag : marked, done);
  }

  /** @param {() => void} done */
  _flush(done) {
    pump(this, NOTHING, this._finishFlushFlag, done);
  }

  /** So that 'finish' does not wait for the last output to be read. @param {() => void} done */
  _final(done) {
    done();
  }

  /** @param {number} size */
  _read(size) {
    const resume = this._resumeOutput;
    this._resumeOutput = undefined;
    if (resume) later(resume);
    else super._read(size);
  }

  /** @param {unknown} error @param {(error: unknown) => void} done */
  _destroy(error, done) {
    this._handle?.close();
    this._handle = null;
    done(error);
  }

  /** Undocumented, but packages use it to compress synchronously.
   * @param {unknown} chunk @param {number} flush @param {() => void} [done] */
  _processChunk(chunk, flush, done) {
    const input = asBytes(chunk);
    if (!input) throw invalidArgType('chunk', ['Buffer', 'TypedArray', 'DataView'], chunk);
    if (typeof done === 'function') return pump(this, input, flush, done);
    const job = new Job(openHandleOf(this), this._settings, input, flush);
    try {
      return job.finish();
    } finally {
      this.bytesWritten = job.bytesRead;
      job.handle.close();
      this._handle = null;
    }
  }
}

/** @param {ZlibBase} stream */
function openHandleOf(stream) {
  if (!stream._handle) throw codedError(Error, 'ERR_INTERNAL_ASSERTION', 'zlib binding closed');
  return stream._handle;
}

const Base = callable(ZlibBase);

const Zlib = callable(
  class Zlib extends Base {
    /** @param {Mode} mode @param {unknown} options */
    constructor(mode, options) {
      super(mode, options);
      this._level = this._settings.native.level;
      this._strategy = this._settings.native.strategy;
    }

    /** @param {unknown} newLevel @param {unknown} newStrategy @param {Function} [callback] */
    params(newLevel, newStrategy, callback) {
      const level = numberOr(newLevel, 'level', -1, 9, this._level ?? -1);
      const strategy = numberOr(newStrategy, 'strategy', 0, 4, this._strategy ?? 0);
      if (level === this._level && strategy === this._strategy) return callback && process.nextTick(callback);
      this.flush(constants.Z_SYNC_FLUSH, () => {
        if (!this._handle) return;
        this._handle.params(level, strategy);
        this._level = level;
        this._strategy = strategy;
        callback?.();
      });
    }
  },
);

/** @type {Record<string, new (options?: unknown) => ZlibBase>} */
const classes = {};

/** @param {Mode} mode */
function streamClass(mode) {
  if (!Object.hasOwn(classes, mode)) {
    const Class = class extends (/^(Brotli|Zstd)/.test(mode) ? Base : Zlib) {
      /** @param {unknown} [options] */
      constructor(options) {
        super(mode, options);
      }
    };
    classes[mode] = callable(Object.defineProperty(Class, 'name', { value: mode }));
  }
  return classes[mode];
}

/**
 * The Transform for a mode, such as 'Gunzip'. With `rejectGarbageAfterEnd`, as the web's streams want, bytes after the
 * end of the compressed data are an error.
 * @param {Mode} mode @param {unknown} [options]
 */
const createStream = (mode, options) => new (streamClass(mode))(options);

module.exports = { createStream, streamClass };
