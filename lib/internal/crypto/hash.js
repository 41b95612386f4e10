const { Buffer } = require('buffer');
const { normalizeEncoding } = require('internal/buffer/encodings');
const { callable } = require('internal/callable_class');
const { LazyTransform } = require('internal/crypto/lazy_stream');
const { materials } = require('internal/crypto/material');
const { own, release } = require('internal/loop/ownership');
const { copyOf, onHost, requireBytes, warnOnce } = require('internal/crypto/shared');
const { codedError, invalidArgType, invalidArgValue } = require('internal/errors');
const { validateObject, validateString, validateUint32 } = require('internal/validators');

const binding = internalBinding('hash');

/** @typedef {string | ArrayBufferView} Input */

/** Bytes may change after `update` returns, so they can wait only as a copy. */
const MAX_WAITING_BYTES = 2048;

/** Names that the host has accepted, for hashes and for HMACs. @type {Set<string>[]} */
const acceptedNames = [new Set(), new Set()];

/** @param {string | undefined} encoding */
const onHostEncoding = (encoding) =>
  encoding === 'hex' || encoding === 'base64' || encoding === 'base64url' ? encoding : undefined;

/** @param {string | NodeBuffer} digest @param {string | undefined} encoding */
const encode = (digest, encoding) =>
  encoding === undefined || typeof digest === 'string' ? digest : digest.toString(encoding);

/** The state of a hash or an HMAC. Most get a single input, which waits here, so that the host need hold nothing. */
class Digester {
  /** @type {Input | undefined} */
  #waiting;
  #id = 0;
  #algorithm;
  #key;
  #outputLength;

  /** @param {string} algorithm @param {Input | undefined} key @param {number | undefined} outputLength */
  constructor(algorithm, key, outputLength) {
    this.#algorithm = algorithm;
    this.#key = key;
    this.#outputLength = outputLength;
    const accepted = acceptedNames[key === undefined ? 0 : 1];
    if (outputLength === undefined && accepted.has(algorithm)) return;
    onHost(() => binding.check(algorithm, key, outputLength));
    accepted.add(algorithm);
  }

