const { Buffer } = require('buffer');
const { createPrivateKey, createPublicKey, createSecretKey } = require('internal/crypto/keys');
const { derElement } = require('internal/webcrypto/der');
const { createCryptoKey } = require('internal/webcrypto/key');
const { checkUsages, curveOf, jwkAlgorithmOf, KINDS, takesPlainRaw } = require('internal/webcrypto/kinds');
const parameters = require('internal/webcrypto/parameters');

const { CHACHA, failure, KDFS, ML_KEM } = parameters;

const lattice = () => require('internal/webcrypto/lattice_keys');

/** @typedef {import('./parameters.js').Algorithm} Algorithm */
/** @typedef {Partial<Algorithm> & { name: string }} Described */

const EC_PUBLIC_KEY_ID = '06072a8648ce3d0201';

/** @param {string} message @param {unknown} [cause] */
const dataError = (message, cause) => failure('DataError', message, cause);

/** @param {() => unknown} read @returns {KeyMaterial} */
function parsed(read) {
  try {
    return /** @type {KeyMaterial} */ (read());
  } catch (error) {
    throw dataError('Invalid keyData', error);
  }
}

/** @param {Algorithm} algorithm @param {number} length in bits @returns {Described} */
function describeSecret({ name, hash, length: wanted }, length) {
  if (KDFS.includes(name)) return { name };
  if (!name.includes('MAC')) {
    if (!(name === CHACHA ? [256] : [128, 192, 256]).includes(length)) throw dataError('Invalid key length');
    return name === CHACHA ? { name } : { name, length };
  }
  const member = `${name[0]}macImportParams.length`;
  if (wanted === 0) throw dataError(`${member} cannot be 0`);
  if (wanted % 8 > 0) throw failure('NotSupportedError', `Unsupported ${member}`);
  if (length === 0) throw dataError('Zero-length key is not supported');
  if (wanted !== undefined && wanted !== length) throw dataError('Invalid key length');
  return hash ? { name, hash, length } : { name, length };
}

/** The `algorithm` of a CryptoKey, if the key suits it. @param {Algorithm} algorithm @param {KeyMaterial} keyObject @returns {Described} */
function describe(algorithm, keyObject) {
  const { name, hash, namedCurve } = algorithm;
  const { keyType } = KINDS[name];
  if ((keyObject.asymmetricKeyType ?? keyObject.type) !== keyType) throw dataError('Invalid key type');
  if (keyType === 'secret') return describeSecret(algorithm, keyObject.symmetricKeySize * 8);
  if (keyType === 'ec') {
    if (keyObject.asymmetricKeyDetails.namedCurve !== curveOf(algorithm).name) throw dataError('Named curve mismatch');
    return { name, namedCurve };
  }
  if (keyType !== 'rsa') return { name };
  const { modulusLength, publicExponent } = keyObject.asymmetricKeyDetails;
  const digits = publicExponent.toString(16);
  const exponent = Buffer.from(digits.length % 2 === 0 ? digits : `0${digits}`, 'hex');
  return { name, modulusLength, publicExponent: new Uint8Array(exponent), hash };
}

/** @param {KeyMaterial} keyObject @param {Algorithm} algorithm @param {boolean} extractable @param {string[]} usages */
function adopt(keyObject, algorithm, extractable, usages) {
  const { name } = algorithm;
  /** @type {'secret' | 'public' | 'private'} */
  const type = keyObject.type;
  if (extractable && KDFS.includes(name)) throw failure('SyntaxError', `${name} keys are not extractable`);
  const described = describe(algorithm, keyObject);
  checkUsages(name, usages, KINDS[name][type]);
  if (type !== 'public' && usages.length === 0)
    throw failure('SyntaxError', `Usages cannot be empty when importing a ${type} key.`);
  return createCryptoKey({ keyObject, algorithm: /** @type {Algorithm} */ (described), extractable, usages });
}

/** @param {Fields & { key_ops?: string[] }} jwk @param {Algorithm} algorithm @param {boolean} extractable @param {string[]} usages */
function readJwk(jwk, algorithm, extractable, usages) {
  const { name } = algorithm;
  const { kty, use } = KINDS[name];
  if (jwk.kty === undefined) throw dataError('Invalid keyData');
  if (jwk.kty !== kty) throw dataError('Invalid JWK "kty" Parameter');
  if (kty === 'EC' && jwk.crv !== algorithm.namedCurve)
    throw dataError('JWK "crv" does not match the requested algorithm');
  if (kty === 'OKP' && jwk.crv !== name) throw dataError('JWK "crv" Parameter and algorithm name mismatch');
  if (kty === 'AKP' && jwk.alg !== name) throw dataError('JWK "alg" Parameter and algorithm name mismatch');
  if (usages.length > 0 && jwk.use !== undefined && jwk.use !== use) throw dataError('Invalid JWK "use" Parameter');
  if (jwk.key_ops !== undefined) {
    if (new Set(jwk.key_ops).size < jwk.key_ops.length) throw dataError('Duplicate key operation');
    if (!usages.every((usage) => /** @type {string[]} */ (jwk.key_ops).includes(usage)))
      throw dataError('Key operations and usage mismatch');
  }
  if (jwk.ext === false && extractable) throw dataError('JWK "ext" Parameter and extractable mismatch');

  const keyObject = parsed(() => {
    if (kty === 'oct') return createSecretKey(jwk.k, 'base64url');
    return ((jwk.d ?? jwk.priv) === undefined ? createPublicKey : createPrivateKey)({ key: jwk, format: 'jwk' });
  });
  const expected =
    name === 'ECDSA'
      ? curveOf(algorithm).signs
      : jwkAlgorithmOf(/** @type {Algorithm} */ (describe(algorithm, keyObject)));
  const isAlias = jwk.alg === 'EdDSA' && name.startsWith('Ed');
  if (jwk.alg !== undefined && expected !== undefined && jwk.alg !== expected && !isAlias)
    throw dataError('JWK "alg" does not match the requested algorithm');
  return keyObject;
}

