const { failure } = require('internal/http2/errors');
const { ErrorCode } = require('internal/http2/frames');
const { REQUEST_PSEUDO, copyHeaders, fieldsOf } = require('internal/http2/headers');
const { innerOf } = require('internal/http2/session');
const { Http2Stream } = require('internal/http2/stream');
const { nextTick } = require('internal/loop/callbacks');
const { validateFunction, validateObject } = require('internal/validators');

/**
 * @typedef {import('internal/http2/headers').Headers} Headers
 * @typedef {{ endStream?: boolean, waitForTrailers?: boolean, sendDate?: boolean }} Options
 * @typedef {Options & { offset?: number, length?: number, statCheck?: Function, onError?: Function }} FileOptions
 */

const NO_BODY_STATUSES = [204, 205, 304];

/** @param {unknown} given @param {Options} options */
function responseHeaders(given, options) {
  validateObject(options, 'options');
  const headers = copyHeaders(given);
  const status = Number(headers[':status']) | 0 || 200;
  if (status < 200 || status > 599) throw failure('STATUS_INVALID', headers[':status']);
  headers[':status'] = status;
  const hasDate = Object.keys(headers).some((name) => name.toLowerCase() === 'date' && headers[name] !== undefined);
  if ((options.sendDate ?? true) && !hasDate) headers.date = new Date().toUTCString();
  return { headers, hasBody: !NO_BODY_STATUSES.includes(status) };
}

class ServerHttp2Stream extends Http2Stream {
  /** @type {Headers[] | undefined} */
  sentInfoHeaders;
  #request;

  /** @param {import('internal/http2/stream').Session} session @param {import('internal/http2/stream').Wire} wire @param {Headers} request */
  constructor(session, wire, request) {
    super(session);
    this.#request = request;
    this._attach(wire);
    for (const name of ['created', 'start']) this._publish(name, { headers: request });
  }

  get headRequest() {
    return this.#request[':method'] === 'HEAD';
  }

  get pushAllowed() {
    const { session } = this;
    return !this.closed && session?.closed === false && Reflect.get(session.remoteSettings, 'enablePush') === true;
  }

  /** @param {string} fault if the response has begun */
  #checkUnanswered(fault = 'HEADERS_SENT') {
    if (this.destroyed || this.closed) throw failure('INVALID_STREAM');
    if (this.headersSent) throw failure(fault);
  }

  _beforeBody() {
    if (!this.headersSent && !this.closed) this.respond();
  }

  /** @param {unknown} [given] @param {Options} [options] */
  respond(given, options = {}) {
    this.#checkUnanswered();
    const { headers, hasBody } = responseHeaders(given, options);
    const endStream = Boolean(options.endStream) || !hasBody || this.headRequest;
    this._sendHead(headers, fieldsOf(headers, [':status'], given), { ...options, endStream });
    this._publish('finish', { headers, flags: Number(endStream) | (options.waitForTrailers ? 2 : 0) });
  }

  /** @param {unknown} given */
  additionalHeaders(given) {
    this.#checkUnanswered('HEADERS_AFTER_RESPOND');
    const headers = copyHeaders(given);
    const status = Number(headers[':status']);
    if (status === 101) throw failure('STATUS_101');
    if (status < 100 || status >= 200) throw failure('INVALID_INFO_STATUS', headers[':status']);
    this._send({ fields: fieldsOf(headers, [':status']), isLast: false });
    this.sentInfoHeaders = [...(this.sentInfoHeaders ?? []), headers];
  }

  /** @param {unknown} given @param {Options | Function} [options] @param {Function} [callback] */
  pushStream(given, options, callback) {
    if (!this.pushAllowed || !this.session) throw failure('PUSH_DISABLED');
    if (Number(this.id) % 2 === 0) throw failure('NESTED_PUSH');
    const done = /** @type {Function} */ (typeof options === 'function' ? options : callback);
    validateFunction(done, 'callback');
    const headers = copyHeaders(given);
    headers[':method'] ??= 'GET';
    if (headers.host === undefined) headers[':authority'] ??= this.#request[':authority'] ?? this.#request.host;
    headers[':scheme'] ??= this.#request[':scheme'];
    headers[':path'] ??= '/';
    const fields = fieldsOf(headers, REQUEST_PSEUDO);
    const wire = /** @type {import('internal/http2/stream').Wire} */ (innerOf(this.session).connection?.openWire());
    const stream = new ServerHttp2Stream(this.session, wire, headers);
    wire.receiveEnd();
    // The promise may wait behind this stream's data, and the response must not overtake it.
    this._send({ fields, promised: wire.id, isLast: false, done: () => nextTick(done, null, stream, headers, 0) });
  }

  /** @param {unknown} path @param {unknown} [headers] @param {FileOptions} [options] */
  respondWithFile(path, headers, options = {}) {
    this.#sendFile(headers, options, true, async () => require('fs/promises').open(path));
  }

  /** @param {number | { fd: number }} file @param {unknown} [headers] @param {FileOptions} [options] */
  respondWithFD(file, headers, options = {}) {
    const fd = Object(file).fd ?? file;
    void require('internal/validators').validateNumber(fd, 'fd');
    this.#sendFile(headers, options, false, async () => ({ fd, close() {} }));
  }

  /** @param {unknown} given @param {FileOptions} options @param {boolean} setsLength @param {() => Promise<{ fd: number, close(): unknown }>} open */
  #sendFile(given, options, setsLength, open) {
    this.#checkUnanswered();
    const { headers, hasBody } = responseHeaders(given, options);
    if (!hasBody) throw failure('PAYLOAD_FORBIDDEN', headers[':status']);
    const fs = require('fs');
    const { offset = 0, length = -1, statCheck, onError } = options;
    /** @param {number} fd */
    const send = async (fd) => {
      const stats = /** @type {FileStats} */ (await require('util').promisify(fs.fstat)(fd));
      if (stats.isDirectory()) throw failure('SEND_FILE');
      if (!stats.isFile() && (offset !== 0 || length >= 0)) throw failure('SEND_FILE_NOSEEK');
      if (this.closed || statCheck?.call(this, stats, headers, { offset, length }) === false || this.headersSent)
        return;
      const size = Math.max(0, Math.min(stats.size - offset, length < 0 ? Infinity : length));
      if (setsLength && stats.isFile()) headers['content-length'] = size;
      this.respond(headers, { ...options, endStream: stats.isFile() && size === 0 });
      if (this.writableEnded) return;
      const range = stats.isFile() ? { start: offset, end: offset + size - 1 } : {};
      for await (const chunk of fs.createReadStream('', { fd, autoClose: false, ...range })) {
        if (!this.closed) await new Promise((resolve) => this.write(chunk, resolve));
        if (this.closed) return;
      }
      this.end();
    };
    open()
      .then((file) => send(file.fd).finally(() => file.close()))
      .catch((error) => {
        if (this.headersSent) this.close(ErrorCode.internal);
        else if (onError) onError(error);
        else this.destroy(error);
      });
  }
}

module.exports = { ServerHttp2Stream };
