// Signatures, digests and derivations of the Web Crypto API, in terms of the `crypto` module's.

const { Buffer } = require('buffer');
const { digestName, failure } = require('internal/webcrypto/parameters');

/** @typedef {import('./parameters.js').Algorithm} Algorithm */
/** @typedef {import('./key.js').Slots} Key */

const bridge = () => require('internal/crypto/bridge');
const hashes = () => require('internal/crypto/hash');

/** @param {unknown} cause */
function operationError(cause) {
  if (/** @type {Options} */ (cause)?.code === 'ERR_MINIRT_UNSUPPORTED')
    return failure('NotSupportedError', /** @type {Error} */ (cause).message, cause);
  return failure('OperationError', 'The operation failed for an operation-specific reason', cause);
}

/** @param {import('../crypto/bridge.js').FunctionName} name @param {...unknown} args */
async function onHost(name, ...args) {
  try {
    return await bridge().callLater(name, ...args);
  } catch (error) {
    throw operationError(error);
  }
}

/** @param {Key} key @param {string} type */
function requireType(key, type, message = `Key must be a ${type} key`) {
  if (key.keyObject.type !== type) throw failure('InvalidAccessError', message);
}

/** @param {Algorithm} algorithm @param {unknown} data */
function digest(algorithm, data) {
  const { name, length, outputLength = length, functionName, customization } = algorithm;
  if (!name.startsWith('cSHAKE')) return hashes().hash(digestName(algorithm), data, 'buffer');
  if (outputLength % 8 !== 0 || functionName?.length > 0 || customization?.length > 0)
    throw failure('NotSupportedError', `${name} takes a length in whole bytes, and no functionName or customization`);
  return hashes().hash(digestName(algorithm), data, { outputEncoding: 'buffer', outputLength: outputLength / 8 });
}

/** The first and the third argument of `crypto.sign` and `crypto.verify`. @param {Algorithm} algorithm @param {Key} key */
function signatureArguments({ name, hash, saltLength, context }, { keyObject: key, algorithm }) {
  if (name === 'ECDSA') return [digestName(hash), { key, dsaEncoding: 'ieee-p1363' }];
  if (!name.startsWith('RSA')) return [null, context?.length > 0 ? { key, context } : key];
  const padding = require('internal/constants').crypto.RSA_PKCS1_PSS_PADDING;
  return [digestName(algorithm.hash), name === 'RSA-PSS' ? { key, padding, saltLength } : key];
}

/** @param {Algorithm} algorithm @param {Key} key @param {Uint8Array} data @returns {Uint8Array} */
function authenticate({ name, length, outputLength = length, customization }, key, data) {
  if (name === 'HMAC')
    return /** @type {NodeBuffer} */ (
      hashes().createHmac(digestName(key.algorithm.hash), key.keyObject, {}).update(data).digest()
    );
  if (outputLength === undefined)
    throw require('internal/errors').codedError(
      TypeError,
      'ERR_MISSING_OPTION',
      `'outputLength' is required in ${name}`,
    );
  if (outputLength % 8 > 0) throw failure('NotSupportedError', 'Unsupported KmacParams outputLength');
  // Only some hosts have KMAC, and only in a form that cannot be held to a time limit.
  const { kmac128, kmac256 } = require('vendor/keccak');
  const options = { dkLen: outputLength / 8, personalization: customization };
  return (name === 'KMAC128' ? kmac128 : kmac256)(key.keyObject.export(), data, options);
}

/** @param {Algorithm} algorithm @param {Key} key @param {Uint8Array} data */
function sign(algorithm, key, data) {
  if (key.keyObject.type === 'secret') return authenticate(algorithm, key, data);
  const [hash, options] = signatureArguments(algorithm, key);
  return onHost('sign', hash, data, options);
}

/** @param {Algorithm} algorithm @param {Key} key @param {Uint8Array} signature @param {Uint8Array} data */
function verify(algorithm, key, signature, data) {
  if (key.keyObject.type === 'secret') {
    const expected = authenticate(algorithm, key, data);
    return expected.length === signature.length && bridge().call('timingSafeEqual', expected, signature);
  }
  if (algorithm.name === 'ECDSA' && signature.length !== 2 * Math.ceil(Number(key.algorithm.namedCurve.slice(2)) / 8))
    return false;
  const [hash, options] = signatureArguments(algorithm, key);
  return onHost('verify', hash, data, options, signature);
}

/** @param {Algorithm} algorithm @param {Key} key @param {number | null} length */
async function agree({ public: peer }, key, length) {
  requireType(peer, 'public', 'algorithm.public must be a public key');
  if (peer.algorithm.name !== key.algorithm.name) throw failure('InvalidAccessError', 'key algorithm mismatch');
  if (peer.algorithm.namedCurve !== key.algorithm.namedCurve)
    throw failure('InvalidAccessError', 'Named curve mismatch');
  const secret = /** @type {NodeBuffer} */ (
    await onHost('diffieHellman', { privateKey: key.keyObject, publicKey: peer.keyObject })
  );
  if (length === null) return secret;
  if (length > secret.length * 8) throw failure('OperationError', 'derived bit length is too small');
  if (length % 8 > 0) secret[length >> 3] &= 0xff00 >> (length % 8);
  return secret.subarray(0, Math.ceil(length / 8));
}

const ARGON2_VERSION = 0x13;

/** @param {Algorithm} algorithm @param {Key} key @param {number | null} length in bits */
async function deriveBits(algorithm, key, length) {
  if (algorithm.public !== undefined) return agree(algorithm, key, length);
  const { name, hash, salt, info, iterations } = algorithm;
  if (length === null) throw failure('OperationError', 'length cannot be null');
  if (length % 8 > 0) throw failure('OperationError', 'length must be a multiple of 8');
  if (iterations === 0) throw failure('OperationError', 'iterations cannot be zero');
  if (length === 0 && hash !== undefined) return Buffer.alloc(0);
  const secret = key.keyObject.export();
  if (name === 'HKDF') return Buffer.from(await onHost('hkdfSync', digestName(hash), secret, salt, info, length / 8));
  if (name === 'PBKDF2') return onHost('pbkdf2Sync', secret, salt, iterations, length / 8, digestName(hash));
  const { version = ARGON2_VERSION, nonce, parallelism, memory, passes, secretValue, associatedData } = algorithm;
  if (version !== ARGON2_VERSION) throw failure('OperationError', `${version} is not a valid Argon2 version`);
  const inputs = { message: secret, nonce, secret: secretValue, associatedData };
  return onHost('argon2Sync', name.toLowerCase(), { ...inputs, parallelism, memory, passes, tagLength: length / 8 });
}

module.exports = { deriveBits, digest, onHost, operationError, requireType, sign, verify };
