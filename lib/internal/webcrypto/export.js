const { Buffer } = require('buffer');
const { jwkAlgorithmOf, KINDS, takesPlainRaw } = require('internal/webcrypto/kinds');
const { failure, KDFS, ML_KEM } = require('internal/webcrypto/parameters');

/** @param {KeyMaterial} keyObject */
function rawPublicOf(keyObject) {
  const { x, y } = keyObject.export({ format: 'jwk' });
  if (y === undefined) return Buffer.from(x, 'base64url');
  return Buffer.concat([Buffer.from([4]), Buffer.from(x, 'base64url'), Buffer.from(y, 'base64url')]);
}

/** @param {string} format @param {import('./key.js').Slots} key @returns {unknown} a Buffer or a JSON Web Key */
function exportKey(format, { keyObject, algorithm, extractable, usages }) {
  const { name } = algorithm;
  const { type } = keyObject;
  const { kty } = KINDS[name];
  if (KDFS.includes(name)) throw failure('NotSupportedError', `${name} key export is not supported`);
  if (!extractable) throw failure('InvalidAccessError', 'key is not extractable');
  if (kty === 'AKP' && (type === 'public' ? ['raw-public'] : ['raw-seed', 'pkcs8']).includes(format))
    return require('internal/webcrypto/lattice_keys').exportBare(format, name, keyObject);
  if (format === 'jwk' && !ML_KEM.includes(name)) {
    const alg = jwkAlgorithmOf(algorithm);
    return { key_ops: [...usages], ext: true, ...(alg && { alg }), ...keyObject.export({ format }) };
  }
  const isRaw = format === 'raw' && takesPlainRaw(name);
  if (type === 'secret' && (isRaw || format === 'raw-secret')) return keyObject.export();
  if (type === 'private' && format === 'pkcs8') return keyObject.export({ format: 'der', type: format });
  if (type === 'public' && format === 'spki') {
    // By way of a JWK, a point that came in compressed goes out whole, as the standard asks.
    const { createPublicKey } = require('internal/crypto/keys');
    const whole =
      kty === 'EC' ? createPublicKey({ key: keyObject.export({ format: 'jwk' }), format: 'jwk' }) : keyObject;
    return /** @type {KeyMaterial} */ (whole).export({ format: 'der', type: format });
  }
  if (type === 'public' && kty !== 'RSA' && (isRaw || format === 'raw-public')) return rawPublicOf(keyObject);
  throw failure('NotSupportedError', `Unable to export ${name} ${type} key using ${format} format`);
}

module.exports = { exportKey };
