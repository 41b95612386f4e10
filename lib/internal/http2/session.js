// What the sessions of clients and servers share.

const { Buffer } = require('buffer');
const EventEmitter = require('events');
const { invalidArgType, outOfRange } = require('internal/errors');
const { Connection } = require('internal/http2/connection');
const { failure } = require('internal/http2/errors');
const { ConnectionError, ErrorCode, Type, words } = require('internal/http2/frames');
const { limitsOf } = require('internal/http2/limits');
const { getDefaultSettings, getPackedSettings, getUnpackedSettings } = require('internal/http2/settings');
const { nextTick } = require('internal/loop/callbacks');
const { IdleTimer, timerDuration } = require('internal/net/idle_timer');
const { validateBuffer, validateFunction, validateInt32, validateNumber } = require('internal/validators');

const { now } = internalBinding('loop');

/**
 * @typedef {InstanceType<typeof import('internal/net/socket').Socket> & import('internal/http2/outbound').Transport & { encrypted?: boolean, alpnProtocol?: string | false,
 *   secureConnecting?: boolean, servername?: string }} Socket
 * @typedef {InstanceType<typeof import('internal/http2/stream').Http2Stream>} Stream
 * @typedef {import('internal/http2/settings').Changes} Changes
 * @typedef {Parameters<typeof limitsOf>[0] & { settings?: Changes, strictFieldWhitespaceValidation?: boolean }} Options
 * @typedef {Pick<import('internal/http2/connection').Listener, 'opened' | 'extension'>} Role
 * @typedef {{ streams: Set<Stream>, connection: InstanceType<typeof Connection> | undefined, socket: Socket,
 *   limits: import('internal/http2/limits').Limits, keepsSpaces: boolean, endCode: number | undefined,
 *   idle: InstanceType<typeof IdleTimer>, whenConnected(step: () => void): void, closeIfDone(): void }} Inner
 */

const SOCKET_MOVES = [
  'destroy',
  'emit',
  'end',
  'pause',
  'read',
  'resume',
  'write',
  'setEncoding',
  'setKeepAlive',
  'setNoDelay',
];

const boundSockets = new WeakSet();

/** What a session's streams may reach. @type {(session: Http2Session) => Inner} */
let innerOf;

/** A view of the socket that cannot disturb the protocol. @param {Http2Session} session @param {Socket} socket */
const guardedSocket = (session, socket) =>
  new Proxy(socket, {
    get(_, key) {
      if (SOCKET_MOVES.includes(String(key))) throw failure('NO_SOCKET_MANIPULATION');
      const owner = key === 'setTimeout' || key === 'ref' || key === 'unref' ? session : socket;
      const value = Reflect.get(owner, key);
      return typeof value === 'function' && key !== 'constructor' ? value.bind(owner) : value;
    },
  });

class Http2Session extends EventEmitter {
  closed = false;
  destroyed = false;
  /** @type {Inner} */
  #inner;
  /** @type {Socket | undefined} */
  #socketView;
  /** @type {(() => void)[]} */
  #waiting = [];
  /** @type {{ changes: Changes, sentAt: number, callback: Function | undefined }[]} */
  #unacknowledged = [];
  /** @type {{ sentAt: number, callback: Function }[]} */
  #pings = [];
  #localSettings = getDefaultSettings();

  static {
    innerOf = (session) => session.#inner;
  }

