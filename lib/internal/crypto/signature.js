const { callable } = require('internal/callable_class');
const { call, HostObject, start } = require('internal/crypto/bridge');
const { LazyWritable } = require('internal/crypto/lazy_stream');
const { invalidCryptoState } = require('internal/crypto/shared');

/** @type {(stream: SignatureStream, member: string, ...args: unknown[]) => unknown} */
let use;

/** Takes data until one last call, which frees the host's object. */
class SignatureStream extends LazyWritable {
  #host;

  /** @param {'createSign' | 'createVerify'} maker @param {string} algorithm @param {object} [options] */
  constructor(maker, algorithm, options) {
    super(options);
    this.#host = new HostObject(maker, algorithm);
  }

  static {
    use = (stream, member, ...args) => {
      if (!stream.#host.isOpen) throw invalidCryptoState('Not initialised');
      const result = stream.#host.use(member, ...args);
      if (member !== 'update') stream.#host.close();
      return result;
    };
  }

  /** @param {unknown} chunk @param {string} encoding @param {() => void} callback */
  _write(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  }

  /** @param {unknown} data @param {string} [encoding] */
  update(data, encoding) {
    use(this, 'update', data, encoding);
    return this;
  }
}

const Base = callable(SignatureStream);

const Sign = callable(
  class Sign extends Base {
    /** @param {string} algorithm @param {object} [options] */
    constructor(algorithm, options) {
      super('createSign', algorithm, options);
    }

    /** @param {unknown} key @param {string} [encoding] */
    sign(key, encoding) {
      return use(this, 'sign', key, encoding);
    }
  },
);

const Verify = callable(
  class Verify extends Base {
    /** @param {string} algorithm @param {object} [options] */
    constructor(algorithm, options) {
      super('createVerify', algorithm, options);
    }

    /** @param {unknown} key @param {unknown} signature @param {string} [encoding] */
    verify(key, signature, encoding) {
      return use(this, 'verify', key, signature, encoding);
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
