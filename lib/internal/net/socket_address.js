const { codedError, invalidArgValue } = require('internal/errors');
const { validatePort } = require('internal/net/errors');
const { isIPv4, isIPv6 } = require('internal/net/ip');
const { validateObject, validateString, validateUint32 } = require('internal/validators');

const MAPPED_IPV4 = 0xffffn << 32n;

/** @param {string} host @returns {string} */
const canonicalHost = (host) => new (require('url').URL)(`http://${host}`).hostname;

/** The 128 bits of a valid address, with IPv4 in its mapped form. @param {string} address */
function toBits(address) {
  if (isIPv4(address)) return address.split('.').reduce((bits, part) => (bits << 8n) | BigInt(part), 0xffffn);
  const halves = canonicalHost(`[${address.split('%')[0]}]`)
    .slice(1, -1)
    .split('::');
  const [head, tail = []] = halves.map((half) => (half === '' ? [] : half.split(':')));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail];
  return BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`);
}

/** @param {bigint} bits */
const isMappedIPv4 = (bits) => bits >> 32n === MAPPED_IPV4 >> 32n;

/** @param {string} address */
function canonicalIPv6(address) {
  const bits = toBits(address);
  if (isMappedIPv4(bits)) return `::ffff:${canonicalHost(`${bits - MAPPED_IPV4}`)}`;
  return canonicalHost(`[${address.split('%')[0]}]`).slice(1, -1);
}

class SocketAddress {
  #fields;

  /** @param {unknown} [options] */
  constructor(options = {}) {
    validateObject(options, 'options');
    const { family: named = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family =
      typeof (/** @type {string | undefined} */ (named)?.toLowerCase) === 'function'
        ? /** @type {string} */ (named).toLowerCase()
        : named;
    if (family !== 'ipv4' && family !== 'ipv6') throw invalidArgValue('options.family', named);
    const { address = family === 'ipv4' ? '127.0.0.1' : '::' } = options;
    validateString(address, 'options.address');
    validateUint32(flowlabel, 'options.flowlabel');
    const checkedPort = validatePort(port, 'options.port');
    if (!(family === 'ipv4' ? isIPv4 : isIPv6)(address))
      throw codedError(Error, 'ERR_INVALID_ADDRESS', 'Invalid socket address');
    this.#fields = {
      address: family === 'ipv4' ? address : canonicalIPv6(address),
      port: checkedPort,
      family,
      flowlabel: family === 'ipv4' ? 0 : flowlabel & 0xfffff,
    };
  }

  /** @returns {string} */
  get address() {
    return this.#fields.address;
  }

  get port() {
    return this.#fields.port;
  }

  get family() {
    return this.#fields.family;
  }

  get flowlabel() {
    return this.#fields.flowlabel;
  }

  toJSON() {
    return { ...this.#fields };
  }

  /** @param {number} depth @param {unknown} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `SocketAddress ${inspect(this.#fields, options)}`;
  }

  /** @param {unknown} value @returns {value is SocketAddress} */
  static isSocketAddress(value) {
    return Object(value) === value && #fields in /** @type {object} */ (value);
  }

  /** @param {string} input */
  static parse(input) {
    validateString(input, 'input');
    try {
      const { hostname, port } = new (require('url').URL)(`socket://${input}`);
      if (hostname[0] !== '[') return new SocketAddress({ address: canonicalHost(hostname), port: +port });
      return new SocketAddress({ address: hostname.slice(1, -1), port: +port, family: 'ipv6' });
    } catch {
      return undefined;
    }
  }
}

require('internal/webidl').forbidCloning(SocketAddress);

module.exports = { SocketAddress, toBits };
