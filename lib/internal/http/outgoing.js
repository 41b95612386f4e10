// What requests and responses share as they go out. Packages rely on the names with underscores, so those are Node's.

const { callable } = require('internal/callable_class');
const { codedError, invalidArgType } = require('internal/errors');
const { Backlog } = require('internal/http/backlog');
const { isJoinable, kBodyBytes, kRejectsBody, refuseWrite, sendBody, validateChunk } = require('internal/http/body');
const { headerKey, headersSent, invalidCharacter, isFieldText, validateHeaderValue } = require('internal/http/fields');
const { kHasBinaryHead, kHeaders, kUniqueHeaders, linesOf, storeHead } = require('internal/http/head');
const { nextTick } = require('internal/loop/callbacks');
const { validateString } = require('internal/validators');
const { Stream, getDefaultHighWaterMark } = require('stream');

/** @typedef {(error?: Error) => void} Done */

const kRejection = Symbol.for('nodejs.rejection');
const kBacklog = Symbol('backlog');
const kSocket = Symbol('socket');
const kCorked = Symbol('corked');
const kErrored = Symbol('errored');
const kNeedsDrain = Symbol('needsDrain');
const kHighWaterMark = Symbol('highWaterMark');

/** @type {Record<string, [string, boolean]>} What to note when a header that would be added by default is removed. */
const OPT_OUTS = {
  connection: ['_removedConnection', true],
  'content-length': ['_removedContLen', true],
  'transfer-encoding': ['_removedTE', true],
  date: ['sendDate', false],
};

/** @param {HttpSocket} socket */
const uncork = (socket) => socket.uncork();

/**
 * What the prototype has, below, and what is set on a message from outside.
 * @typedef {Record<'writable' | 'destroyed' | 'finished' | 'chunkedEncoding' | 'shouldKeepAlive' | 'sendDate', boolean> &
 *   Record<'maxRequestsOnConnectionReached' | 'useChunkedEncodingByDefault' | 'strictContentLength', boolean> &
 *   Record<'_last' | '_defaultKeepAlive' | '_hasBody' | '_headerSent' | '_closed' | '_ended', boolean> &
 *   Record<'_removedConnection' | '_removedContLen' | '_removedTE' | '_expect_continue', boolean> & Fields & {
 *   _keepAliveTimeout: number, _contentLength: number | null, _trailer: string, _header: string | null,
 *   [kSocket]: HttpSocket | null, [kErrored]: Error | null | undefined,
 *   [kCorked]: number, [kNeedsDrain]: boolean,
 *   [kHighWaterMark]?: number }} Defaults
 */

class OutgoingMessage extends /** @type {new () => Emitter & Defaults} */ (/** @type {Function} */ (Stream)) {
  /** @param {{ highWaterMark?: number, rejectNonStandardBodyWrites?: unknown }} [options] */
  constructor(options) {
    super();
    if (options === undefined) return;
    this[kHighWaterMark] = options?.highWaterMark;
    this[kRejectsBody] = options?.rejectNonStandardBodyWrites;
  }

  /** @returns {HttpSocket | null} */
  get socket() {
    return this[kSocket];
  }

  set socket(socket) {
    for (let count = 0; count < this[kCorked]; count++) {
      socket?.cork();
      this[kSocket]?.uncork();
    }
    this[kSocket] = socket;
  }

  get connection() {
    return this[kSocket];
  }

  set connection(socket) {
    this.socket = socket;
  }

  get outputData() {
    return backlogOf(this).writes;
  }

  get outputSize() {
    return existingBacklog(this)?.size ?? 0;
  }

  get errored() {
    return this[kErrored];
  }

  get closed() {
    return this._closed;
  }

  get headersSent() {
    return Boolean(this._header);
  }

  get writableEnded() {
    return this.finished;
  }

  get writableFinished() {
    return this.finished && this.writableLength === 0;
  }

  get writableObjectMode() {
    return false;
  }

  /** @returns {number} */
  get writableLength() {
    return this.outputSize + (this[kSocket]?.writableLength ?? 0);
  }

  /** @returns {number} */
  get writableHighWaterMark() {
    return this[kSocket]?.writableHighWaterMark ?? this[kHighWaterMark] ?? getDefaultHighWaterMark();
  }

  get writableCorked() {
    return this[kCorked];
  }

  get writableNeedDrain() {
    return !this.destroyed && !this.finished && this[kNeedsDrain];
  }

  /** @param {string} name @param {unknown} value */
  setHeader(name, value) {
    if (this._header) throw headersSent('set');
    const key = headerKey(name);
    validateHeaderValue(name, value);
    this[kHeaders] ??= { __proto__: null };
    /** @type {import('internal/http/head').Headers} */ (this[kHeaders])[key] = [name, value];
    return this;
  }

