const { Buffer } = require('buffer');
const EventEmitter = require('events');
const { callable } = require('internal/callable_class');
const { codedError, invalidArgType, invalidArgValue, unsupported } = require('internal/errors');
const { clearTimeout, setTimeout } = require('internal/loop/timers');
const { connectionReset } = require('internal/net/errors');
const { Server: NetServer } = require('internal/net/server');
const { SecureContext, createSecureContext, encodeProtocols } = require('internal/tls/context');
const { TLSSocket, kJudge, refuseUnsupported } = require('internal/tls/socket');
const { validateBuffer, validateFunction, validateNumber, validateObject } = require('internal/validators');

const TICKET_KEY_BYTES = 48;
const UNSUPPORTED_EVENTS = ['newSession', 'resumeSession', 'OCSPRequest'];

const ignore = () => {};

/** A star stands for any part of one label. @param {string} hostname */
const patternFor = (hostname) => new RegExp(`^${hostname.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[^.]*')}$`);

/** @this {TlsSocket & { server: { requestCert: boolean, rejectUnauthorized: boolean } }} @param {Error & { code: string } | undefined} distrust */
function judgeClient(distrust) {
  if (!this.server.requestCert) return;
  this.authorized = !distrust;
  if (!distrust) return;
  this.authorizationError = distrust.code;
  if (this.server.rejectUnauthorized) this.destroy();
}

class Server extends NetServer {
  /** @type {Fields | undefined} */
  #contextOptions;
  /** @type {unknown} */
  #context;
  /** Newest first. @type {{ pattern: RegExp, context: unknown }[]} */
  #namedContexts = [];
  #handshakeMs;

  /** @param {Options | Callable} [given] @param {Callable} [listener] */
  constructor(given, listener) {
    const options = typeof given === 'function' ? {} : (given ?? {});
    if (typeof options !== 'object') throw invalidArgType('options', 'Object', options);
    refuseUnsupported(options);
    super(options);
    this.requestCert = options.requestCert === true;
    this.rejectUnauthorized = options.rejectUnauthorized !== false;
    this.ALPNProtocols = options.ALPNProtocols && Buffer.from(encodeProtocols(options.ALPNProtocols));
    this._SNICallback = options.SNICallback;
    if (options.SNICallback) validateFunction(options.SNICallback, 'options.SNICallback');
    this.#handshakeMs = /** @type {number} */ (options.handshakeTimeout) || 120_000;
    validateNumber(this.#handshakeMs, 'options.handshakeTimeout');
    this.setSecureContext(options);
    this.on('newListener', (/** @type {string} */ event) => {
      if (UNSUPPORTED_EVENTS.includes(event)) throw unsupported(`The ${event} event of tls.Server`);
    });
    this.on('connection', this.#secure);
    const onSecure = typeof given === 'function' ? given : listener;
    if (onSecure) this.on('secureConnection', onSecure);
  }

  /** @param {unknown} options */
  setSecureContext(options) {
    validateObject(options, 'options');
    const settled = {
      ...options,
      honorCipherOrder: options.honorCipherOrder ?? true,
      sessionIdContext: options.sessionIdContext || 'minirt',
      ticketKeys: options.ticketKeys ?? require('internal/crypto/random').randomBytes(TICKET_KEY_BYTES),
    };
    this.#context = createSecureContext(settled);
    this.#contextOptions = settled;
  }

  getTicketKeys() {
    return Buffer.from(/** @type {Fields} */ (this.#contextOptions).ticketKeys);
  }

  /** @param {Uint8Array} ticketKeys */
  setTicketKeys(ticketKeys) {
    validateBuffer(ticketKeys);
    if (ticketKeys.byteLength !== TICKET_KEY_BYTES) {
      throw invalidArgValue('keys', ticketKeys.byteLength, `must be exactly ${TICKET_KEY_BYTES} bytes`);
    }
    this.setSecureContext({ ...this.#contextOptions, ticketKeys });
  }

  /** @param {string} hostname @param {unknown} given a context, or the options for one */
  addContext(hostname, given) {
    if (!hostname) {
      throw codedError(
        Error,
        'ERR_TLS_REQUIRED_SERVER_NAME',
        '"servername" is required parameter for Server.addContext',
      );
    }
    const context = given instanceof SecureContext ? given : createSecureContext(/** @type {Options} */ (given));
    this.#namedContexts.unshift({ pattern: patternFor(hostname), context });
  }

  /** @param {string} servername @param {(error: null, context: unknown) => void} answer */
  #chooseNamed = (servername, answer) =>
    answer(null, this.#namedContexts.find(({ pattern }) => pattern.test(servername))?.context);

  /** @param {unknown} stream */
  #secure(stream) {
    const socket = new TLSSocket(/** @type {NetSocket} */ (stream), {
      isServer: true,
      secureContext: this.#context,
      requestCert: this.requestCert,
      rejectUnauthorized: this.rejectUnauthorized,
      ALPNProtocols: this.ALPNProtocols,
      SNICallback: this._SNICallback ?? (this.#namedContexts.length > 0 && this.#chooseNamed),
      highWaterMark: this.highWaterMark,
      logsKeys: this.listenerCount('keylog') > 0,
      [kJudge]: judgeClient,
    });
    socket.server = this;
    socket.on('keylog', (/** @type {unknown} */ line) => this.emit('keylog', line, socket));
    if (this.pauseOnConnect) socket.pause();
    this.#awaitHandshake(socket);
  }

  /** Until the handshake is over, the program has no socket to hear of its failures from. @param {TlsSocket} socket */
  #awaitHandshake(socket) {
    const stopWaiting = () => {
      clearTimeout(timer);
      socket.off('error', fail).off('close', hangUp).off('end', socket.destroy);
    };
    const fail = (/** @type {Error} */ error) => {
      stopWaiting();
      socket.on('error', ignore);
      this.emit('tlsClientError', error, socket);
      socket.destroy();
    };
    const hangUp = () => fail(connectionReset('socket hang up'));
    const timeOut = () => fail(codedError(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
    const timer = setTimeout(timeOut, this.#handshakeMs).unref();
    socket.on('error', fail).on('close', hangUp).on('end', socket.destroy);
    socket.once('secure', () => {
      stopWaiting();
      this.emit('secureConnection', socket);
    });
  }

  /** @param {Error} error @param {string} event @param {...unknown} args */
  [EventEmitter.captureRejectionSymbol](error, event, ...args) {
    if (event === 'secureConnection') /** @type {TlsSocket} */ (args[0]).destroy(error);
    else super[EventEmitter.captureRejectionSymbol](error, event, ...args);
  }
}

module.exports = { Server: callable(Server) };
