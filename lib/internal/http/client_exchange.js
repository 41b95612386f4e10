// The time for which one client request has a socket: from sending it until the response has been read.

const { clientRequestError, clientResponseFinish } = require('internal/http/channels');
const { IncomingMessage } = require('internal/http/incoming');
const { announceClose, announceDrain, withSocket, catchUp } = require('internal/http/outgoing');
const { FACTS, Parser } = require('internal/http/parser');
const { nextTick } = require('internal/loop/callbacks');
const { connectionReset } = require('internal/net/errors');

const hangUp = () => connectionReset('socket hang up');

/** @param {HttpRequest} request @param {Error} error */
function failRequest(request, error) {
  if (clientRequestError.hasSubscribers) clientRequestError.publish({ request, error });
  request.emit('error', error);
}

/** @param {number} status */
const isInterim = (status) => status >= 100 && status < 200 && status !== 101;

class ClientExchange {
  #request;
  #socket;
  /** @type {InstanceType<typeof Parser> | undefined} */
  #parser;
  #isReleased = false;

  /** @param {HttpRequest} request @param {HttpSocket} socket */
  constructor(request, socket) {
    this.#request = request;
    this.#socket = socket;
    // The socket may fail before the tick in which the exchange starts.
    socket.on('error', this.#onError);
  }

  /** Has the socket's `timeout` event reach the request, once. @param {HttpRequest} request */
  static forwardTimeout(request) {
    if (request.timeoutCb) return;
    request.timeoutCb = () => request.emit('timeout');
    withSocket(request, (socket) => socket.once('timeout', /** @type {Callable} */ (request.timeoutCb)));
  }

  abandon() {
    this.#socket.removeListener('error', this.#onError);
  }

  start() {
    const request = this.#request;
    const socket = this.#socket;
    this.#parser = new Parser(
      socket,
      this,
      /** @type {HttpRequest & { maxHeaderSize?: number, insecureHTTPParser?: boolean }} */ (request),
      request.method,
    );
    request.socket = socket;
    request.parser = socket.parser = this.#parser;
    socket._httpMessage = request;
    socket.on('data', this.#onData).on('end', this.#onEnd).on('close', this.#onClose).on('drain', this.#onDrain);
    if (request.timeout !== undefined || request.agent?.options?.timeout !== undefined)
      ClientExchange.forwardTimeout(request);
    request.emit('socket', socket);
    catchUp(request);
  }

  /** @param {unknown} socket */
  createMessage(socket) {
    return new IncomingMessage(/** @type {HttpSocket} */ (socket));
  }

  /** @param {Incoming} response @param {number} facts */
  onHead(response, facts) {
    const request = this.#request;
    const { statusCode } = response;
    if (request.res) {
      // Nothing asked for this second response, so the connection cannot be trusted.
      this.#stopParsing();
      this.#socket.destroy();
      return false;
    }
    if (isInterim(/** @type {number} */ (statusCode)) && !response.upgrade) {
      if (statusCode === 100) request.emit('continue');
      const { statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } = response;
      request.emit('information', {
        statusCode,
        statusMessage,
        httpVersion,
        httpVersionMajor,
        httpVersionMinor,
        headers,
        rawHeaders,
      });
      return false;
    }
    request.res = response;
    if (response.upgrade) return true;
    if (!(facts & FACTS.keepsAlive)) request.shouldKeepAlive = false;
    if (clientResponseFinish.hasSubscribers) clientResponseFinish.publish({ request, response });
    /** @type {Incoming & Fields} */ (response).req = request;
    response.on('end', this.#onResponseEnd);
    request.on('finish', this.#onRequestFinish);
    this.#socket.on('timeout', this.#onTimeout);
    if (request.aborted || !request.emit('response', response)) response._dump();
    return false;
  }

  /** @param {Incoming} response @param {Uint8Array} rest */
  onUpgrade(response, rest) {
    const request = this.#request;
    const socket = this.#socket;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    this.#stopParsing();
    if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
    if (request.listenerCount(event) === 0) return void socket.destroy();
    request.upgradeOrConnect = true;
    socket.emit('agentRemove');
    this.#letGo();
    socket._httpMessage = null;
    socket.readableFlowing = null;
    request.emit(event, response, socket, rest);
    announceClose(request);
  }

  /** @param {Error} error */
  onParseError(error) {
    this.#stopParsing();
    this.#socket.destroy();
    this.#fail(error);
  }

  /** @param {Error} error */
  #fail(error) {
    this.#socket._hadError = true;
    failRequest(this.#request, error);
  }

  #stopParsing() {
    this.#socket.removeListener('data', this.#onData).removeListener('end', this.#onEnd);
    this.#parser?.free();
    this.#request.parser = null;
  }

  #letGo() {
    const socket = this.#socket;
    socket.removeListener('close', this.#onClose).removeListener('error', this.#onError);
    socket.removeListener('drain', this.#onDrain).removeListener('timeout', this.#onTimeout);
  }

  #onData = (/** @type {Uint8Array} */ chunk) => {
    this.#parser?.execute(chunk);
    if (this.#request.res?.complete) this.#stopParsing();
  };

  #onDrain = () => announceDrain(this.#request);

  #onTimeout = () => /** @type {Incoming} */ (this.#request.res).emit('timeout');

  #onEnd = () => {
    if (!this.#request.res && !this.#socket._hadError) this.#fail(hangUp());
    this.#parser?.finish();
    this.#stopParsing();
    this.#socket.destroy();
  };

  #onError = (/** @type {Error} */ error) => {
    this.#fail(error);
    this.#parser?.finish();
    this.#stopParsing();
  };

  #onClose = () => {
    const request = this.#request;
    const response = request.res;
    request.destroyed = true;
    if (!response && !this.#socket._hadError) this.#fail(hangUp());
    if (response?.readable && !response.complete) response.destroy(connectionReset('aborted'));
    announceClose(request);
    request.outputData.length = 0;
    this.#stopParsing();
  };

  #onResponseEnd = () => {
    const request = this.#request;
    const socket = this.#socket;
    request._ended = true;
    if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
    socket.removeListener('timeout', this.#onTimeout);
    if (request.shouldKeepAlive) {
      if (request.writableFinished && !(/** @type {Incoming} */ (request.res).aborted)) this.#release();
    } else if (socket.writable) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    }
  };

  #onRequestFinish = () => {
    const request = this.#request;
    if (request.shouldKeepAlive && !request.destroyed && /** @type {Incoming} */ (request.res).readableEnded)
      this.#release();
  };

  /** Gives the socket back to its agent. */
  #release() {
    const request = this.#request;
    const socket = this.#socket;
    if (this.#isReleased) return;
    this.#isReleased = true;
    if (request.timeoutCb) socket.setTimeout?.(0);
    request.timeoutCb = null;
    this.#stopParsing();
    this.#letGo();
    // An idle socket reads on, so that it sees the server close it.
    socket.resume();
    request.destroyed = true;
    /** @type {Incoming} */ (request.res).socket = null;
    nextTick(() => {
      announceClose(request);
      socket.emit('free');
    });
  }
}

module.exports = { ClientExchange, failRequest, hangUp };