  /** @param {0 | 1} type 0 for a server @param {Socket} socket @param {Options} options @param {Role} role */
  constructor(type, socket, options, role) {
    super(undefined);
    this.type = type;
    if (boundSockets.has(socket)) throw failure('SOCKET_BOUND');
    boundSockets.add(socket);
    this.#inner = {
      limits: limitsOf(options),
      keepsSpaces: options.strictFieldWhitespaceValidation === false,
      endCode: undefined,
      streams: new Set(),
      connection: undefined,
      socket,
      idle: new IdleTimer(() => this.emit('timeout')),
      whenConnected: (step) => void (this.#inner.connection ? step() : this.#waiting.push(step)),
      closeIfDone: () => void (this.closed && this.#inner.streams.size === 0 && this.destroy()),
    };
    socket.on('error', (/** @type {Error & { code?: string }} */ error) =>
      this.destroy(this.closed && error.code === 'ECONNRESET' ? undefined : error),
    );
    socket.on('end', () => this.#lostSocket()).on('close', () => this.#lostSocket());
    this.settings(options.settings ?? {});
    if (!socket.connecting && !socket.secureConnecting) this.#start(role);
    else socket.once(socket.encrypted ? 'secureConnect' : 'connect', () => this.#start(role));
  }

  /** @param {Role} role */
  #start(role) {
    const { socket } = this.#inner;
    if (this.destroyed) return;
    const connection = new Connection(
      socket,
      this.type === 0,
      {
        ...role,
        settings: () => this.emit('remoteSettings', this.remoteSettings),
        settingsAcknowledged: () => this.#settingsAcknowledged(),
        ping: (payload, isAnswer) => (isAnswer ? this.#pingAnswered(payload) : this.emit('ping', Buffer.from(payload))),
        goaway: (code, lastId, data) => this.#peerLeaves(code, lastId, data),
      },
      this.#inner.limits,
    );
    this.#inner.connection = connection;
    socket.setNoDelay?.(true);
    socket.on('data', (/** @type {Uint8Array} */ chunk) => {
      this.#inner.idle.touch();
      try {
        connection.receive(chunk);
      } catch (error) {
        if (!(error instanceof ConnectionError)) throw error;
        this.#end(failure(error.failure ?? 'ERROR', error.message), error.errorCode);
      }
    });
    for (const step of this.#waiting.splice(0)) step();
    nextTick(() => this.destroyed || this.emit('connect', this, socket));
  }

  get connecting() {
    return this.#inner.connection === undefined && !this.destroyed;
  }

  get encrypted() {
    return this.connecting ? undefined : Boolean(this.#inner.socket.encrypted);
  }

  get alpnProtocol() {
    return this.connecting ? undefined : this.encrypted ? this.#inner.socket.alpnProtocol : 'h2c';
  }

  get socket() {
    this.#socketView ??= guardedSocket(this, this.#inner.socket);
    return this.destroyed ? undefined : this.#socketView;
  }

  get localSettings() {
    return this.connecting || this.destroyed ? {} : { ...this.#localSettings };
  }

  get remoteSettings() {
    return this.destroyed ? {} : { ...this.#inner.connection?.out.settings };
  }

  get pendingSettingsAck() {
    return this.#unacknowledged.length > 0;
  }

  get state() {
    const { connection } = this.#inner;
    if (connection === undefined || this.destroyed) return {};
    return {
      effectiveLocalWindowSize: connection.windowSize,
      effectiveRecvDataLength: connection.unacknowledgedBytes,
      nextStreamID: connection.nextId,
      localWindowSize: connection.windowSize - connection.unacknowledgedBytes,
      lastProcStreamID: connection.lastPeerId,
      remoteWindowSize: connection.out.window,
      outboundQueueSize: [...connection.wires.values()].reduce((count, wire) => count + wire.lane.items.length, 0),
      deflateDynamicTableSize: 0,
      inflateDynamicTableSize: connection.decoder.size,
    };
  }

  /** @param {(connection: InstanceType<typeof Connection>) => void} step */
  #withConnection(step) {
    if (this.destroyed) throw failure('INVALID_SESSION');
    this.#inner.whenConnected(() => step(/** @type {InstanceType<typeof Connection>} */ (this.#inner.connection)));
  }

  /** @param {Changes} [given] @param {Function} [callback] */
  settings(given, callback) {
    const packed = getPackedSettings(given);
    if (callback) validateFunction(callback, 'callback');
    const changes = getUnpackedSettings(packed);
    if (this.#unacknowledged.length >= this.#inner.limits.maxOutstandingSettings)
      return nextTick(() => this.destroy(failure('MAX_PENDING_SETTINGS_ACK')));
    this.#withConnection((connection) => {
      Object.assign(connection.settings, changes);
      connection.decoder.allow(connection.settings.headerTableSize);
      connection.out.frame(Type.settings, 0, 0, packed);
    });
    this.#unacknowledged.push({ changes, sentAt: now(), callback });
  }

  #settingsAcknowledged() {
    const sent = this.#unacknowledged.shift();
    if (sent === undefined) throw new ConnectionError(ErrorCode.protocol, 'Protocol error');
    Object.assign(this.#localSettings, sent.changes);
    sent.callback?.(null, this.localSettings, now() - sent.sentAt);
    this.emit('localSettings', this.localSettings);
  }

  /** @param {unknown} payload @param {unknown} [callback] */
  ping(payload, callback) {
    const done = /** @type {Function} */ (typeof payload === 'function' ? payload : callback);
    const given = payload === done ? undefined : payload;
    if (this.destroyed) throw failure('INVALID_SESSION');
    if (given) validateBuffer(given, 'payload');
    const bytes = given ? require('internal/blob').viewOf(given)?.slice() : words(this.#pings.length, now());
    if (bytes?.length !== 8) throw failure('PING_LENGTH');
    validateFunction(done, 'callback');
    if (this.connecting || this.closed || this.#pings.length >= this.#inner.limits.maxOutstandingPings) {
      nextTick(done, failure('PING_CANCEL'));
      return false;
    }
    this.#pings.push({ sentAt: now(), callback: done });
    this.#withConnection(({ out }) => out.frame(Type.ping, 0, 0, bytes));
    return true;
  }

  /** @param {Uint8Array} payload */
  #pingAnswered(payload) {
    const sent = this.#pings.shift();
    if (sent === undefined) throw new ConnectionError(ErrorCode.protocol, 'Protocol error');
    sent.callback(null, now() - sent.sentAt, Buffer.from(payload));
  }

  /** @param {number} size */
  setLocalWindowSize(size) {
    validateInt32(size, 'windowSize', 0);
    this.#withConnection((connection) => connection.setWindowSize(size));
  }

  /** @param {number} id */
  setNextStreamID(id) {
    validateNumber(id, 'id');
    if (id <= 0 || id > 2 ** 32 - 1) throw outOfRange('id', '> 0 and <= 4294967295', id);
    this.#withConnection((connection) => {
      if (id > connection.nextId && id % 2 === connection.nextId % 2) connection.nextId = id;
    });
  }

  /** @param {number} [code] @param {number} [lastId] @param {unknown} [data] */
  goaway(code = ErrorCode.none, lastId = 0, data = new Uint8Array(0)) {
    if (!ArrayBuffer.isView(data)) throw invalidArgType('opaqueData', ['Buffer', 'TypedArray', 'DataView'], data);
    validateNumber(code, 'code');
    validateNumber(lastId, 'lastStreamID');
    this.#withConnection((connection) => {
      connection.lastWantedId = Math.min(connection.lastWantedId, lastId > 0 ? lastId : connection.lastPeerId);
      const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
      connection.out.frame(Type.goaway, 0, 0, Buffer.concat([words(connection.lastWantedId, code), bytes]));
    });
  }

  /** @param {number} code @param {number} lastId @param {Uint8Array} data */
  #peerLeaves(code, lastId, data) {
    this.emit('goaway', code, lastId, data.length > 0 ? Buffer.from(data) : undefined);
    if (code !== ErrorCode.none) {
      this.#inner.endCode = code;
      return this.#end(failure('SESSION_ERROR', code), ErrorCode.none);
    }
    const { connection } = this.#inner;
    for (const [id, wire] of connection?.wires ?? [])
      if (id > lastId && id % 2 === this.type) wire.close(ErrorCode.refused);
    this.close();
  }

