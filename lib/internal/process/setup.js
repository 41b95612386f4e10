// The part of `process` that is in the heap image. Everything else is a property that loads its module on first use.

const EventEmitter = require('events');
const { defineLazyExports } = require('internal/lazy');
const { drain, nextTick } = require('internal/loop/callbacks');
const { getFlag, onStart } = require('internal/process/start');

const binding = internalBinding('process');
const { readClock } = internalBinding('loop');

const { process: Process } = { process: function () {} };
Object.setPrototypeOf(Process.prototype, EventEmitter.prototype);
Object.setPrototypeOf(process, Process.prototype);
Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true, configurable: true });

/** @type {number | undefined} */
let exitCode;

Object.defineProperty(process, 'exitCode', {
  enumerable: true,
  get: () => exitCode,
  set(code) {
    const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : (code ?? undefined);
    if (number !== undefined && !Number.isSafeInteger(number))
      void require('internal/validators').validateInteger(number, 'code');
    exitCode = number === undefined ? undefined : number | 0;
  },
});

/** @param {unknown} [previous] */
function hrtime(previous) {
  const time = Math.round(readClock() * 1e6);
  if (previous === undefined) return [Math.floor(time / 1e9), time % 1e9];
  return require('internal/process/usage').hrtimeSince(time, previous);
}
hrtime.bigint = () => BigInt(Math.round(readClock() * 1e6));

Object.assign(process, {
  version: `v${BUILD.nodeVersion}`,
  _exiting: false,
  nextTick,
  _tickCallback: drain,
  hrtime,
  uptime: () => readClock() / 1000,
  cwd: () => internalBinding('fs').cwd(),
  /** @param {number} [code] */
  reallyExit: (code) => binding.exit((code ?? 0) | 0),
  /** @param {unknown} [code] */
  exit(code) {
    if (code !== undefined) process.exitCode = code;
    if (!process._exiting) {
      process._exiting = true;
      process.emit('exit', exitCode ?? 0);
    }
    process.reallyExit(exitCode ?? 0);
  },
});

/** Members by the module of this folder that exports them. */
const LAZY_MEMBERS = {
  about: 'release report debugPort config features moduleLoadList allowedNodeEnvironmentFlags',
  active: 'getActiveResourcesInfo _getActiveHandles _getActiveRequests ref unref',
  addons: 'dlopen',
  control: 'abort chdir umask execve _rawDebug',
  env_file: 'loadEnvFile',
  finalization: 'finalization',
  identity: 'getuid geteuid getgid getegid getgroups setuid seteuid setgid setegid setgroups initgroups',
  loading: 'binding _linkedBinding getBuiltinModule setSourceMapsEnabled',
  signals: 'kill _kill',
  stdio: 'stdout stderr openStdin',
  uncaught: '_fatalException setUncaughtExceptionCaptureCallback hasUncaughtExceptionCaptureCallback',
  usage: 'cpuUsage threadCpuUsage memoryUsage resourceUsage availableMemory constrainedMemory',
  warnings: 'emitWarning',
  env: 'env',
};
const lazyExports = Object.entries(LAZY_MEMBERS).map(([id, names]) => [`internal/process/${id}`, names.split(' ')]);
defineLazyExports(process, Object.fromEntries(lazyExports), () => true);

/** The members that have been read or written since the start, with what puts each back. @type {[string, Function][]} */
const renewals = [];

/** @param {string} key @param {Function} create @param {unknown} value */
function setForThisStart(key, create, value) {
  renewals.push([key, create]);
  Reflect.defineProperty(process, key, /** @type {PropertyDescriptor} */ ({ __proto__: null, value, writable: true }));
  return value;
}

/**
 * Defines a lazy member whose value holds for one start only.
 * @param {string} key
 * @param {Function} create
 */
function definePerStart(key, create) {
  const get = () => setForThisStart(key, create, create());
  const set = (/** @type {unknown} */ value) => setForThisStart(key, create, value);
  const accessor = { __proto__: null, get, set, enumerable: true, configurable: true };
  Reflect.defineProperty(process, key, /** @type {PropertyDescriptor} */ (accessor));
}

definePerStart('argv', binding.argv);
definePerStart('execArgv', binding.execArgv);
definePerStart('execPath', () => binding.argv()[0]);
definePerStart('argv0', () => getFlag('argv0') ?? binding.argv()[0]);
definePerStart('stdin', () => require('internal/process/stdin').createStdin());
definePerStart('permission', () => require('internal/process/permission').permissionApi());
definePerStart('sourceMapsEnabled', () => getFlag('enable-source-maps') === true);
definePerStart('versions', () => require('internal/process/about').versions());
for (const name of /** @type {const} */ (['pid', 'ppid', 'platform', 'arch']))
  definePerStart(name, () => binding.fact(name));

let title = 'minirt';
Object.defineProperty(process, 'title', {
  enumerable: true,
  configurable: true,
  get: () => title,
  set(value) {
    title = `${value}`.split('\0')[0];
    binding.setTitle(title);
  },
});

process.on('warning', function onWarning(/** @type {unknown} */ warning) {
  require('internal/process/warnings').printWarning(warning);
});

/** @param {unknown} name */
const mayBeSignal = (name) => typeof name === 'string' && name.startsWith('SIG');
process.on('newListener', (/** @type {string} */ name) => {
  if (mayBeSignal(name)) require('internal/process/signals').watch(name);
});
process.on('removeListener', (/** @type {string} */ name) => {
  if (mayBeSignal(name) && process.listenerCount(name) === 0) require('internal/process/signals').unwatch(name);
});

onStart(() => {
  while (renewals.length > 0) definePerStart(.../** @type {[string, Function]} */ (renewals.pop()));
  exitCode = undefined;
  process._exiting = false;
});
