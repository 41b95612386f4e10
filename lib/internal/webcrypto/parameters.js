// Converts the arguments of SubtleCrypto as WebIDL says, and normalises algorithms as the Web Crypto API does.

const { classOf } = require('internal/class_of');
const { copyOf } = require('internal/crypto/shared');
const { codedError } = require('internal/errors');
const { hasBrand } = require('internal/util/brands');
const { slotsOf } = require('internal/webcrypto/key');
const { toSequence } = require('internal/webidl');

/** @template [Result=unknown] @typedef {(value: unknown, subject: string) => Result} Converter */
/**
 * Each algorithm has only its own members, which `normalize` has converted.
 * @typedef {Fields & { name: string, namedCurve: string, publicExponent: Uint8Array, hash: { name: string }, public: import('./key.js').Slots } &
 *   Record<'length' | 'tagLength' | 'outputLength', number> &
 *   Record<'counter' | 'iv' | 'context' | 'customization' | 'functionName', NodeBuffer>} Algorithm
 */

/** @param {string} name @param {string} message @param {unknown} [cause] @returns {Error} */
function failure(name, message, cause) {
  const { DOMException } = require('internal/dom_exception');
  return new DOMException(message, cause === undefined ? name : { name, cause });
}

/** @param {string} subject @param {string} problem */
const wrongType = (subject, problem, code = 'ERR_INVALID_ARG_TYPE') =>
  codedError(TypeError, code, `${subject} ${problem}`);

/** Bytes are copied at once, as the caller may change them before the work is done. @type {Converter<NodeBuffer>} */
function bytes(value, subject) {
  if (classOf(ArrayBuffer.isView(value) ? value.buffer : value) === 'ArrayBuffer')
    return copyOf(/** @type {ArrayBuffer} */ (value));
  if (ArrayBuffer.isView(value)) throw wrongType(subject, 'is a view on a SharedArrayBuffer, which is not allowed.');
  throw wrongType(subject, 'is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.');
}

/** @param {number} bits @returns {Converter<number>} */
const unsigned = (bits) => (value, subject) => {
  const number = Math.trunc(Number(value));
  if (!Number.isFinite(number)) throw wrongType(subject, 'is not a finite number.');
  if (number >= 0 && number < 2 ** bits) return number;
  throw wrongType(subject, `is outside the expected range of 0 to ${2 ** bits - 1}.`, 'ERR_OUT_OF_RANGE');
};
const count = unsigned(32);

/** @type {Converter<import('./key.js').Slots>} */
function key(value, subject) {
  if (!hasBrand(value, 'CryptoKey')) throw wrongType(subject, 'is not of type CryptoKey.');
  return slotsOf(/** @type {object} */ (value));
}

/** @param {string} type @param {string[]} choices @returns {Converter<string>} */
const enumeration = (type, choices) => (value, subject) => {
  const text = `${value}`;
  if (choices.includes(text)) return text;
  throw wrongType(subject, `'${text}' is not a valid enum value of type ${type}.`, 'ERR_INVALID_ARG_VALUE');
};

const format = enumeration('KeyFormat', [
  'raw',
  'raw-public',
  'raw-seed',
  'raw-secret',
  'raw-private',
  'pkcs8',
  'spki',
  'jwk',
]);

const USAGES = [
  ...['encrypt', 'decrypt', 'sign', 'verify', 'deriveKey', 'deriveBits', 'wrapKey', 'unwrapKey'],
  ...['encapsulateBits', 'decapsulateBits', 'encapsulateKey', 'decapsulateKey'],
];
const usage = enumeration('KeyUsage', USAGES);

/** @type {Converter<string[]>} */
const usages = (value, subject) => Array.from(new Set(toSequence(value, subject).map((item) => usage(item, subject))));

/** @param {Options} value @param {string} subject */
function jwk(value, subject) {
  if (value !== undefined && value !== null && Object(value) !== value)
    throw wrongType(subject, 'can not be converted to a dictionary');
  /** @type {Record<string, unknown>} */
  const result = {};
  for (const name of [
    'kty',
    'use',
    'alg',
    'crv',
    'x',
    'y',
    'd',
    'n',
    'e',
    'p',
    'q',
    'dp',
    'dq',
    'qi',
    'k',
    'pub',
    'priv',
  ])
    if (value?.[name] !== undefined) result[name] = `${value[name]}`;
  if (value?.ext !== undefined) result.ext = Boolean(value.ext);
  if (value?.key_ops !== undefined) result.key_ops = toSequence(value.key_ops, subject).map((item) => `${item}`);
  return result;
}

/** @type {Converter} */
function hash(value) {
  const { name } = normalize(value, 'digest');
  if (name.startsWith('cSHAKE')) throw failure('NotSupportedError', 'Unrecognized algorithm name');
  return { name };
}

/** @type {Converter} */
const text = (value) => `${value}`;

/** A dictionary's members; those whose names end in `?` may be left out. @typedef {Record<string, Converter>} Members */

/** @param {string[]} names @param {Members} [members] @returns {Record<string, Members>} */
const each = (names, members = {}) => Object.fromEntries(names.map((name) => [name, members]));

