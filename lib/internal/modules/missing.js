// Stand-ins for Node's modules that minirt lacks. Packages load these just in case, and pick members out of them, so
// it is calling a function or reading a value that throws.

const { unsupported } = require('internal/errors');

/** Each module's functions and classes, then after a bar its other members. @type {Record<string, string>} */
const MEMBERS = {
  _tls_common: 'SecureContext createSecureContext',
  _tls_wrap: 'Server TLSSocket connect createServer',
  cluster: 'Worker disconnect fork on once setupMaster setupPrimary | schedulingPolicy settings workers',
  dgram: 'Socket createSocket',
  http2: `Http2ServerRequest Http2ServerResponse connect createSecureServer createServer getDefaultSettings
    getPackedSettings getUnpackedSettings performServerHandshake | sensitiveHeaders`,
  inspector: 'Session close open waitForDebugger | Network console',
  'inspector/promises': 'Session close open waitForDebugger | Network console',
  sea: 'getAsset getAssetAsBlob getAssetKeys getRawAsset',
  sqlite: 'DatabaseSync StatementSync backup | constants',
  'test/reporters': 'dot junit lcov spec tap',
  trace_events: 'createTracing getEnabledCategories',
  v8: `DefaultDeserializer DefaultSerializer Deserializer GCProfiler Serializer cachedDataVersionTag deserialize
    getHeapCodeStatistics getHeapSnapshot getHeapSpaceStatistics getHeapStatistics queryObjects serialize
    setFlagsFromString stopCoverage takeCoverage writeHeapSnapshot`,
  wasi: 'WASI',
};

/** What packages ask before they use such a module, where the answer is true here too. @type {Record<string, object>} */
const ANSWERS = {
  cluster: { isMaster: true, isPrimary: true, isWorker: false },
  inspector: { url: () => undefined },
  'inspector/promises': { url: () => undefined },
  sea: { isSea: () => false },
  v8: { startupSnapshot: { isBuildingSnapshot: () => false } },
};

/** @type {Map<string, object>} */
const standIns = new Map();

/** @param {string} id */
function createStandIn(id) {
  /** @param {string} name */
  const refusal = (name) =>
    Object.defineProperty(
      function refuse() {
        throw unsupported(name === '' ? `node:${id}` : `${id}.${name}`);
      },
      'name',
      { value: name },
    );
  if (!Object.hasOwn(MEMBERS, id)) return refusal('');
  const [functions, values = []] = MEMBERS[id].split('|').map((names) => names.trim().split(/\s+/));
  const standIn = Object.fromEntries(functions.map((name) => [name, refusal(name)]));
  // Not enumerable, so that copying the module's members, as compilers' import helpers do, is not yet a use.
  for (const name of values) Object.defineProperty(standIn, name, { get: refusal(name), configurable: true });
  return Object.assign(standIn, ANSWERS[id]);
}

/** @param {string} id */
function missingModule(id) {
  if (!standIns.has(id)) standIns.set(id, createStandIn(id));
  return standIns.get(id);
}

module.exports = { missingModule };
