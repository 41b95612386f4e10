// One client's connection to a server: requests come in order, and their responses leave in the same order.

const { codedError } = require('internal/errors');
const { serverRequestStart, serverResponseCreated, serverResponseFinish } = require('internal/http/channels');
const { kUniqueHeaders } = require('internal/http/head');
const { IncomingMessage } = require('internal/http/incoming');
const { announceClose, announceDrain, backlogOf } = require('internal/http/outgoing');
const { FACTS, Parser } = require('internal/http/parser');
const { ServerResponse } = require('internal/http/server_response');
const { STATUS_CODES } = require('internal/http/status_codes');
const { nextTick } = require('internal/loop/callbacks');
const { connectionReset } = require('internal/net/errors');

const { now } = internalBinding('loop');

/** A server's open connections, and those of its options that are not public properties. */
const kConnections = Symbol('connections');
const kOptions = Symbol('options');

/** @type {Record<string, number>} */
const FAILURE_STATUSES = {
  HPE_HEADER_OVERFLOW: 431,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};

const ignore = () => {};

function refuseEncoding() {
  throw codedError(
    Error,
    'ERR_HTTP_SOCKET_ENCODING',
    'Changing the socket encoding is not allowed per RFC7230 Section 3.',
  );
}

/** @param {Incoming} request */
function discardUnread(request) {
  if (!request._consuming && !request.readableDidRead) request._dump();
}

class ServerConnection {
  /** Requests whose responses have not finished, oldest first. The first response has the socket. @type {{ request: Incoming, response: HttpResponse }[]} */
  #exchanges = [];
  /** What later responses have written while they wait. */
  #waitingBytes = 0;
  #requestCount = 0;
  #isKeptAlive = false;
  /** When the request now arriving began. A new connection counts as one. @type {number | undefined} */
  #arrivingSince = now();
  #server;
  #socket;
  #parser;
  #options;
  #responseOptions;
  #listeners;

