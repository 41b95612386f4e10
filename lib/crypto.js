// Hashes and random values load with this module. The rest loads piece by piece on first use.

const { createHash, createHmac, getHashes, hash, Hash, Hmac } = require('internal/crypto/hash');
const random = require('internal/crypto/random');
const { unsupported } = require('internal/errors');
const { defineLazy, defineLazyExports } = require('internal/lazy');
const { deprecate } = require('internal/util/deprecate');

/** @type {Record<string, string[]>} */
const LAZY_EXPORTS = {
  'internal/crypto/certificates': ['Certificate', 'X509Certificate'],
  'internal/crypto/cipher': [
    ...['Cipheriv', 'Decipheriv', 'createCipheriv', 'createDecipheriv', 'getCipherInfo', 'getCiphers'],
    ...['privateDecrypt', 'privateEncrypt', 'publicDecrypt', 'publicEncrypt'],
  ],
  'internal/crypto/derivation': [
    ...['argon2', 'checkPrime', 'generateKey', 'generateKeyPair', 'generatePrime', 'hkdf', 'pbkdf2', 'scrypt'],
  ].flatMap((name) => [name, `${name}Sync`]),
  'internal/crypto/exchange': [
    ...['DiffieHellman', 'DiffieHellmanGroup', 'ECDH', 'createDiffieHellman', 'createDiffieHellmanGroup', 'createECDH'],
    ...['decapsulate', 'diffieHellman', 'encapsulate', 'getCurves', 'getDiffieHellman'],
  ],
  'internal/crypto/keys': ['KeyObject', 'createPrivateKey', 'createPublicKey', 'createSecretKey'],
  'internal/crypto/signature': ['Sign', 'Verify', 'createSign', 'createVerify', 'sign', 'verify'],
};

const bridge = () => require('internal/crypto/bridge');
const getFips = () => bridge().call('getFips');

/** These would act on the whole host. @param {string} name */
const refusing = (name) => () => {
  throw unsupported(`crypto.${name}()`);
};
const setFips = refusing('setFips');

const crypto = {
  ...random,
  Hash: deprecate(Hash, 'crypto.Hash constructor is deprecated.', 'DEP0179'),
  Hmac: deprecate(Hmac, 'crypto.Hmac constructor is deprecated.', 'DEP0181'),
  createHash,
  createHmac,
  getFips,
  getHashes,
  hash,
  secureHeapUsed: refusing('secureHeapUsed'),
  setEngine: refusing('setEngine'),
  setFips,
  timingSafeEqual: (/** @type {unknown} */ a, /** @type {unknown} */ b) => bridge().call('timingSafeEqual', a, b),
};

defineLazyExports(crypto, LAZY_EXPORTS, () => true);
Object.defineProperty(crypto, 'constants', {
  enumerable: true,
  get() {
    /** @type {Record<string, unknown>} */
    const constants = require('internal/constants').crypto;
    constants.defaultCipherList ??= constants.defaultCoreCipherList;
    return constants;
  },
});
defineLazy(crypto, 'webcrypto', () => require('internal/webcrypto/crypto').crypto);
defineLazy(crypto, 'subtle', () => require('internal/webcrypto/crypto').crypto.subtle);
for (const alias of ['prng', 'pseudoRandomBytes', 'rng']) defineLazy(crypto, alias, () => random.randomBytes, false);
Object.defineProperty(crypto, 'fips', { get: getFips, set: setFips });

module.exports = crypto;
