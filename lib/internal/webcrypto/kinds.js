// What each algorithm's keys are like: their type, what they may be used for, and their names in a JSON Web Key.

const { AES, CHACHA, failure, KDFS, KMAC, ML_DSA, ML_KEM } = require('internal/webcrypto/parameters');

/** @typedef {import('./parameters.js').Algorithm} Algorithm */
/** @typedef {{ keyType: string, kty: string, use: string, secret?: string[], public?: string[], private?: string[] }} Kind */

const SIGNING = { use: 'sig', public: ['verify'], private: ['sign'] };
const AGREEING = { use: 'enc', public: [], private: ['deriveKey', 'deriveBits'] };
const ENCAPSULATING = {
  use: 'enc',
  public: ['encapsulateKey', 'encapsulateBits'],
  private: ['decapsulateKey', 'decapsulateBits'],
};
const SECRET = { keyType: 'secret', kty: 'oct', use: 'enc' };
const CIPHER = { ...SECRET, secret: ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'] };

/** @type {Record<string, Kind>} */
const KINDS = {
  'RSASSA-PKCS1-v1_5': { keyType: 'rsa', kty: 'RSA', ...SIGNING },
  'RSA-PSS': { keyType: 'rsa', kty: 'RSA', ...SIGNING },
  'RSA-OAEP': {
    keyType: 'rsa',
    kty: 'RSA',
    use: 'enc',
    public: ['encrypt', 'wrapKey'],
    private: ['decrypt', 'unwrapKey'],
  },
  ECDSA: { keyType: 'ec', kty: 'EC', ...SIGNING },
  ECDH: { keyType: 'ec', kty: 'EC', ...AGREEING },
  Ed25519: { keyType: 'ed25519', kty: 'OKP', ...SIGNING },
  Ed448: { keyType: 'ed448', kty: 'OKP', ...SIGNING },
  X25519: { keyType: 'x25519', kty: 'OKP', ...AGREEING },
  X448: { keyType: 'x448', kty: 'OKP', ...AGREEING },
  ...Object.fromEntries([...AES, CHACHA].map((name) => [name, CIPHER])),
  'AES-KW': { ...SECRET, secret: ['wrapKey', 'unwrapKey'] },
  ...Object.fromEntries(['HMAC', ...KMAC].map((name) => [name, { ...SECRET, use: 'sig', secret: ['sign', 'verify'] }])),
  ...Object.fromEntries(ML_DSA.map((name) => [name, { keyType: name.toLowerCase(), kty: 'AKP', ...SIGNING }])),
  ...Object.fromEntries(ML_KEM.map((name) => [name, { keyType: name.toLowerCase(), kty: 'AKP', ...ENCAPSULATING }])),
  ...Object.fromEntries(KDFS.map((name) => [name, { ...SECRET, secret: ['deriveKey', 'deriveBits'] }])),
};

/** @type {Record<string, { name: string, signs: string, spkiId: string }>} */
const CURVES = {
  'P-256': { name: 'prime256v1', signs: 'ES256', spkiId: '06082a8648ce3d030107' },
  'P-384': { name: 'secp384r1', signs: 'ES384', spkiId: '06052b81040022' },
  'P-521': { name: 'secp521r1', signs: 'ES512', spkiId: '06052b81040023' },
};

/** @param {Algorithm} algorithm */
function curveOf({ namedCurve }) {
  if (!Object.hasOwn(CURVES, namedCurve)) throw failure('NotSupportedError', 'Unrecognized namedCurve');
  return CURVES[namedCurve];
}

/** @param {string} name @param {string[]} usages @param {string[]} [allowed] */
function checkUsages(name, usages, allowed = []) {
  if (usages.every((usage) => allowed.includes(usage))) return;
  const article = name.includes('MAC') ? '' : name.startsWith('AES') ? 'an ' : 'a ';
  throw failure('SyntaxError', `Unsupported key usage for ${article}${name.startsWith('AES') ? 'AES' : name} key`);
}

/** The `alg` of a JSON Web Key, where one is registered. @param {Algorithm} algorithm @returns {string | undefined} */
function jwkAlgorithmOf({ name, hash, length }) {
  const size = /^SHA-(\d+)$/.exec(hash?.name ?? '')?.[1];
  if (name.startsWith('AES')) return `A${length}${name.slice(4)}`;
  if (name === CHACHA) return 'C20P';
  if (name.startsWith('Ed') || name.startsWith('ML-')) return name;
  if (KMAC.includes(name)) return `K${name.slice(4)}`;
  if (size === undefined) return undefined;
  if (name === 'RSA-OAEP') return size === '1' ? name : `${name}-${size}`;
  return (name === 'HMAC' ? 'HS' : name === 'RSA-PSS' ? 'PS' : 'RS') + size;
}

/** Whether plain `raw` names this format too. Algorithms that came after the longer names have only those. @param {string} name */
const takesPlainRaw = (name) => !/^(AES-OCB|ChaCha|Argon2|KMAC|ML-)/.test(name);

module.exports = { KINDS, checkUsages, curveOf, jwkAlgorithmOf, takesPlainRaw };
