const { callable } = require('internal/callable_class');
const { codedError, invalidArgValue } = require('internal/errors');
const { headerKey, headersSent, invalidCharacter, isFieldText, validateHeaderValue } = require('internal/http/fields');
const { flatten, kHeaders } = require('internal/http/head');
const { OutgoingMessage, announceClose, catchUp } = require('internal/http/outgoing');
const { STATUS_CODES } = require('internal/http/status_codes');
const { validateObject } = require('internal/validators');

const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s=]+(?:=(?:"[^;"\s]*"|[^;"\s]*))?)*$/;

/** @param {unknown} links */
function linkHeader(links) {
  const all = [links].flat();
  if (all.every((link) => typeof link === 'string' && LINK.test(link) && isFieldText(link))) return all.join(', ');
  throw invalidArgValue('hints', links, 'must be an array or string of format "</styles.css>; rel=preload; as=style"');
}

/** @this {HttpSocket} */
function closeResponse() {
  if (this._httpMessage) announceClose(this._httpMessage);
}

class ServerResponse extends OutgoingMessage {
  /** @param {Incoming} request @param {Fields} [options] */
  constructor(request, options) {
    super(options);
    this.req = request;
    this.sendDate = true;
    if (request.method === 'HEAD') this._hasBody = false;
    if (/** @type {number} */ (request.httpVersionMajor) < 1 || /** @type {number} */ (request.httpVersionMinor) < 1) {
      this.useChunkedEncodingByDefault = /\bchunked\b/i.test(/** @type {string} */ (request.headers.te));
      this.shouldKeepAlive = false;
    }
  }

  /** @param {HttpSocket} socket */
  assignSocket(socket) {
    if (socket._httpMessage) {
      throw codedError(Error, 'ERR_HTTP_SOCKET_ASSIGNED', 'ServerResponse has an already assigned socket');
    }
    socket._httpMessage = this;
    // A server's connection closes its responses itself.
    if (!socket.parser) socket.on('close', closeResponse);
    this.socket = socket;
    this.emit('socket', socket);
    catchUp(this);
  }

  /** @param {HttpSocket} socket */
  detachSocket(socket) {
    if (!socket.parser) socket.removeListener('close', closeResponse);
    socket._httpMessage = null;
    this.socket = null;
  }

  /** @param {() => void} [callback] */
  writeContinue(callback) {
    this._writeRaw('HTTP/1.1 100 Continue\r\n\r\n', 'latin1', callback);
    this._sent100 = true;
  }

  /** @param {() => void} [callback] */
  writeProcessing(callback) {
    this._writeRaw('HTTP/1.1 102 Processing\r\n\r\n', 'latin1', callback);
  }

  /** @param {unknown} hints @param {() => void} [callback] */
  writeEarlyHints(hints, callback) {
    validateObject(hints, 'hints');
    const link = linkHeader(hints.link ?? []);
    if (link === '') return;
    let text = `HTTP/1.1 103 Early Hints\r\nLink: ${link}\r\n`;
    for (const [name, value] of Object.entries(hints)) {
      if (name === 'link') continue;
      headerKey(name);
      validateHeaderValue(name, value);
      text += `${name}: ${value}\r\n`;
    }
    this._writeRaw(`${text}\r\n`, 'latin1', callback);
  }

  _implicitHeader() {
    this.writeHead(this.statusCode);
  }

  /** @param {unknown} given @param {unknown} [reason] @param {unknown} [fields] */
  writeHead(given, reason, fields) {
    if (this._header) throw headersSent('write');
    const status = /** @type {number} */ (given) | 0;
    if (status < 100 || status > 999) {
      const shown = typeof given === 'object' ? require('internal/util/inspect').inspect(given) : given;
      throw codedError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${shown}`);
    }
    const usualReason = STATUS_CODES[status];
    const hasReason = typeof reason === 'string';
    /** @type {unknown} */
    const message = hasReason ? reason : this.statusMessage || usualReason || 'unknown';
    let headers = hasReason ? fields : (fields ?? reason);
    this.statusCode = status;
    this.statusMessage = message;
    if (this[kHeaders] !== null) {
      if (headers) overrideHeaders(this, /** @type {Fields} */ (headers));
      headers = this[kHeaders];
    }
    if (message !== usualReason && !isFieldText(`${message}`)) throw invalidCharacter('statusMessage');
    if (status === 204 || status === 304 || status < 200) this._hasBody = false;
    // The client may or may not go on to send the body that it asked leave for.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    this._storeHeader(`HTTP/1.1 ${status} ${message}\r\n`, /** @type {Options} */ (headers));
    return this;
  }
}

Object.assign(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,
  writeHeader: ServerResponse.prototype.writeHead,
  _sent100: false,
  _expect_continue: false,
});

/** @param {HttpResponse} response @param {Fields | unknown[]} headers */
function overrideHeaders(response, headers) {
  const flat = flatten(headers);
  // A list may name a header more than once.
  const isList = Array.isArray(headers);
  for (let index = 0; isList && index < flat.length; index += 2)
    if (flat[index]) response.removeHeader(/** @type {string} */ (flat[index]));
  for (let index = 0; index < flat.length; index += 2) {
    if (flat[index])
      response[isList ? 'appendHeader' : 'setHeader'](/** @type {string} */ (flat[index]), flat[index + 1]);
  }
}

module.exports = { linkHeader, ServerResponse: callable(ServerResponse) };
