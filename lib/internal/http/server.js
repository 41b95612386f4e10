const { callable } = require('internal/callable_class');
const { outOfRange } = require('internal/errors');
const { parseUniqueHeaders } = require('internal/http/fields');
const { connectionListener, kConnections, kOptions } = require('internal/http/server_connection');
const { STATUS_CODES } = require('internal/http/status_codes');
const { clearInterval, setInterval } = require('internal/loop/timers');
const { Server: NetServer } = require('internal/net/server');
const { validateBoolean, validateFunction, validateInteger, validateObject } = require('internal/validators');

const { now } = internalBinding('loop');

const kRejection = Symbol.for('nodejs.rejection');
const kConnectionsCheckingInterval = Symbol('connectionsCheckingInterval');

/** @this {Emitter} */
function hasUpgradeListener() {
  return this.listenerCount('upgrade') > 0;
}

/** @param {HttpServer} server */
const stopWatchingDeadlines = (server) => clearInterval(server[kConnectionsCheckingInterval]);

/** @param {HttpServer} server @returns {Set<{ isIdle: boolean, destroy(): void }>} */
const connectionsOf = (server) => /** @type {Set<{ isIdle: boolean, destroy(): void }>} */ (server[kConnections]);

/** @this {HttpServer} */
function watchDeadlines() {
  stopWatchingDeadlines(this);
  const check = () => {
    const time = now();
    for (const connection of /** @type {Set<{ checkDeadlines(time: number): void }>} */ (this[kConnections]))
      connection.checkDeadlines(time);
  };
  this[kConnectionsCheckingInterval] = setInterval(check, this.connectionsCheckingInterval).unref();
}

/** @param {HttpServer} server @param {Fields} options */
function configure(server, options) {
  /** @param {string} name @param {number} [fallback] */
  const integer = (name, fallback) => {
    if (options[name] !== undefined) validateInteger(options[name], name, 0);
    server[name] = options[name] ?? fallback;
  };
  /** @param {string} name @param {boolean} [fallback] */
  const boolean = (name, fallback) => {
    if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
    return options[name] ?? fallback;
  };
  integer('maxHeaderSize');
  server.insecureHTTPParser = boolean('insecureHTTPParser');
  integer('requestTimeout', 300_000);
  integer('headersTimeout', Math.min(60_000, server.requestTimeout));
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw outOfRange('headersTimeout', '<= requestTimeout', server.headersTimeout);
  }
  integer('keepAliveTimeout', 5000);
  integer('keepAliveTimeoutBuffer', 1000);
  integer('connectionsCheckingInterval', 30_000);
  server.requireHostHeader = boolean('requireHostHeader', true);
  server.joinDuplicateHeaders = boolean('joinDuplicateHeaders');
  server.rejectNonStandardBodyWrites = boolean('rejectNonStandardBodyWrites', false);
  server.shouldUpgradeCallback =
    /** @type {Callback | undefined} */ (options.shouldUpgradeCallback) ?? hasUpgradeListener;
  validateFunction(server.shouldUpgradeCallback, 'options.shouldUpgradeCallback');
  Object.assign(server, { httpAllowHalfOpen: false, timeout: 0, maxHeadersCount: null, maxRequestsPerSocket: 0 });
  server[kConnections] = new Set();
  server[kOptions] = {
    IncomingMessage: options.IncomingMessage,
    ServerResponse: options.ServerResponse,
    uniqueHeaders: parseUniqueHeaders(options.uniqueHeaders),
    optimizeEmptyRequests: boolean('optimizeEmptyRequests', false),
  };
}

/**
 * An HTTP server over one kind of transport.
 * @param {new (options: never) => NetServer} Transport
 * @param {(options: Fields) => object} transportOptions
 * @param {(onConnection: Callable) => Record<string, Callable>} transportListeners by event
 */
function defineServer(Transport, transportOptions, transportListeners) {
  class Server extends /** @type {new (options: object) => NetServer & HttpServer} */ (Transport) {
    /** @param {unknown} [given] @param {Callable} [listener] */
    constructor(given, listener) {
      const options = typeof given === 'function' ? {} : (given ?? {});
      validateObject(options, 'options');
      super({ ...transportOptions(options), noDelay: options.noDelay ?? true });
      configure(this, options);
      const onRequest = typeof given === 'function' ? given : listener;
      if (onRequest) this.on('request', /** @type {Callable} */ (onRequest));
      for (const [event, each] of Object.entries(transportListeners(connectionListener))) this.on(event, each);
      this.on('listening', watchDeadlines);
    }

    /** @param {(error?: Error) => void} [callback] */
    close(callback) {
      this.closeIdleConnections();
      stopWatchingDeadlines(this);
      return super.close(callback);
    }

    closeAllConnections() {
      for (const connection of connectionsOf(this)) connection.destroy();
    }

    closeIdleConnections() {
      for (const connection of connectionsOf(this)) if (connection.isIdle) connection.destroy();
    }

    /** @param {number} ms @param {() => void} [callback] */
    setTimeout(ms, callback) {
      this.timeout = ms;
      if (callback) this.on('timeout', callback);
      return this;
    }

    /** @param {Error} error @param {string} event @param {...unknown} args */
    [kRejection](error, event, ...args) {
      if (event !== 'request') return Transport.prototype[kRejection].call(this, error, event, ...args);
      const response = /** @type {HttpResponse} */ (args[1]);
      if (response.headersSent || response.writableEnded) return response.destroy();
      for (const name of response.getHeaderNames()) response.removeHeader(name);
      response.statusCode = 500;
      response.end(STATUS_CODES[500]);
    }
  }
  return callable(Server);
}

const Server = defineServer(
  NetServer,
  ({ keepAlive, keepAliveInitialDelay, highWaterMark, blockList }) => ({
    allowHalfOpen: true,
    keepAlive,
    keepAliveInitialDelay,
    highWaterMark,
    blockList,
  }),
  (listener) => ({ connection: listener }),
);

module.exports = { Server, defineServer, kConnectionsCheckingInterval };
