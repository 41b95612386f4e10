const { Buffer } = require('buffer');
const { nextTick } = require('internal/loop/callbacks');
const { Writable } = require('stream');

const { write } = internalBinding('stdio');

/** @typedef {(error?: any) => void} Done */

/** Standard output or error. Each write is complete when it returns, so nothing is lost at exit. */
class OutputStream extends Writable {
  _isStdio = true;

  /** @param {1 | 2} fd */
  constructor(fd) {
    super({ decodeStrings: false, emitClose: false });
    this.fd = fd;
  }

  /** @param {any} chunk @param {string} encoding @param {Done} done */
  _write(chunk, encoding, done) {
    try {
      write(this.fd, encoding === 'utf8' || encoding === 'buffer' ? chunk : Buffer.from(chunk, encoding));
    } catch (error) {
      const failure = /** @type {any} */ (error);
      if (failure.code === 'EPIPE') failure.message = 'write EPIPE';
      return done(failure);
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
    /** @type {any} */ (this).destroy();
  }

  // No write is ever pending, so there is nothing for these to hold.
  ref() {
    return this;
  }

  unref() {
    return this;
  }
}

module.exports = { OutputStream };
