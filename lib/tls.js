const { Buffer } = require('buffer');
const { codedError, invalidArgValue, unsupported } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { SecureContext, createSecureContext, defaults, encodeProtocols, pemOf } = require('internal/tls/context');
const { validateArray, validateString } = require('internal/validators');

const binding = internalBinding('tls');

/** @param {unknown} host @param {{ subject?: { CN?: string }, subjectaltname?: string }} cert */
function checkServerIdentity(host, cert) {
  const names = { subject: cert.subject && { CN: cert.subject.CN }, subjectaltname: cert.subjectaltname };
  const reason = binding.identityFault(`${host}`, names);
  if (reason === undefined || reason === null) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return codedError(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', message, { reason, host, cert });
}

function getCACertificates(type = 'default') {
  validateString(type, 'type');
  if (type === 'system' || type === 'extra') throw unsupported(`tls.getCACertificates('${type}')`);
  if (type !== 'default' && type !== 'bundled') throw invalidArgValue('type', type);
  return (type === 'default' && defaults.ca) || /** @type {Fields} */ (tls).rootCertificates;
}

/** @param {unknown[]} certificates */
function setDefaultCACertificates(certificates) {
  validateArray(certificates, 'certs');
  defaults.ca = Object.freeze(certificates.map((each, index) => pemOf(each, `certs[${index}]`)));
}

/** @param {unknown} protocols @param {Fields} out */
function convertALPNProtocols(protocols, out) {
  const encoded = encodeProtocols(protocols);
  if (encoded !== undefined) out.ALPNProtocols = Buffer.from(encoded);
}

/** @param {...unknown} args */
function connect(...args) {
  return require('internal/tls/client').connect(...args);
}

/** @param {unknown} [options] @param {Callable} [listener] */
function createServer(options, listener) {
  return new (require('internal/tls/server').Server)(/** @type {Options} */ (options), listener);
}

const tls = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  SecureContext,
  checkServerIdentity,
  connect,
  convertALPNProtocols,
  createSecureContext,
  createServer,
  getCACertificates,
  getCiphers: () => binding.cipherNames(),
  setDefaultCACertificates,
};

const DEFAULT_NAMES = {
  DEFAULT_CIPHERS: 'ciphers',
  DEFAULT_ECDH_CURVE: 'ecdhCurve',
  DEFAULT_MIN_VERSION: 'minVersion',
  DEFAULT_MAX_VERSION: 'maxVersion',
};
for (const [name, option] of Object.entries(DEFAULT_NAMES)) {
  Object.defineProperty(tls, name, {
    get: () => defaults[option] ?? (option === 'ciphers' ? binding.defaultCiphers() : undefined),
    set(value) {
      defaults[option] = value;
    },
    enumerable: true,
    configurable: true,
  });
}
defineLazy(tls, 'rootCertificates', () => Object.freeze(binding.rootCertificates()));
defineLazy(tls, 'Server', () => require('internal/tls/server').Server);
defineLazy(tls, 'TLSSocket', () => require('internal/tls/socket').TLSSocket);

module.exports = /** @type {typeof tls & Fields & { Server: typeof import('internal/tls/server').Server }} */ (tls);
