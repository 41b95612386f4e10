// What `process` says about the runtime itself.

const binding = internalBinding('process');

/** Programs choose language features by this number, so it is that of the Node release that minirt follows. */
const V8_VERSION = '13.6.233.17';

const versions = () => ({
  node: BUILD.nodeVersion,
  minirt: BUILD.minirtVersion,
  quickjs: BUILD.quickjsVersion,
  sqlite: BUILD.sqliteVersion,
  v8: V8_VERSION,
  ...binding.fact('versions'),
});

const features = {
  inspector: true,
  debug: false,
  uv: true,
  ipv6: true,
  tls_alpn: true,
  tls_sni: true,
  quic: false,
  tls_ocsp: false,
  tls: true,
  openssl_is_boringssl: false,
  cached_builtins: true,
  require_module: true,
  get typescript() {
    return require('internal/process/start').getFlag('experimental-transform-types') ? 'transform' : 'strip';
  },
};

function config() {
  const variables = {
    node_module_version: Number(process.versions.modules),
    v8_enable_i18n_support: 1,
    ...internalBinding('loader').manifest().config,
  };
  return Object.freeze({
    target_defaults: Object.freeze({ default_configuration: 'Release' }),
    variables: Object.freeze(variables),
  });
}

/** A set that cannot be changed, and that knows a flag however it is spelt. */
function allowedFlags() {
  const flags = binding.environmentFlags();
  const set = new Set(flags);
  /** @param {unknown} flag */
  function has(flag) {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-');
    if (name.startsWith('-')) return flags.includes(name.split('=')[0]);
    return flags.includes(`--${name}`) || flags.includes(`-${name}`);
  }
  const methods = { __proto__: Set.prototype, has, add: () => set, delete: () => false, clear() {} };
  // They read a fresh copy, which `Set.prototype.add.call` has not reached.
  for (const key of /** @type {const} */ (['keys', 'values', 'entries', Symbol.iterator]))
    Reflect.set(methods, key, () => new Set(flags)[key]());
  Object.defineProperties(methods, {
    size: { get: () => flags.length },
    forEach: {
      /** @param {Function} visit @param {unknown} receiver */
      value(visit, receiver) {
        for (const flag of flags) visit.call(receiver, flag, flag, set);
      },
    },
  });
  return Object.freeze(Object.setPrototypeOf(set, methods));
}

module.exports = {
  get report() {
    return require('internal/process/report').report;
  },
  debugPort: 9229,
  versions,
  features,
  release: { name: 'node', lts: 'Krypton' },
  moduleLoadList: /** @type {(id: string) => { loadList: string[] }} */ (require)('internal/bootstrap/loaders')
    .loadList,
  get config() {
    return config();
  },
  get allowedNodeEnvironmentFlags() {
    return allowedFlags();
  },
};