/** @param {NodeBuffer} point @param {Algorithm} algorithm */
function readRawPublic(point, algorithm) {
  if (KINDS[algorithm.name].kty === 'OKP')
    return createPublicKey({ key: { kty: 'OKP', crv: algorithm.name, x: point.toString('base64url') }, format: 'jwk' });
  const identifier = derElement(0x30, EC_PUBLIC_KEY_ID + curveOf(algorithm).spkiId);
  const spki = derElement(0x30, identifier + derElement(3, `00${point.toString('hex')}`));
  return createPublicKey({ key: Buffer.from(spki, 'hex'), format: 'der', type: 'spki' });
}

/** A point must lie on its curve, and be the one that belongs to the private key. @param {KeyMaterial} keyObject @param {Algorithm} algorithm */
function checkEllipticKey(keyObject, algorithm) {
  const { ECDH } = require('internal/crypto/exchange');
  const { x, y, d } = keyObject.export({ format: 'jwk' });
  if (d === undefined) return;
  const party = /** @type {InstanceType<typeof ECDH> & Record<'setPrivateKey' | 'getPublicKey', Callback>} */ (
    new ECDH(curveOf(algorithm).name)
  );
  party.setPrivateKey(d, 'base64url');
  if (
    party.getPublicKey('hex') !== `04${[x, y].map((part) => Buffer.from(part, 'base64url').toString('hex')).join('')}`
  )
    throw new Error('The public key does not match the private key');
}

/** @param {string} format @param {NodeBuffer} data @param {Algorithm} algorithm @param {boolean} extractable @param {string[]} usages */
function readKey(format, data, algorithm, extractable, usages) {
  const { name } = algorithm;
  const { kty } = KINDS[name];
  if (format === 'jwk' && !KDFS.includes(name) && !ML_KEM.includes(name))
    return readJwk(/** @type {NodeBuffer & Fields} */ (data), algorithm, extractable, usages);
  const isRaw = format === 'raw' && takesPlainRaw(name);
  if (kty === 'oct') {
    if (isRaw || format === 'raw-secret') return createSecretKey(data);
  } else if (format === 'spki' || format === 'pkcs8') {
    const key = parsed(() =>
      (format === 'spki' ? createPublicKey : createPrivateKey)({ key: data, format: 'der', type: format }),
    );
    if (format === 'spki' || key.asymmetricKeyType !== KINDS[name].keyType || kty !== 'AKP' || lattice().seedOf(key))
      return key;
    throw failure('NotSupportedError', `Importing an ${name.slice(0, 6)} PKCS#8 key without a seed is not supported`);
  } else if (kty === 'AKP') {
    if (format === 'raw-public') return parsed(() => lattice().fromRawPublic(name, data.toString('hex')));
    if (format === 'raw-seed') return parsed(() => lattice().fromSeed(name, data.toString('hex')));
  } else if (kty !== 'RSA' && (isRaw || format === 'raw-public')) {
    return parsed(() => readRawPublic(data, algorithm));
  }
  throw failure('NotSupportedError', `Unable to import ${name} using ${format} format`);
}

/** @param {string} format @param {NodeBuffer} data @param {Algorithm} algorithm @param {boolean} extractable @param {string[]} usages */
function importKey(format, data, algorithm, extractable, usages) {
  const isElliptic = KINDS[algorithm.name].kty === 'EC';
  if (isElliptic) curveOf(algorithm);
  const keyObject = readKey(format, data, algorithm, extractable, usages);
  const key = adopt(keyObject, algorithm, extractable, usages);
  if (isElliptic) parsed(() => checkEllipticKey(keyObject, algorithm));
  return key;
}

/** @param {object} keyObject @param {unknown} algorithm @param {unknown} extractable @param {unknown} usages */
const fromKeyObject = (keyObject, algorithm, extractable, usages) =>
  adopt(
    /** @type {KeyMaterial} */ (keyObject),
    parameters.normalize(algorithm, 'importKey'),
    Boolean(extractable),
    parameters.usages(usages, 'keyUsages'),
  );

module.exports = { adopt, describe, fromKeyObject, importKey };
