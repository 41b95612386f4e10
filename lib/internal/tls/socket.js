const { Buffer } = require('buffer');
const { callable } = require('internal/callable_class');
const { codedError, fromHost, invalidArgType, unsupported } = require('internal/errors');
const { addRefusals } = require('internal/refusals');
const { nextTick } = require('internal/loop/callbacks');
const { Socket } = require('internal/net/socket');
const { StreamHandle } = require('internal/net/stream_handle');
const { bytesOf, createSecureContext, encodeProtocols, settingsOfContext } = require('internal/tls/context');
const { handleUnder } = require('internal/tls/transport');
const { validateFunction, validateInt32, validateString, validateUint32 } = require('internal/validators');
const { addAbortSignal, finished } = require('stream');

const binding = internalBinding('tls');

/** An option for `lib`: hears what is wrong with the peer's chain, if anything, before any text is sent. */
const kJudge = Symbol('judge');

const CONNECTION_EVENTS = ['lookup', 'connectionAttempt', 'connectionAttemptFailed', 'connectionAttemptTimeout'];
/** The host's TLS needs each answer before the guest could run. */
const UNSUPPORTED_OPTIONS = ['ALPNCallback', 'pskCallback', 'requestOCSP', 'enableTrace'];

const notEstablished = () =>
  codedError(Error, 'ERR_TLS_INVALID_STATE', 'TLS socket connection must be securely established');

/** @param {Fields} options */
function refuseUnsupported(options) {
  const name = UNSUPPORTED_OPTIONS.find((each) => options[each]);
  if (name !== undefined) throw unsupported(`The ${name} option of tls`);
}

/** @param {Options} certificate */
function restoreCertificate(certificate) {
  for (const name of ['subject', 'issuer', 'infoAccess']) {
    if (certificate?.[name]) Object.setPrototypeOf(certificate[name], null);
  }
  return certificate;
}

/** @param {Options} certificate @returns {object | undefined} */
function asX509(certificate) {
  if (!certificate?.raw) return undefined;
  const { raw, issuerCertificate: issuer } = certificate;
  const x509 = new (require('internal/crypto/certificates').X509Certificate)(raw);
  return issuer && issuer !== certificate
    ? Object.defineProperty(x509, 'issuerCertificate', { value: asX509(/** @type {Fields} */ (issuer)) })
    : x509;
}

/**
 * @typedef {{ distrust: { name: string, code: string, message: string } | null, alpnProtocol: string | false,
 *   servername: string | false }} Outcome
 */

class TLSSocket extends Socket {
  encrypted = true;
  authorized = false;
  /** @type {string | null} */
  authorizationError = null;
  /** @type {string | false | null} */
  alpnProtocol = null;
  /** @type {string | false | null} */
  servername = null;
  secureConnecting = true;
  _secureEstablished = false;
  /** What carries the encrypted bytes. @type {NetSocket | null} */
  _parent = null;
  /** @type {Fields & { SNICallback?: Callback, servername?: string }} */
  #options;
  #settings;
  #hasStarted = false;
  #awaitsUse = false;
  #isTunnelled = false;
  #refusesRenegotiation = false;
  /** A write or an end that waits for the handshake. @type {(() => void) | undefined} */
  #deferred;
  /** @type {unknown} */
  #earlySession;
  /** @type {Error | null} */
  #distrust = null;

  /** @param {NetSocket} [stream] @param {Fields & { onread?: { buffer: unknown, callback: Function } }} [given] */
  constructor(stream, given) {
    const options = { ...given };
    const { highWaterMark, signal, onread } = options;
    if (stream && typeof stream.pipe !== 'function') throw invalidArgType('socket', ['net.Socket', 'Duplex'], stream);
    refuseUnsupported(options);
    if (options.SNICallback) validateFunction(options.SNICallback, 'options.SNICallback');
    const settings = settingsOfContext(options.secureContext ?? createSecureContext(options));
    super({ allowHalfOpen: (stream ?? options).allowHalfOpen, highWaterMark, onread });
    this.#options = { ...options, ALPNProtocols: encodeProtocols(options.ALPNProtocols) };
    this.#settings = settings;
    this._attachHandle(new StreamHandle());
    // http2-wrapper, which got stands on, reads this as it loads.
    Object.assign(/** @type {object} */ (this._handle), { _parentWrap: stream });
    // As in Node, a peer cannot end a program that made its own socket and does not listen for errors.
    if (!options[kJudge]) this.on('error', (/** @type {Error} */ error) => this.emit('_tlsError', error));
    if (stream) this.#wrap(stream);
    if (signal) addAbortSignal(signal, this);
  }

