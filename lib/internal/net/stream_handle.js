// The guest's end of a stream that the host holds (`builtins/streams.ts`). `new net.Socket({ handle })` wraps one.

const { nextTick } = require('internal/loop/callbacks');
const resources = require('internal/loop/resources');
const { asError, systemError } = require('internal/net/errors');

const streams = internalBinding('streams');
const sockets = internalBinding('sockets');

/** @typedef {(error?: unknown) => void} Done */

const ignore = () => {};

class StreamHandle {
  /** 0 before a connection is attempted and after closing. */
  id = 0;
  reading = false;
  bytesRead = 0;
  /** The socket, for `process._getActiveHandles`. @type {object & { isTTY?: boolean } | undefined} */
  owner;
  /** @type {(chunk: unknown) => void} */
  onData = ignore;
  /** @type {() => void} */
  onEnd = ignore;
  /** @type {(error: Error) => void} */
  onError = ignore;
  /** For the events of a layer such as TLS. @type {(event: string, detail: unknown) => void} */
  onOther = ignore;
  /** Events that were on their way when reading stopped. @type {[string, unknown][]} */
  #held = [];
  /** @type {Done | undefined} */
  #opened;
  /** @type {Done | undefined} */
  #written;
  /** @type {Done | undefined} */
  #finished;
  #hasRef = true;
  #noDelay = false;
  /** @type {number | undefined} */
  #keepAliveSeconds;
  #finalBytesWritten = 0;

  /** @param {number} [id] */
  constructor(id) {
    if (id !== undefined) this.adopt(id);
  }

  /**
   * Takes on a host stream, in place of any earlier one.
   * @param {number} id
   * @param {Done} [opened] for a stream that is still connecting; it gets a failure's raw fields
   */
  adopt(id, opened) {
    if (this.id !== 0) resources.close(this.id);
    this.id = id;
    this.#opened = opened;
    this.bindContext();
    if (!this.#hasRef) streams.setRef(id, false);
    if (this.#noDelay) sockets.setNoDelay(id, true);
    if (this.#keepAliveSeconds !== undefined) sockets.setKeepAlive(id, true, this.#keepAliveSeconds);
  }

  /** Has events run in the current asynchronous context from now on. */
  bindContext() {
    const type = () => (this.owner?.isTTY ? 'TTYWrap' : this.localEndpoint() ? 'TCPSocketWrap' : 'PipeWrap');
    const describe = () => this.#hasRef && { type: type(), owner: /** @type {object} */ (this.owner) };
    const receive = this.#receive.bind(this);
    if (this.id !== 0) resources.listen(this.id, receive, describe, (error) => receive('error', error));
  }

  get bytesWritten() {
    return this.id === 0 ? this.#finalBytesWritten : streams.bytesWritten(this.id);
  }

  readStart() {
    if (this.reading || this.id === 0) return;
    this.reading = true;
    if (this.#held.length > 0) nextTick(() => this.#release());
    else streams.setReading(this.id, true);
  }

  readStop() {
    if (!this.reading) return;
    this.reading = false;
    if (this.id !== 0) streams.setReading(this.id, false);
  }

  /** Puts back the part of a chunk that the reader could not take before it stopped. @param {Uint8Array} rest */
  unread(rest) {
    this.bytesRead -= rest.length;
    this.#held.unshift(['data', rest]);
  }

  /**
   * Calls `done` when the system has taken the bytes, which is usually before this returns.
   * @param {string | Uint8Array} chunk
   * @param {'utf8' | 'latin1'} encoding
   * @param {Done} [done] left out for a chunk that is to go out together with the next
   * @returns {Error | undefined} a failure that there was no `done` to take
   */
  write(chunk, encoding, done) {
    let pendingBytes;
    try {
      if (this.id === 0) throw systemError('write', 'EBADF', -9);
      pendingBytes = streams.write(this.id, chunk, encoding, done === undefined);
    } catch (error) {
      if (done === undefined) return /** @type {Error} */ (error);
      done(error);
      return;
    }
    if (pendingBytes === 0) done?.();
    else this.#written = done;
  }

  /** @param {Done} done */
  shutdown(done) {
    if (this.id === 0) return done();
    this.#finished = done;
    streams.shutdown(this.id);
  }

  /** @param {() => void} [closed] */
  close(closed, withReset = false) {
    const { id } = this;
    const written = this.#written;
    this.#finalBytesWritten = this.bytesWritten;
    this.id = 0;
    this.reading = false;
    this.#held = [];
    this.#opened = this.#written = this.#finished = undefined;
    if (withReset && id !== 0) sockets.reset(id);
    resources.close(id, () => {
      written?.(systemError('write', 'ECANCELED', -125));
      closed?.();
    });
  }

  ref() {
    this.#setRef(true);
  }

  unref() {
    this.#setRef(false);
  }

  hasRef() {
    return this.#hasRef;
  }

  /** @param {boolean} enable */
  setNoDelay(enable) {
    this.#noDelay = enable;
    if (this.id !== 0) sockets.setNoDelay(this.id, enable);
  }

  /** @param {boolean} enable @param {number} delaySeconds */
  setKeepAlive(enable, delaySeconds) {
    this.#keepAliveSeconds = enable ? delaySeconds : undefined;
    if (this.id !== 0) sockets.setKeepAlive(this.id, enable, delaySeconds);
  }

  localEndpoint() {
    return this.id === 0 ? undefined : sockets.localEndpoint(this.id);
  }

  remoteEndpoint() {
    return this.id === 0 ? undefined : sockets.remoteEndpoint(this.id);
  }

  /** @param {boolean} hasRef */
  #setRef(hasRef) {
    this.#hasRef = hasRef;
    if (this.id !== 0) streams.setRef(this.id, hasRef);
  }

  /** @param {string} event @param {unknown} detail */
  #receive(event, detail) {
    if (event === 'data' || event === 'end') {
      if (this.reading && this.#held.length === 0) this.#deliver(event, detail);
      else this.#held.push([event, detail]);
    } else if (event === 'open' || (event === 'error' && this.#opened !== undefined)) {
      const opened = this.#opened;
      this.#opened = undefined;
      opened?.(detail);
    } else if (event === 'written' || (event === 'error' && this.#written !== undefined)) {
      const written = this.#written;
      this.#written = undefined;
      written?.(detail && asError(detail));
    } else if (event === 'finished') this.#finished?.();
    else if (event !== 'error') this.onOther(event, detail);
    else if (this.#held.length > 0) this.#held.push([event, detail]);
    else this.#deliver(event, detail);
  }

  /** @param {string} event @param {unknown} detail */
  #deliver(event, detail) {
    if (event === 'data') {
      this.bytesRead += /** @type {Uint8Array} */ (detail).length;
      this.onData(detail);
    } else if (event === 'end') this.onEnd();
    else this.onError(asError(/** @type {Failure} */ (detail)));
  }

  #release() {
    while (this.reading && this.#held.length > 0)
      this.#deliver(.../** @type {[string, unknown]} */ (this.#held.shift()));
    if (this.reading) streams.setReading(this.id, true);
  }
}

module.exports = { StreamHandle };
