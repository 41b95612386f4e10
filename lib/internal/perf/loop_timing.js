const { INTERNAL, PerformanceNodeTiming } = require('internal/perf/entries');

const { metrics, now } = internalBinding('loop');

/** @type {number | undefined} */
let exitedAt;

/** The clock starts when the finished heap is restored, so every step of start-up is at 0. @type {unknown} */
const nodeTiming = new PerformanceNodeTiming(INTERNAL, {
  name: 'node',
  entryType: 'node',
  startTime: 0,
  get duration() {
    return now();
  },
  nodeStart: 0,
  v8Start: 0,
  bootstrapComplete: 0,
  environment: 0,
  get loopStart() {
    return metrics().startedAt;
  },
  get loopExit() {
    if (process._exiting) exitedAt ??= now();
    return exitedAt ?? -1;
  },
  get idleTime() {
    return metrics().idleMs;
  },
});

Object.defineProperty(nodeTiming, 'uvMetricsInfo', {
  get() {
    const { turns, completions } = metrics();
    return { loopCount: turns, events: completions, eventsWaiting: 0 };
  },
});

/** @typedef {{ idle: number, active: number }} Use */

/** @param {Use} [first] alone, the earlier reading; with `second`, the later @param {Use} [second] */
function eventLoopUtilization(first, second) {
  const { startedAt, idleMs } = metrics();
  if (startedAt < 0) return { idle: 0, active: 0, utilization: 0 };
  const later = (second && first) ?? { idle: idleMs, active: now() - startedAt - idleMs };
  const earlier = second ?? first ?? { idle: 0, active: 0 };
  const idle = later.idle - earlier.idle;
  const active = later.active - earlier.active;
  return { idle, active, utilization: active / (idle + active) };
}

module.exports = { eventLoopUtilization, nodeTiming };
