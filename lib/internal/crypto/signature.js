const { callable } = require('internal/callable_class');
const { classOf } = require('internal/class_of');
const { call, HostObject, start } = require('internal/crypto/bridge');
const { LazyWritable } = require('internal/crypto/lazy_stream');
const { invalidCryptoState } = require('internal/crypto/shared');
const { invalidArgType } = require('internal/errors');

/** @type {(stream: SignatureStream, member: string, ...args: unknown[]) => unknown} */
let use;

/** @param {unknown} value */
const isData = (value) =>
  typeof value === 'string' || ArrayBuffer.isView(value) || classOf(value).endsWith('ArrayBuffer');

/** The host's key is read before its function is called, but Node looks at these first. @param {unknown} value @param {string} name */
function validateData(value, name) {
  if (!isData(value)) throw invalidArgType(name, ['string', 'ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
}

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
      if (isData(key)) validateData(signature, 'signature');
      return use(this, 'verify', key, signature, encoding);
    }
  },
);

/** @param {unknown} algorithm @param {unknown} data @param {unknown} key @param {Function} [callback] */
function sign(algorithm, data, key, callback) {
  validateData(data, 'data');
  return callback === undefined ? call('sign', algorithm, data, key) : start('sign', [algorithm, data, key], callback);
}

/** @param {unknown} algorithm @param {unknown} data @param {unknown} key @param {unknown} signature @param {Function} [callback] */
function verify(algorithm, data, key, signature, callback) {
  validateData(data, 'data');
  if (!isData(signature)) throw invalidArgType('signature', ['Buffer', 'TypedArray', 'DataView'], signature);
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
