const { Buffer } = require('buffer');
const { codedError, outOfRange } = require('internal/errors');
const { serveRequest } = require('internal/http2/compatibility');
const { failure } = require('internal/http2/errors');
const { ErrorCode, Flag, Type, words } = require('internal/http2/frames');
const { REQUEST_PSEUDO, headersOf, isWellFormed } = require('internal/http2/headers');
const { limitsOf } = require('internal/http2/limits');
const { ServerHttp2Stream } = require('internal/http2/server_stream');
const { Http2Session, innerOf } = require('internal/http2/session');
const { getPackedSettings } = require('internal/http2/settings');
const { expectBody } = require('internal/http2/stream');
const { URL } = require('internal/url/url');
const { validateFunction, validateObject, validateString } = require('internal/validators');

/**
 * @typedef {import('internal/http2/session').Socket} Socket
 * @typedef {import('internal/http2/session').Options & import('internal/http2/compatibility').Classes &
 *   { allowHTTP1?: boolean, origins?: string[], ALPNCallback?: Function }} Options
 */

/** @param {string} text */
const counted = (text) => Buffer.concat([words(text.length).subarray(2), Buffer.from(text, 'latin1')]);
const kRejection = Symbol.for('nodejs.rejection');
const NOT_HTTP2 =
  'HTTP/1.0 403 Forbidden\r\nContent-Type: text/plain\r\n\r\nMissing ALPN Protocol, expected `h2` to be available.\n';
const LONGEST_ANNOUNCEMENT = 16_382;

/** @param {unknown} given @param {string} fault @returns {string} */
function originOf(given, fault) {
  const { origin } = typeof given === 'string' ? new URL(given) : Object(given);
  validateString(origin, 'origin');
  if (origin === '' || origin === 'null') throw failure(fault);
  return origin;
}

class ServerHttp2Session extends Http2Session {
  /** @param {Socket} socket @param {Options} options @param {object} [server] */
  constructor(socket, options, server) {
    super(0, socket, options, { opened: (wire, fields, flags) => this.#opened(wire, fields, flags), extension() {} });
    this.server = server;
  }

  /** @type {import('internal/http2/connection').Listener['opened']} */
  #opened(wire, fields, flags) {
    const { headers, raw } = headersOf(fields, innerOf(this).keepsSpaces);
    const isTunnel = headers[':method'] === 'CONNECT' && headers[':protocol'] === undefined;
    const needed = isTunnel ? [':authority'] : [':method', ':scheme', ':path'];
    const lacksBody = flags & Flag.endStream && Number(headers['content-length']) > 0;
    if (lacksBody || !isWellFormed(fields, REQUEST_PSEUDO) || !needed.every((name) => headers[name]))
      return wire.refuse(ErrorCode.protocol);
    expectBody(wire, headers);
    const stream = new ServerHttp2Stream(this, wire, headers);
    stream.endAfterHeaders = (flags & Flag.endStream) !== 0;
    this.emit('stream', stream, headers, flags, raw);
  }

  /** @param {number} type @param {number} id @param {Uint8Array[]} parts */
  #announce(type, id, parts) {
    if (this.destroyed) throw failure('INVALID_SESSION');
    innerOf(this).connection?.out.frame(type, 0, id, Buffer.concat(parts));
  }

  /** @param {string} alternative @param {unknown} subject an origin, or the number of a stream */
  altsvc(alternative, subject) {
    validateString(alternative, 'alt');
    if (/[^\t\x20-\x7e\x80-\xff]/.test(alternative))
      throw codedError(TypeError, 'ERR_INVALID_CHAR', 'Invalid character in alt');
    const id = typeof subject === 'number' ? subject : undefined;
    if (id !== undefined && (id >>> 0 !== id || id === 0))
      throw outOfRange('originOrStream', '> 0 && < 4294967296', id);
    const origin = id === undefined ? originOf(subject, 'ALTSVC_INVALID_ORIGIN') : '';
    if (origin.length + alternative.length > LONGEST_ANNOUNCEMENT) throw failure('ALTSVC_LENGTH');
    if (id !== undefined && !innerOf(this).connection?.wires.has(id)) return;
    this.#announce(Type.altsvc, id ?? 0, [counted(origin), Buffer.from(alternative, 'latin1')]);
  }

  /** @param {...unknown} given */
  origin(...given) {
    const origins = given.map((each) => originOf(each, 'INVALID_ORIGIN'));
    if (origins.join('').length > LONGEST_ANNOUNCEMENT) throw failure('ORIGIN_LENGTH');
    if (origins.length > 0) this.#announce(Type.origin, 0, origins.map(counted));
  }
}