const RSA = ['RSASSA-PKCS1-v1_5', 'RSA-PSS', 'RSA-OAEP'];
const EC = ['ECDSA', 'ECDH'];
const MODERN_CURVES = ['Ed25519', 'Ed448', 'X25519', 'X448'];
const AES = ['AES-CTR', 'AES-CBC', 'AES-GCM', 'AES-OCB', 'AES-KW'];
const CHACHA = 'ChaCha20-Poly1305';
const ARGON2 = ['Argon2d', 'Argon2i', 'Argon2id'];
const KDFS = ['HKDF', 'PBKDF2', ...ARGON2];
const KMAC = ['KMAC128', 'KMAC256'];
const ML_DSA = ['ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87'];
const ML_KEM = ['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024'];

const sizedSecrets = {
  ...each(AES, { length: unsigned(16) }),
  ...each(KMAC, { 'length?': count }),
  [CHACHA]: {},
  HMAC: { hash, 'length?': count },
};
const ciphers = {
  'RSA-OAEP': { 'label?': bytes },
  'AES-CTR': { counter: bytes, length: unsigned(8) },
  'AES-CBC': { iv: bytes },
  ...each(['AES-GCM', 'AES-OCB', CHACHA], { iv: bytes, 'additionalData?': bytes, 'tagLength?': unsigned(8) }),
};

/** The algorithms that each operation has, with their parameters. @type {Record<string, Record<string, Members>>} */
const OPERATIONS = {
  digest: {
    ...each(['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512', 'SHA3-256', 'SHA3-384', 'SHA3-512']),
    ...each(['cSHAKE128', 'cSHAKE256'], {
      'length?': count,
      'outputLength?': count,
      'functionName?': bytes,
      'customization?': bytes,
    }),
  },
  generateKey: {
    ...each(RSA, { modulusLength: count, publicExponent: bytes, hash }),
    ...each(EC, { namedCurve: text }),
    ...each([...MODERN_CURVES, ...ML_DSA, ...ML_KEM]),
    ...sizedSecrets,
  },
  importKey: {
    ...each(RSA, { hash }),
    ...each(EC, { namedCurve: text }),
    ...each([...MODERN_CURVES, ...ML_DSA, ...ML_KEM, ...AES, CHACHA, ...KDFS]),
    ...each(KMAC, { 'length?': count }),
    HMAC: sizedSecrets.HMAC,
  },
  keyLength: { ...sizedSecrets, ...each(KDFS) },
  sign: {
    ...each(['RSASSA-PKCS1-v1_5', 'Ed25519', 'HMAC']),
    'RSA-PSS': { saltLength: count },
    ECDSA: { hash },
    ...each(['Ed448', ...ML_DSA], { 'context?': bytes }),
    ...each(KMAC, { 'length?': count, 'outputLength?': count, 'customization?': bytes }),
  },
  encapsulate: each(ML_KEM),
  encrypt: ciphers,
  wrapKey: { ...ciphers, 'AES-KW': {} },
  deriveBits: {
    ...each(['ECDH', 'X25519', 'X448'], { public: key }),
    HKDF: { hash, salt: bytes, info: bytes },
    PBKDF2: { hash, salt: bytes, iterations: count },
    ...each(ARGON2, {
      ...{ nonce: bytes, parallelism: count, memory: count, passes: count },
      ...{ 'version?': unsigned(8), 'secretValue?': bytes, 'associatedData?': bytes },
    }),
  },
};

/** @param {unknown} given @param {string} operation @returns {Algorithm} */
function normalize(given, operation) {
  const source = /** @type {Fields} */ (Object(given) === given ? given : { name: `${given}` });
  /** @param {string} member */
  const missing = (member) =>
    wrongType('passed algorithm', `can not be converted because '${member}' is required.`, 'ERR_MISSING_OPTION');
  if (source.name === undefined) throw missing('name');
  const wanted = `${source.name}`.toUpperCase();
  const name = Object.keys(OPERATIONS[operation]).find((known) => known.toUpperCase() === wanted);
  if (name === undefined) throw failure('NotSupportedError', 'Unrecognized algorithm name');
  /** @type {Algorithm} */
  const algorithm = /** @type {Algorithm} */ ({ name });
  for (const [declared, convert] of Object.entries(OPERATIONS[operation][name])) {
    const member = declared.endsWith('?') ? declared.slice(0, -1) : declared;
    const value = source[member];
    if (value !== undefined) algorithm[member] = convert(value, `'${member}' of '${name}'`);
    else if (member === declared) throw missing(member);
  }
  return algorithm;
}

/** OpenSSL's name for a hash. @param {{ name: string }} hash */
const digestName = ({ name }) => name.replace('SHA-', 'sha').replace('cSHAKE', 'shake').toLowerCase();

module.exports = {
  AES,
  CHACHA,
  KDFS,
  KMAC,
  ML_DSA,
  ML_KEM,
  bytes,
  count,
  digestName,
  failure,
  format,
  jwk: /** @type {Converter<Fields>} */ (jwk),
  key,
  normalize,
  usages,
};
