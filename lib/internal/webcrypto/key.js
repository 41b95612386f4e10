const { keyObjectFor } = require('internal/crypto/keys');
const { materials } = require('internal/crypto/material');
const { illegalConstructor, invalidThis } = require('internal/errors');
const { defineBrand } = require('internal/util/brands');
const { defineInterface, inspectAs, kClone, kInspect } = require('internal/webidl');

/**
 * What a CryptoKey truly is. A program sees copies, which it may change to no effect.
 * @typedef {object} Slots
 * @property {KeyMaterial} keyObject
 * @property {import('./parameters.js').Algorithm} algorithm
 * @property {boolean} extractable
 * @property {string[]} usages
 */

/** @type {WeakMap<object, Slots & { shown?: Pick<Slots, 'algorithm' | 'usages'> }>} */
const slots = new WeakMap();

/** @param {object} key */
function slotsOf(key) {
  const found = slots.get(key);
  if (found === undefined) throw invalidThis('CryptoKey');
  return found;
}

/** @param {object} key */
function shownOf(key) {
  const found = slotsOf(key);
  if (found.shown === undefined) {
    const algorithm = { ...found.algorithm };
    if (algorithm.hash) algorithm.hash = { ...algorithm.hash };
    if (algorithm.publicExponent) algorithm.publicExponent = new Uint8Array(algorithm.publicExponent);
    found.shown = { algorithm, usages: [...found.usages] };
  }
  return found.shown;
}

class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }

  get type() {
    return slotsOf(this).keyObject.type;
  }

  get extractable() {
    return slotsOf(this).extractable;
  }

  get algorithm() {
    return shownOf(this).algorithm;
  }

  get usages() {
    return shownOf(this).usages;
  }

  /** @returns {CryptoKey} */
  [kClone]() {
    return createCryptoKey(slotsOf(this));
  }

  /** @param {number} depth @param {object} options */
  [kInspect](depth, options) {
    const { keyObject, extractable, algorithm, usages } = slotsOf(this);
    return inspectAs('CryptoKey', { type: keyObject.type, extractable, algorithm, usages }, depth, options);
  }
}
defineInterface(CryptoKey);
defineBrand('CryptoKey', (value) => slots.has(value));

/** @param {Slots} contents @returns {CryptoKey} */
function createCryptoKey({ keyObject, algorithm, extractable, usages }) {
  const key = Object.create(CryptoKey.prototype);
  const material = /** @type {import('../crypto/material.js').Material} */ (materials.get(keyObject));
  materials.set(key, material);
  slots.set(key, { keyObject: keyObjectFor(material), algorithm, extractable, usages });
  return key;
}

module.exports = { CryptoKey, createCryptoKey, slotsOf };
