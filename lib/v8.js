// There is no V8 under a guest. This has its serialization format, and what is true of any engine.

const { defineLazy, defineLazyExports } = require('internal/lazy');
const { addRefusals } = require('internal/refusals');

const coverage = () => require('internal/inspector/coverage_files');

const v8 = {
  stopCoverage: () => coverage().stopCoverage(),
  takeCoverage: () => coverage().takeCoverage(),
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
