const { callable } = require('internal/callable_class');
const { call, HostObject, start } = require('internal/crypto/bridge');
const { LazyWritable } = require('internal/crypto/lazy_stream');
const { invalidCryptoState } = require('internal/crypto/shared');

/** @param {InstanceType<typeof HostObject>} host @param {string} member @param {...unknown} args */
function use(host, member, ...args) {
  if (!host.isOpen) throw invalidCryptoState('Not initialised');
  const result = host.use(member, ...args);
  if (member !== 'update') host.close();
  return result;
}

const Sign = callable(
  class Sign extends LazyWritable {
    #host;

    /** @param {string} algorithm @param {object} [options] */
    constructor(algorithm, options) {
      super(options);
      this.#host = new HostObject('createSign', algorithm);
    }

    /** @param {unknown} chunk @param {string} encoding @param {() => void} callback */
    _write(chunk, encoding, callback) {
      this.update(chunk, encoding);
      callback();
    }

    /** @param {unknown} data @param {string} [encoding] */
    update(data, encoding) {
      use(this.#host, 'update', data, encoding);
      return this;
    }

    /** @param {unknown} key @param {string} [encoding] */
    sign(key, encoding) {
      return use(this.#host, 'sign', key, encoding);
    }
  },
);

const Verify = callable(
  class Verify extends LazyWritable {
    #host;

    /** @param {string} algorithm @param {object} [options] */
    constructor(algorithm, options) {
      super(options);
      this.#host = new HostObject('createVerify', algorithm);
    }

    /** @param {unknown} chunk @param {string} encoding @param {() => void} callback */
    _write(chunk, encoding, callback) {
      this.update(chunk, encoding);
      callback();
    }

    /** @param {unknown} data @param {string} [encoding] */
    update(data, encoding) {
      use(this.#host, 'update', data, encoding);
      return this;
    }

    /** @param {unknown} key @param {unknown} signature @param {string} [encoding] */
    verify(key, signature, encoding) {
      return use(this.#host, 'verify', key, signature, encoding);
    }
  },
);

/** @param {unknown} algorithm @param {unknown} data @param {unknown} key @param {Function} [callback] */
const sign = (algorithm, data, key, callback) =>
  callback === undefined ? call('sign', algorithm, data, key) : start('sign', [algorithm, data, key], callback);

/** @param {unknown} algorithm @param {unknown} data @param {unknown} key @param {unknown} signature @param {Function} [callback] */
function verify(algorithm, data, key, signature, callback) {
  const args = [algorithm, data, key, signature];
  return callback === undefined ? call('verify', ...args) : start('verify', args, callback);
}

module.exports = {
  Sign,
  Verify,
  createSign: (/** @type {string} */ algorithm, /** @type {object} */ options) => new Sign(algorithm, options),
  createVerify: (/** @type {string} */ algorithm, /** @type {object} */ options) => new Verify(algorithm, options),
  sign,
  verify,
};
