const { callable } = require('internal/callable_class');
const { call, useCertificate } = require('internal/crypto/bridge');
const { materials } = require('internal/crypto/material');
const { invalidThis } = require('internal/errors');
const { inspectAs, kInspect } = require('internal/webidl');

const SHOWN = [
  ...['subject', 'subjectAltName', 'issuer', 'infoAccess', 'validFrom', 'validTo', 'validFromDate', 'validToDate'],
  ...['fingerprint', 'fingerprint256', 'fingerprint512', 'keyUsage', 'serialNumber'],
];
const PROPERTIES = [
  ...SHOWN.filter((name) => !name.endsWith('Date')),
  ...['signatureAlgorithm', 'signatureAlgorithmOid', 'raw', 'publicKey', 'ca'],
];
const METHODS = ['checkHost', 'checkEmail', 'checkIP', 'checkIssued', 'checkPrivateKey', 'verify', 'toString'];

class X509Certificate {
  /** @type {Map<string, unknown>} */
  #known = new Map();

  /** @param {unknown} buffer */
  constructor(buffer) {
    materials.set(this, { $minirt: 'certificate', content: /** @type {NodeBuffer} */ (useCertificate(buffer, 'raw')) });
  }

  /** Only a certificate that came with a TLS connection knows its issuer's. */
  get issuerCertificate() {
    return undefined;
  }

  get validFromDate() {
    return new Date(/** @type {string} */ (this.#read('validFrom')));
  }

  get validToDate() {
    return new Date(/** @type {string} */ (this.#read('validTo')));
  }

  toJSON() {
    return this.toString();
  }

  toLegacyObject() {
    const legacy = /** @type {Record<string, object | undefined>} */ (useCertificate(this, 'toLegacyObject'));
    for (const name of ['subject', 'issuer', 'infoAccess']) if (legacy[name]) Object.setPrototypeOf(legacy[name], null);
    return legacy;
  }

  /** @this {Fields} @param {number} depth @param {object} options */
  [kInspect](depth, options) {
    return inspectAs('X509Certificate', Object.fromEntries(SHOWN.map((name) => [name, this[name]])), depth, options);
  }

  /** @param {string} name */
  #read(name) {
    if (!this.#known.has(name)) this.#known.set(name, useCertificate(this, name));
    return this.#known.get(name);
  }

  static {
    for (const name of PROPERTIES) {
      Object.defineProperty(X509Certificate.prototype, name, {
        configurable: true,
        /** @this {X509Certificate} */
        get() {
          return this.#read(name);
        },
      });
    }
    for (const name of METHODS) {
      /** @this {object} @param {...unknown} args */
      const method = function (...args) {
        if (!(#known in this)) throw invalidThis('X509Certificate');
        return useCertificate(this, name, ...args);
      };
      Object.defineProperty(X509Certificate.prototype, name, { value: method, writable: true, configurable: true });
    }
  }
}

/** @param {'exportChallenge' | 'exportPublicKey' | 'verifySpkac'} name */
const spkacReader = (name) => (/** @type {unknown} */ spkac, /** @type {unknown} */ encoding) =>
  call(`Certificate.${name}`, spkac, encoding);

const spkacReaders = {
  exportChallenge: spkacReader('exportChallenge'),
  exportPublicKey: spkacReader('exportPublicKey'),
  verifySpkac: spkacReader('verifySpkac'),
};

const Certificate = Object.assign(callable(class Certificate extends Object {}), spkacReaders);
Object.assign(Certificate.prototype, spkacReaders);

require('internal/webidl').forbidCloning(X509Certificate);

module.exports = { Certificate, X509Certificate };
