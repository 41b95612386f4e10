// The bare forms of ML-DSA and ML-KEM keys, which `crypto` reads and writes only inside SPKI and PKCS #8 (RFC 9881).

const { Buffer } = require('buffer');
const { createPrivateKey, createPublicKey } = require('internal/crypto/keys');
const { derElement } = require('internal/webcrypto/der');
const { failure, ML_DSA, ML_KEM } = require('internal/webcrypto/parameters');

/** @typedef {{ export(options: object): { toString(encoding: string): string } }} KeyObject */

const NIST_ALGORITHMS = '060960864801650304';
const SPKI_HEADER_BYTES = 22;
/** The seed alone, or in front of the expanded key. */
const SEED = new RegExp(`^.*?${NIST_ALGORITHMS}....04(?:..80|82....3082....04)(?:20(.{64})|40(.{128}))`);

/** @param {string} name */
function identifierOf(name) {
  const arcs = ML_DSA.includes(name) ? `031${ML_DSA.indexOf(name) + 1}` : `040${ML_KEM.indexOf(name) + 1}`;
  return derElement(0x30, NIST_ALGORITHMS + arcs);
}

/** @param {string} name @param {string} seed in hex */
const pkcs8Of = (name, seed) =>
  Buffer.from(derElement(0x30, `020100${identifierOf(name)}${derElement(4, derElement(0x80, seed))}`), 'hex');

/** @param {string} name @param {string} bytes in hex */
function fromRawPublic(name, bytes) {
  const key = Buffer.from(derElement(0x30, identifierOf(name) + derElement(3, `00${bytes}`)), 'hex');
  return createPublicKey({ key, format: 'der', type: 'spki' });
}

/** @param {string} name @param {string} seed in hex */
const fromSeed = (name, seed) => createPrivateKey({ key: pkcs8Of(name, seed), format: 'der', type: 'pkcs8' });

/** In hex. @param {KeyObject} key */
function seedOf(key) {
  const [, short, long] = SEED.exec(key.export({ format: 'der', type: 'pkcs8' }).toString('hex')) ?? [];
  return /** @type {string | undefined} */ (short ?? long);
}

/** @param {string} format @param {string} name @param {KeyObject} key */
function exportBare(format, name, key) {
  if (format === 'raw-public') {
    const spki = key.export({ format: 'der', type: 'spki' }).toString('hex');
    return Buffer.from(spki.slice(2 * SPKI_HEADER_BYTES), 'hex');
  }
  const seed = seedOf(key);
  if (seed === undefined) throw failure('OperationError', 'The operation failed for an operation-specific reason');
  return format === 'pkcs8' ? pkcs8Of(name, seed) : Buffer.from(seed, 'hex');
}

module.exports = { exportBare, fromRawPublic, fromSeed, seedOf };
