const { Buffer } = require('buffer');
const { materials } = require('internal/crypto/material');
const { copyOf, requireBytes } = require('internal/crypto/shared');
const { invalidArgType, invalidArgValue, invalidThis } = require('internal/errors');
const { defineBrand, hasBrand } = require('internal/util/brands');
const { validateObject, validateOneOf } = require('internal/validators');
const { kClone } = require('internal/webidl');

/** @typedef {import('./material.js').Material} Material */

const bridge = () => require('internal/crypto/bridge');

/** Only this module can make a KeyObject, as only it can put a material here. @type {WeakSet<object>} */
const admitted = new WeakSet();

/** @param {object} key */
function materialOf(key) {
  const material = materials.get(key);
  if (material === undefined) throw invalidThis('KeyObject');
  return material;
}

class KeyObject {
  #type;

  /** @param {string} type @param {Material} handle */
  constructor(type, handle) {
    if (type !== 'secret' && type !== 'public' && type !== 'private') throw invalidArgValue('type', type);
    if (!admitted.has(handle)) throw invalidArgType('handle', 'object', handle);
    this.#type = type;
    materials.set(this, handle);
  }

  get type() {
    return this.#type;
  }

  /** @param {object} key */
  static from(key) {
    if (!hasBrand(key, 'CryptoKey')) throw invalidArgType('key', 'CryptoKey', key);
    return keyObjectFor(materialOf(key));
  }

  /** @param {KeyObject} otherKeyObject @returns {boolean} */
  equals(otherKeyObject) {
    if (!hasBrand(otherKeyObject, 'KeyObject')) throw invalidArgType('otherKeyObject', 'KeyObject', otherKeyObject);
    return otherKeyObject.#type === this.#type && bridge().useKey(this, 'equals', otherKeyObject);
  }

  /** @param {unknown} algorithm @param {unknown} extractable @param {unknown} keyUsages @returns {object} */
  toCryptoKey(algorithm, extractable, keyUsages) {
    return require('internal/webcrypto/import').fromKeyObject(this, algorithm, extractable, keyUsages);
  }

  /** @returns {KeyObject} */
  [kClone]() {
    return keyObjectFor(materialOf(this));
  }

  static {
    defineBrand('KeyObject', (value) => #type in value);
    Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: 'KeyObject', configurable: true });
  }
}

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return materialOf(this).content.length;
  }

  /** @param {{ format?: string }} [options] */
  export(options) {
    const { content } = materialOf(this);
    if (options === undefined) return copyOf(content);
    validateObject(options, 'options');
    validateOneOf(options.format, 'options.format', [undefined, 'buffer', 'jwk']);
    return options.format === 'jwk' ? { kty: 'oct', k: content.toString('base64url') } : copyOf(content);
  }
}

class AsymmetricKeyObject extends KeyObject {
  /** @type {string | undefined} */
  #keyType;
  /** @type {object | undefined} */
  #details;

  get asymmetricKeyType() {
    this.#keyType ??= bridge().useKey(this, 'asymmetricKeyType');
    return this.#keyType;
  }

  get asymmetricKeyDetails() {
    this.#details ??= bridge().useKey(this, 'asymmetricKeyDetails');
    return { ...this.#details };
  }

  /** @param {object} options */
  export(options) {
    return bridge().useKey(this, 'export', options);
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

/** @param {Material} material @returns {KeyObject & KeyMaterial} */
function keyObjectFor(material) {
  admitted.add(material);
  const type = material.$minirt;
  const Class = type === 'secret' ? SecretKeyObject : type === 'public' ? PublicKeyObject : PrivateKeyObject;
  return /** @type {KeyObject & KeyMaterial} */ (/** @type {KeyObject} */ (new Class(type, material)));
}

/** @param {unknown} key @param {unknown} [encoding] */
function createSecretKey(key, encoding) {
  const bytes = typeof key === 'string' ? Buffer.from(key, encoding) : requireBytes(key, 'key');
  return keyObjectFor({ $minirt: 'secret', content: copyOf(bytes) });
}

module.exports = {
  KeyObject,
  createPrivateKey: (/** @type {unknown} */ key) => bridge().call('createPrivateKey', key),
  createPublicKey: (/** @type {unknown} */ key) => bridge().call('createPublicKey', key),
  createSecretKey,
  keyObjectFor,
};