/** @param {typeof import('internal/net/server').Server} Transport @param {boolean} isSecure */
function defineServer(Transport, isSecure) {
  return class Http2Server extends Transport {
    timeout = 0;
    #options;
    /** @type {Set<ServerHttp2Session>} */
    #sessions = new Set();
    /** Serves the clients that do not speak HTTP/2. @type {import('internal/http2/compatibility').Fallback | undefined} */
    #http1;

    /** @param {Options | Function} [given] @param {Function} [listener] */
    constructor(given, listener) {
      const options = typeof given === 'function' || given === undefined ? {} : given;
      validateObject(options, 'options');
      if (options.settings !== undefined) validateObject(options.settings, 'options.settings');
      getPackedSettings(options.settings);
      limitsOf(options);
      const ALPNProtocols = options.allowHTTP1 ? ['h2', 'http/1.1'] : ['h2'];
      super({ allowHalfOpen: !isSecure, ...options, ...(isSecure && { ALPNProtocols }) }, undefined);
      this.#options = { ...options };
      if (isSecure && options.allowHTTP1)
        this.#http1 = require('internal/http2/compatibility').fallbackFor(this, options);
      this.on(isSecure ? 'secureConnection' : 'connection', (/** @type {Socket} */ socket) => this.#accept(socket));
      const onRequest = typeof given === 'function' ? given : listener;
      if (onRequest) this.on('request', /** @type {() => void} */ (onRequest));
    }

    /** @param {Socket} socket */
    #accept(socket) {
      if (isSecure && socket.alpnProtocol !== 'h2') {
        if (this.#http1) this.#http1.emit('connection', socket);
        else if (!this.emit('unknownProtocol', socket)) socket.end(NOT_HTTP2, () => socket.destroy());
        return;
      }
      const session = new ServerHttp2Session(socket, this.#options, this);
      this.#sessions.add(session);
      session.on('close', () => this.#sessions.delete(session));
      session.on('error', (/** @type {Error} */ error) => this.emit('sessionError', error, session));
      session.on('stream', (/** @type {Parameters<typeof serveRequest>[2]} */ ...args) => {
        this.emit('stream', ...args);
        if (this.listenerCount('request') > 0) serveRequest(this, this.#options, args);
      });
      if (this.timeout) session.setTimeout(this.timeout, () => this.emit('timeout', session) || session.destroy());
      if (isSecure) session.origin(...(this.#options.origins ?? []));
      this.emit('session', session);
    }

    /** @param {number} ms @param {() => void} [callback] */
    setTimeout(ms, callback) {
      this.timeout = ms;
      if (callback !== undefined) validateFunction(callback, 'callback');
      return callback ? this.on('timeout', callback) : this;
    }

    /** @param {import('internal/http2/settings').Changes} settings */
    updateSettings(settings) {
      getPackedSettings(settings);
      this.#options.settings = { ...this.#options.settings, ...settings };
    }

    /** @param {Error} error @param {string} event @param {...unknown} args */
    [kRejection](error, event, ...args) {
      if (event !== 'stream' && event !== 'request') return super[kRejection](error, event, ...args);
      const stream = event === 'stream' ? args[0] : Object(args[1]).stream;
      if (!(stream instanceof ServerHttp2Stream))
        Reflect.get(Object(this.#http1), kRejection).call(this, error, event, ...args);
      else if (stream.headersSent || stream.closed) stream.destroy(error);
      else stream.respond({ ':status': 500 }, { endStream: true });
    }

    /** @param {(error?: Error) => void} [callback] */
    close(callback) {
      for (const session of this.#sessions) session.close();
      this.#http1?.close();
      return super.close(callback);
    }
  };
}

/** @type {Record<string, ReturnType<typeof defineServer>>} */
const classes = {};

/** @param {'net' | 'tls'} transport @returns {(options?: Options | Function, listener?: Function) => object} */
const creatorOf = (transport) => (options, listener) => {
  classes[transport] ??= defineServer(
    (transport === 'net' ? require('net') : require('tls')).Server,
    transport === 'tls',
  );
  return new classes[transport](options, listener);
};

module.exports = {
  createSecureServer: creatorOf('tls'),
  createServer: creatorOf('net'),
  /** @param {Socket} socket @param {Options} [options] */
  performServerHandshake: (socket, options = {}) => new ServerHttp2Session(socket, options),
};
