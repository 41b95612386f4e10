const EventEmitter = require('events');
const { alreadyConnected, readSend } = require('internal/dgram/arguments');
const { settingMethods } = require('internal/dgram/options');
const { channel } = require('internal/diagnostics/channel');
const { codedError, unsupported } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { request } = require('internal/loop/requests');
const resources = require('internal/loop/resources');
const { asError, validatePort } = require('internal/net/errors');
const { sharing } = require('internal/net/sharing');
const {
  validateAbortSignal,
  validateFunction,
  validateNumber,
  validateString,
  validateUint32,
} = require('internal/validators');

const binding = internalBinding('datagrams');
const created = channel('udp.socket');

/**
 * @typedef {{ check(address: string, family: string): boolean }} BlockList
 * @typedef {{ type?: unknown, lookup?: Function, signal?: { aborted: boolean }, reuseAddr?: unknown, reusePort?: unknown,
 *   ipv6Only?: unknown, recvBufferSize?: number, sendBufferSize?: number, receiveBlockList?: BlockList,
 *   sendBlockList?: BlockList }} Options
 * @typedef {(error: Error | null, address?: string) => void} Found
 */

/** @param {unknown} value */
const asListener = (value) =>
  typeof value === 'function' ? /** @type {(...args: unknown[]) => void} */ (value) : undefined;

const notConnected = () => codedError(Error, 'ERR_SOCKET_DGRAM_NOT_CONNECTED', 'Not connected');

/** The number of the host's socket. @type {(socket: object) => number} */
let idOf;
/** Puts a bound socket of the host's in the place of its own. @type {(socket: Socket, id: number) => void} */
let takeOver;

class Socket extends EventEmitter {
  #options;
  /** Undefined once closed. @type {number | undefined} */
  #id;
  /** @type {'unbound' | 'binding' | 'bound'} */
  #binding = 'unbound';
  /** @type {'free' | 'connecting' | 'connected'} */
  #peer = 'free';
  /** What waits for the socket to be bound. @type {((error?: Error) => void)[]} */
  #waiting = [];
  #hasRef = true;

  static {
    idOf = (socket) => {
      const id = /** @type {Socket} */ (socket).#id;
      if (id === undefined) throw codedError(Error, 'ERR_SOCKET_DGRAM_NOT_RUNNING', 'Not running');
      return id;
    };
    takeOver = (socket, id) => {
      resources.close(socket.#id ?? id);
      if (socket.#id === undefined) return;
      socket.#id = id;
      socket.#bound();
    };
  }

  /** @param {unknown} given @param {unknown} [listener] */
  constructor(given, listener) {
    super(undefined);
    /** @type {Options} */
    const options = typeof given === 'object' && given !== null ? { ...given } : { type: given };
    const { type, lookup, signal } = options;
    for (const name of /** @type {const} */ (['recvBufferSize', 'sendBufferSize'])) {
      if (options[name]) validateUint32(options[name], `options.${name}`);
    }
    for (const list of [options.receiveBlockList, options.sendBlockList]) {
      if (list !== undefined) require('internal/net/block_list').validateBlockList(list);
    }
    if (lookup !== undefined) validateFunction(lookup, 'lookup');
    if (type !== 'udp4' && type !== 'udp6') {
      throw codedError(TypeError, 'ERR_SOCKET_BAD_TYPE', 'Bad socket type specified. Valid types are: udp4, udp6');
    }
    validateAbortSignal(signal, 'options.signal');
    this.type = type;
    this.#options = options;
    this.#id = binding.open(this.#settings());
    const onMessage = asListener(listener);
    if (onMessage) this.on('message', onMessage);
    if (signal !== undefined) this.#closeOnAbort(signal);
    if (created.hasSubscribers) created.publish({ socket: this });
  }

  #settings() {
    const { reuseAddr, reusePort, ipv6Only } = this.#options;
    const type = /** @type {'udp4' | 'udp6'} */ (this.type);
    return { type, reuseAddr: Boolean(reuseAddr), reusePort: Boolean(reusePort), ipv6Only: Boolean(ipv6Only) };
  }

  /** @param {Signal} signal */
  #closeOnAbort(signal) {
    const close = () => this.#id !== undefined && this.close();
    if (signal.aborted) return close();
    const subscription = EventEmitter.addAbortListener(signal, close);
    this.once('close', () => subscription[Symbol.dispose]());
  }

