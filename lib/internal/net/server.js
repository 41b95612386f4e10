const EventEmitter = require('events');
const { callable } = require('internal/callable_class');
const { codedError, invalidArgType, invalidArgValue, unsupported } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { request } = require('internal/loop/requests');
const resources = require('internal/loop/resources');
const { absoluteSocketPath, isPath, normalizeArgs } = require('internal/net/arguments');
const channels = require('internal/net/channels');
const { listenError, systemError, validatePort } = require('internal/net/errors');
const { isIP } = require('internal/net/ip');
const { sharing } = require('internal/net/sharing');
const { Socket } = require('internal/net/socket');
const { StreamHandle } = require('internal/net/stream_handle');
const { validateAbortSignal, validateNumber } = require('internal/validators');

const sockets = internalBinding('sockets');

/** @typedef {InstanceType<typeof StreamHandle>} Handle */
/** @typedef {import('internal/net/sharing').Listener} Listener */

/** @param {unknown} value */
const asBacklog = (value) => (Number(value) >= 0 ? Number(value) | 0 : 0);

/** @param {Address[]} found @typedef {{ address: string }} Address */
const firstBindable = (found) => (found.find(({ address }) => !/^fe[89ab].:/i.test(address)) ?? found[0]).address;

/** Makes a server of one that another process has sent. @type {(id: number) => Server} */
let adoptServer;

class Server extends EventEmitter {
  _connections = 0;
  /** @type {Listener | null} */
  _handle = null;
  /** The processes that have been sent its connections. @type {object[]} */
  _workers = [];
  /** A listener that has closed, and waits for those connections to end. @type {number | undefined} */
  #drainingId;
  #hasRef = true;
  /** Counts calls of `listen` and `close`, so that a late look-up can tell that it is no longer wanted. */
  #generation = 0;

  static {
    adoptServer = (id) => {
      const server = new exported();
      const bound = sockets.boundTo(id);
      server.#bind(() => id, Object(bound).address ?? '', Object(bound).port);
      return server;
    };
  }

  /** @param {NetOptions | Callable | null} [given] @param {Callable} [listener] */
  constructor(given, listener) {
    super(undefined);
    const options = typeof given === 'function' ? {} : (given ?? {});
    if (typeof options !== 'object') throw invalidArgType('options', 'Object', options);
    const { keepAliveInitialDelay = 0, highWaterMark, blockList } = options;
    validateNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
    if (highWaterMark !== undefined) validateNumber(highWaterMark, 'options.highWaterMark');
    this.allowHalfOpen = options.allowHalfOpen || false;
    this.pauseOnConnect = Boolean(options.pauseOnConnect);
    this.noDelay = Boolean(options.noDelay);
    this.keepAlive = Boolean(options.keepAlive);
    this.keepAliveInitialDelay = Math.max(0, (keepAliveInitialDelay / 1000) | 0);
    this.highWaterMark =
      /** @type {number} */ (highWaterMark) >= 0 ? highWaterMark : require('stream').getDefaultHighWaterMark(false);
    if (blockList !== undefined) this.blockList = require('internal/net/block_list').validateBlockList(blockList);
    const onConnection = typeof given === 'function' ? given : listener;
    if (typeof onConnection === 'function') this.on('connection', onConnection);
  }

  get listening() {
    return Boolean(this._handle);
  }

  /** @param {...unknown} args */
  listen(...args) {
    const [options, callback] = normalizeArgs(args);
    if (this._handle) {
      throw codedError(
        Error,
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    }
    channels.listenStart.publish({ server: this, options });
    if (callback !== null) this.once('listening', callback);
    this.#generation++;
    const backlog = asBacklog(options.backlog || asBacklog(args[1]) || args[2]) || 511;
    if (options._handle || options.handle) throw unsupported('server.listen() on a handle');
    this.#closeOnAbort(options.signal);
    if (typeof options.fd === 'number' && options.fd >= 0) {
      this.#bind(() => sockets.listenDescriptor(/** @type {number} */ (options.fd), backlog), '', 0);
      return this;
    }

    const wantsAnyPort =
      args.length === 0 || typeof args[0] === 'function' || ('port' in options && (options.port ?? null) === null);
    const port = wantsAnyPort ? 0 : options.port;
    if (typeof port === 'number' || typeof port === 'string') {
      const settings = { backlog, ipv6Only: options.ipv6Only === true, reusePort: options.reusePort === true };
      this.#listenOnPort(
        options.host,
        validatePort(port, 'options.port'),
        settings,
        options.exclusive || settings.reusePort,
      );
    } else if (isPath(options.path) && options.path !== '') {
      const { path } = options;
      const settings = {
        backlog,
        readableAll: options.readableAll === true,
        writableAll: options.writableAll === true,
      };
      if (path[0] === '\0' && (settings.readableAll || settings.writableAll)) {
        throw invalidArgValue(
          'options',
          options,
          'can not set readableAll or writableAll to true when path is abstract unix socket',
        );
      }
      if (sharing.listen && !options.exclusive) this.#share({ ...settings, path: absoluteSocketPath(path) });
      else this.#bind(() => sockets.listenPath(absoluteSocketPath(path), settings), path);
    } else {
      const hasTarget = 'port' in options || 'path' in options;
      throw invalidArgValue('options', options, hasTarget ? undefined : 'must have the property "port" or "path"');
    }
    return this;
  }

