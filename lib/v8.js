// There is no V8 under a guest. This has its serialization format, and what is true of any engine.

const { defineLazy, defineLazyExports } = require('internal/lazy');
const { addRefusals } = require('internal/refusals');

/** As in Node, it has nothing to do unless coverage was asked for. @param {string} name */
function coverageControl(name) {
  if (process.env.NODE_V8_COVERAGE) throw require('internal/errors').unsupported(`v8.${name}() with NODE_V8_COVERAGE`);
}

const v8 = {
  stopCoverage: () => coverageControl('stopCoverage'),
  takeCoverage: () => coverageControl('takeCoverage'),
  /** Bytecode belongs to one build. */
  cachedDataVersionTag: () => Number.parseInt(internalBinding('loader').manifest().buildId.slice(0, 8), 16),
  startupSnapshot: addRefusals(
    { isBuildingSnapshot: () => false },
    'v8.startupSnapshot',
    'addDeserializeCallback addSerializeCallback setDeserializeMainFunction',
  ),
};

/** @type {Record<string, string[]>} */
const LAZY_EXPORTS = {
  'internal/v8/deserializer': ['DefaultDeserializer', 'Deserializer', 'deserialize'],
  'internal/v8/flags': ['setFlagsFromString'],
  'internal/v8/heap': ['getHeapSpaceStatistics', 'getHeapStatistics'],
  'internal/v8/serializer': ['DefaultSerializer', 'Serializer', 'serialize'],
};
defineLazyExports(v8, LAZY_EXPORTS, () => true);
defineLazy(v8, 'promiseHooks', () => require('internal/async_hooks/promise_hooks'));

module.exports = addRefusals(
  v8,
  'v8',
  `GCProfiler getCppHeapStatistics getHeapCodeStatistics getHeapSnapshot isStringOneByteRepresentation queryObjects
  setHeapSnapshotNearHeapLimit startCpuProfile writeHeapSnapshot`,
);
