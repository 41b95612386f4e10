const { keyLengthOf } = require('internal/webcrypto/generate');
const { curveOf, KINDS } = require('internal/webcrypto/kinds');
const { KDFS, normalize } = require('internal/webcrypto/parameters');

/** The operation whose algorithms each method shares. @type {Record<string, string>} */
const OPERATION_OF = {
  ...{ encrypt: 'encrypt', decrypt: 'encrypt', sign: 'sign', verify: 'sign', digest: 'digest' },
  ...{ generateKey: 'generateKey', importKey: 'importKey', wrapKey: 'wrapKey', unwrapKey: 'wrapKey' },
  ...{ deriveBits: 'deriveBits', deriveKey: 'deriveBits' },
  ...{ encapsulateBits: 'encapsulate', encapsulateKey: 'encapsulate' },
  ...{ decapsulateBits: 'encapsulate', decapsulateKey: 'encapsulate' },
};

/** @param {unknown} algorithm */
function kindNameOf(algorithm) {
  const wanted = `${/** @type {Options} */ (algorithm)?.name ?? algorithm}`.toUpperCase();
  return Object.keys(KINDS).find((name) => name.toUpperCase() === wanted);
}

/** @param {string} method @param {unknown} given @param {unknown} extra @returns {boolean} */
function check(method, given, extra) {
  if (method === 'exportKey' || method === 'getPublicKey') {
    const name = kindNameOf(given);
    return name !== undefined && (method === 'exportKey' ? !KDFS.includes(name) : KINDS[name].private !== undefined);
  }
  if (!Object.hasOwn(OPERATION_OF, method)) return false;
  const algorithm = normalize(given, OPERATION_OF[method]);
  if (algorithm.namedCurve !== undefined) curveOf(algorithm);
  if (algorithm.name.startsWith('Argon2') && !internalBinding('crypto').has('argon2Sync')) return false;
  if (algorithm.name.startsWith('ML-') && !internalBinding('crypto').has('encapsulate')) return false;
  if (method.endsWith('capsulateKey')) return check('importKey', extra, null);
  if (method === 'generateKey' && KINDS[algorithm.name].secret) keyLengthOf(algorithm);
  if (method === 'wrapKey') return check('exportKey', extra, null);
  if (method === 'unwrapKey') return check('importKey', extra, null);
  if (method === 'deriveKey') return check('deriveBits', given, keyLengthOf(normalize(extra, 'keyLength')));
  return (
    method !== 'deriveBits' ||
    algorithm.public !== undefined ||
    (extra !== null && /** @type {number} */ (extra) % 8 === 0)
  );
}

/** @param {string} method @param {unknown} algorithm @param {unknown} lengthOrAlgorithm */
function supports(method, algorithm, lengthOrAlgorithm) {
  try {
    return check(method, algorithm, lengthOrAlgorithm);
  } catch {
    return false;
  }
}

module.exports = { supports };
