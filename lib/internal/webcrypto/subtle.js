const { Buffer } = require('buffer');
const { codedError, illegalConstructor, invalidThis } = require('internal/errors');
const operations = require('internal/webcrypto/operations');
const to = require('internal/webcrypto/parameters');
const { defineInterface } = require('internal/webidl');

const { failure, normalize } = to;

/** @typedef {import('./key.js').Slots} Key */
/** @template [Result=unknown] @typedef {import('./parameters.js').Converter<Result>} Converter */

const ciphers = () => require('internal/webcrypto/ciphers');
const importing = () => require('internal/webcrypto/import');
const exporting = () => require('internal/webcrypto/export');
const generating = () => require('internal/webcrypto/generate');

const ORDINALS = ['1st', '2nd', '3rd', '4th', '5th', '6th', '7th'];

/** @param {string} operation @returns {Converter<import('./parameters.js').Algorithm>} */
const algorithmFor = (operation) => (value) => normalize(value, operation);

/**
 * @template {readonly Converter[] | []} List
 * @param {unknown} receiver @param {string} method @param {IArguments} args @param {List} converters
 */
function convert(receiver, method, args, converters) {
  if (receiver !== subtle) throw invalidThis('SubtleCrypto');
  const prefix = `Failed to execute '${method}' on 'SubtleCrypto':`;
  if (args.length < converters.length) {
    const message = `${prefix} ${converters.length} arguments required, but only ${args.length} present.`;
    throw codedError(TypeError, 'ERR_MISSING_ARGS', message);
  }
  return /** @type {{ [Index in keyof List]: ReturnType<List[Index]> }} */ (
    converters.map((converter, index) => converter(args[index], `${prefix} ${ORDINALS[index]} argument`))
  );
}

/** @param {Uint8Array} bytes @returns {ArrayBufferLike} */
const toArrayBuffer = (bytes) =>
  bytes.length === bytes.buffer.byteLength ? bytes.buffer : new Uint8Array(bytes).buffer;

/** @param {Key} key @param {{ name: string }} algorithm @param {string} usage */
function requireUsage(key, algorithm, usage) {
  const isDerivation = usage.startsWith('derive');
  if (isDerivation && !key.usages.includes(usage))
    throw failure('InvalidAccessError', `baseKey does not have ${usage} usage`);
  if (key.algorithm.name === algorithm.name && key.usages.includes(usage)) return;
  if (isDerivation) throw failure('InvalidAccessError', 'Key algorithm mismatch');
  const isSignature = usage === 'sign' || usage === 'verify';
  const message = isSignature
    ? `Unable to use this key to ${usage}`
    : 'The requested operation is not valid for the provided key';
  throw failure('InvalidAccessError', message);
}

/** @param {'encrypt' | 'decrypt'} method @param {unknown} receiver @param {IArguments} args */
function runCipher(method, receiver, args) {
  const [algorithm, key, data] = convert(receiver, method, args, [algorithmFor('encrypt'), to.key, to.bytes]);
  requireUsage(key, algorithm, method);
  return toArrayBuffer(/** @type {NodeBuffer} */ (ciphers().transform(method === 'encrypt', algorithm, key, data)));
}

/** @param {Uint8Array} bytes */
function parseJwk(bytes) {
  try {
    return to.jwk(JSON.parse(bytes.toString()), 'The wrapped key');
  } catch (error) {
    throw failure('DataError', 'Invalid wrapped JWK key', error);
  }
}

/** @param {Key} key @param {{ name: string }} algorithm @param {string} usage @param {...unknown} ciphertext */
function useKem(key, algorithm, usage, ...ciphertext) {
  if (key.algorithm.name !== algorithm.name) throw failure('InvalidAccessError', 'key algorithm mismatch');
  const verb = usage.startsWith('en') ? 'encapsulate' : 'decapsulate';
  if (!key.usages.includes(usage))
    throw failure('InvalidAccessError', `${verb.slice(0, -1)}ionKey does not have ${usage} usage`);
  return operations.onHost(verb, key.keyObject, ...ciphertext);
}

