const { Buffer } = require('buffer');
const { callable } = require('internal/callable_class');
const { codedError, invalidArgValue } = require('internal/errors');
const { addRefusals } = require('internal/refusals');
const { nextTick } = require('internal/loop/callbacks');
const { systemError } = require('internal/net/errors');
const { IdleTimer, timerDuration } = require('internal/net/idle_timer');
const { validateFunction, validateInt32, validateNumber } = require('internal/validators');
const { Duplex, addAbortSignal } = require('stream');

/** @typedef {InstanceType<typeof import('internal/net/stream_handle').StreamHandle>} StreamHandle */
/** @typedef {Callback} Done */
/** @typedef {{ address: string, family: string, port: number }} Endpoint */

const socketClosed = () => codedError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed');

/** @param {Fields} options */
function streamOptions(options) {
  if (options.objectMode || options.readableObjectMode || options.writableObjectMode) {
    const name = ['objectMode', 'readableObjectMode', 'writableObjectMode'].find((each) => options[each]) ?? '';
    throw invalidArgValue(`options.${name}`, options[name], 'is not supported');
  }
  if (options.keepAliveInitialDelay !== undefined) {
    validateNumber(options.keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  }
  if (options.fd !== undefined && !options.handle) validateInt32(options.fd, 'fd', 0);
  const allowHalfOpen = Boolean(options.allowHalfOpen);
  return { ...options, signal: undefined, allowHalfOpen, emitClose: false, autoDestroy: true, decodeStrings: false };
}

/** @param {StreamHandle} handle @param {string | Uint8Array} chunk @param {string} encoding @param {Done} [done] */
function send(handle, chunk, encoding, done) {
  if (typeof chunk !== 'string' || encoding === 'utf8') return handle.write(chunk, 'utf8', done);
  if (encoding === 'latin1') return handle.write(chunk, encoding, done);
  if (encoding === 'buffer') throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Second argument must be a buffer');
  return handle.write(Buffer.from(chunk, encoding), 'utf8', done);
}

class Socket extends Duplex {
  connecting = false;
  _hadError = false;
  /** @type {StreamHandle | null} */
  _handle = null;
  /** @type {string | null} */
  _host = null;
  /** @type {unknown} */
  server = null;
  /** @type {NetServer | null} */
  _server = null;
  /** @type {Endpoint | undefined} */
  _peername;
  /** @type {InstanceType<typeof IdleTimer> | undefined} */
  #idleTimer;
  /** @type {{ buffer: unknown, callback: Function } | undefined} */
  #onread;
  /** @type {Uint8Array | undefined} */
  #onreadBuffer;
  #noDelay;
  #keepAlive;
  #keepAliveSeconds;
  #hasRef = true;
  #endsWithReset = false;
  /** Of writes that wait for the connection. */
  #waitingBytes = 0;
  #closedTotals = { bytesRead: 0, bytesWritten: 0 };

  /** @param {NetOptions & { handle?: StreamHandle, onread?: { buffer: unknown, callback: Function } } | number | null} [given] */
  constructor(given) {
    const options = typeof given === 'number' ? { fd: given } : (given ?? {});
    super(streamOptions(options));
    this.#noDelay = Boolean(options.noDelay);
    this.#keepAlive = Boolean(options.keepAlive);
    this.#keepAliveSeconds = Math.max(0, ((options.keepAliveInitialDelay ?? 0) / 1000) | 0);
    const { onread, blockList } = options;
    if (
      typeof onread?.callback === 'function' &&
      (onread.buffer instanceof Uint8Array || typeof onread.buffer === 'function')
    ) {
      this.#onread = onread;
      this.#renewOwnBuffer();
    }
    if (blockList !== undefined) this.blockList = require('internal/net/block_list').validateBlockList(blockList);
    this.on('end', forbidWritesAfterEnd);
    if (options.handle) this._attachHandle(options.handle);
    else if (options.fd !== undefined) {
      const { StreamHandle } = require('internal/net/stream_handle');
      this._attachHandle(new StreamHandle(internalBinding('sockets').adoptDescriptor(options.fd)));
    }
    // Only now, because a signal that has already aborted destroys the socket at once.
    if (options.signal) addAbortSignal(options.signal, this);
    if (!this._handle || options.readable === false || options.manualStart) return;
    if (options.pauseOnCreate) this.readableFlowing = false;
    else this.read(0);
  }

  /** @param {StreamHandle} handle */
  _attachHandle(handle) {
    this._handle = handle;
    handle.owner = this;
    this._peername = undefined;
    handle.onData = (chunk) => {
      this.#idleTimer?.touch();
      if (this.#onread !== undefined) this.#fillOwnBuffer(handle, /** @type {Uint8Array} */ (chunk));
      else if (this.#hasEagerReader) this.emit('data', chunk);
      else if (!this.push(chunk)) handle.readStop();
    };
    handle.onEnd = () => {
      this.push(null);
      this.read(0);
    };
    handle.onError = (error) => this.destroy(error);
    if (!this.#hasRef) handle.unref();
    if (!this.connecting) this.#applyOptions();
  }

  #applyOptions() {
    if (this.#noDelay) this._handle?.setNoDelay(true);
    if (this.#keepAlive) this._handle?.setKeepAlive(true, this.#keepAliveSeconds);
  }

  /** Whether `push` would pass a chunk straight on, and then ask for more from a handle that is still reading. */
  get #hasEagerReader() {
    const state = this._readableState;
    return (
      state.flowing &&
      state.length === 0 &&
      state.dataEmitted &&
      !state.decoder &&
      state.pipes.length === 0 &&
      this._events.data
    );
  }

  #renewOwnBuffer() {
    const buffer = this.#onread?.buffer;
    const next = typeof buffer === 'function' ? buffer() : buffer;
    if (next instanceof Uint8Array) this.#onreadBuffer = next;
  }

  /** @param {StreamHandle} handle @param {Uint8Array} chunk */
  #fillOwnBuffer(handle, chunk) {
    for (let offset = 0; offset < chunk.length && !this.destroyed; ) {
      const target = this.#onreadBuffer;
      if (!target?.length) return void this.destroy(systemError('read', 'ENOBUFS', -105));
      const part = chunk.subarray(offset, offset + target.length);
      target.set(part);
      offset += part.length;
      if (this.#onread?.callback.call(this, part.length, target) === false) handle.readStop();
      this.#renewOwnBuffer();
      if (handle.reading) continue;
      if (offset < chunk.length) handle.unread(chunk.subarray(offset));
      return;
    }
  }

  _unrefTimer() {
    this.#idleTimer?.touch();
  }

  _announceConnection() {
    this.connecting = false;
    this.#applyOptions();
    this.#idleTimer?.touch();
    this.emit('connect');
    this.emit('ready');
    if (!this.isPaused()) this.read(0);
  }

  /** @param {...unknown} args @returns {this} */
  connect(...args) {
    if (this.write === writeAfterEnd) delete (/** @type {{ write?: unknown }} */ (this).write);
    require('internal/net/channels').clientSocket.publish({ socket: this });
    require('internal/net/connect').connect(this, args);
    return this;
  }

  /** @param {number} ms @param {() => void} [callback] */
  setTimeout(ms, callback) {
    if (this.destroyed) return this;
    this.timeout = ms;
    const duration = timerDuration(ms, 'msecs');
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (duration > 0) this.#idleTimer ??= new IdleTimer(() => this._onTimeout());
    this.#idleTimer?.set(duration);
    if (callback !== undefined) this[duration === 0 ? 'removeListener' : 'once']('timeout', callback);
    return this;
  }

  _onTimeout() {
    this.emit('timeout');
  }

  setNoDelay(enable = true) {
    if (Boolean(enable) === this.#noDelay) return this;
    this.#noDelay = Boolean(enable);
    this._handle?.setNoDelay?.(this.#noDelay);
    return this;
  }

  setKeepAlive(enable = false, initialDelayMs = 0) {
    const seconds = (initialDelayMs / 1000) | 0;
    if (Boolean(enable) === this.#keepAlive && (!enable || seconds === this.#keepAliveSeconds)) return this;
    this.#keepAlive = Boolean(enable);
    this.#keepAliveSeconds = seconds;
    this._handle?.setKeepAlive?.(this.#keepAlive, seconds);
    return this;
  }

  ref() {
    this.#hasRef = true;
    this._handle?.ref?.();
    return this;
  }

  unref() {
    this.#hasRef = false;
    this._handle?.unref?.();
    return this;
  }

  /** @returns {Partial<Endpoint>} */
  address() {
    return this._handle?.localEndpoint?.() ?? {};
  }

  /** @returns {Partial<Endpoint>} */
  _getpeername() {
    if (!this.connecting) this._peername ??= this._handle?.remoteEndpoint?.();
    return this._peername ?? {};
  }

  get localAddress() {
    return this.address().address;
  }

  get localPort() {
    return this.address().port;
  }

  get localFamily() {
    return this.address().family;
  }

  get remoteAddress() {
    return this._getpeername().address;
  }

  get remotePort() {
    return this._getpeername().port;
  }

  get remoteFamily() {
    return this._getpeername().family;
  }

  get _connecting() {
    return this.connecting;
  }

  get pending() {
    return !this._handle || this.connecting;
  }

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  }

  get bytesRead() {
    return #closedTotals in this ? (this._handle ?? this.#closedTotals).bytesRead : undefined;
  }

  get bytesWritten() {
    if (!(#closedTotals in this)) return undefined;
    let total = (this._handle ?? this.#closedTotals).bytesWritten + this.#waitingBytes;
    for (const { chunk, encoding } of this.writableBuffer) total += Buffer.byteLength(chunk, encoding);
    return total;
  }

  _read() {
    if (this.connecting || !this._handle) this.once('connect', () => this._read());
    else this._handle.readStart();
  }

  /** @param {number} [size] */
  read(size) {
    if (this.#onread !== undefined && !this.connecting) this._handle?.readStart();
    return super.read(size);
  }

  pause() {
    if (this.#onread !== undefined) this._handle?.readStop();
    return super.pause();
  }

  resume() {
    if (this.#onread !== undefined && !this.connecting) this._handle?.readStart();
    return super.resume();
  }

  /** @param {string | Uint8Array} chunk @param {string} encoding @param {Done} done */
  _write(chunk, encoding, done) {
    if (this.connecting || !this._handle) return this._writev([{ chunk, encoding }], done);
    this.#idleTimer?.touch();
    send(this._handle, chunk, encoding, done);
  }

  /** @param {{ chunk: unknown, encoding: string }[]} chunks @param {Done} done */
  _writev(chunks, done) {
    if (this.connecting) return this.#writeOnceConnected(chunks, done);
    const handle = this._handle;
    if (!handle) return done(socketClosed());
    this.#idleTimer?.touch();
    for (let index = 0; index < chunks.length; index++) {
      const { chunk, encoding } = chunks[index];
      const error = send(
        handle,
        /** @type {string | Uint8Array} */ (chunk),
        encoding,
        index === chunks.length - 1 ? done : undefined,
      );
      if (error) return done(error);
    }
  }

  /** @param {{ chunk: unknown, encoding: string }[]} chunks @param {Done} done */
  #writeOnceConnected(chunks, done) {
    for (const { chunk, encoding } of chunks) this.#waitingBytes += Buffer.byteLength(chunk, encoding);
    const onClose = () => {
      const message = 'Socket closed before the connection was established';
      done(codedError(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', message));
    };
    this.once('close', onClose).once('connect', () => {
      this.off('close', onClose);
      this.#waitingBytes = 0;
      this._writev(chunks, done);
    });
  }

  /** @param {Done} done */
  _final(done) {
    if (this.connecting) this.once('connect', () => this._final(done));
    else if (this._handle) this._handle.shutdown(done);
    else done();
  }

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  }

  resetAndDestroy() {
    if (!this._handle) return this.destroy(socketClosed());
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    if (this._handle.localEndpoint() === undefined) {
      throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
    }
    this.#endsWithReset = true;
    return this.destroy();
  }

  /** @param {Error | null} error @param {Done} done */
  _destroy(error, done) {
    const handle = this._handle;
    this.connecting = false;
    this.#idleTimer?.stop();
    if (handle) {
      this._handle = null;
      handle.close(() => this.emit('close', Boolean(error)), this.#endsWithReset);
      this.#closedTotals = { bytesRead: handle.bytesRead, bytesWritten: handle.bytesWritten };
      this.#endsWithReset = false;
    }
    done(error);
    if (!handle) nextTick(() => this.emit('close'));
    if (this._server) {
      this._server._connections--;
      this._server._emitCloseIfDrained?.();
    }
  }
}

/** @this {NetSocket} */
function forbidWritesAfterEnd() {
  if (!this.allowHalfOpen) this.write = writeAfterEnd;
}

/** @this {NetSocket} @param {unknown} chunk @param {unknown} [encoding] @param {unknown} [callback] */
function writeAfterEnd(chunk, encoding, callback) {
  if (!this.writableEnded) return Duplex.prototype.write.call(this, chunk, encoding, callback);
  const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
  const done = typeof encoding === 'function' ? encoding : callback;
  if (typeof done === 'function') nextTick(done, error);
  this.destroy(error);
  return false;
}

addRefusals(Socket.prototype, 'socket', 'getTypeOfService setTypeOfService');

module.exports = { Socket: callable(Socket) };
