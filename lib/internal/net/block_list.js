const { invalidArgType, invalidArgValue } = require('internal/errors');
const { isIPv4, isIPv6 } = require('internal/net/ip');
const { SocketAddress, toBits } = require('internal/net/socket_address');
const { validateInt32, validateString } = require('internal/validators');

/** @typedef {InstanceType<typeof SocketAddress>} Parsed */

/** @param {unknown} address @param {string} name @param {unknown} family @returns {Parsed} */
function parse(address, name, family) {
  if (SocketAddress.isSocketAddress(address)) return address;
  validateString(address, name);
  validateString(family, 'family');
  return new SocketAddress({ address, family });
}

/** @param {Parsed} parsed */
const label = ({ family, address }) => `${family === 'ipv4' ? 'IPv4' : 'IPv6'} ${address}`;

class BlockList {
  /** Newest first. @type {{ text: string, first: bigint, last: bigint }[]} */
  #rules = [];

  /** @param {unknown} address */
  addAddress(address, family = 'ipv4') {
    const parsed = parse(address, 'address', family);
    const bits = toBits(parsed.address);
    this.#rules.unshift({ text: `Address: ${label(parsed)}`, first: bits, last: bits });
  }

  /** @param {unknown} start @param {unknown} end */
  addRange(start, end, family = 'ipv4') {
    const from = parse(start, 'start', family);
    const to = parse(end, 'end', family);
    const rule = { text: `Range: ${label(from)}-${to.address}`, first: toBits(from.address), last: toBits(to.address) };
    if (rule.first > rule.last) throw invalidArgValue('start', from, 'must come before end');
    this.#rules.unshift(rule);
  }

  /** @param {unknown} network @param {number} prefix */
  addSubnet(network, prefix, family = 'ipv4') {
    const parsed = parse(network, 'network', family);
    const width = parsed.family === 'ipv4' ? 32 : 128;
    validateInt32(prefix, 'prefix', 0, width);
    const mask = (1n << BigInt(width - prefix)) - 1n;
    const last = toBits(parsed.address) | mask;
    this.#rules.unshift({ text: `Subnet: ${label(parsed)}/${prefix}`, first: last - mask, last });
  }

  /** @param {unknown} address */
  check(address, family = 'ipv4') {
    if (SocketAddress.isSocketAddress(address)) return this.#covers(address.address);
    validateString(address, 'address');
    validateString(family, 'family');
    const isValid = { ipv4: isIPv4, ipv6: isIPv6 }[family.toLowerCase()];
    return isValid?.(address) === true && this.#covers(address);
  }

  /** @param {string} address */
  #covers(address) {
    const bits = toBits(address);
    return this.#rules.some(({ first, last }) => bits >= first && bits <= last);
  }

  get rules() {
    return this.#rules.map(({ text }) => text);
  }

  toJSON() {
    return this.rules;
  }

  /** @param {unknown} data */
  fromJSON(data) {
    const rules = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(rules) || rules.some((rule) => typeof rule !== 'string')) {
      throw invalidArgType('data', ['string', 'string[]'], data);
    }
    for (const rule of rules) {
      const [, kind, family, first, second] = /^(\w+): (IPv[46]) ([\da-f:.]+)(?:[-/]([\da-f:.]+))?$/i.exec(rule) ?? [];
      if (kind === 'Address') this.addAddress(first, family);
      else if (kind === 'Range') this.addRange(first, second, family);
      else if (kind === 'Subnet') this.addSubnet(first, Number(second), family);
    }
  }

  /** @param {number} depth @param {unknown} options @param {Function} inspect */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `BlockList ${inspect({ rules: this.rules }, options)}`;
  }

  /** @param {unknown} value */
  static isBlockList(value) {
    return Object(value) === value && #rules in /** @type {object} */ (value);
  }
}

/** @param {unknown} value */
function validateBlockList(value) {
  if (!BlockList.isBlockList(value)) throw invalidArgType('options.blockList', 'net.BlockList', value);
  return value;
}

require('internal/webidl').forbidCloning(BlockList);

module.exports = { BlockList, validateBlockList };