  /** Does not answer once the socket is closed. @param {string} host @param {Found} found */
  #lookUp(host, found) {
    const lookup = this.#options.lookup ?? require('dns').lookup;
    /** @type {Found} */
    const answer = (error, address) => void (this.#id !== undefined && found(error, address));
    lookup(host, this.type === 'udp4' ? 4 : 6, answer);
  }

  /** @param {string | undefined} host @param {number} port @param {(error: Error | null, peer?: { address: string, port: number, name: string }) => void} found */
  #findPeer(host, port, found) {
    const name = host || (this.type === 'udp4' ? '127.0.0.1' : '::1');
    this.#lookUp(name, (error, address = '') => {
      if (error) return found(error);
      if (!this.#options.sendBlockList?.check(address, this.type === 'udp4' ? 'ipv4' : 'ipv6')) {
        return found(null, { address, port, name });
      }
      found(codedError(Error, 'ERR_IP_BLOCKED', `IP(${address}) is blocked by net.BlockList`));
    });
  }

  /** @param {...unknown} args `port, address`, or options, then a listener */
  bind(...args) {
    idOf(this);
    if (this.#binding !== 'unbound') throw codedError(Error, 'ERR_SOCKET_ALREADY_BOUND', 'Socket is already bound');
    const listener = asListener(args.at(-1));
    if (listener) args.pop();
    /** @type {{ port?: unknown, address?: unknown, exclusive?: unknown, fd?: unknown }} */
    const where = typeof args[0] === 'object' && args[0] !== null ? args[0] : { port: args[0], address: args[1] };
    if (Number(where.fd) > 0) throw unsupported('Binding a UDP socket to a descriptor');
    this.#binding = 'binding';
    if (listener !== undefined) {
      this.once('listening', listener);
      this.#waiting.push((error) => error && this.off('listening', listener));
    }
    const port = (Number(where.port) >>> 0) % 65536;
    this.#lookUp(`${where.address || (this.type === 'udp4' ? '0.0.0.0' : '::')}`, (error, address = '') => {
      if (error) return this.#failedToBind(error);
      if (where.exclusive || this.#options.reusePort || sharing.bind === undefined) {
        return this.#bindBy(() => binding.bind(idOf(this), address, port));
      }
      sharing.bind({ ...this.#settings(), address, port }, this, (failure, id, release) => {
        if (failure) return this.#failedToBind(failure);
        if (this.#id === undefined) release();
        else this.once('close', release);
        takeOver(this, id);
      });
    });
    return this;
  }

  /** @param {() => void} step */
  #bindBy(step) {
    try {
      step();
    } catch (error) {
      return this.#failedToBind(/** @type {Error} */ (error));
    }
    this.#bound();
  }

  /** @param {Error} error */
  #failedToBind(error) {
    this.#binding = 'unbound';
    for (const step of this.#waiting.splice(0)) step(error);
    this.emit('error', error);
  }

  #bound() {
    const id = idOf(this);
    const { recvBufferSize, sendBufferSize, receiveBlockList } = this.#options;
    this.#binding = 'bound';
    if (recvBufferSize) binding.setNumber(id, 'setRecvBufferSize', recvBufferSize);
    if (sendBufferSize) binding.setNumber(id, 'setSendBufferSize', sendBufferSize);
    binding.setRef(id, this.#hasRef);
    resources.listen(
      id,
      (event, /** @type {Failure} */ detail, /** @type {{ address: string, family: string }} */ sender) => {
        if (event === 'error') this.emit('error', asError(detail));
        else if (!receiveBlockList?.check(sender.address, sender.family)) this.emit('message', detail, sender);
      },
      () => this.#hasRef && { type: 'UDPWrap', owner: this },
      () => this.close(),
    );
    const waiting = this.#waiting.splice(0);
    this.emit('listening');
    for (const step of waiting) if (this.#id !== undefined) step();
  }

  /** @param {() => void} step */
  #onceBound(step) {
    if (this.#binding === 'bound') return step();
    this.#waiting.push((error) => error || step());
    if (this.#binding === 'binding') return;
    this.#binding = 'binding';
    nextTick(() => this.#id !== undefined && this.#bindBy(() => binding.bindToSend(idOf(this))));
  }

  /** @param {unknown} port @param {unknown} [address] @param {unknown} [callback] */
  connect(port, address, callback) {
    const checkedPort = validatePort(port, 'Port', false);
    const host = typeof address === 'function' || address === undefined ? '' : address;
    const done = asListener(address) ?? asListener(callback);
    validateString(host, 'address');
    if (this.#peer !== 'free') throw alreadyConnected();
    this.#peer = 'connecting';
    if (done) this.once('connect', done);
    /** @param {Error | null | undefined} error */
    const settle = (error) => {
      this.#peer = error ? 'free' : 'connected';
      if (!error) return this.emit('connect');
      if (done) this.off('connect', done);
      return done ? done(error) : this.emit('error', error);
    };
    this.#onceBound(() =>
      this.#findPeer(`${host}`, checkedPort, (error, peer) =>
        peer ? this.#request(binding.connect, [peer], settle) : settle(error),
      ),
    );
  }

  /** @param {Function} op @param {unknown[]} args @param {(error: Error | null | undefined, result?: unknown) => void} done */
  #request(op, args, done) {
    try {
      request(/** @type {(...args: unknown[]) => unknown} */ (op), [idOf(this), ...args], done);
    } catch (error) {
      nextTick(done, error);
    }
  }

  disconnect() {
    if (this.#peer !== 'connected') throw notConnected();
    binding.disconnect(idOf(this));
    this.#peer = 'free';
  }

  /** @param {unknown} message @param {...unknown} rest */
  send(message, ...rest) {
    const { bytes, to, callback } = readSend(message, rest, this.#peer === 'connected');
    idOf(this);
    /** As in Node, a datagram that the system refuses is lost in silence. @param {(Error & { syscall?: string }) | null | undefined} error @param {unknown} [count] */
    const sent = (error, count) => {
      if (callback) callback(...(error ? [error] : [null, count]));
      else if (error && error.syscall !== 'send') this.emit('error', error);
    };
    this.#onceBound(() => {
      if (to === undefined) return this.#request(binding.send, [bytes], sent);
      this.#findPeer(to.host, to.port, (error, peer) =>
        peer ? this.#request(binding.send, [bytes, peer], sent) : sent(error),
      );
    });
  }

  /** @param {...unknown} args as those of `send`, with none left out */
  sendto(...args) {
    for (const [index, name] of ['offset', 'length', 'port'].entries()) validateNumber(args[index + 1], name);
    validateString(args[4], 'address');
    this.send(args[0], ...args.slice(1));
  }

  /** @param {unknown} [callback] */
  close(callback) {
    const onClose = asListener(callback);
    if (onClose) this.on('close', onClose);
    if (this.#binding === 'binding' && this.#waiting.length > 0 && this.#id !== undefined) {
      this.#waiting.push(() => this.close());
      return this;
    }
    resources.close(idOf(this));
    this.#id = undefined;
    nextTick(() => this.emit('close'));
    return this;
  }

  async [Symbol.asyncDispose]() {
    if (this.#id !== undefined) await new Promise((resolve) => this.close(resolve));
  }

  address() {
    return binding.endpoint(idOf(this), 'address');
  }

  remoteAddress() {
    const id = idOf(this);
    if (this.#peer !== 'connected') throw notConnected();
    return binding.endpoint(id, 'remoteAddress');
  }

  ref() {
    return this.#setRef(true);
  }

  unref() {
    return this.#setRef(false);
  }

  /** @param {boolean} hasRef */
  #setRef(hasRef) {
    this.#hasRef = hasRef;
    if (this.#id !== undefined && this.#binding === 'bound') binding.setRef(this.#id, hasRef);
    return this;
  }
}
Object.assign(Socket.prototype, settingMethods(idOf));

/** @param {number} id of a bound socket that another process has sent */
function adoptDatagrams(id) {
  const socket = new Socket(binding.endpoint(id, 'address').family === 'IPv6' ? 'udp6' : 'udp4');
  takeOver(socket, id);
  return socket;
}

module.exports = { Socket, adoptDatagrams, idOf };
