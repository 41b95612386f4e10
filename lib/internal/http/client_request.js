const { Buffer } = require('buffer');
const { callable } = require('internal/callable_class');
const { codedError } = require('internal/errors');
const agents = require('internal/http/agent');
const { clientRequestCreated, clientRequestStart } = require('internal/http/channels');
const { ClientExchange, failRequest, hangUp } = require('internal/http/client_exchange');
const read = require('internal/http/client_options');
const { headersSent, parseUniqueHeaders } = require('internal/http/fields');
const { kHeaders, kUniqueHeaders } = require('internal/http/head');
const { OutgoingMessage, announceClose, kErrored, withSocket } = require('internal/http/outgoing');
const { nextTick } = require('internal/loop/callbacks');
const context = require('internal/loop/context');
const { timerDuration } = require('internal/net/idle_timer');
const { addAbortSignal, finished } = require('stream');

const USUALLY_BODILESS = ['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT'];

class ClientRequest extends OutgoingMessage {
  /** @type {Incoming | null} */
  res = null;
  aborted = false;
  /** By this a pipeline knows a client's response from a server's request, whose socket it must spare. */
  upgradeOrConnect = false;
  reusedSocket = false;
  maxHeadersCount = null;
  /** @type {object | null} */
  parser = null;
  /** @type {(() => void) | null} */
  timeoutCb = null;
  #path = '/';
  #frame = context.current;

  /** @param {...unknown} args */
  constructor(...args) {
    super();
    const [{ signal, ...options }, callback] = read.normalizeArgs(args);
    const defaultAgent = options._defaultAgent || agents.globalAgent;
    const agent = read.chooseAgent(options, /** @type {HttpAgent} */ (defaultAgent));
    this.agent = agent;
    this.path = options.path || '/';
    this.protocol = options.protocol || defaultAgent.protocol;
    const expected = agent?.protocol || defaultAgent.protocol;
    if (this.protocol !== expected) {
      throw codedError(
        TypeError,
        'ERR_INVALID_PROTOCOL',
        `Protocol "${this.protocol}" not supported. Expected "${expected}"`,
      );
    }
    const defaultPort = options.defaultPort || agent?.defaultPort;
    options.port ||= /** @type {number | undefined} */ (defaultPort) || 80;
    options.host = /** @type {string} */ (
      read.hostOption(options, 'hostname') || read.hostOption(options, 'host') || 'localhost'
    );
    this.host = options.host;
    this.socketPath = options.socketPath;
    if (options.timeout !== undefined) this.timeout = timerDuration(options.timeout, 'timeout');
    this.method = read.chooseMethod(options.method);
    read.validateParserOptions(options);
    this.maxHeaderSize = options.maxHeaderSize;
    this.insecureHTTPParser = options.insecureHTTPParser;
    this.joinDuplicateHeaders = options.joinDuplicateHeaders;
    this.useChunkedEncodingByDefault = !USUALLY_BODILESS.includes(this.method);
    this.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
    this._last = !this.shouldKeepAlive;
    this[kUniqueHeaders] = parseUniqueHeaders(options.uniqueHeaders);
    if (signal) addAbortSignal(signal, this);
    if (callback) this.once('response', callback);
    this.#setInitialHeaders(options, defaultPort);
    if (agent) agent.addRequest(this, options);
    else this.#connectAlone(options);
    if (clientRequestCreated.hasSubscribers) clientRequestCreated.publish({ request: this });
  }

  get path() {
    return this.#path;
  }

  set path(path) {
    read.validatePath(path);
    this.#path = path;
  }

