const { os: constants } = require('internal/constants');
const { validateInt32 } = require('internal/validators');

const binding = internalBinding('os');
const isWindows = process.platform === 'win32';

/**
 * Gives a failed system call the `info` that Node's SystemError has.
 * @template T
 * @param {() => T} call
 */
function withSystemError(call) {
  try {
    return call();
  } catch (error) {
    if (/** @type {Failure} */ (error).code !== 'ERR_SYSTEM_ERROR') throw error;
    /** @type {Failure} */ (error).info = {
      errno: /** @type {Failure} */ (error).errno,
      code: /** @type {Failure} */ (error).systemCode,
      message: /** @type {Failure} */ (error).reason,
      syscall: /** @type {Failure} */ (error).syscall,
    };
    delete (/** @type {Failure} */ (error).systemCode);
    delete (/** @type {Failure} */ (error).reason);
    throw error;
  }
}

function tmpdir() {
  const { env } = process;
  if (isWindows) return (env.TEMP || env.TMP || `${env.SystemRoot || env.windir}\\temp`).replace(/(?<=[^:])\\$/, '');
  return (env.TMPDIR || env.TMP || env.TEMP || '/tmp').replace(/(?<=.)\/$/, '');
}

/** @param {{ encoding?: string } | null} [options] */
function userInfo(options) {
  const encoding = options?.encoding;
  const { Buffer } = require('buffer');
  /** @param {string | null} text */
  const encode = (text) => {
    if (text === null) return null;
    if (encoding === 'buffer') return Buffer.from(text);
    return Buffer.isEncoding(encoding) ? Buffer.from(text).toString(encoding) : text;
  };
  const { uid, gid, username, homedir, shell } = withSystemError(binding.userInfo);
  return { __proto__: null, uid, gid, username: encode(username), homedir: encode(homedir), shell: encode(shell) };
}

function getPriority(pid = 0) {
  validateInt32(pid, 'pid');
  return withSystemError(() => (pid === 0 ? binding.ownPriority() : binding.getPriority(pid)));
}

/** @param {number} pid @param {number} [priority] */
function setPriority(pid, priority) {
  const [target, value] = priority === undefined ? [0, pid] : [pid, priority];
  validateInt32(target, 'pid');
  validateInt32(value, 'priority', constants.priority.PRIORITY_HIGHEST, constants.priority.PRIORITY_LOW);
  withSystemError(() => binding.setPriority(target, value));
}

/** The functions that also stand for their result in a template string or a sum. */
const facts = {
  arch: () => process.arch,
  availableParallelism: () => binding.availableParallelism(),
  endianness: () => 'LE',
  freemem: () => binding.freemem(),
  homedir: () => process.env[isWindows ? 'USERPROFILE' : 'HOME'] ?? withSystemError(binding.homedir),
  hostname: () => withSystemError(binding.hostname),
  machine: () => binding.machine(),
  platform: () => process.platform,
  release: () => binding.release(),
  tmpdir,
  totalmem: () => binding.totalmem(),
  type: () => binding.type(),
  uptime: () => withSystemError(binding.uptime),
  version: () => binding.version(),
};
for (const fact of Object.values(facts)) Object.assign(fact, { [Symbol.toPrimitive]: () => fact() });

module.exports = {
  ...facts,
  cpus: () => binding.cpus(),
  getPriority,
  loadavg: () => binding.loadavg(),
  networkInterfaces: () => withSystemError(binding.networkInterfaces),
  setPriority,
  userInfo,
};

Object.freeze(constants.signals);
Object.defineProperties(module.exports, {
  constants: { value: constants, enumerable: true },
  EOL: { value: isWindows ? '\r\n' : '\n', enumerable: true, configurable: true },
  devNull: { value: isWindows ? '\\\\.\\nul' : '/dev/null', enumerable: true, configurable: true },
});
