// Encryption in the Web Crypto API, in terms of the `crypto` module's ciphers.

const { Buffer } = require('buffer');
const { Cipheriv, Decipheriv, privateDecrypt, publicEncrypt } = require('internal/crypto/cipher');
const { operationError } = require('internal/webcrypto/operations');
const { CHACHA, digestName, failure } = require('internal/webcrypto/parameters');

/** @typedef {import('./parameters.js').Algorithm} Algorithm */
/** @typedef {import('./key.js').Slots} Key */
/** @typedef {InstanceType<typeof Cipheriv> & InstanceType<typeof Decipheriv>} Cipher */

const BLOCK_BYTES = 16;
const KEY_WRAP_IV = 'a6a6a6a6a6a6a6a6';

/** @type {Record<string, number[]>} */
const TAG_BITS = { 'AES-GCM': [32, 64, 96, 104, 112, 120, 128], 'AES-OCB': [64, 96, 128], [CHACHA]: [128] };

/** @param {string} message */
const refusal = (message) => failure('OperationError', message);

/** @param {boolean} encrypts @param {Key} key @param {unknown} iv @param {Fields} [options] @returns {Cipher} */
function open(encrypts, { keyObject, algorithm: { name, length } }, iv, options) {
  const cipher = name === CHACHA ? name : name === 'AES-KW' ? `id-aes${length}-wrap` : `aes-${length}${name.slice(3)}`;
  return /** @type {Cipher} */ (new (encrypts ? Cipheriv : Decipheriv)(cipher, keyObject, iv, options));
}

/** @param {Cipher} cipher @param {Uint8Array} data */
const whole = (cipher, data) => Buffer.concat([cipher.update(data), cipher.final()]);

/** OpenSSL counts with the whole block, so data that makes a shorter counter wrap goes in two parts. @param {Algorithm} algorithm @param {Key} key @param {Uint8Array} data */
function counterMode({ counter, length }, key, data) {
  if (counter.length !== BLOCK_BYTES) throw refusal('algorithm.counter must contain exactly 16 bytes');
  if (length === 0 || length > 128) throw refusal('AES-CTR algorithm.length must be between 1 and 128');
  const period = 1n << BigInt(length);
  const first = BigInt(`0x${counter.toString('hex')}`);
  if (BigInt(Math.ceil(data.length / BLOCK_BYTES)) > period) throw refusal('The counter would repeat');
  const untilWrap = Number(period - (first % period)) * BLOCK_BYTES;
  if (untilWrap >= data.length) return () => whole(open(true, key, counter), data);
  const wrapped = Buffer.from((first - (first % period)).toString(16).padStart(BLOCK_BYTES * 2, '0'), 'hex');
  return () =>
    Buffer.concat([
      whole(open(true, key, counter), data.subarray(0, untilWrap)),
      whole(open(true, key, wrapped), data.subarray(untilWrap)),
    ]);
}

/** @param {boolean} encrypts @param {Algorithm} algorithm @param {Key} key @param {Uint8Array} data */
function authenticatedMode(encrypts, { name, iv, additionalData, tagLength = 128 }, key, data) {
  if (!TAG_BITS[name].includes(tagLength)) throw refusal(`${tagLength} is not a valid ${name} tag length`);
  if (name === CHACHA && iv.length !== 12) throw refusal('algorithm.iv must contain exactly 12 bytes');
  const authTagLength = tagLength / 8;
  if (!encrypts && data.length < authTagLength) throw refusal('The provided data is too small.');
  return () => {
    const cipher = open(encrypts, key, iv, { authTagLength });
    if (additionalData !== undefined) cipher.setAAD(additionalData);
    if (encrypts) return Buffer.concat([cipher.update(data), cipher.final(), cipher.getAuthTag()]);
    return whole(cipher.setAuthTag(data.subarray(-authTagLength)), data.subarray(0, -authTagLength));
  };
}

/** Checks the parameters and returns the work. @param {boolean} encrypts @param {Algorithm} algorithm @param {Key} key @param {Uint8Array} data */
function plan(encrypts, algorithm, key, data) {
  switch (algorithm.name) {
    case 'RSA-OAEP': {
      const options = { key: key.keyObject, oaepHash: digestName(key.algorithm.hash), oaepLabel: algorithm.label };
      return () => (encrypts ? publicEncrypt : privateDecrypt)(options, data);
    }
    case 'AES-CTR':
      return counterMode(algorithm, key, data);
    case 'AES-CBC':
      if (algorithm.iv.length !== BLOCK_BYTES) throw refusal('algorithm.iv must contain exactly 16 bytes');
      return () => whole(open(encrypts, key, algorithm.iv), data);
    case 'AES-KW':
      if (data.length < BLOCK_BYTES) throw refusal('The provided data is too small.');
      return () => whole(open(encrypts, key, Buffer.from(KEY_WRAP_IV, 'hex')), data);
    default:
      return authenticatedMode(encrypts, algorithm, key, data);
  }
}

/** @param {boolean} encrypts @param {Algorithm} algorithm @param {Key} key @param {Uint8Array} data */
function transform(encrypts, algorithm, key, data) {
  const work = plan(encrypts, algorithm, key, data);
  try {
    return work();
  } catch (error) {
    throw operationError(error);
  }
}

module.exports = { transform };