  /** @param {Input} data */
  update(data) {
    if (this.#id === 0) {
      if (this.#waiting === undefined && (typeof data === 'string' || data.byteLength <= MAX_WAITING_BYTES)) {
        this.#waiting = typeof data === 'string' ? data : copyOf(data);
        return;
      }
      this.#id = own(this, binding.open(this.#algorithm, this.#key, this.#outputLength));
      if (this.#waiting !== undefined) binding.update(this.#id, this.#waiting);
      this.#waiting = undefined;
    }
    binding.update(this.#id, data);
  }

  /** @param {string | undefined} encoding */
  finish(encoding) {
    const as = onHostEncoding(encoding);
    if (this.#id === 0)
      return encode(binding.digest(this.#algorithm, this.#key, this.#outputLength, this.#waiting ?? '', as), encoding);
    const digest = binding.finish(this.#id, as);
    release(this.#id);
    return encode(digest, encoding);
  }

  /** @param {unknown} options */
  copy(options) {
    const copy = new Digester(this.#algorithm, undefined, outputLengthOf(this.#algorithm, options));
    copy.#waiting = this.#waiting;
    if (this.#id !== 0) copy.#id = own(copy, binding.copy(this.#id, copy.#outputLength));
    return copy;
  }
}

/** @param {string} algorithm @param {unknown} options @returns {number | undefined} */
function outputLengthOf(algorithm, options) {
  const length = typeof options === 'object' ? /** @type {Options} */ (options)?.outputLength : undefined;
  if (length !== undefined) {
    validateUint32(length, 'options.outputLength');
    return length;
  }
  const strength = algorithm.length >= 8 ? /^shake-?(128|256)$/i.exec(algorithm)?.[1] : undefined;
  if (strength === undefined) return undefined;
  if (require('internal/process/start').getFlag('pending-deprecation'))
    warnOnce('Creating SHAKE128/256 digests without an explicit options.outputLength is deprecated.', 'DEP0198');
  return Number(strength) / 8;
}

/** @param {unknown} data @param {unknown} [encoding] @returns {Input} */
function toInput(data, encoding) {
  if (typeof data !== 'string') {
    if (ArrayBuffer.isView(data)) return data;
    throw invalidArgType('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  const known = encoding === undefined ? 'utf8' : (normalizeEncoding(encoding) ?? 'utf8');
  if (known === 'hex' && data.length % 2 !== 0)
    throw invalidArgValue('encoding', encoding, `is invalid for data of length ${data.length}`);
  return known === 'utf8' ? data : Buffer.from(data, known);
}

/** Anything that is not an encoding asks for a Buffer. @param {unknown} encoding */
const outputEncodingOf = (encoding) => (encoding && `${encoding}` ? normalizeEncoding(`${encoding}`) : undefined);

const finalized = () => codedError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');

class Hash extends LazyTransform {
  /** @type {Digester | undefined} */
  #digester;
  /** `digest` may still be called once after the stream has ended. @type {string | NodeBuffer | undefined} */
  #streamed;

  /** @param {unknown} algorithm @param {unknown} [options] */
  constructor(algorithm, options) {
    super(options);
    if (typeof algorithm === 'string')
      this.#digester = new Digester(algorithm, undefined, outputLengthOf(algorithm, options));
    else if (algorithm instanceof Digester) this.#digester = algorithm.copy(options);
    else validateString(algorithm, 'algorithm');
  }

  /** @param {object} [options] */
  copy(options) {
    if (this.#digester === undefined) throw finalized();
    return new Hash(this.#digester, options);
  }

  /** @param {unknown} chunk @param {string} encoding @param {() => void} callback */
  _transform(chunk, encoding, callback) {
    this.#digester?.update(toInput(chunk, encoding));
    callback();
  }

  /** @param {() => void} callback */
  _flush(callback) {
    this.#streamed = this.#digester?.finish(undefined);
    this.#digester = undefined;
    this.push(this.#streamed && copyOf(/** @type {NodeBuffer} */ (this.#streamed)));
    callback();
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    if (this.#digester === undefined) throw finalized();
    this.#digester.update(toInput(data, encoding));
    return this;
  }

  /** @param {unknown} [outputEncoding] */
  digest(outputEncoding) {
    const encoding = outputEncodingOf(outputEncoding);
    const digest = this.#digester?.finish(encoding) ?? (this.#streamed && encode(this.#streamed, encoding));
    if (digest === undefined) throw finalized();
    this.#digester = undefined;
    this.#streamed = undefined;
    return digest;
  }
}

/** @param {unknown} key @param {unknown} encoding @returns {Input} */
function toHmacKey(key, encoding) {
  if (typeof key === 'string') return encoding === undefined ? key : Buffer.from(key, encoding);
  const material = materials.get(/** @type {object} */ (key));
  if (material === undefined) return copyOf(requireBytes(key, 'key', ['string', 'KeyObject', 'CryptoKey']));
  if (material.$minirt === 'secret') return material.content;
  const message = `Invalid key object type ${material.$minirt}, expected secret.`;
  throw codedError(TypeError, 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', message);
}

class Hmac extends LazyTransform {
  /** @type {Digester | undefined} */
  #digester;

  /** @param {string} hmac @param {unknown} key @param {Options} [options] */
  constructor(hmac, key, options) {
    super(options);
    validateString(hmac, 'hmac');
    const encoding = options?.encoding ?? undefined;
    if (encoding !== undefined) validateString(encoding, 'options.encoding');
    this.#digester = new Digester(hmac, toHmacKey(key, encoding), undefined);
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    if (this.#digester === undefined) throw finalized();
    this.#digester.update(toInput(data, encoding));
    return this;
  }

  /** A second digest is empty. @param {unknown} [outputEncoding] */
  digest(outputEncoding) {
    const encoding = outputEncodingOf(outputEncoding);
    const digest = this.#digester?.finish(encoding) ?? encode(Buffer.alloc(0), encoding);
    this.#digester = undefined;
    return digest;
  }

  /** @param {unknown} chunk @param {string} encoding @param {() => void} callback */
  _transform(chunk, encoding, callback) {
    this.#digester?.update(toInput(chunk, encoding));
    callback();
  }

  /** @param {() => void} callback */
  _flush(callback) {
    this.push(this.digest());
    callback();
  }
}

/** @param {string} algorithm @param {unknown} input @param {unknown} [options] an encoding, or options */
function hash(algorithm, input, options = 'hex') {
  validateString(algorithm, 'algorithm');
  if (typeof input !== 'string' && !ArrayBuffer.isView(input))
    throw invalidArgType('input', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
  if (typeof options !== 'string') validateObject(options, 'options');
  const asked = typeof options === 'string' ? options : (options.outputEncoding ?? 'hex');
  validateString(asked, 'outputEncoding');
  const encoding = normalizeEncoding(asked);
  if (encoding === undefined && asked.toLowerCase() !== 'buffer') throw invalidArgValue('outputEncoding', asked);
  const length = outputLengthOf(algorithm, options);
  try {
    return encode(
      onHost(() => binding.digest(algorithm, undefined, length, input, onHostEncoding(encoding))),
      encoding,
    );
  } catch (error) {
    if (/** @type {Failure} */ (error).code !== 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH') throw error;
    throw new Error(`Output length ${length} is invalid for ${algorithm}, which does not support XOF`);
  }
}

module.exports = {
  Hash: callable(Hash),
  Hmac: callable(Hmac),
  createHash: (/** @type {string} */ algorithm, /** @type {object} */ options) => new Hash(algorithm, options),
  createHmac: (/** @type {string} */ hmac, /** @type {unknown} */ key, /** @type {Fields} */ options) =>
    new Hmac(hmac, key, options),
  getHashes: () => binding.names(),
  hash,
};
