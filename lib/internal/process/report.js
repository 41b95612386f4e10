// `process.report`, with the sections that mean something here. There is no native stack.

const os = require('os');
const { activeHandles } = require('internal/loop/resources');
const { addRefusals } = require('internal/refusals');
const { getHeapStatistics } = require('internal/v8/heap');
const { validateBoolean, validateObject, validateString } = require('internal/validators');

/** libuv's names. @type {Record<string, string>} */
const HANDLE_TYPES = {
  TCPSocketWrap: 'tcp',
  TCPServerWrap: 'tcp',
  PipeWrap: 'pipe',
  TTYWrap: 'tty',
  UDPWrap: 'udp',
  ProcessWrap: 'process',
};

let writtenCount = 0;

/** @param {unknown} host @param {unknown} port */
const endpoint = (host, port) => (host === undefined ? null : { host, port });

/** @param {{ type: string, owner: object }} handle */
function describeHandle({ type, owner }) {
  const common = { type: HANDLE_TYPES[type] ?? type, is_active: true, is_referenced: true };
  if (common.type !== 'tcp') return common;
  const { remoteAddress, remotePort, writableLength = 0 } = Object(owner);
  const { address, port } = Object(owner).address?.() ?? {};
  const ends = { localEndpoint: endpoint(address, port), remoteEndpoint: endpoint(remoteAddress, remotePort) };
  return { ...common, ...ends, writeQueueSize: writableLength };
}

/** @param {Error} error */
function describeStack(error) {
  const [message, ...frames] = `${error.stack ?? 'No stack.'}`.split('\n');
  const errorProperties = Object.fromEntries(Object.entries(error).map(([key, value]) => [key, String(value)]));
  return { message, stack: frames.map((frame) => frame.trim()), errorProperties };
}

/** @param {Error | undefined} error @param {string} trigger @param {string | null} filename */
function gather(error = new Error('JavaScript Callstack'), trigger, filename) {
  validateObject(error, 'err');
  const { sharedObjects, ...glibc } = internalBinding('process').libraries();
  const now = new Date();
  const heap = getHeapStatistics();
  const { user, system } = process.cpuUsage();
  return {
    header: {
      ...{ reportVersion: 5, event: 'JavaScript API', trigger, filename },
      ...{ dumpEventTime: now.toISOString().replace(/\.\d+/, ''), dumpEventTimeStamp: `${+now}` },
      ...{ processId: process.pid, threadId: require('internal/worker/state').thread.threadId, cwd: process.cwd() },
      commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
      ...{ nodejsVersion: process.version, ...glibc, wordSize: /64|s390x/.test(process.arch) ? 64 : 32 },
      ...{ arch: process.arch, platform: process.platform },
      ...{ componentVersions: { ...process.versions }, release: { ...process.release } },
      ...{ osName: os.type(), osRelease: os.release(), osVersion: os.version(), osMachine: os.machine() },
      cpus: os.cpus().map((/** @type {object} */ cpu) => ({
        model: Object(cpu).model,
        speed: Object(cpu).speed,
        ...Object(cpu).times,
      })),
      host: os.hostname(),
    },
    javascriptStack: describeStack(error),
    javascriptHeap: {
      ...{ totalMemory: heap.total_heap_size, usedMemory: heap.used_heap_size },
      ...{ availableMemory: heap.total_available_size, memoryLimit: heap.heap_size_limit },
    },
    resourceUsage: { rss: process.memoryUsage.rss(), userCpuSeconds: user / 1e6, kernelCpuSeconds: system / 1e6 },
    libuv: activeHandles().map(describeHandle),
    ...(!report.excludeEnv && { environmentVariables: { ...process.env } }),
    sharedObjects,
  };
}

function defaultFilename() {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  const stamp = local.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
  const { threadId } = require('internal/worker/state').thread;
  return `report.${stamp}.${process.pid}.${threadId}.${`${++writtenCount}`.padStart(3, '0')}.json`;
}

const report = {
  directory: '',
  filename: '',
  compact: false,
  /** A report here never looks a name up. */
  excludeNetwork: false,
  excludeEnv: false,
  /** @param {Error} [error] */
  getReport: (error) => gather(error, 'GetReport', null),
  /** @param {string | Error} [file] @param {Error} [error] @returns {string} */
  writeReport(file, error) {
    if (typeof file === 'object' && file !== null) return report.writeReport(undefined, file);
    if (file !== undefined) validateString(file, 'file');
    const name = file || report.filename || defaultFilename();
    const text = `${JSON.stringify(gather(error, 'API', name), null, report.compact ? 0 : 2)}\n`;
    if (name === 'stdout' || name === 'stderr') process[name].write(text);
    else {
      require('fs').writeFileSync(require('path').resolve(report.directory, name), text);
      process.stderr.write(`\nWriting Node.js report to file: ${name}\nNode.js report completed\n`);
    }
    return name;
  },
};

for (const [name, first] of Object.entries(report)) {
  if (typeof first === 'function') continue;
  let value = first;
  const validate = typeof first === 'string' ? validateString : validateBoolean;
  const set = (/** @type {typeof value} */ given) => {
    void validate(given, name);
    value = given;
  };
  Object.defineProperty(report, name, { get: () => value, set });
}
addRefusals(report, 'process.report', '| reportOnFatalError reportOnSignal reportOnUncaughtException signal');

module.exports = { report };