const KEM = /** @type {const} */ ([algorithmFor('encapsulate'), to.key]);
const SHARED_KEY = /** @type {const} */ ([algorithmFor('importKey'), Boolean, to.usages]);

// biome-ignore-start lint/complexity/noArguments: each method checks how many arguments it was given
class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }

  async encrypt() {
    return runCipher('encrypt', this, arguments);
  }

  async decrypt() {
    return runCipher('decrypt', this, arguments);
  }

  async sign() {
    const [algorithm, key, data] = convert(this, 'sign', arguments, [algorithmFor('sign'), to.key, to.bytes]);
    requireUsage(key, algorithm, 'sign');
    return toArrayBuffer(/** @type {NodeBuffer} */ (await operations.sign(algorithm, key, data)));
  }

  async verify() {
    const converters = /** @type {const} */ ([algorithmFor('sign'), to.key, to.bytes, to.bytes]);
    const [algorithm, key, signature, data] = convert(this, 'verify', arguments, converters);
    requireUsage(key, algorithm, 'verify');
    return operations.verify(algorithm, key, signature, data);
  }

  async digest() {
    const [algorithm, data] = convert(this, 'digest', arguments, [algorithmFor('digest'), to.bytes]);
    return toArrayBuffer(/** @type {NodeBuffer} */ (operations.digest(algorithm, data)));
  }

  async generateKey() {
    const converters = /** @type {const} */ ([algorithmFor('generateKey'), Boolean, to.usages]);
    const [algorithm, extractable, usages] = convert(this, 'generateKey', arguments, converters);
    return generating().generateKey(algorithm, extractable, usages);
  }

  async deriveKey() {
    const converters = /** @type {const} */ ([
      algorithmFor('deriveBits'),
      to.key,
      algorithmFor('importKey'),
      Boolean,
      to.usages,
    ]);
    const [algorithm, key, derived, extractable, usages] = convert(this, 'deriveKey', arguments, converters);
    const sized = normalize(arguments[2], 'keyLength');
    requireUsage(key, algorithm, 'deriveKey');
    const bits = await operations.deriveBits(algorithm, key, generating().keyLengthOf(sized));
    return importing().importKey('raw-secret', /** @type {NodeBuffer} */ (bits), derived, extractable, usages);
  }

  async deriveBits() {
    const [algorithm, key] = convert(this, 'deriveBits', arguments, [algorithmFor('deriveBits'), to.key]);
    const length = arguments[2] ?? null;
    requireUsage(key, algorithm, 'deriveBits');
    return toArrayBuffer(
      /** @type {NodeBuffer} */ (
        await operations.deriveBits(algorithm, key, length === null ? null : to.count(length, 'length'))
      ),
    );
  }

  async importKey() {
    const converters = /** @type {const} */ ([
      to.format,
      arguments[0] === 'jwk' ? to.jwk : to.bytes,
      algorithmFor('importKey'),
      Boolean,
      to.usages,
    ]);
    const [format, data, algorithm, extractable, usages] = convert(this, 'importKey', arguments, converters);
    return importing().importKey(format, /** @type {NodeBuffer} */ (data), algorithm, extractable, usages);
  }

  async exportKey() {
    const [format, key] = convert(this, 'exportKey', arguments, [to.format, to.key]);
    const exported = exporting().exportKey(format, key);
    return format === 'jwk' ? exported : toArrayBuffer(/** @type {NodeBuffer} */ (exported));
  }

  async wrapKey() {
    const converters = /** @type {const} */ ([to.format, to.key, to.key, algorithmFor('wrapKey')]);
    const [format, key, wrappingKey, algorithm] = convert(this, 'wrapKey', arguments, converters);
    requireUsage(wrappingKey, algorithm, 'wrapKey');
    let data = exporting().exportKey(format, key);
    if (format === 'jwk') {
      const json = JSON.stringify(data);
      // AES-KW takes whole 8-byte words, and JSON may end in spaces.
      data = Buffer.from(algorithm.name === 'AES-KW' ? json.padEnd(Math.ceil(json.length / 8) * 8) : json);
    }
    return toArrayBuffer(
      /** @type {NodeBuffer} */ (ciphers().transform(true, algorithm, wrappingKey, /** @type {NodeBuffer} */ (data))),
    );
  }

  async unwrapKey() {
    const converters = /** @type {const} */ ([
      to.format,
      to.bytes,
      to.key,
      algorithmFor('wrapKey'),
      algorithmFor('importKey'),
      Boolean,
      to.usages,
    ]);
    const [format, wrapped, key, algorithm, unwrapped, extractable, usages] = convert(
      this,
      'unwrapKey',
      arguments,
      converters,
    );
    requireUsage(key, algorithm, 'unwrapKey');
    const data = ciphers().transform(false, algorithm, key, wrapped);
    return importing().importKey(
      format,
      /** @type {NodeBuffer} */ (format === 'jwk' ? parseJwk(/** @type {NodeBuffer} */ (data)) : data),
      unwrapped,
      extractable,
      usages,
    );
  }

  async getPublicKey() {
    const [key, usages] = convert(this, 'getPublicKey', arguments, [to.key, to.usages]);
    if (key.keyObject.type === 'secret') throw failure('NotSupportedError', 'key must be a private key');
    operations.requireType(key, 'private', 'key must be a private key');
    return importing().adopt(
      /** @type {KeyMaterial} */ (require('internal/crypto/keys').createPublicKey(key.keyObject)),
      key.algorithm,
      true,
      usages,
    );
  }

  async encapsulateBits() {
    const [algorithm, key] = convert(this, 'encapsulateBits', arguments, KEM);
    const { sharedKey, ciphertext } = /** @type {Record<string, NodeBuffer>} */ (
      await useKem(key, algorithm, 'encapsulateBits')
    );
    return { sharedKey: toArrayBuffer(sharedKey), ciphertext: toArrayBuffer(ciphertext) };
  }

  async encapsulateKey() {
    const [algorithm, key, shared, extractable, usages] = convert(this, 'encapsulateKey', arguments, [
      ...KEM,
      ...SHARED_KEY,
    ]);
    const { sharedKey, ciphertext } = /** @type {Record<string, NodeBuffer>} */ (
      await useKem(key, algorithm, 'encapsulateKey')
    );
    return {
      ciphertext: toArrayBuffer(ciphertext),
      sharedKey: importing().importKey('raw-secret', sharedKey, shared, extractable, usages),
    };
  }

  async decapsulateBits() {
    const [algorithm, key, ciphertext] = convert(this, 'decapsulateBits', arguments, [...KEM, to.bytes]);
    return toArrayBuffer(/** @type {NodeBuffer} */ (await useKem(key, algorithm, 'decapsulateBits', ciphertext)));
  }

  async decapsulateKey() {
    const converters = /** @type {const} */ ([...KEM, to.bytes, ...SHARED_KEY]);
    const [algorithm, key, ciphertext, shared, extractable, usages] = convert(
      this,
      'decapsulateKey',
      arguments,
      converters,
    );
    const bits = await useKem(key, algorithm, 'decapsulateKey', ciphertext);
    return importing().importKey('raw-secret', /** @type {NodeBuffer} */ (bits), shared, extractable, usages);
  }

  /** @this {unknown} @param {unknown} operation @param {unknown} algorithm @param {unknown} [lengthOrAlgorithm] */
  static supports(operation, algorithm, lengthOrAlgorithm = null) {
    // biome-ignore lint/complexity/noThisInStatic: the standard checks the receiver
    if (this !== SubtleCrypto) throw invalidThis('SubtleCrypto constructor');
    return require('internal/webcrypto/supports').supports(`${operation}`, algorithm, lengthOrAlgorithm);
  }
}
// biome-ignore-end lint/complexity/noArguments: end of the class
defineInterface(SubtleCrypto);

/** @type {SubtleCrypto} */
const subtle = Object.create(SubtleCrypto.prototype);

module.exports = { SubtleCrypto, subtle };