  /** @param {{ headers?: Fields | unknown[], host?: string, port?: number, auth?: string, setDefaultHeaders?: boolean, setHost?: boolean }} options @param {unknown} defaultPort */
  #setInitialHeaders(
    { headers, host, port, auth, setDefaultHeaders = true, setHost = setDefaultHeaders },
    defaultPort,
  ) {
    if (setDefaultHeaders === false) this._removedConnection = this._removedContLen = this._removedTE = true;
    if (Array.isArray(headers)) return this._storeHeader(`${this.method} ${this.path} HTTP/1.1\r\n`, headers);
    for (const name of Object.keys(headers ?? {})) this.setHeader(name, /** @type {Fields} */ (headers)[name]);
    if (setHost && !this.getHeader('host'))
      this.setHeader('Host', read.hostHeader(/** @type {string} */ (host), port, defaultPort));
    if (auth && !this.getHeader('authorization'))
      this.setHeader('Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
    if (this.getHeader('expect')) this._implicitHeader();
  }

  /** @param {Partial<import('internal/http/client_options').RequestOptions>} given */
  #connectAlone(given) {
    const options = { ...given, path: given.socketPath };
    let isSettled = false;
    /** @param {unknown} error @param {HttpSocket} [socket] */
    const settle = (error, socket) => {
      if (isSettled) return;
      isSettled = true;
      this.onSocket(error ? undefined : socket, /** @type {Error | undefined} */ (error));
    };
    try {
      const socket = /** @type {Required<import('internal/http/client_options').RequestOptions>} */ (
        options
      ).createConnection(options, settle);
      if (socket) settle(null, socket);
    } catch (error) {
      settle(error);
    }
  }

  _implicitHeader() {
    if (this._header) throw headersSent('render');
    this._storeHeader(`${this.method} ${this.path} HTTP/1.1\r\n`, /** @type {Options} */ (this[kHeaders]));
  }

  _finish() {
    super._finish();
    if (clientRequestStart.hasSubscribers) clientRequestStart.publish({ request: this });
  }

  /** How an agent hands over a socket, or its failure to make one. @param {HttpSocket | undefined} socket @param {Error} [error] */
  onSocket(socket, error) {
    const exchange = socket && !error ? new ClientExchange(this, socket) : undefined;
    // A pooled socket's events would otherwise run in the context of the request that opened it.
    const outer = context.current;
    context.current = this.#frame;
    socket?._handle?.bindContext?.();
    nextTick(() => {
      if (exchange && !this.destroyed) return exchange.start();
      exchange?.abandon();
      this.#giveUp(socket, error);
    });
    context.current = outer;
  }

  /** @param {HttpSocket | undefined} socket @param {Error} [error] */
  #giveUp(socket, error) {
    this.destroyed = true;
    const close = (/** @type {Error | undefined} */ failure) => {
      const reason = failure || (!this.aborted && hangUp());
      if (reason && !socket?._hadError) failRequest(this, reason);
      announceClose(this);
    };
    if (socket && (error || !this.agent || socket.destroyed)) {
      socket.destroy(error || this[kErrored]);
      finished(socket, (/** @type {Failure | undefined} */ failure) =>
        close((failure?.code !== 'ERR_STREAM_PREMATURE_CLOSE' && failure) || error),
      );
      return;
    }
    socket?.emit('free');
    close(error || /** @type {Error | undefined} */ (this[kErrored]));
  }

  abort() {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  /** @param {Error} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[kErrored] = error;
    this.res?._dump();
    this.socket?.destroy(error);
    return this;
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    if (this._ended) return this;
    const duration = timerDuration(ms, 'msecs');
    ClientExchange.forwardTimeout(this);
    if (callback) this.once('timeout', callback);
    whenConnected(this, (socket) => socket.setTimeout(duration));
    return this;
  }

  /** @param {() => void} [callback] */
  clearTimeout(callback) {
    this.setTimeout(0, callback);
  }

  /** @param {boolean} [noDelay] */
  setNoDelay(noDelay) {
    whenConnected(this, (socket) => socket.setNoDelay(noDelay));
  }

  /** @param {boolean} [enable] @param {number} [initialDelay] */
  setSocketKeepAlive(enable, initialDelay) {
    whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
  }
}

/** @param {HttpRequest} request @param {(socket: HttpSocket) => void} use */
function whenConnected(request, use) {
  withSocket(request, (socket) => (socket.connecting ? socket.once('connect', () => use(socket)) : use(socket)));
}

module.exports = { ClientRequest: callable(ClientRequest) };