  /** @param {HttpServer} server @param {HttpSocket} socket */
  constructor(server, socket) {
    this.#server = server;
    this.#socket = socket;
    this.#options =
      /** @type {{ IncomingMessage?: typeof IncomingMessage, ServerResponse?: typeof ServerResponse, uniqueHeaders?: Set<string>, optimizeEmptyRequests?: boolean }} */ (
        server[kOptions] ?? {}
      );
    const { rejectNonStandardBodyWrites } = server;
    this.#responseOptions = { highWaterMark: socket.writableHighWaterMark, rejectNonStandardBodyWrites };
    this.#parser = new Parser(socket, this, server);
    this.#listeners = Object.entries({
      data: (/** @type {Uint8Array} */ chunk) => this.#onData(chunk),
      end: () => this.#onEnd(),
      close: () => this.#onClose(),
      drain: () => this.#onDrain(),
      timeout: () => this.#onTimeout(),
      error: this.#onError,
    });
    socket.server = server;
    socket.parser = this.#parser;
    socket._paused = false;
    /** @type {{ setEncoding?: unknown }} */ (socket).setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    /** @type {Set<object> | undefined} */ (server[kConnections])?.add(this);
    for (const [event, listener] of this.#listeners) socket.on(event, listener);
  }

  get isIdle() {
    const response = this.#socket._httpMessage;
    return this.#arrivingSince === undefined && !this.#parser.isInMessage && (!response || response.finished);
  }

  destroy() {
    this.#socket.destroy();
  }

  /** Fails the connection if a request is taking too long to arrive. @param {number} time */
  checkDeadlines(time) {
    if (this.#arrivingSince === undefined) return;
    const { headersTimeout, requestTimeout } = this.#server;
    const elapsed = time - this.#arrivingSince;
    const hasHead = this.#parser.incoming?.complete === false;
    if (
      (requestTimeout > 0 && elapsed > requestTimeout) ||
      (!hasHead && headersTimeout > 0 && elapsed > headersTimeout)
    ) {
      this.#arrivingSince = undefined;
      this.#onError(codedError(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
    }
  }

  /** @param {HttpSocket} socket */
  createMessage(socket) {
    return new (this.#options.IncomingMessage ?? IncomingMessage)(socket);
  }

  /** @param {Incoming} request @param {number} facts */
  onHead(request, facts) {
    const server = this.#server;
    const socket = this.#socket;
    this.#stopWaitingForRequest();
    if (request.upgrade) {
      request.upgrade = request.method === 'CONNECT' || Boolean(server.shouldUpgradeCallback?.(request));
      if (request.upgrade) return true;
    }
    // A client that sends requests and reads no responses must not fill memory with them.
    if (
      this.#exchanges.length > 0 &&
      (socket.writableNeedDrain || this.#waitingBytes >= socket.writableHighWaterMark)
    ) {
      socket._paused = true;
      socket.pause();
    }
    const response = new (this.#options.ServerResponse ?? ServerResponse)(request, this.#responseOptions);
    response._keepAliveTimeout = server.keepAliveTimeout;
    response.shouldKeepAlive = (facts & FACTS.keepsAlive) !== 0;
    if (this.#options.uniqueHeaders) response[kUniqueHeaders] = this.#options.uniqueHeaders;
    if (serverResponseCreated.hasSubscribers) serverResponseCreated.publish({ request, response });
    if (serverRequestStart.hasSubscribers) serverRequestStart.publish({ request, response, socket, server });
    if (this.#options.optimizeEmptyRequests && !(facts & FACTS.declaresBody)) request._dumpAndCloseReadable();
    if (this.#exchanges.push({ request, response }) === 1) response.assignSocket(socket);
    else backlogOf(response).watcher = (growth) => this.#onWaitingData(growth);
    response.on('finish', this.#onResponseFinish);
    this.#dispatch(request, response, facts);
    return false;
  }

  /** @param {Incoming} request @param {HttpResponse} response @param {number} facts */
  #dispatch(request, response, facts) {
    const server = this.#server;
    if (request.httpVersion !== '1.1') return server.emit('request', request, response);
    if (!(facts & FACTS.hasHost) && server.requireHostHeader)
      return response.writeHead(400, ['Connection', 'close']).end();
    const limit = server.maxRequestsPerSocket;
    if (limit > 0) {
      response._maxRequestsPerSocket = limit;
      response.maxRequestsOnConnectionReached = ++this.#requestCount >= limit;
      if (this.#requestCount > limit) {
        server.emit('dropRequest', request, this.#socket);
        return response.writeHead(503).end();
      }
    }
    if (facts & FACTS.hasExpect) {
      if (!/(^|\W)100-continue($|\W)/i.test(/** @type {string} */ (request.headers.expect))) {
        return server.emit('checkExpectation', request, response) || response.writeHead(417).end();
      }
      response._expect_continue = true;
      if (server.emit('checkContinue', request, response)) return;
      response.writeContinue();
    }
    server.emit('request', request, response);
  }

  /** @param {Incoming} request @param {Uint8Array} rest */
  onUpgrade(request, rest) {
    const socket = this.#socket;
    /** @type {Set<object> | undefined} */ (this.#server[kConnections])?.delete(this);
    for (const [event, listener] of this.#listeners) socket.removeListener(event, listener);
    delete (/** @type {{ setEncoding?: unknown }} */ (socket).setEncoding);
    socket.readableFlowing = null;
    if (!this.#server.emit(request.method === 'CONNECT' ? 'connect' : 'upgrade', request, socket, rest))
      socket.destroy();
  }

  /** @param {Error} error */
  onParseError(error) {
    this.#onError(error);
  }

  /** @param {Uint8Array} chunk */
  #onData(chunk) {
    const parser = this.#parser;
    const completed = parser.completedCount;
    parser.execute(chunk);
    if (parser.completedCount !== completed) this.#arrivingSince = undefined;
    // The deadlines run from the first byte of a request.
    if (parser.isInMessage) this.#arrivingSince ??= now();
  }

  #stopWaitingForRequest() {
    if (!this.#isKeptAlive) return;
    this.#isKeptAlive = false;
    this.#socket.setTimeout(this.#server.timeout || 0);
  }

  #onResponseFinish = () => {
    const server = this.#server;
    const socket = this.#socket;
    const exchange = this.#exchanges.shift();
    if (exchange === undefined) return;
    const { request, response } = exchange;
    if (serverResponseFinish.hasSubscribers) serverResponseFinish.publish({ request, response, socket, server });
    const isUnwatched = request.complete && request._eventsCount === 0;
    if (!isUnwatched) discardUnread(request);
    response.detachSocket(socket);
    nextTick(this.#closeExchange, request, response, isUnwatched);
    if (response._last) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (this.#exchanges.length > 0) {
      this.#exchanges[0].response.assignSocket(socket);
    } else if (server.keepAliveTimeout && socket.setTimeout) {
      // The client is told the shorter time, so that it lets go first.
      const { keepAliveTimeoutBuffer: grace } = server;
      socket.setTimeout(server.keepAliveTimeout + (grace >= 0 && grace < Infinity ? grace : 1000));
      this.#isKeptAlive = true;
    }
  };

  #closeExchange = (
    /** @type {Incoming} */ request,
    /** @type {HttpResponse} */ response,
    /** @type {boolean} */ isUnwatched,
  ) => {
    announceClose(response);
    // Reading a stream to its end takes a quarter of the time of a small request, and here no one could tell.
    if (isUnwatched && request._eventsCount === 0 && !request._consuming) request._dumpAndCloseReadable();
    else if (isUnwatched) discardUnread(request);
    if (request._readableState.endEmitted) this.#parser.forget(request);
    else request.on('end', () => this.#parser.forget(request));
  };

  /** @param {number} growth */
  #onWaitingData(growth) {
    this.#waitingBytes += growth;
    if (growth < 0) this.#resumeIfCaughtUp();
  }

  #resumeIfCaughtUp() {
    const socket = this.#socket;
    if (!socket._paused || this.#waitingBytes > socket.writableHighWaterMark) return;
    socket._paused = false;
    socket.resume();
  }

  #onDrain() {
    this.#resumeIfCaughtUp();
    announceDrain(this.#socket._httpMessage);
  }

  #onTimeout() {
    const socket = this.#socket;
    const request = this.#parser.incoming;
    const listeners = [request?.complete === false ? request : null, socket._httpMessage, this.#server];
    if (!listeners.map((each) => each?.emit('timeout', socket)).includes(true)) socket.destroy();
  }

  #onEnd() {
    const error = this.#parser.finish();
    const last = this.#exchanges.at(-1);
    if (error) this.#onError(error);
    else if (this.#server.httpAllowHalfOpen && last) last.response._last = true;
    else this.#socket.end();
  }

  #onError = (/** @type {Error & { code?: string }} */ error) => {
    const socket = this.#socket;
    socket.removeListener('error', this.#onError);
    if (socket.listenerCount('error', ignore) === 0) socket.on('error', ignore);
    if (this.#server.emit('clientError', error, socket)) return;
    if (socket.writable && !socket._httpMessage?._headerSent) {
      const status = FAILURE_STATUSES[/** @type {string} */ (error.code)] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  };

  #onClose() {
    const exchanges = this.#exchanges;
    const { incoming } = this.#parser;
    this.#exchanges = [];
    /** @type {Set<object> | undefined} */ (this.#server[kConnections])?.delete(this);
    this.#parser.free();
    for (const { request } of exchanges) request.destroy(connectionReset('aborted'));
    if (exchanges.length === 0 && incoming?.complete === false) incoming.destroy(connectionReset('aborted'));
    if (this.#socket._httpMessage) announceClose(this.#socket._httpMessage);
  }
}

/** @this {HttpServer} @param {HttpSocket} socket */
function connectionListener(socket) {
  new ServerConnection(this, socket);
}

module.exports = { connectionListener, kConnections, kOptions };
