const { Buffer } = require('buffer');
const { nextTick } = require('internal/loop/callbacks');
const { Writable } = require('stream');

const { write } = internalBinding('stdio');

/** @typedef {(error?: unknown) => void} Done */

/** @param {Failure} error */
const asStreamError = (error) => (error.code === 'EPIPE' ? Object.assign(error, { message: 'write EPIPE' }) : error);

/** Whether text given to the stream would go straight out, so that the stream's bookkeeping can be skipped. @param {OutputStream} stream */
function passesText(stream) {
  const state = stream._writableState;
  return (
    stream._write === _write &&
    state.defaultEncoding === 'utf8' &&
    !(state.corked || state.writing || state.ending || state.errored || state.destroyed)
  );
}

/** Standard output or error. Each write is complete when it returns, so nothing is lost at exit. */
class OutputStream extends Writable {
  _isStdio = true;

  /** @param {1 | 2} fd */
  constructor(fd) {
    super({ decodeStrings: false, emitClose: false });
    this.fd = fd;
  }

  /** @param {unknown} chunk @param {unknown} [encoding] @param {Done} [done] @returns {boolean} */
  write(chunk, encoding, done) {
    if (typeof chunk !== 'string' || encoding !== undefined || done !== undefined || !passesText(this))
      return super.write(chunk, encoding, done);
    try {
      write(this.fd, chunk);
      return true;
    } catch (error) {
      this.destroy(asStreamError(/** @type {Failure} */ (error)));
      return false;
    }
  }

  /** @param {unknown} chunk @param {string} encoding @param {Done} done */
  _write(chunk, encoding, done) {
    try {
      write(this.fd, encoding === 'utf8' || encoding === 'buffer' ? chunk : Buffer.from(chunk, encoding));
    } catch (error) {
      return done(asStreamError(/** @type {Failure} */ (error)));
    }
    done();
  }

  /** The descriptor outlives the stream, so a program's later writes must still arrive.
   * @param {unknown} error @param {Done} done */
  _destroy(error, done) {
    done(error);
    this._undestroy();
    nextTick(() => this.emit('close'));
  }

  destroySoon() {
    this.destroy();
  }

  // No write is ever pending, so there is nothing for these to hold.
  ref() {
    return this;
  }

  unref() {
    return this;
  }
}

const { _write, write: ownWrite } = OutputStream.prototype;

/** @param {OutputStream} stream */
const isUntouched = (stream) => stream.write === ownWrite && passesText(stream);

module.exports = { OutputStream, isUntouched };