  /** @param {Map<string, unknown>} headers a Map or Headers */
  setHeaders(headers) {
    if (this._header) throw headersSent('set');
    if (Array.isArray(headers) || typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw invalidArgType('headers', ['Headers', 'Map'], headers);
    }
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  }

  /** @param {string} name @param {unknown} value */
  appendHeader(name, value) {
    if (this._header) throw headersSent('append');
    const key = headerKey(name);
    const entry = /** @type {import('internal/http/head').Headers} */ (this[kHeaders])?.[key];
    if (entry === undefined) return this.setHeader(name, value);
    validateHeaderValue(name, value);
    entry[1] = [entry[1], value].flat();
    return this;
  }

  /** @param {string} name */
  getHeader(name) {
    if (typeof name !== 'string') validateString(name, 'name');
    return /** @type {import('internal/http/head').Headers} */ (this[kHeaders])?.[name.toLowerCase()]?.[1];
  }

  /** @param {string} name */
  hasHeader(name) {
    validateString(name, 'name');
    return /** @type {import('internal/http/head').Headers} */ (this[kHeaders])?.[name.toLowerCase()] !== undefined;
  }

  getHeaderNames() {
    return Object.keys(this[kHeaders] ?? {});
  }

  getRawHeaderNames() {
    return Object.values(this[kHeaders] ?? {}).map((entry) => entry[0]);
  }

  getHeaders() {
    const headers = Object.create(null);
    for (const key in /** @type {import('internal/http/head').Headers} */ (this[kHeaders]))
      headers[key] = /** @type {import('internal/http/head').Headers} */ (this[kHeaders])[key][1];
    return headers;
  }

  /** @param {string} name */
  removeHeader(name) {
    validateString(name, 'name');
    if (this._header) throw headersSent('remove');
    const key = name.toLowerCase();
    if (Object.hasOwn(OPT_OUTS, key)) this[OPT_OUTS[key][0]] = OPT_OUTS[key][1];
    delete (/** @type {import('internal/http/head').Headers} */ (this[kHeaders])?.[key]);
  }

