const { defineLazy } = require('internal/lazy');
const { Performance, performance } = require('internal/perf/performance');

const LAZY_MEMBERS = {
  entries: ['PerformanceEntry', 'PerformanceMark', 'PerformanceMeasure', 'PerformanceResourceTiming'],
  histogram: ['createHistogram', 'monitorEventLoopDelay'],
  loop_timing: ['eventLoopUtilization'],
  observers: ['PerformanceObserver', 'PerformanceObserverEntryList'],
  timerify: ['timerify'],
};

const constants = {
  NODE_PERFORMANCE_GC_MAJOR: 4,
  NODE_PERFORMANCE_GC_MINOR: 1,
  NODE_PERFORMANCE_GC_INCREMENTAL: 8,
  NODE_PERFORMANCE_GC_WEAKCB: 16,
  NODE_PERFORMANCE_GC_FLAGS_NO: 0,
  NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
  NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
  NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
  NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
  NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
  NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
};

module.exports = { Performance, performance, constants: Object.freeze(constants) };
for (const [file, names] of Object.entries(LAZY_MEMBERS)) {
  for (const name of names) defineLazy(module.exports, name, () => require(`internal/perf/${file}`)[name]);
}
