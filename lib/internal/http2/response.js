const { codedError } = require('internal/errors');
const { validateHeaderName } = require('internal/http/fields');
const { failure } = require('internal/http2/errors');
const { copyHeaders } = require('internal/http2/headers');
const { socketOf } = require('internal/http2/request');
const { nextTick } = require('internal/loop/callbacks');
const { validateFunction, validateObject, validateString } = require('internal/validators');
const { Stream: Emitter } = require('stream');

/** @typedef {import('internal/http2/compatibility').Stream} Stream */
/** @typedef {import('internal/http2/headers').Headers} Headers */

/** @param {string} name */
function keyOf(name) {
  validateString(name, 'name');
  return name.trim().toLowerCase();
}

/** Code written for HTTP/1 sets `connection`, which is dropped. @param {Headers} target @param {string} name @param {unknown} value */
function put(target, name, value) {
  const key = keyOf(name);
  if (key[0] === ':') throw failure('PSEUDOHEADER_NOT_ALLOWED');
  validateHeaderName(key);
  if (value === undefined || value === null) throw failure('INVALID_HEADER_VALUE', `"${value}" for header "${key}"`);
  if (key !== 'connection') target[key] = value;
  else if (value !== 'trailers')
    warnOnce(
      'The provided connection header is not valid, the value will be dropped from the header and will never be in use.',
    );
}

const warned = new Set();

/** @param {string} message */
function warnOnce(message) {
  if (!warned.has(message)) process.emitWarning(message, 'UnsupportedWarning');
  warned.add(message);
}

const warnOfStatusMessage = () => warnOnce('Status message is not supported by HTTP/2 (RFC7540 8.1.2.4)');

class Http2ServerResponse extends Emitter {
  /** @type {object | undefined} */
  req;
  #stream;
  #headers = copyHeaders();
  #trailers = copyHeaders();
  #status = 200;
  #sendsDate = true;
  #hasEnded = false;
  #isClosed = false;

