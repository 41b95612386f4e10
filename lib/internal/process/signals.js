// Signals. A sandbox hears only those it sends itself.

const { codedError, invalidArgType } = require('internal/errors');
const { setImmediate } = require('internal/loop/immediates');
const { close, listen } = require('internal/loop/resources');

const binding = internalBinding('process');

/** @type {Record<string, number>} */
const SIGNALS = require('internal/constants').os.signals;
const UNCATCHABLE = ['SIGKILL', 'SIGSTOP'];
const HARMLESS = ['SIGCHLD', 'SIGCONT', 'SIGPIPE', 'SIGURG', 'SIGWINCH'];
const EINVAL = -22;

/** The resource of each signal that the host is watching. @type {Map<string, number>} */
const watched = new Map();

/** @param {number} errno @param {string} syscall */
function errnoError(errno, syscall) {
  const code = require('internal/util/system_errors').getSystemErrorName(errno);
  return Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall });
}

/** @param {string} name */
const deliver = (name) => process.emit(name, name, SIGNALS[name]);

/** @param {string} name */
function watch(name) {
  if (SIGNALS[name] === undefined || watched.has(name)) return;
  if (UNCATCHABLE.includes(name)) throw errnoError(EINVAL, 'uv_signal_start');
  if (!binding.hearsSignals()) return;
  const id = binding.watchSignal(name);
  watched.set(name, id);
  listen(id, () => deliver(name));
}

/** @param {string} name */
function unwatch(name) {
  const id = watched.get(name);
  if (id !== undefined && watched.delete(name)) close(id);
}

/** @param {unknown} signal */
const unknownSignal = (signal) => codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${String(signal)}`);

/** @param {number} signal */
const namesOf = (signal) => Object.keys(SIGNALS).filter((name) => SIGNALS[name] === signal);

/** Returns 0 or a negative error number. @param {number} pid @param {number} signal */
function _kill(pid, signal) {
  if (+pid !== process.pid) return binding.kill(+pid, signal);
  // Going through the system and another thread would let a later timer overtake the signal.
  const heard = namesOf(signal).filter((name) => process.listenerCount(name) > 0);
  for (const name of heard) setImmediate(deliver, name);
  if (heard.length > 0 || signal === 0) return 0;
  if (binding.controlsHost()) return binding.kill(+pid, signal);
  const [name] = namesOf(signal);
  if (name === undefined) return EINVAL;
  if (!HARMLESS.includes(name)) binding.exit(128 + signal);
  return 0;
}

/** @param {number} pid @param {string | number} [signal] */
function kill(pid, signal) {
  // biome-ignore lint/suspicious/noDoubleEquals: a string of digits will do
  if (pid != (pid | 0)) throw invalidArgType('pid', 'number', pid);
  const number = Number.isInteger(signal) ? signal : SIGNALS[signal || 'SIGTERM'];
  if (number === undefined) throw unknownSignal(signal);
  const errno = process._kill(pid, /** @type {number} */ (number));
  if (errno) throw errnoError(errno, 'kill');
  return true;
}

module.exports = { SIGNALS, _kill, errnoError, kill, unknownSignal, unwatch, watch };