  /** @param {Stream} stream */
  #wrap(stream) {
    this._parent = /** @type {NetSocket} */ (stream);
    this.connecting = stream instanceof Socket && stream.pending && !stream.destroyed;
    stream.on('error', (/** @type {Error} */ error) => this.destroy(error));
    stream.on('close', () => this.#onTransportClosed());
    // A server starts at once, before the stream can read what the client has sent.
    if (this.connecting) stream.once('connect', () => this.#start());
    else if (this.#options.isServer) this.#start();
    else if (this.#options[kJudge]) nextTick(() => this.#start());
    else this.#awaitsUse = true;
  }

  #onTransportClosed() {
    const isDraining = this.#isTunnelled && /** @type {NetSocket} */ (this._parent).readableEnded;
    if (!isDraining) this.destroy();
  }

  /** @param {...unknown} args @returns {this} */
  connect(...args) {
    const [options, callback] = require('internal/net/arguments').normalizeArgs(args);
    const { blockList, keepAlive, keepAliveInitialDelay, noDelay } = options;
    const stream = new Socket({ allowHalfOpen: true, blockList, keepAlive, keepAliveInitialDelay, noDelay });
    for (const event of CONNECTION_EVENTS) stream.on(event, this.emit.bind(this, event));
    if (callback !== null) this.once('connect', callback);
    require('internal/net/channels').clientSocket.publish({ socket: this });
    if (!this.destroyed) {
      require('internal/net/connect').connect(stream, [options]);
      this.#wrap(stream);
    }
    this._host = stream._host;
    return this;
  }

  #start() {
    if (this.destroyed || /** @type {NetSocket} */ (this._parent).destroyed) return void this.destroy();
    const { isServer, servername, session, ALPNProtocols, requestCert, rejectUnauthorized, SNICallback } =
      this.#options;
    try {
      const handle = handleUnder(
        /** @type {NetSocket} */ (this._parent),
        this,
        Boolean(isServer || this.#settings.key?.length),
      );
      this.#isTunnelled = handle !== /** @type {NetSocket} */ (this._parent)._handle;
      this._attachHandle(handle);
      handle.onOther = (event, detail) => this.#onEvent(event, detail);
      handle.bindContext();
      binding.start(handle.id, handle.bytesRead, this.#settings, {
        isServer: Boolean(isServer),
        servername: servername || undefined,
        session: session
          ? bytesOf(typeof session === 'string' ? Buffer.from(session, 'latin1') : session, 'session')
          : undefined,
        ALPNProtocols,
        requestCert: Boolean(requestCert),
        rejectUnauthorized: Boolean(rejectUnauthorized && (isServer || this.#options[kJudge])),
        isTunnelled: this.#isTunnelled,
        choosesContext: Boolean(SNICallback),
        logsKeys: this.listenerCount('keylog') > 0 || Boolean(this.#options.logsKeys),
      });
      this.#hasStarted = true;
      if (this.#refusesRenegotiation) this.disableRenegotiation();
      handle.readStart();
    } catch (error) {
      return void this.destroy(error);
    }
    if (this.connecting) this._announceConnection();
  }

  /** @param {string} event @param {unknown} detail */
  #onEvent(event, detail) {
    if (event === 'secure') this.#onSecure(/** @type {Outcome} */ (detail));
    else if (event === 'servername') this.#chooseContext(/** @type {string} */ (detail));
    else if (event === 'session' && this.secureConnecting) this.#earlySession = detail;
    else this.emit(event, detail);
  }

  /** @param {string} servername */
  #chooseContext(servername) {
    let isAnswered = false;
    this.servername = servername;
    /** @type {Callback} */ (this.#options.SNICallback).call(
      this,
      servername,
      (/** @type {unknown} */ error, /** @type {unknown} */ context) => {
        try {
          if (isAnswered) throw codedError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times');
          isAnswered = true;
          if (error) throw error;
          if (this.#id !== 0) binding.choose(this.#id, context ? settingsOfContext(context) : undefined);
        } catch (failure) {
          this.destroy(failure);
        }
      },
    );
  }

  /** @param {Outcome} outcome */
  #onSecure({ distrust, alpnProtocol, servername }) {
    this.alpnProtocol = alpnProtocol;
    this.servername = servername;
    this._secureEstablished = true;
    this.#distrust = distrust && fromHost(distrust);
    /** @type {Callback | undefined} */ (this.#options[kJudge])?.call(this, this.#distrust);
    if (this.destroyed) return;
    this.secureConnecting = false;
    this.#deferred?.();
    this.#deferred = undefined;
    if (!this.#options.isServer) this.emit('secureConnect');
    this.emit('secure');
    if (this.#earlySession !== undefined) this.emit('session', this.#earlySession);
  }

  /** @param {unknown} chunk @param {string} encoding @param {(error?: unknown) => void} done */
  _write(chunk, encoding, done) {
    this._writev([{ chunk, encoding }], done);
  }

  /** @param {{ chunk: unknown, encoding: string }[]} chunks @param {(error?: unknown) => void} done */
  _writev(chunks, done) {
    this._start();
    const onSent = (/** @type {unknown} */ error) => {
      // The program has closed the stream underneath, which is no failure to report.
      if (error && this._parent?.destroyed) this.destroy();
      done(error);
    };
    if (this.secureConnecting) this.#deferred = () => super._writev(chunks, onSent);
    else super._writev(chunks, onSent);
  }

  /** @param {(error?: unknown) => void} done */
  _final(done) {
    this._start();
    if (this.secureConnecting && !this.destroyed) this.#deferred = () => this._final(done);
    else if (this.#isTunnelled) super._final(() => finished(this._parent, { readable: false }, () => done()));
    else super._final(done);
  }

  /** @param {Error | null} error @param {(error?: unknown) => void} done */
  _destroy(error, done) {
    super._destroy(error, done);
    this._parent?.destroy();
    // With the socket gone, this fails the write.
    if (this.#deferred !== undefined) nextTick(this.#deferred);
    this.#deferred = undefined;
  }

  /** 0 unless the host has a TLS connection for this socket. @returns {number} */
  get #id() {
    return this.#hasStarted ? (this._handle?.id ?? 0) : 0;
  }

  /** @param {Parameters<typeof binding.describe>[1]} fact @returns {unknown} */
  #describe(fact) {
    if (this.#id !== 0) return binding.describe(this.#id, fact);
    return this.destroyed ? null : undefined;
  }

  /** Database drivers that make their own socket check the peer through this, and call `_start`. */
  get ssl() {
    const verifyError = () => (this._secureEstablished ? this.#distrust : notEstablished());
    return this.destroyed ? null : { verifyError };
  }

  /** A client that `tls.connect` did not make says nothing until this is called, or it is written to or ended. */
  _start() {
    if (this.#awaitsUse) nextTick(() => this.#start());
    this.#awaitsUse = false;
  }

  address() {
    return this._parent?.address?.() ?? {};
  }

  _getpeername() {
    this._peername ??= /** @type {import('internal/net/socket').Endpoint | undefined} */ (
      this._parent?.remoteAddress && this._parent._getpeername?.()
    );
    return this._peername ?? {};
  }

  ref() {
    this._parent?.ref?.();
    return this.#isTunnelled ? this : super.ref();
  }

  unref() {
    this._parent?.unref?.();
    return super.unref();
  }

  /** @param {boolean} [detailed] */
  getPeerCertificate(detailed) {
    if (this.#id === 0) return this.destroyed ? null : {};
    const { chain, isRoot } = binding.peerChain(this.#id);
    for (const [index, certificate] of chain.entries()) {
      const issuer = chain[index + 1] ?? (isRoot && certificate);
      restoreCertificate(certificate);
      if (detailed && issuer) certificate.issuerCertificate = issuer;
    }
    return chain[0] ?? {};
  }

  getCertificate() {
    return restoreCertificate(/** @type {Options} */ (this.#describe('getCertificate')));
  }

  getPeerX509Certificate() {
    return asX509(this.getPeerCertificate(true));
  }

  getX509Certificate() {
    return asX509(this.getCertificate());
  }

  /** @param {number} length @param {string} label @param {Uint8Array} [context] */
  exportKeyingMaterial(length, label, context) {
    validateUint32(length, 'length', true);
    validateString(label, 'label');
    if (this._secureEstablished) return binding.exportKeyingMaterial(this.#id, length, label, context);
    throw notEstablished();
  }

  /** @param {number} size */
  setMaxSendFragment(size) {
    validateInt32(size, 'size');
    return this.#id !== 0 && binding.setMaxSendFragment(this.#id, size);
  }

  disableRenegotiation() {
    this.#refusesRenegotiation = true;
    if (this.#id !== 0) binding.disableRenegotiation(this.#id);
  }

  /** @param {string} name */
  setServername(name) {
    validateString(name, 'name');
    if (this.#options.isServer) {
      throw codedError(Error, 'ERR_TLS_SNI_FROM_SERVER', 'Cannot issue SNI from a TLS server-side socket');
    }
    this.#options.servername = name;
  }

  /** @param {unknown} session */
  setSession(session) {
    this.#options.session = session;
  }

  static {
    const facts = /** @type {const} */ ([
      'getCipher',
      'getEphemeralKeyInfo',
      'getFinished',
      'getPeerFinished',
      'getProtocol',
      'getSession',
      'getSharedSigalgs',
      'getTLSTicket',
      'isSessionReused',
    ]);
    for (const fact of facts) {
      /** @type {TLSSocket & Fields} */ (TLSSocket.prototype)[fact] = /** @this {TLSSocket} */ function () {
        return this.#describe(fact);
      };
    }
    addRefusals(TLSSocket.prototype, 'tlsSocket', 'enableTrace renegotiate setKeyCert');
  }
}

module.exports = { TLSSocket: callable(TLSSocket), kJudge, refuseUnsupported };