  /** @param {Stream} stream */
  constructor(stream) {
    super();
    this.#stream = stream;
    this.writable = true;
    for (const event of ['drain', 'timeout']) stream.on(event, () => this.emit(event));
    stream.on('wantTrailers', () => stream.sendTrailers(this.#trailers));
    stream.on('close', () => (this.#hasEnded || !stream.headRequest) && this.#close());
  }

  #close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.emit('finish');
    this.emit('close');
  }

  get stream() {
    return this.#stream;
  }

  get socket() {
    return this.#isClosed ? undefined : socketOf(this.#stream);
  }

  get connection() {
    return this.socket;
  }

  get finished() {
    return this.#hasEnded;
  }

  get writableEnded() {
    return this.#hasEnded;
  }

  get headersSent() {
    return this.#stream.headersSent;
  }

  /** Packages written for `http` ask this. */
  get _header() {
    return this.headersSent;
  }

  get sendDate() {
    return this.#sendsDate;
  }

  set sendDate(value) {
    this.#sendsDate = Boolean(value);
  }

  get statusCode() {
    return this.#status;
  }

  set statusCode(given) {
    const status = given | 0;
    if (status >= 100 && status < 200) throw failure('INFO_STATUS_NOT_ALLOWED');
    if (status < 100 || status > 599) throw failure('STATUS_INVALID', status);
    this.#status = status;
  }

  /** HTTP/2 has none. */
  get statusMessage() {
    warnOfStatusMessage();
    return '';
  }

  set statusMessage(_) {
    warnOfStatusMessage();
  }

  #checkUnsent() {
    if (this.headersSent) throw failure('HEADERS_SENT');
  }

  /** @param {string} name */
  getHeader(name) {
    return this.#headers[keyOf(name)];
  }

  getHeaderNames() {
    return Object.keys(this.#headers);
  }

  getHeaders() {
    return copyHeaders(this.#headers);
  }

  /** @param {string} name */
  hasHeader(name) {
    return keyOf(name) in this.#headers;
  }

  /** @param {string} name */
  removeHeader(name) {
    const key = keyOf(name);
    this.#checkUnsent();
    if (key === 'date') this.#sendsDate = false;
    delete this.#headers[key];
  }

  /** @param {string} name @param {unknown} value */
  setHeader(name, value) {
    this.#checkUnsent();
    put(this.#headers, name, value);
    return this;
  }

  /** @param {string} name @param {unknown} value */
  appendHeader(name, value) {
    return this.setHeader(name, this.hasHeader(name) ? [this.getHeader(name), value].flat() : value);
  }

  /** @param {string} name @param {unknown} value */
  setTrailer(name, value) {
    put(this.#trailers, name, value);
  }

  /** @param {object} trailers */
  addTrailers(trailers) {
    for (const [name, value] of Object.entries(trailers)) this.setTrailer(name, value);
  }

  /** @param {number} status @param {...unknown} rest a message, which is dropped, and headers */
  writeHead(status, ...rest) {
    if (this.#stream.closed) return this;
    this.#checkUnsent();
    if (typeof rest[0] === 'string') warnOfStatusMessage();
    const given = rest.find((each) => typeof each === 'object' && each !== null);
    const headers = copyHeaders(Array.isArray(given) && Array.isArray(given[0]) ? given.flat() : given);
    for (const name of Object.keys(headers)) this.setHeader(name, headers[name]);
    this.statusCode = status;
    this.#stream.respond(
      { ...this.#headers, ':status': this.#status },
      { waitForTrailers: true, sendDate: this.#sendsDate },
    );
    return this;
  }

  flushHeaders() {
    if (!this.headersSent) this._implicitHeader();
  }

  _implicitHeader() {
    this.writeHead(this.statusCode);
  }

  /** @param {unknown} chunk @param {unknown} [encoding] @param {unknown} [callback] @returns {boolean} */
  write(chunk, encoding, callback) {
    const done = typeof encoding === 'function' ? encoding : callback;
    if (this.#hasEnded || this.#stream.closed) {
      const error = this.#hasEnded
        ? codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
        : failure('INVALID_STREAM');
      if (typeof done === 'function') nextTick(done, error);
      return false;
    }
    this.flushHeaders();
    if (!this.#stream.writableEnded) return this.#stream.write(chunk, encoding, callback);
    // The response has no body, as one to `HEAD` has none.
    if (typeof done === 'function') nextTick(done);
    return true;
  }

  /** @param {...unknown} args a chunk, its encoding and a callback, each optional */
  end(...args) {
    const callback = /** @type {(() => void) | undefined} */ (args.find((each) => typeof each === 'function'));
    const [chunk, encoding] = args.filter((each) => each !== callback);
    if (callback && (this.#isClosed || this.#hasEnded)) nextTick(callback);
    else if (callback) this.once('finish', callback);
    if (this.#hasEnded) return this;
    if (chunk !== undefined && chunk !== null) this.write(chunk, encoding);
    this.#hasEnded = true;
    this.flushHeaders();
    if (this.#stream.destroyed) nextTick(() => this.#close());
    else this.#stream.end();
    return this;
  }

  /** @param {Error} [error] */
  destroy(error) {
    this.#stream.destroy(error);
  }

  cork() {
    this.#stream.cork();
  }

  uncork() {
    this.#stream.uncork();
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    this.#stream.setTimeout(ms, callback);
    return this;
  }

  /** @param {unknown} headers @param {Function} callback */
  createPushResponse(headers, callback) {
    validateFunction(callback, 'callback');
    if (this.#stream.closed) return nextTick(callback, failure('INVALID_STREAM'));
    this.#stream.pushStream(headers, (/** @type {null} */ _, /** @type {Stream} */ stream) =>
      callback(null, new Http2ServerResponse(stream)),
    );
  }

  /** @param {Headers} headers */
  #inform(headers) {
    if (this.headersSent || this.#stream.closed) return false;
    this.#stream.additionalHeaders(headers);
    return true;
  }

  writeContinue() {
    return this.#inform({ ':status': 100 });
  }

  /** @param {Headers} hints */
  writeEarlyHints(hints) {
    validateObject(hints, 'hints');
    const link = require('internal/http/server_response').linkHeader(hints.link ?? []);
    return link !== '' && this.#inform({ ...hints, ':status': 103, link });
  }

  static {
    for (const name of ['Corked', 'Finished', 'HighWaterMark', 'Length', 'NeedDrain', 'ObjectMode']) {
      Object.defineProperty(Http2ServerResponse.prototype, `writable${name}`, {
        configurable: true,
        /** @this {Http2ServerResponse} */
        get() {
          return Reflect.get(this.#stream, `writable${name}`);
        },
      });
    }
  }
}

module.exports = { Http2ServerResponse };