  /** @param {() => void} [callback] */
  close(callback) {
    if (this.closed || this.destroyed) return;
    this.closed = true;
    if (typeof callback === 'function') this.once('close', callback);
    this.goaway();
    this.#inner.closeIfDone();
  }

  /** @param {Error | number} [reason] @param {number} [code] */
  destroy(reason, code) {
    if (typeof reason === 'number') this.#end(reason === 0 ? undefined : failure('SESSION_ERROR', reason), reason);
    else this.#end(reason, code ?? (reason ? ErrorCode.internal : ErrorCode.none));
  }

  #lostSocket() {
    if (this.destroyed) return;
    for (const stream of [...this.#inner.streams]) stream.close(ErrorCode.cancel);
    this.closed = true;
    this.destroy();
  }

  /** @param {Error | undefined} error @param {number} code */
  #end(error, code) {
    if (this.destroyed) return;
    const { connection, idle, socket, streams } = this.#inner;
    if (connection) this.goaway(code);
    this.destroyed = true;
    // An error in the goodbye speaks for all the streams.
    if (connection && error) connection.isStopped = true;
    if (error) this.#inner.endCode ??= code;
    idle.stop();
    for (const { callback } of this.#pings.splice(0)) nextTick(callback, failure('PING_CANCEL'));
    const cancelled = () =>
      Object.assign(failure('STREAM_CANCEL', error && ` (caused by: ${error.message})`), error && { cause: error });
    for (const stream of [...streams]) stream.destroy(stream.pending ? cancelled() : error);
    const announce = () => {
      if (error) this.emit('error', error);
      this.emit('close');
    };
    if (socket.destroyed) nextTick(announce);
    else socket.once('close', announce);
    if (connection === undefined) return void socket.destroy();
    connection.isStopped = true;
    connection.out.flush();
    socket.end(() => socket.destroy());
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    if (this.destroyed) return this;
    this.#inner.idle.set(timerDuration(ms, 'msecs'));
    if (callback !== undefined) this[ms === 0 ? 'off' : 'once']('timeout', callback);
    return this;
  }

  /** @param {Error} error @param {string} event @param {...unknown} args */
  [EventEmitter.captureRejectionSymbol](error, event, ...args) {
    (event === 'stream' ? /** @type {Stream} */ (args[0]) : this).destroy(error);
  }

  ref() {
    this.#inner.socket.ref?.();
  }

  unref() {
    this.#inner.socket.unref?.();
  }
}

module.exports = { Http2Session, innerOf };
