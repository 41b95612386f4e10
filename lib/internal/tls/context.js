// A secure context is its settings in the form that `builtins/tls/contexts.ts` takes.

const { Buffer } = require('buffer');
const { codedError, invalidArgType, unsupported } = require('internal/errors');
const { validateInt32, validateString } = require('internal/validators');

const binding = internalBinding('tls');

const kSettings = Symbol('settings');

const TEXT_OPTIONS = ['ciphers', 'ecdhCurve', 'sigalgs', 'secureProtocol', 'sessionIdContext'];
const ENGINE_OPTIONS = ['clientCertEngine', 'privateKeyEngine', 'privateKeyIdentifier'];
const VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];

/** What `tls.DEFAULT_CIPHERS` and the like have been set to. @type {Fields} */
const defaults = { minVersion: 'TLSv1.2', maxVersion: 'TLSv1.3', ecdhCurve: 'auto', ciphers: undefined, ca: undefined };

/** A copy with memory of its own, since a view would take all of its memory to the host. @param {unknown} value @param {string} name */
function bytesOf(value, name) {
  if (typeof value === 'string') return new Uint8Array(Buffer.from(value));
  if (ArrayBuffer.isView(value))
    return new Uint8Array(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  throw invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

/** @param {unknown} value @param {string} name @returns {string} */
const pemOf = (value, name) =>
  typeof value === 'string' ? value : Buffer.from(bytesOf(value, name).buffer).toString();

/** @template T @param {unknown} value one item or a list @param {(item: unknown) => T} convert */
const listOf = (value, convert) => (value ? [value].flat().map(convert) : undefined);

/** @param {Fields} options @param {unknown} item */
function passphraseFor(options, item) {
  const passphrase = /** @type {Options} */ (item)?.passphrase ?? options.passphrase ?? undefined;
  if (passphrase !== undefined) validateString(passphrase, 'options.passphrase');
  return passphrase;
}

/** @param {Fields} options @param {'minVersion' | 'maxVersion'} name */
function versionOf(options, name) {
  const { secureProtocol } = options;
  const version = options[name] ?? (secureProtocol ? undefined : defaults[name]);
  if (version === undefined) return undefined;
  const shown = JSON.stringify(version);
  if (secureProtocol) {
    const message = `TLS protocol version ${shown} conflicts with secureProtocol ${JSON.stringify(secureProtocol)}`;
    throw codedError(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT', message);
  }
  if (VERSIONS.includes(/** @type {string} */ (version))) return version;
  const message = `${shown} is not a valid ${name.slice(0, 3)}imum TLS protocol version`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', message);
}

/** @param {Fields} options */
function settingsOf(options) {
  const engine = ENGINE_OPTIONS.find((name) => options[name]);
  if (engine !== undefined) throw unsupported(`The ${engine} option`);
  /** @type {Record<string, unknown>} */
  const settings = {
    ca: listOf(options.ca, (item) => pemOf(item, 'options.ca')) ?? defaults.ca,
    cert: listOf(options.cert, (item) => pemOf(item, 'options.cert')),
    crl: listOf(options.crl, (item) => pemOf(item, 'options.crl')),
    key: listOf(options.key, (item) => ({
      pem: pemOf(/** @type {Options} */ (item)?.pem ?? item, 'options.key'),
      passphrase: passphraseFor(options, item),
    })),
    pfx: listOf(options.pfx, (item) => ({
      buf: bytesOf(/** @type {Options} */ (item)?.buf ?? item, 'options.pfx'),
      passphrase: passphraseFor(options, item),
    })),
    dhparam: options.dhparam ? pemOf(options.dhparam, 'options.dhparam') : undefined,
    minVersion: versionOf(options, 'minVersion'),
    maxVersion: versionOf(options, 'maxVersion'),
    ticketKeys: options.ticketKeys ? bytesOf(options.ticketKeys, 'options.ticketKeys') : undefined,
    secureOptions: Number(options.secureOptions) || undefined,
    sessionTimeout: options.sessionTimeout,
    honorCipherOrder: Boolean(options.honorCipherOrder),
    allowPartialTrustChain: Boolean(options.allowPartialTrustChain),
  };
  validateInt32(options.sessionTimeout ?? 0, 'options.sessionTimeout', 0);
  for (const name of TEXT_OPTIONS) {
    settings[name] = options[name] ?? defaults[name];
    validateString(settings[name] ?? '', `options.${name}`);
  }
  return settings;
}

class SecureContext {
  /** @type {Parameters<typeof binding.checkContext>[0]} */
  [kSettings] = {};

  /** Programs pass this where the context itself would do. */
  get context() {
    return this;
  }

  /** @param {unknown} certificate */
  addCACert(certificate) {
    const { addedCa = [] } = /** @type {{ addedCa?: string[] }} */ (this[kSettings]);
    this[kSettings] = { ...this[kSettings], addedCa: [...addedCa, pemOf(certificate, 'cert')] };
  }
}

/** @param {Options} [options] */
function createSecureContext(options) {
  const context = new SecureContext();
  context[kSettings] = settingsOf(options ?? {});
  binding.checkContext(context[kSettings]);
  return context;
}

/** @param {unknown} context */
function settingsOfContext(context) {
  if (context instanceof SecureContext) return context[kSettings];
  throw codedError(TypeError, 'ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
}

/** Names as they are sent, each after its length. @param {unknown} protocols @returns {unknown} */
function encodeProtocols(protocols) {
  if (!Array.isArray(protocols)) return ArrayBuffer.isView(protocols) ? bytesOf(protocols, 'protocols') : undefined;
  const parts = protocols.flatMap((protocol, index) => {
    const name = Buffer.from(protocol);
    if (name.length <= 255) return [Buffer.of(name.length), name];
    const message = `The byte length of the protocol at index ${index} exceeds the maximum length. It must be <= 255. Received ${name.length}`;
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
  });
  return bytesOf(Buffer.concat(parts), 'protocols');
}

module.exports = { SecureContext, bytesOf, createSecureContext, defaults, encodeProtocols, pemOf, settingsOfContext };
