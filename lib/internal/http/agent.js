// A pool of connections. `requests`, `sockets` and `freeSockets` are public, keyed by `getName`, with no empty lists.

const EventEmitter = require('events');
const { callable } = require('internal/callable_class');
const { unsupported } = require('internal/errors');
const { isIP } = require('internal/net/ip');
const { validateNumber, validateOneOf, validateString } = require('internal/validators');

/** The options with which a waiting request is to get its connection. */
const kConnectOptions = Symbol('connectOptions');

/** @param {Record<string, any[]>} lists @param {string} name @param {unknown} item */
function addTo(lists, name, item) {
  lists[name] ??= [];
  lists[name].push(item);
}

/** @param {Record<string, any[]>} lists @param {string} name @param {unknown} item */
function removeFrom(lists, name, item) {
  const index = lists[name]?.indexOf(item) ?? -1;
  if (index < 0) return;
  lists[name].splice(index, 1);
  if (lists[name].length === 0) delete lists[name];
}

/** @param {any} agent @param {any} request @param {any} given */
function connectOptions(agent, request, given) {
  const options = { __proto__: null, ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (options.servername || options.servername === '') return options;
  const header = request.getHeader('host');
  if (header) validateString(header, 'options.headers.host');
  const host = header ? (/^\[(.*)\]/.exec(header)?.[1] ?? header.split(':')[0]) : options.host;
  options.servername = isIP(host) ? '' : host;
  return options;
}

/** @param {any} agent @param {any} request @param {any} socket */
function assign(agent, request, socket) {
  request.onSocket(socket);
  if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0))
    socket.setTimeout(request.timeout);
}

/** @this {any} */
function dropIdleSocket() {
  this.destroy();
  this.emit('agentRemove');
}

