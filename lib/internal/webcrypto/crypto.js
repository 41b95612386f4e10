const { getRandomValues, randomUUID } = require('internal/crypto/random');
const { illegalConstructor, invalidThis, missingArgs } = require('internal/errors');
const { defineInterface } = require('internal/webidl');

/** @param {unknown} receiver */
function requireCrypto(receiver) {
  if (receiver !== crypto) throw invalidThis('Crypto');
}

class Crypto {
  constructor() {
    throw illegalConstructor();
  }

  get subtle() {
    requireCrypto(this);
    return require('internal/webcrypto/subtle').subtle;
  }

  /** @param {...unknown} args */
  getRandomValues(...args) {
    requireCrypto(this);
    if (args.length === 0) throw missingArgs('array');
    return getRandomValues(/** @type {ArrayBufferView} */ (args[0]));
  }

  randomUUID() {
    requireCrypto(this);
    return randomUUID();
  }
}
defineInterface(Crypto);

/** @type {Crypto} */
const crypto = Object.create(Crypto.prototype);

module.exports = { Crypto, crypto };
