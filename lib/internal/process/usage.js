// Time and memory, as `process` reports them.

const { invalidArgValue, outOfRange } = require('internal/errors');
const { validateArray, validateNumber, validateObject } = require('internal/validators');

const binding = internalBinding('process');

/** @param {number} time in nanoseconds @param {unknown} previous */
function hrtimeSince(time, previous) {
  validateArray(previous, 'time');
  if (previous.length !== 2) throw outOfRange('time', '2', previous.length);
  const seconds = Math.floor(time / 1e9) - /** @type {number[]} */ (previous)[0];
  const nanoseconds = (time % 1e9) - /** @type {number[]} */ (previous)[1];
  return nanoseconds < 0 ? [seconds - 1, nanoseconds + 1e9] : [seconds, nanoseconds];
}

/** @param {unknown} [previous] */
function cpuUsage(previous) {
  const usage = binding.cpuUsage();
  if (!previous) return usage;
  validateObject(previous, 'prevValue');
  for (const key of /** @type {const} */ (['user', 'system'])) {
    const value = previous[key];
    validateNumber(value, `prevValue.${key}`);
    if (!(value >= 0 && value <= Number.MAX_SAFE_INTEGER))
      throw invalidArgValue(`prevValue.${key}`, value, 'is invalid', RangeError);
    usage[key] -= value;
  }
  return usage;
}

/** The engine keeps buffers in its heap, so nothing is external. */
function memoryUsage() {
  const { used, reserved } = internalBinding('engine').heapUsage();
  return { rss: binding.memory().rss, heapTotal: reserved, heapUsed: used, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => binding.memory().rss;

const COUNTERS = `sharedMemorySize unsharedDataSize unsharedStackSize minorPageFault majorPageFault swappedOut fsRead
  fsWrite ipcSent ipcReceived signalsCount voluntaryContextSwitches involuntaryContextSwitches`.split(/\s+/);

function resourceUsage() {
  const { user, system } = binding.cpuUsage();
  return {
    userCPUTime: user,
    systemCPUTime: system,
    maxRSS: Math.round(memoryUsage.rss() / 1024),
    ...Object.fromEntries(COUNTERS.map((name) => [name, 0])),
    ...binding.resourceUsage(),
  };
}

module.exports = {
  availableMemory: () => binding.memory().available,
  constrainedMemory: () => binding.memory().constrained,
  cpuUsage,
  hrtimeSince,
  memoryUsage,
  resourceUsage,
  // A guest has one thread.
  threadCpuUsage: (/** @type {unknown} */ previous) => cpuUsage(previous),
};
