const { callable } = require('internal/callable_class');
const { call, HostObject } = require('internal/crypto/bridge');
const { LazyTransform } = require('internal/crypto/lazy_stream');
const { copyOf, invalidCryptoState, warnOnce } = require('internal/crypto/shared');

const FULL_GCM_TAG = 16;

/** @param {string} operation */
const tooLate = (operation) => invalidCryptoState(`Invalid state for operation ${operation}`);

/** The host's object, which is freed by `final`, and what can still be asked of it afterwards. */
class CipherState {
  /** @type {unknown} */
  authTag;

  /** @param {'createCipheriv' | 'createDecipheriv'} maker @param {string} name @param {unknown} key @param {unknown} iv @param {Options} options */
  constructor(maker, name, key, iv, options) {
    const hostOptions = options && { authTagLength: options.authTagLength, encoding: options.encoding };
    this.host = new HostObject(maker, name, key, iv, hostOptions);
    this.makesTag = maker === 'createCipheriv' && /gcm|ccm|ocb|poly1305/i.test(name);
    this.expectsFullTag = /gcm/i.test(name) && options?.authTagLength === undefined;
  }

  /** @param {string} member @param {...unknown} args */
  configure(member, ...args) {
    if (!this.host.isOpen) throw tooLate(member);
    this.host.use(member, ...args);
  }

  /** @param {unknown} data @param {unknown} [inputEncoding] @param {unknown} [outputEncoding] */
  update(data, inputEncoding, outputEncoding) {
    if (!this.host.isOpen) throw new Error('Trying to add data in unsupported state');
    return this.host.use('update', data, inputEncoding, outputEncoding);
  }

  /** @param {unknown} [outputEncoding] */
  final(outputEncoding) {
    if (!this.host.isOpen) throw invalidCryptoState('Invalid state');
    try {
      const rest = this.host.use('final', outputEncoding);
      if (this.makesTag) this.authTag = this.host.use('getAuthTag');
      return rest;
    } finally {
      this.host.close();
    }
  }
}

/** @type {(cipher: CipherBase) => CipherState} */
let stateOf;

class CipherBase extends LazyTransform {
  #state;

  /** @param {CipherState} state @param {unknown} options */
  constructor(state, options) {
    super(options);
    this.#state = state;
  }

  static {
    stateOf = (cipher) => cipher.#state;
  }

  /** @param {unknown} chunk @param {string} encoding @param {() => void} callback */
  _transform(chunk, encoding, callback) {
    this.push(this.#state.update(chunk, encoding));
    callback();
  }

  /** @param {(error?: unknown) => void} callback */
  _flush(callback) {
    try {
      this.push(this.#state.final());
    } catch (error) {
      callback(error);
      return;
    }
    callback();
  }

  /** @param {unknown} data @param {string} [inputEncoding] @param {string} [outputEncoding] */
  update(data, inputEncoding, outputEncoding) {
    return this.#state.update(data, inputEncoding, outputEncoding);
  }

  /** @param {string} [outputEncoding] */
  final(outputEncoding) {
    return this.#state.final(outputEncoding);
  }

  /** @param {boolean} [pads] */
  setAutoPadding(pads) {
    this.#state.configure('setAutoPadding', pads);
    return this;
  }

  /** @param {unknown} data @param {object} [options] */
  setAAD(data, options) {
    this.#state.configure('setAAD', data, options);
    return this;
  }
}

const Base = callable(CipherBase);

const Cipheriv = callable(
  class Cipheriv extends Base {
    /** @param {string} cipher @param {unknown} key @param {unknown} iv @param {Fields} [options] */
    constructor(cipher, key, iv, options) {
      super(new CipherState('createCipheriv', cipher, key, iv, options), options);
    }

    getAuthTag() {
      const { authTag } = stateOf(this);
      if (authTag === undefined) throw tooLate('getAuthTag');
      return copyOf(/** @type {Uint8Array} */ (authTag));
    }
  },
);

const Decipheriv = callable(
  class Decipheriv extends Base {
    /** @param {string} cipher @param {unknown} key @param {unknown} iv @param {Fields} [options] */
    constructor(cipher, key, iv, options) {
      super(new CipherState('createDecipheriv', cipher, key, iv, options), options);
    }

    /** @param {unknown} tag @param {string} [encoding] */
    setAuthTag(tag, encoding) {
      const state = stateOf(this);
      state.configure('setAuthTag', tag, encoding);
      if (state.expectsFullTag && require('buffer').Buffer.byteLength(tag, encoding) < FULL_GCM_TAG) {
        warnOnce(
          'Using AES-GCM authentication tags of less than 128 bits without specifying the authTagLength option when initializing decryption is deprecated.',
          'DEP0182',
        );
      }
      return this;
    }
  },
);

/** @param {'publicEncrypt' | 'publicDecrypt' | 'privateEncrypt' | 'privateDecrypt'} name */
const rsa = (name) => (/** @type {unknown} */ key, /** @type {unknown} */ buffer) => call(name, key, buffer);

module.exports = {
  Cipheriv,
  Decipheriv,
  createCipheriv: (/** @type {ConstructorParameters<typeof Cipheriv>} */ ...args) => new Cipheriv(...args),
  createDecipheriv: (/** @type {ConstructorParameters<typeof Decipheriv>} */ ...args) => new Decipheriv(...args),
  getCipherInfo: (/** @type {unknown} */ nameOrNid, /** @type {unknown} */ options) =>
    call('getCipherInfo', nameOrNid, options),
  getCiphers: () => call('getCiphers'),
  privateDecrypt: rsa('privateDecrypt'),
  privateEncrypt: rsa('privateEncrypt'),
  publicDecrypt: rsa('publicDecrypt'),
  publicEncrypt: rsa('publicEncrypt'),
};
