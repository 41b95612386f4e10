// From the arguments of `socket.connect` to an open connection: the look-up, then each address in turn.

const { codedError, missingArgs, invalidArgType } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { clearTimeout, setTimeout } = require('internal/loop/timers');
const { absoluteSocketPath, normalizeArgs } = require('internal/net/arguments');
const defaults = require('internal/net/defaults');
const { connectError, validatePort } = require('internal/net/errors');
const { isIP } = require('internal/net/ip');
const { StreamHandle } = require('internal/net/stream_handle');
const { validateBoolean, validateFunction, validateNumber, validateString } = require('internal/validators');

const sockets = internalBinding('sockets');

/** @typedef {{ address: string, family: number }} Address */

/** @param {unknown} address */
const invalidAddress = (address) => codedError(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${address}`);

/** @param {{ address?: unknown, family?: unknown }} found @param {string} host @param {unknown} port */
function faultOf({ address, family }, host, port) {
  if (typeof address !== 'string' || !isIP(address)) return invalidAddress(address);
  if (family === 4 || family === 6) return undefined;
  const message = `Invalid address family: ${family} ${host}:${port}`;
  return codedError(RangeError, 'ERR_INVALID_ADDRESS_FAMILY', message, { host, port });
}

/** Drops repeats and takes the two families by turns, the first address's first. @param {Address[]} found */
function alternate(found) {
  const distinct = [...new Map(found.map((each) => [each.address, each])).values()];
  const first = distinct.filter(({ family }) => family === found[0].family);
  const second = distinct.filter(({ family }) => family !== found[0].family);
  return distinct.flatMap((_, index) => [first[index], second[index]]).filter(Boolean);
}

/** @param {InstanceType<typeof StreamHandle>} handle @param {() => number} open @param {(failure?: Failure) => void} done */
function attempt(handle, open, done) {
  try {
    handle.adopt(open(), /** @type {Callback} */ (done));
  } catch (error) {
    nextTick(done, error);
  }
}

class Connector {
  /** @type {Error[]} */
  #errors = [];

  /** @param {NetSocket & { autoSelectFamilyAttemptedAddresses?: string[] }} socket @param {NetOptions} options */
  constructor(socket, options) {
    const { localAddress, localPort, port = 0, autoSelectFamily, autoSelectFamilyAttemptTimeout: timeout } = options;
    this.socket = socket;
    this.handle = socket._handle;
    this.options = options;
    this.host = options.host || 'localhost';
    validateString(this.host, 'options.host');
    if (localAddress && !isIP(localAddress)) throw invalidAddress(localAddress);
    if (localPort) validateNumber(localPort, 'options.localPort');
    if (typeof port !== 'number' && typeof port !== 'string') {
      throw invalidArgType('options.port', ['number', 'string'], port);
    }
    this.port = validatePort(port);
    this.triesAll = autoSelectFamily ?? defaults.getDefaultAutoSelectFamily();
    validateBoolean(this.triesAll, 'options.autoSelectFamily');
    this.attemptMs = defaults.attemptTimeout(
      /** @type {number | undefined} */ (timeout) ?? defaults.getDefaultAutoSelectFamilyAttemptTimeout(),
      'options.autoSelectFamilyAttemptTimeout',
    );
  }

  get #isWanted() {
    return this.socket.connecting && this.socket._handle === this.handle;
  }

  start() {
    const { host, options } = this;
    const family = isIP(host);
    if (family !== 0) return nextTick(() => this.#try([{ address: host, family }]));
    const dns = require('dns');
    const lookup = options.lookup ?? dns.lookup;
    validateFunction(lookup, 'options.lookup');
    const wanted = { IPv4: 4, IPv6: 6 }[/** @type {string} */ (options.family)] ?? options.family;
    const isOpen = wanted !== 4 && wanted !== 6;
    const query = { family: wanted, hints: options.hints || (isOpen ? dns.ADDRCONFIG : 0) };
    this.socket._host = host;
    if (isOpen && this.triesAll && !options.localAddress) {
      lookup(host, { ...query, all: true }, (/** @type {Error | null} */ error, /** @type {unknown} */ found) =>
        this.#onLookup(error, error ? [] : Array.isArray(found) ? found : [{}]),
      );
    } else {
      lookup(
        host,
        query,
        (/** @type {Error | null} */ error, /** @type {string} */ address, /** @type {number} */ family) =>
          this.#onLookup(error, [{ address, family }]),
      );
    }
  }

  /** @param {Error | null} error @param {Address[]} found */
  #onLookup(error, found) {
    const { socket, host, options } = this;
    if (error) socket.emit('lookup', error, undefined, undefined, host);
    else for (const { address, family } of found) socket.emit('lookup', null, address, family, host);
    if (!this.#isWanted) return;
    const valid = error ? [] : found.filter((each) => !faultOf(each, host, options.port));
    if (valid.length === 0) return nextTick(() => socket.destroy(error || faultOf(found[0] ?? {}, host, options.port)));
    if (valid.length > 1) socket.autoSelectFamilyAttemptedAddresses = [];
    socket._unrefTimer();
    this.#try(alternate(valid));
  }

  /** @param {Address[]} candidates */
  #try([{ address, family }, ...others]) {
    if (!this.#isWanted) return;
    const { socket, port, options } = this;
    let isOver = false;
    /** @type {unknown} */
    let timer;
    /** @param {Error} error */
    const moveOn = (error) => {
      isOver = true;
      this.#errors.push(error);
      if (others.length > 0) this.#try(others);
      else socket.destroy(this.#failure());
    };
    if (/** @type {AddressFilter | undefined} */ (socket.blockList)?.check(address, `ipv${family}`)) {
      return moveOn(codedError(Error, 'ERR_IP_BLOCKED', `IP is blocked by net.BlockList: ${address}`));
    }
    socket.autoSelectFamilyAttemptedAddresses?.push(`${address}:${port}`);
    socket.emit('connectionAttempt', address, port, family);
    if (!this.#isWanted) return;
    if (others.length > 0) {
      timer = setTimeout(() => {
        if (!this.#isWanted) return;
        socket.emit('connectionAttemptTimeout', address, port, family);
        moveOn(connectError({ code: 'ETIMEDOUT', errno: -110 }, address, port));
      }, this.attemptMs).unref();
    }
    const { localAddress, localPort } = options;
    attempt(
      /** @type {InstanceType<typeof StreamHandle>} */ (this.handle),
      () => sockets.connect(address, port, this.host, localAddress || undefined, localPort || undefined),
      (failure) => {
        clearTimeout(timer);
        if (isOver || !this.#isWanted) return;
        if (!failure) return socket._announceConnection();
        const error =
          failure.syscall === 'bind'
            ? connectError(failure, localAddress ?? (family === 4 ? '0.0.0.0' : '::'), localPort)
            : connectError(failure, address, port);
        socket.emit('connectionAttemptFailed', address, port, family, error);
        moveOn(error);
      },
    );
  }

  #failure() {
    const [first] = /** @type {Failure[]} */ (this.#errors);
    const isDenied = this.#errors.every(
      (/** @type {Error & { code?: string }} */ error) => error.code === 'ERR_ACCESS_DENIED',
    );
    if (this.#errors.length === 1 || isDenied) return first;
    return Object.assign(new AggregateError(this.#errors), { code: first.code });
  }
}

/** @param {NetSocket & { autoSelectFamilyAttemptedAddresses?: string[] }} socket @param {string} path */
function connectPath(socket, path) {
  validateString(path, 'options.path');
  const handle = socket._handle;
  attempt(
    /** @type {InstanceType<typeof StreamHandle>} */ (handle),
    () => sockets.connectPath(absoluteSocketPath(path)),
    (failure) => {
      if (socket._handle !== handle) return;
      if (failure) socket.destroy(connectError(failure, path));
      else socket._announceConnection();
    },
  );
}

/** @param {NetSocket & { autoSelectFamilyAttemptedAddresses?: string[] }} socket @param {unknown[]} args */
function connect(socket, args) {
  const [options, callback] = normalizeArgs(args);
  if (options.port === undefined && (options.path ?? undefined) === undefined) {
    throw missingArgs(['options', 'port', 'path']);
  }
  if (callback !== null) socket.once('connect', callback);
  if (socket.destroyed) {
    socket._handle = null;
    socket._undestroy();
  }
  socket.connecting = true;
  if (!socket._handle) socket._attachHandle(new StreamHandle());
  socket._unrefTimer();
  if (options.path) connectPath(socket, options.path);
  else new Connector(socket, options).start();
}

module.exports = { connect };
