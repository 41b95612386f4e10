const { callable } = require('internal/callable_class');
const { call, HostObject, start } = require('internal/crypto/bridge');
const { invalidThis } = require('internal/errors');

/** @type {WeakMap<object, InstanceType<typeof HostObject>>} */
const hosts = new WeakMap();

/** @param {object} party @param {InstanceType<typeof HostObject>} host */
function attach(party, host) {
  hosts.set(party, host);
  Object.defineProperty(party, 'verifyError', { value: host.use('verifyError'), enumerable: true });
}

/**
 * Gives a class methods that are those of its host object. The setters return the party, the rest their result.
 * @template {Function} T
 * @param {T} Class
 * @param {string[]} members
 */
function withMembers(Class, members) {
  for (const member of members) {
    const methods = {
      /** @this {object} @param {...unknown} args */
      [member](...args) {
        const host = hosts.get(this);
        if (host === undefined) throw invalidThis(Class.name);
        const result = host.use(member, ...args);
        return member.startsWith('set') ? this : result;
      },
    };
    Object.assign(Class.prototype, methods);
  }
  return callable(Class);
}

const COMMON = ['generateKeys', 'computeSecret', 'getPublicKey', 'getPrivateKey'];
const PARAMETERS = ['getPrime', 'getGenerator'];
const SETTERS = ['setPublicKey', 'setPrivateKey'];

const DiffieHellman = withMembers(
  class DiffieHellman extends Object {
    /** @param {...unknown} args a size or a prime, then a generator, each perhaps with an encoding */
    constructor(...args) {
      super();
      attach(this, new HostObject('createDiffieHellman', ...args));
    }
  },
  [...COMMON, ...PARAMETERS, ...SETTERS],
);

const DiffieHellmanGroup = withMembers(
  class DiffieHellmanGroup extends Object {
    /** @param {unknown} name */
    constructor(name) {
      super();
      attach(this, new HostObject('createDiffieHellmanGroup', name));
    }
  },
  [...COMMON, ...PARAMETERS],
);

const ECDH = withMembers(
  class ECDH extends Object {
    /** @param {unknown} curve */
    constructor(curve) {
      super();
      hosts.set(this, new HostObject('createECDH', curve));
    }

    /** @param {...unknown} args */
    static convertKey(...args) {
      return call('ECDH.convertKey', ...args);
    }
  },
  [...COMMON, ...SETTERS],
);

/** @param {'diffieHellman' | 'encapsulate' | 'decapsulate'} name @param {unknown[]} args @param {unknown} callback */
const nowOrLater = (name, args, callback) =>
  callback === undefined ? call(name, ...args) : start(name, args, callback);

/** @param {unknown} name */
const createDiffieHellmanGroup = (name) => new DiffieHellmanGroup(name);

module.exports = {
  DiffieHellman,
  DiffieHellmanGroup,
  ECDH,
  createDiffieHellman: (/** @type {unknown[]} */ ...args) => new DiffieHellman(...args),
  createDiffieHellmanGroup,
  createECDH: (/** @type {unknown} */ curve) => new ECDH(curve),
  decapsulate: (/** @type {unknown} */ key, /** @type {unknown} */ ciphertext, /** @type {unknown} */ callback) =>
    nowOrLater('decapsulate', [key, ciphertext], callback),
  diffieHellman: (/** @type {unknown} */ options, /** @type {unknown} */ callback) =>
    nowOrLater('diffieHellman', [options], callback),
  encapsulate: (/** @type {unknown} */ key, /** @type {unknown} */ callback) =>
    nowOrLater('encapsulate', [key], callback),
  getCurves: () => call('getCurves'),
  getDiffieHellman: createDiffieHellmanGroup,
};
