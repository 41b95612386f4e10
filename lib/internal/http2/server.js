const { Buffer } = require('buffer');
const { serveRequest } = require('internal/http2/compatibility');
const { failure } = require('internal/http2/errors');
const { ErrorCode, Flag, Type, words } = require('internal/http2/frames');
const { REQUEST_PSEUDO, headersOf, isWellFormed } = require('internal/http2/headers');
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
/** @param {unknown} origin @returns {string} */
const originOf = (origin) => (typeof origin === 'string' ? new URL(origin) : Object(origin)).origin;

class ServerHttp2Session extends Http2Session {
  /** @param {Socket} socket @param {Options} options @param {object} [server] */
  constructor(socket, options, server) {
    super(0, socket, options, { opened: (wire, fields, flags) => this.#opened(wire, fields, flags), extension() {} });
    this.server = server;
  }

  /** @type {import('internal/http2/connection').Listener['opened']} */
  #opened(wire, fields, flags) {
    const { headers, raw } = headersOf(fields);
    const isTunnel = headers[':method'] === 'CONNECT' && headers[':protocol'] === undefined;
    const needed = isTunnel ? [':authority'] : [':method', ':scheme', ':path'];
    if (!isWellFormed(fields, REQUEST_PSEUDO) || !needed.every((name) => headers[name]))
      return wire.reset(ErrorCode.protocol);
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
    const isOfStream = typeof subject === 'number';
    this.#announce(Type.altsvc, isOfStream ? subject : 0, [
      counted(isOfStream ? '' : originOf(subject)),
      Buffer.from(alternative, 'latin1'),
    ]);
  }

  /** @param {...unknown} origins */
  origin(...origins) {
    if (origins.length > 0) this.#announce(Type.origin, 0, origins.map(originOf).map(counted));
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
      const options = typeof given === 'function' ? {} : (given ?? {});
      validateObject(options, 'options');
      getPackedSettings(options.settings);
      const ALPNProtocols = options.allowHTTP1 ? ['h2', 'http/1.1'] : ['h2'];
      super({ ...options, ...(isSecure && { ALPNProtocols }), allowHalfOpen: !isSecure }, undefined);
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
        else if (!this.emit('unknownProtocol', socket))
          socket.end('HTTP/1.0 403 Forbidden\r\n\r\n', () => socket.destroy());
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
