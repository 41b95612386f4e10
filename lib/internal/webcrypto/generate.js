const { createSecretKey } = require('internal/crypto/keys');
const { randomBytes } = require('internal/crypto/random');
const { describe } = require('internal/webcrypto/import');
const { createCryptoKey } = require('internal/webcrypto/key');
const { checkUsages, curveOf, KINDS } = require('internal/webcrypto/kinds');
const { onHost } = require('internal/webcrypto/operations');
const { CHACHA, failure, KDFS } = require('internal/webcrypto/parameters');

/** @typedef {import('./parameters.js').Algorithm} Algorithm */

/** @type {Record<string, number>} */
const BLOCK_BITS = { 'SHA-1': 512, 'SHA-256': 512, 'SHA-384': 1024, 'SHA-512': 1024 };

/** The bits in a secret key for an algorithm, or null where any number will do. @param {Algorithm} algorithm */
function keyLengthOf({ name, length, hash }) {
  if (KDFS.includes(name)) return null;
  if (name === CHACHA) return 256;
  if (!name.includes('MAC')) {
    if (length === 128 || length === 192 || length === 256) return length;
    throw failure('OperationError', 'AES key length must be 128, 192, or 256 bits');
  }
  const member = `${name[0]}macKeyGenParams.length`;
  if (length === 0) throw failure('OperationError', `${member} cannot be 0`);
  if (length % 8 > 0) throw failure('NotSupportedError', `Unsupported ${member}`);
  const bits = length ?? (hash ? BLOCK_BITS[hash.name] : Number(name.slice(4)));
  if (bits === undefined) throw failure('NotSupportedError', 'Explicit algorithm length member is required');
  return bits;
}

/** @param {Algorithm} algorithm */
function pairOptionsOf(algorithm) {
  const { keyType } = KINDS[algorithm.name];
  if (keyType === 'ec') return { namedCurve: curveOf(algorithm).name };
  if (keyType !== 'rsa') return {};
  const publicExponent = Number.parseInt(
    `0${/** @type {NodeBuffer} */ (algorithm.publicExponent).toString('hex')}`,
    16,
  );
  if (publicExponent >= 2 ** 32)
    throw failure('OperationError', 'The publicExponent must be equivalent to an unsigned 32-bit value');
  if (publicExponent < 3 || publicExponent % 2 === 0)
    throw failure('OperationError', 'The publicExponent must be odd and at least 3');
  return { modulusLength: algorithm.modulusLength, publicExponent };
}

/** @param {Algorithm} algorithm @param {boolean} extractable @param {string[]} usages */
async function generateKey(algorithm, extractable, usages) {
  const kind = KINDS[algorithm.name];
  const hiddenUsages = kind.secret ?? kind.private ?? [];
  checkUsages(algorithm.name, usages, [...hiddenUsages, ...(kind.public ?? [])]);
  const options = kind.secret ? keyLengthOf(algorithm) : pairOptionsOf(algorithm);
  if (!usages.some((usage) => hiddenUsages.includes(usage)))
    throw failure('SyntaxError', 'Usages cannot be empty when creating a key.');

  /** @param {KeyMaterial} keyObject */
  const toCryptoKey = (keyObject) => {
    const isPublic = keyObject.type === 'public';
    return createCryptoKey({
      keyObject,
      algorithm: /** @type {Algorithm} */ (describe(algorithm, keyObject)),
      extractable: extractable || isPublic,
      usages: usages.filter((usage) => hiddenUsages.includes(usage) !== isPublic),
    });
  };
  if (kind.secret) return toCryptoKey(createSecretKey(randomBytes(/** @type {number} */ (options) / 8)));
  const { publicKey, privateKey } = /** @type {Record<string, KeyMaterial>} */ (
    await onHost('generateKeyPairSync', kind.keyType, options)
  );
  return { publicKey: toCryptoKey(publicKey), privateKey: toCryptoKey(privateKey) };
}

module.exports = { generateKey, keyLengthOf };