  /** @param {object} trailers an object, or a list of pairs */
  addTrailers(trailers) {
    this._trailer = '';
    for (const [name, value] of Array.isArray(trailers) ? trailers : Object.entries(trailers)) {
      const key = headerKey(name, 'Trailer name');
      if (!isFieldText(`${value}`)) throw invalidCharacter('trailer content', name);
      this._trailer += linesOf(this, name, key, [value].flat());
    }
  }

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    this._send('', 'latin1');
  }

  _implicitHeader() {
    throw codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The _implicitHeader() method is not implemented');
  }

  /** @param {string} startLine @param {Parameters<typeof storeHead>[2]} headers */
  _storeHeader(startLine, headers) {
    storeHead(this, startLine, headers);
  }

  cork() {
    this[kCorked]++;
    this[kSocket]?.cork();
  }

  uncork() {
    if (this[kCorked] === 0) return;
    this[kCorked]--;
    this[kSocket]?.uncork();
  }

  /** @param {string | Uint8Array} chunk @param {string | Done} [encoding] @param {Done} [callback] @returns {boolean} */
  write(chunk, encoding, callback) {
    if (typeof chunk !== 'string') validateChunk(chunk);
    const isShort = typeof encoding === 'function';
    const done = isShort ? encoding : typeof callback === 'function' ? callback : undefined;
    if (this.finished || this.destroyed) {
      refuseWrite(this, done);
      return false;
    }
    // What one tick writes goes out in one packet.
    const socket = this[kSocket];
    if (socket && !socket.writableCorked) {
      socket.cork();
      nextTick(uncork, socket);
    }
    const hasRoom = sendBody(this, chunk, isShort ? undefined : encoding, done, false);
    if (!hasRoom) this[kNeedsDrain] = true;
    return hasRoom;
  }

  /** @param {string | Uint8Array | Done} [chunk] @param {string | Done} [encoding] @param {Done} [callback] @returns {this} */
  end(chunk, encoding, callback) {
    const isShort = typeof encoding === 'function';
    const body = (typeof chunk !== 'function' && chunk) || '';
    let done = typeof chunk === 'function' ? chunk : isShort ? encoding : callback;
    if (typeof done !== 'function') done = undefined;
    if (this.finished) {
      if (body !== '') refuseWrite(this, done);
      else if (this.writableFinished) {
        done?.(codedError(Error, 'ERR_STREAM_ALREADY_FINISHED', 'Cannot call end after a stream was finished'));
      } else if (done) this.on('finish', done);
      return this;
    }
    if (typeof body !== 'string') validateChunk(body);
    const onSent = () => this[kSocket]?._hadError || this.emit('finish');
    sendBody(this, body, isShort || body === '' ? undefined : encoding, onSent, true);
    if (done) this.once('finish', done);
    const socket = this[kSocket];
    this[kCorked] = 0;
    for (let count = socket?.writableCorked ?? 0; count > 0; count--) /** @type {HttpSocket} */ (socket).uncork();
    this.finished = true;
    if (socket?._httpMessage === this && !existingBacklog(this)?.writes.length) this._finish();
    return this;
  }

  /** Like `_writeRaw`, with the head in front if it has not gone yet. @param {string | Uint8Array} data @param {string} [encoding] @param {Done} [callback] */
  _send(data, encoding, callback) {
    if (this._headerSent || !this._header) return this._writeRaw(data, encoding, callback);
    this._headerSent = true;
    if (typeof data === 'string' && isJoinable(encoding) && !this[kHasBinaryHead]) {
      return this._writeRaw(this._header + data, data === '' ? 'latin1' : encoding, callback);
    }
    this.cork();
    this._writeRaw(this._header, 'latin1');
    const hasRoom = this._writeRaw(data, encoding, callback);
    this.uncork();
    return hasRoom;
  }

  /** @param {string | Uint8Array} data @param {string | Done} [encoding] @param {Done} [callback] @returns {boolean} */
  _writeRaw(data, encoding, callback) {
    const outlet = outletOf(this);
    if (outlet === undefined) return false;
    return typeof encoding === 'function'
      ? outlet.write(data, undefined, encoding)
      : outlet.write(data, encoding, callback);
  }

  _finish() {
    this.emit('prefinish');
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    if (callback) this.on('timeout', callback);
    withSocket(this, (socket) => socket.setTimeout(ms));
    return this;
  }

  /** @param {Error} [error] */
  destroy(error) {
    if (!this.destroyed) {
      Object.assign(this, { destroyed: true, [kErrored]: error });
      // With a socket, it is the socket's own close that ends the message.
      if (!this.socket) nextTick(announceClose, this);
      withSocket(this, (socket) => socket.destroy(error));
    }
    return this;
  }

  pipe() {
    this.emit('error', codedError(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'));
  }

  /** @param {Error} error */
  [kRejection](error) {
    this.destroy(error);
  }
}

// Most messages never change most of these, and each property set in a constructor costs time on every request.
Object.assign(OutgoingMessage.prototype, {
  writable: true,
  destroyed: false,
  finished: false,
  chunkedEncoding: false,
  shouldKeepAlive: true,
  maxRequestsOnConnectionReached: false,
  useChunkedEncodingByDefault: true,
  sendDate: false,
  strictContentLength: false,
  _last: false,
  _defaultKeepAlive: true,
  _keepAliveTimeout: 0,
  _removedConnection: false,
  _removedContLen: false,
  _removedTE: false,
  _contentLength: null,
  _hasBody: true,
  _trailer: '',
  _header: null,
  _headerSent: false,
  _closed: false,
  [kSocket]: null,
  [kHeaders]: null,
  [kUniqueHeaders]: null,
  [kErrored]: null,
  [kCorked]: 0,
  [kBodyBytes]: 0,
  [kNeedsDrain]: false,
});

/** @param {object} message @returns {InstanceType<typeof Backlog> | undefined} */
const existingBacklog = (message) => Reflect.get(message, kBacklog);

/** Most messages have their socket from the start, and never need one. @param {OutgoingMessage} message */
function backlogOf(message) {
  const backlog = existingBacklog(message) ?? new Backlog(message);
  Reflect.set(message, kBacklog, backlog);
  return backlog;
}

/** Where a message's bytes go now: nowhere, once its socket is destroyed. @param {OutgoingMessage} message @returns {import('internal/http/backlog').Outlet | undefined} */
function outletOf(message) {
  const { socket } = message;
  if (socket?.destroyed) return undefined;
  if (socket?._httpMessage !== message || !socket.writable) return backlogOf(message);
  const backlog = existingBacklog(message);
  if (backlog?.writes.length) backlog.pourInto(socket);
  return socket;
}

/** Sends what a message wrote before it was given its socket. @param {OutgoingMessage} message */
function catchUp(message) {
  if (!message.socket?.writable) return;
  const hasRoom = existingBacklog(message)?.pourInto(message.socket);
  if (message.finished) message._finish();
  else if (hasRoom) announceDrain(message);
}

/** @param {OutgoingMessage} message @param {(socket: HttpSocket) => void} use */
function withSocket(message, use) {
  if (message[kSocket]) use(message[kSocket]);
  else message.once('socket', use);
}

/** @param {OutgoingMessage | null | undefined} message */
function announceDrain(message) {
  if (!message?.[kNeedsDrain] || message.finished) return;
  message[kNeedsDrain] = false;
  message.emit('drain');
}

/** @param {OutgoingMessage} message */
function announceClose(message) {
  if (message._closed) return;
  message.destroyed = message._closed = true;
  message.emit('close');
}

module.exports = {
  OutgoingMessage: callable(OutgoingMessage),
  announceClose,
  announceDrain,
  backlogOf,
  catchUp,
  kErrored,
  withSocket,
};
