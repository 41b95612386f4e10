// `http.Agent`. Packages subclass it and read its lists, so each step of the pool goes through a public member.

const EventEmitter = require('events');
const { callable } = require('internal/callable_class');
const { unsupported } = require('internal/errors');
const { enrol, leaveOnIdleError, lend, takeBack, takeIdle } = require('internal/http/pooled_socket');
const { countOn, shelve, unshelve } = require('internal/http/shelves');
const { isIP } = require('internal/net/ip');
const { validateNumber, validateOneOf, validateString } = require('internal/validators');

/**
 * @typedef {Agent} Pool
 * @typedef {InstanceType<typeof import('internal/net/socket').Socket> & { _httpMessage: Request | null }} Socket
 * @typedef {{ timeout?: number, shouldKeepAlive: boolean, reusedSocket: boolean, res?: { headers: Record<string, string> },
 *   getHeader(name: string): unknown, onSocket(socket?: Socket, error?: Error): void }} Request
 * @typedef {{ host?: string, port?: number, localAddress?: string, family?: number, socketPath?: string,
 *   servername?: string, timeout?: number, [option: string]: unknown }} Target where and how to connect
 * @typedef {(error: Error | null, socket?: Socket) => void} Connected
 */

/** Where each request that waits for room is going. @type {WeakMap<Request, Target>} */
const destinations = new WeakMap();

/** The name that TLS asks for is the one in the `Host` header, and never an address. @param {Request} request @param {string} [host] */
function serverNameOf(request, host) {
  const header = request.getHeader('host');
  if (header) validateString(header, 'options.headers.host');
  const name = header ? `${header}`.replace(/^\[(.*)\].*|:.*/s, '$1') : host;
  return isIP(name) ? '' : name;
}

/** The agent's options win over the request's. @param {Pool} pool @param {Request} request @param {Target} asked */
function targetOf(pool, request, asked) {
  /** @type {Target} */
  const target = { __proto__: null, ...asked, ...pool.options };
  target.path = target.socketPath || target.path;
  target.servername ??= serverNameOf(request, target.host);
  return target;
}

/** How long the server says that it keeps an idle connection. @param {Socket} socket */
function announcedIdleMs(socket) {
  const seconds = socket._httpMessage?.res?.headers['keep-alive']?.match(/^timeout=(\d+)/)?.[1];
  return Number(seconds ?? Infinity) * 1000;
}

class Agent extends EventEmitter {
  static defaultMaxSockets = Infinity;

  /** @param {Record<string, unknown>} [given] */
  constructor(given) {
    super(undefined);
    const { scheduling, maxTotalSockets = Infinity, agentKeepAliveTimeoutBuffer: margin, proxyEnv } = given ?? {};
    if (proxyEnv) throw unsupported('The proxyEnv option of http.Agent');
    validateOneOf(scheduling || 'lifo', 'scheduling', ['fifo', 'lifo']);
    validateNumber(maxTotalSockets, 'maxTotalSockets', 1);
    /** @template T @param {string} name @param {T} otherwise @returns {T} */
    const setting = (name, otherwise) => /** @type {T} */ (given?.[name]) || otherwise;

    /** A request's `path` is not the path of a socket. @type {Target} */
    this.options = { __proto__: null, ...given, noDelay: given?.noDelay ?? true, path: null };
    this.protocol = setting('protocol', 'http:');
    this.defaultPort = setting('defaultPort', 80);
    this.scheduling = setting('scheduling', 'lifo');
    this.keepAlive = setting('keepAlive', false);
    this.keepAliveMsecs = setting('keepAliveMsecs', 1000);
    this.agentKeepAliveTimeoutBuffer = Number.isFinite(margin) && Number(margin) >= 0 ? Number(margin) : 1000;
    /** @type {number} */
    this.maxSockets = setting('maxSockets', exported.defaultMaxSockets);
    this.maxFreeSockets = setting('maxFreeSockets', 256);
    this.maxTotalSockets = Number(maxTotalSockets);
    this.totalSocketCount = 0;
    /** @type {Record<string, Request[]>} */
    this.requests = Object.create(null);
    /** @type {Record<string, Socket[]>} */
    this.sockets = Object.create(null);
    /** @type {Record<string, Socket[]>} */
    this.freeSockets = Object.create(null);
    this.on('free', takeBack);
  }

