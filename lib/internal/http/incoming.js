const { callable } = require('internal/callable_class');
const { mergeField } = require('internal/http/fields');
const { nextTick } = require('internal/loop/callbacks');
const { Readable, finished } = require('stream');

const kHeaders = Symbol('headers');
const kHeadersDistinct = Symbol('headersDistinct');
const kTrailers = Symbol('trailers');
const kTrailersDistinct = Symbol('trailersDistinct');
const kSignal = Symbol('signal');

/** @param {Incoming} message @param {string[]} raw */
function merged(message, raw) {
  const headers = {};
  const joinsAll = message.joinDuplicateHeaders;
  for (let index = 0; index < raw.length; index += 2) mergeField(headers, raw[index], raw[index + 1], joinsAll);
  return headers;
}

/** @param {string[]} raw */
function distinct(raw) {
  /** @type {Record<string, string[]>} */
  const headers = Object.create(null);
  for (let index = 0; index < raw.length; index += 2) {
    const key = raw[index].toLowerCase();
    headers[key] ??= [];
    headers[key].push(raw[index + 1]);
  }
  return headers;
}

/**
 * @typedef {Record<string, string | string[] | undefined>} Headers
 * @typedef {{ [kHeaders]?: Headers, [kHeadersDistinct]?: Headers, [kTrailers]?: Headers, [kTrailersDistinct]?: Headers,
 *   [kSignal]?: Signal, joinDuplicateHeaders: boolean }} Lazy
 */

class IncomingMessage extends /** @type {new (options: unknown) => Stream & Lazy} */ (
  /** @type {Function} */ (Readable)
) {
  /** @param {HttpSocket | null} [socket] */
  constructor(socket) {
    super(socket ? { highWaterMark: socket.readableHighWaterMark } : undefined);
    // Holds back reading ahead until a consumer asks, so that `_consuming` means that there is one.
    this._readableState.readingMore = true;
    this.socket = socket;
    /** @type {number | null} */
    this.httpVersionMajor = null;
    /** @type {number | null} */
    this.httpVersionMinor = null;
    /** @type {string | null} */
    this.httpVersion = null;
    this.complete = false;
    /** @type {string[]} */
    this.rawHeaders = [];
    /** @type {string[]} */
    this.rawTrailers = [];
    this.aborted = false;
    /** @type {boolean | null} */
    this.upgrade = null;
    this.url = '';
    /** @type {string | null} */
    this.method = null;
    /** @type {number | null} */
    this.statusCode = null;
    /** @type {string | null} */
    this.statusMessage = null;
    this.client = socket;
    this._consuming = false;
    this._dumped = false;
  }

  get connection() {
    return this.socket;
  }

  set connection(socket) {
    this.socket = socket;
  }

  /** @returns {Headers} */
  get headers() {
    this[kHeaders] ??= merged(this, this.rawHeaders);
    return this[kHeaders];
  }

  set headers(value) {
    this[kHeaders] = value;
  }

  /** @returns {Headers} */
  get headersDistinct() {
    this[kHeadersDistinct] ??= distinct(this.rawHeaders);
    return this[kHeadersDistinct];
  }

  set headersDistinct(value) {
    this[kHeadersDistinct] = value;
  }

  /** @returns {Headers} */
  get trailers() {
    if (this.complete) this[kTrailers] ??= merged(this, this.rawTrailers);
    return this[kTrailers] ?? {};
  }

  set trailers(value) {
    this[kTrailers] = value;
  }

  /** @returns {Headers} */
  get trailersDistinct() {
    if (this.complete) this[kTrailersDistinct] ??= distinct(this.rawTrailers);
    return this[kTrailersDistinct] ?? {};
  }

  set trailersDistinct(value) {
    this[kTrailersDistinct] = value;
  }

  /** Aborts when the message closes. @returns {unknown} */
  get signal() {
    if (this[kSignal] === undefined) {
      const controller = new (require('internal/abort_controller').AbortController)();
      this[kSignal] = controller.signal;
      if (this.destroyed) controller.abort();
      else this.once('close', () => controller.abort());
    }
    return this[kSignal];
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    if (callback) this.on('timeout', callback);
    /** @type {HttpSocket} */ (this.socket).setTimeout(ms);
    return this;
  }

  _read() {
    if (!this._consuming) this._readableState.readingMore = false;
    this._consuming = true;
    if (this.socket?.readable && !this.socket._paused) this.socket.resume();
  }

  /** @param {Error | null} error @param {(error?: Error | null) => void} done */
  _destroy(error, done) {
    const { socket } = this;
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit('aborted');
    }
    // Programs older than this event do not expect it.
    const report = (/** @type {Error | null} */ reason) => done(this.listenerCount('error') > 0 ? reason : null);
    if (!this.aborted || !socket || socket.destroyed) return nextTick(report, error);
    socket.destroy(error);
    const stop = finished(socket, (/** @type {Failure | undefined} */ failure) => {
      stop();
      nextTick(report, (failure?.code !== 'ERR_STREAM_PREMATURE_CLOSE' && failure) || error);
    });
  }

  /** @param {string} name @param {string} value @param {Fields} headers */
  _addHeaderLine(name, value, headers) {
    mergeField(headers, name, value, this.joinDuplicateHeaders);
  }

  /** Discards the rest of the body, which stands between the connection and its next message. */
  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners('data');
    this.resume();
  }

  /** For a message with nothing to read: goes straight to the state of a stream that has ended and closed. */
  _dumpAndCloseReadable() {
    const state = this._readableState;
    this._dumped = true;
    state.ended = state.endEmitted = state.destroyed = state.closed = state.closeEmitted = true;
  }
}
IncomingMessage.prototype.joinDuplicateHeaders = false;

module.exports = { IncomingMessage: callable(IncomingMessage) };