  /** @param {unknown} signal */
  #closeOnAbort(signal) {
    validateAbortSignal(signal, 'options.signal');
    if (signal === undefined) return;
    if (signal.aborted) return nextTick(() => this.close());
    const subscription = EventEmitter.addAbortListener(signal, () => this.close());
    this.once('close', () => subscription[Symbol.dispose]());
  }

  /** @param {unknown} host @param {number} port @param {{ backlog: number, ipv6Only: boolean, reusePort: boolean }} settings @param {unknown} isExclusive */
  #listenOnPort(host, port, settings, isExclusive) {
    const generation = this.#generation;
    /** @param {string} [address] */
    const bind = (address) =>
      sharing.listen && !isExclusive
        ? this.#share({ ...settings, host: address, port })
        : this.#bind(() => sockets.listen(address, port, settings), address ?? '::', port);
    if (!host) return bind();
    require('dns').lookup(
      /** @type {string} */ (host),
      { all: true },
      (/** @type {Failure} */ error, /** @type {Address[]} */ found) => {
        if (generation !== this.#generation) return;
        if (error) this.emit('error', error);
        else bind(firstBindable(found));
      },
    );
  }

  /** In a worker of a cluster, the primary listens. @param {object} options */
  #share(options) {
    const generation = this.#generation;
    sharing.listen?.(options, this, (error, listener) => {
      if (generation !== this.#generation) return error || listener.close();
      if (error) return this.emit('error', error);
      listener.onconnection = (_, client) => {
        this.#onConnection(client);
        this.#reportRoom();
      };
      listener.setRef(this.#hasRef);
      this._handle = listener;
      channels.listenEnd.publish({ server: this });
      this.emit('listening');
      this.#reportRoom();
    });
  }

  /** A primary holds a connection back for a worker with room, unless the worker asks to drop it. */
  #reportRoom() {
    const { maxConnections, dropMaxConnection } =
      /** @type {{ maxConnections?: number, dropMaxConnection?: boolean }} */ (this);
    this._handle?.setRoom?.(dropMaxConnection ? Infinity : (maxConnections ?? Infinity) - this._connections);
  }

  /** @param {() => number} open @param {string} address @param {number} [port] left out for a path */
  #bind(open, address, port) {
    /** @param {Failure} failure */
    const traced = (failure) => {
      const error = listenError(failure, address, port);
      if (port === undefined && error.syscall === 'listen') /** @type {Error & { port?: number }} */ (error).port = -1;
      channels.listenError.publish({ server: this, error });
      return error;
    };
    let id = 0;
    try {
      id = open();
    } catch (failure) {
      const error = traced(/** @type {Failure} */ (failure));
      return nextTick(() => this.emit('error', error));
    }
    const generation = this.#generation;
    /** @type {Listener} */
    const handle = {
      id,
      address: () => {
        const bound = port === undefined || sockets.boundTo(id);
        return bound === true ? address : bound;
      },
      setRef: (hasRef) => sockets.setListenerRef(id, hasRef),
      close: () => {
        if (this._workers.length === 0) return resources.close(id);
        this.#drainingId = id;
        sockets.stopListening(id);
      },
      onconnection: (_, client) => this.#onConnection(client),
    };
    const announce = () => this._handle === handle && this.emit('listening');
    const adopt = () => {
      this._handle = handle;
      if (port !== undefined) this._connectionKey = `${isIP(address)}:${address}:${port}`;
      if (!this.#hasRef) sockets.setListenerRef(id, false);
      channels.listenEnd.publish({ server: this });
    };
    if (sockets.boundTo(id)) {
      adopt();
      nextTick(announce);
    }
    resources.listen(
      id,
      (event, detail) => {
        if (event === 'connection') handle.onconnection?.(0, new StreamHandle(/** @type {number} */ (detail)));
        else if (event === 'drained') {
          resources.close(id);
          this.#drainingId = undefined;
          this._workers = [];
          this._emitCloseIfDrained();
        } else if (this._handle === handle) {
          if (event === 'error')
            this.emit(
              'error',
              systemError(
                'accept',
                /** @type {{ code: string, errno: number }} */ (detail).code,
                /** @type {{ code: string, errno: number }} */ (detail).errno,
              ),
            );
        } else if (event === 'listening' && generation === this.#generation) {
          adopt();
          announce();
        } else {
          resources.close(id);
          if (generation === this.#generation) this.emit('error', traced(/** @type {Failure} */ (detail)));
        }
      },
      () => this.#hasRef && { type: port === undefined ? 'PipeWrap' : 'TCPServerWrap', owner: this },
      (error) => {
        resources.close(id);
        if (this._handle === handle) this._handle = null;
        else if (this.#drainingId === id) this.#drainingId = undefined;
        else return generation === this.#generation && this.emit('error', traced(/** @type {Failure} */ (error)));
        this._emitCloseIfDrained();
      },
    );
  }

  /** @param {Handle} handle */
  #onConnection(handle) {
    const { maxConnections } = /** @type {this & { maxConnections: number }} */ (this);
    if ((maxConnections ?? Infinity) <= this._connections) {
      const local = handle.localEndpoint();
      const remote = handle.remoteEndpoint();
      const details = local && {
        __proto__: null,
        ...{ localAddress: local.address, localPort: local.port, localFamily: local.family },
        ...{ remoteAddress: remote?.address, remotePort: remote?.port, remoteFamily: remote?.family },
      };
      this.emit('drop', details);
      return handle.close();
    }
    const remote = this.blockList && handle.remoteEndpoint();
    if (
      /** @type {import('internal/net/socket').Endpoint} */ (remote) &&
      /** @type {AddressFilter} */ (this.blockList).check(
        /** @type {import('internal/net/socket').Endpoint} */ (remote).address,
        /** @type {import('internal/net/socket').Endpoint} */ (remote).family,
      )
    )
      return handle.close();
    const socket = new Socket({
      handle,
      allowHalfOpen: this.allowHalfOpen,
      pauseOnCreate: this.pauseOnConnect,
      noDelay: this.noDelay,
      keepAlive: this.keepAlive,
      keepAliveInitialDelay: this.keepAliveInitialDelay * 1000,
      highWaterMark: this.highWaterMark,
    });
    this._connections++;
    socket.server = socket._server = this;
    this.emit('connection', socket);
    if (channels.serverSocket.hasSubscribers) channels.serverSocket.publish({ socket });
  }

  address() {
    return this._handle?.address() ?? null;
  }

  /** @param {(error: unknown, count: number) => void} callback */
  getConnections(callback) {
    const id = this._handle?.id ?? this.#drainingId;
    if (this._workers.length === 0 || id === undefined) nextTick(callback, null, this._connections);
    else request(sockets.countConnections, [id], callback);
    return this;
  }

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    const handle = this._handle;
    this.#generation++;
    if (typeof callback === 'function') {
      const notRunning = () => callback(codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.'));
      this.once('close', handle ? callback : notRunning);
    }
    this._handle = null;
    handle?.close();
    this._emitCloseIfDrained();
    return this;
  }

  _emitCloseIfDrained() {
    this.#reportRoom();
    if (!this._handle && this._connections === 0 && this.#drainingId === undefined) nextTick(() => this.emit('close'));
  }

  ref() {
    this.#hasRef = true;
    this._handle?.setRef(true);
    return this;
  }

  unref() {
    this.#hasRef = false;
    this._handle?.setRef(false);
    return this;
  }

  async [Symbol.asyncDispose]() {
    if (this._handle)
      await new Promise((resolve, reject) => this.close((error) => (error ? reject(error) : resolve(0))));
  }

  /** @param {Error} error @param {string} event @param {...unknown} args */
  [EventEmitter.captureRejectionSymbol](error, event, ...args) {
    if (event === 'connection') /** @type {NetSocket} */ (args[0]).destroy(error);
    else this.emit('error', error);
  }
}

const exported = callable(Server);

module.exports = { Server: exported, adoptServer };