/** @param {any} agent @param {any} socket @param {any} options */
function watch(agent, socket, options) {
  const forget = () => {
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  const listeners = Object.entries({
    free: () => agent.emit('free', socket, options),
    close: forget,
    timeout: () => Object.values(agent.freeSockets).some((list) => list.includes(socket)) && socket.destroy(),
    agentRemove() {
      forget();
      for (const [event, listener] of listeners) socket.removeListener(event, listener);
    },
  });
  for (const [event, listener] of listeners) socket.on(event, listener);
}

/** Passes a socket to a waiting request, or keeps it, or closes it. @this {any} @param {any} socket @param {any} options */
function onFree(socket, options) {
  if (!socket.writable) return socket.destroy();
  const name = this.getName(options);
  const waiting = this.requests[name]?.[0];
  if (waiting) {
    removeFrom(this.requests, name, waiting);
    return assign(this, waiting, socket);
  }
  const freeCount = this.freeSockets[name]?.length ?? 0;
  const hasRoom =
    this.totalSocketCount <= this.maxTotalSockets &&
    freeCount + (this.sockets[name]?.length ?? 0) <= this.maxSockets &&
    freeCount < this.maxFreeSockets;
  if (!this.keepAlive || !socket._httpMessage?.shouldKeepAlive || !hasRoom || !this.keepSocketAlive(socket)) {
    return socket.destroy();
  }
  socket._httpMessage = null;
  this.removeSocket(socket, options);
  socket.once('error', dropIdleSocket);
  addTo(this.freeSockets, name, socket);
}

class Agent extends EventEmitter {
  static defaultMaxSockets = Infinity;

  /** @param {any} [given] */
  constructor(given) {
    super(undefined);
    // A request's `path` is not the path of a socket.
    const options = { __proto__: null, ...given, noDelay: given?.noDelay ?? true, path: null };
    if (options.proxyEnv) throw unsupported('The proxyEnv option of http.Agent');
    this.options = options;
    this.defaultPort = options.defaultPort || 80;
    this.protocol = options.protocol || 'http:';
    /** @type {Record<string, any[]>} */
    this.requests = Object.create(null);
    /** @type {Record<string, any[]>} */
    this.sockets = Object.create(null);
    /** @type {Record<string, any[]>} */
    this.freeSockets = Object.create(null);
    this.keepAliveMsecs = options.keepAliveMsecs || 1000;
    this.keepAlive = options.keepAlive || false;
    this.maxSockets = options.maxSockets || exported.defaultMaxSockets;
    this.maxFreeSockets = options.maxFreeSockets || 256;
    this.scheduling = options.scheduling || 'lifo';
    validateOneOf(this.scheduling, 'scheduling', ['fifo', 'lifo']);
    if (options.maxTotalSockets !== undefined) validateNumber(options.maxTotalSockets, 'maxTotalSockets', 1);
    this.maxTotalSockets = options.maxTotalSockets ?? Infinity;
    this.totalSocketCount = 0;
    const grace = options.agentKeepAliveTimeoutBuffer;
    this.agentKeepAliveTimeoutBuffer = Number.isFinite(grace) && grace >= 0 ? grace : 1000;
    this.on('free', onFree);
  }

  /** @param {...any} args @returns {any} */
  createConnection(...args) {
    return require('net').createConnection(...args);
  }

  /** @param {any} [options] */
  getName({ host, port, localAddress, family, socketPath } = {}) {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return `${name}${family === 4 || family === 6 ? `:${family}` : ''}${socketPath ? `:${socketPath}` : ''}`;
  }

  /** @param {any} request @param {any} given @param {number} [port] @param {string} [localAddress] */
  addRequest(request, given, port, localAddress) {
    const options = connectOptions(
      this,
      request,
      typeof given === 'string' ? { host: given, port, localAddress } : given,
    );
    const name = this.getName(options);
    while (this.freeSockets[name] !== undefined) {
      const socket = this.freeSockets[name].at(this.scheduling === 'fifo' ? 0 : -1);
      if (socket === undefined) break;
      removeFrom(this.freeSockets, name, socket);
      if (socket.destroyed) continue;
      this.reuseSocket(socket, request);
      assign(this, request, socket);
      return addTo(this.sockets, name, socket);
    }
    if ((this.sockets[name]?.length ?? 0) < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.createSocket(request, options, (error, socket) =>
        error ? request.onSocket(socket, error) : assign(this, request, socket),
      );
    } else {
      request[kConnectOptions] = options;
      addTo(this.requests, name, request);
    }
  }

  /** @param {any} request @param {any} given @param {(error: any, socket?: any) => void} callback */
  createSocket(request, given, callback) {
    const options = connectOptions(this, request, given);
    const name = this.getName(options);
    options._agentKey = name;
    options.encoding = null;
    const timeout = request.timeout || this.options.timeout;
    if (timeout) options.timeout = timeout;
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    let isSettled = false;
    /** @param {any} error @param {any} socket */
    const settle = (error, socket) => {
      if (isSettled) return;
      isSettled = true;
      if (error) return callback(error);
      addTo(this.sockets, name, socket);
      this.totalSocketCount++;
      watch(this, socket, options);
      callback(null, socket);
    };
    const socket = this.createConnection(options, settle);
    if (socket) settle(null, socket);
  }

  /** Forgets a socket, which may make room for a waiting request's. @param {any} socket @param {any} options */
  removeSocket(socket, options) {
    const name = this.getName(options);
    removeFrom(this.sockets, name, socket);
    if (!socket.writable) removeFrom(this.freeSockets, name, socket);
    const starved = this.requests[name] ? name : Object.keys(this.requests).find((each) => !this.sockets[each]?.length);
    const request = starved === undefined ? undefined : this.requests[starved][0];
    const wanted = request?.[kConnectOptions] ?? (starved === name ? options : undefined);
    if (!request || !wanted) return;
    this.createSocket(request, wanted, (error, created) => {
      if (!error) return created.emit('free');
      removeFrom(this.requests, /** @type {string} */ (starved), request);
      request.onSocket(created, error);
    });
  }

  /** @param {any} socket @returns {boolean} whether it may be kept */
  keepSocketAlive(socket) {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    const hint = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers['keep-alive'] ?? '')?.[1];
    if (hint !== undefined) {
      const remaining = Number(hint) * 1000 - this.agentKeepAliveTimeoutBuffer;
      if (remaining <= 0) return false;
      timeout = Math.min(timeout, remaining);
    }
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  }

  /** @param {any} socket @param {any} request */
  reuseSocket(socket, request) {
    socket.removeListener('error', dropIdleSocket);
    request.reusedSocket = true;
    socket.ref?.();
  }

  destroy() {
    for (const socket of [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat()) socket.destroy();
  }
}

const exported = callable(Agent);
const GLOBAL_AGENT_OPTIONS = { keepAlive: true, scheduling: 'lifo', timeout: 5000 };

module.exports = { Agent: exported, GLOBAL_AGENT_OPTIONS, globalAgent: new exported(GLOBAL_AGENT_OPTIONS) };