  /** @param {Target} [target] */
  getName({ host, port, localAddress, family, socketPath } = {}) {
    const extras = [(family === 4 || family === 6) && family, socketPath].filter(Boolean);
    return [host || 'localhost', port || '', localAddress || '', ...extras].join(':');
  }

  /** @param {Request} request @param {Target | string} asked @param {number} [port] @param {string} [localAddress] */
  addRequest(request, asked, port, localAddress) {
    const target = targetOf(this, request, typeof asked === 'string' ? { host: asked, port, localAddress } : asked);
    const name = this.getName(target);
    const idle = takeIdle(this, name);
    const isFull = countOn(this.sockets, name) >= this.maxSockets || this.totalSocketCount >= this.maxTotalSockets;
    if (idle !== undefined) {
      this.reuseSocket(idle, request);
      shelve(this.sockets, name, idle);
      lend(this, idle, request);
    } else if (isFull) {
      destinations.set(request, target);
      shelve(this.requests, name, request);
    } else {
      this.createSocket(request, target, (error, socket) =>
        error || !socket ? request.onSocket(socket, error ?? undefined) : lend(this, socket, request),
      );
    }
  }

  /** @param {Request} request @param {Target} asked @param {Connected} callback */
  createSocket(request, asked, callback) {
    const target = targetOf(this, request, asked);
    const timeout = request.timeout || this.options.timeout;
    Object.assign(
      target,
      { _agentKey: this.getName(target), encoding: null },
      timeout && { timeout },
      this.keepAlive && { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs },
    );
    /** `createConnection` may return its socket, call back with it, or both. @type {Connected | undefined} */
    let waiting = callback;
    /** @type {Connected} */
    const connected = (error, socket) => {
      const tell = waiting;
      waiting = undefined;
      if (tell && !error) enrol(this, /** @type {Socket} */ (socket), target);
      tell?.(error ?? null, error ? undefined : socket);
    };
    const returned = this.createConnection(target, connected);
    if (returned) connected(null, returned);
  }

  /** @param {...unknown} args @returns {Socket | undefined} */
  createConnection(...args) {
    return /** @type {Socket} */ (Reflect.apply(require('net').createConnection, undefined, args));
  }

  /** Makes room, and opens a connection for the request that has most need of it. @param {Socket} socket @param {Target} target */
  removeSocket(socket, target) {
    const vacated = this.getName(target);
    for (const shelves of socket.writable ? [this.sockets] : [this.sockets, this.freeSockets]) {
      unshelve(shelves, vacated, socket);
    }
    const isUnserved = (/** @type {string} */ name) => countOn(this.sockets, name) === 0;
    const name = vacated in this.requests ? vacated : Object.keys(this.requests).find(isUnserved);
    if (name === undefined) return;
    const request = this.requests[name][0];
    if (request === undefined) return;
    this.createSocket(request, destinations.get(request) ?? target, (error, opened) => {
      // It goes to whichever request is first in line by then.
      if (!error) return opened?.emit('free');
      unshelve(this.requests, name, request);
      request.onSocket(opened, error);
    });
  }

  /** @param {Socket} socket @returns {boolean} whether it may be kept */
  keepSocketAlive(socket) {
    const safeMs = announcedIdleMs(socket) - this.agentKeepAliveTimeoutBuffer;
    const idleMs = Math.min(this.options.timeout || 0, safeMs);
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    if (safeMs > 0 && socket.timeout !== idleMs) socket.setTimeout?.(idleMs);
    return safeMs > 0;
  }

  /** @param {Socket} socket @param {Request} request */
  reuseSocket(socket, request) {
    request.reusedSocket = true;
    socket.off('error', leaveOnIdleError).ref?.();
  }

  destroy() {
    for (const socket of [this.freeSockets, this.sockets].flatMap(Object.values).flat()) socket.destroy();
  }
}

const exported = callable(Agent);
const GLOBAL_AGENT_OPTIONS = { keepAlive: true, scheduling: 'lifo', timeout: 5000 };

module.exports = { Agent: exported, GLOBAL_AGENT_OPTIONS, globalAgent: new exported(GLOBAL_AGENT_OPTIONS) };
