// The `stdio` option: what each of a child's descriptors leads to.

const { codedError, invalidArgValue } = require('internal/errors');

/** @typedef {'pipe' | 'ignore' | 'ipc' | number} Slot a number is one of the guest's files or streams */

/** @param {{ fd?: unknown, _handle?: Fields }} stream */
const descriptorOf = (stream) => stream.fd ?? stream._handle?.id;

/** @param {unknown} given @param {number} index @returns {Slot} */
function slotFor(given, index) {
  if (given === undefined || given === null) return index < 3 ? 'pipe' : 'ignore';
  if (given === 'pipe' || given === 'ignore' || given === 'ipc') return given;
  if (given === 'overlapped') return 'pipe';
  if (given === 'inherit') return index;
  const descriptor = typeof given === 'number' ? given : descriptorOf(given);
  if (typeof descriptor === 'number') return descriptor < 0 ? 'pipe' : descriptor;
  if (typeof given !== 'string' && !ArrayBuffer.isView(given)) throw invalidArgValue('stdio', given);
  const shown = require('internal/util/inspect').inspect(given);
  const message = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${shown}`;
  throw codedError(TypeError, 'ERR_INVALID_SYNC_FORK_INPUT', message);
}

/** @param {unknown} stdio @returns {unknown[]} */
function stdioList(stdio) {
  if (Array.isArray(stdio)) return stdio;
  if (!['pipe', 'overlapped', 'ignore', 'inherit'].includes(/** @type {string} */ (stdio)))
    throw invalidArgValue('stdio', stdio);
  return [stdio, stdio, stdio];
}

/** @param {unknown} stdio @returns {Slot[]} */
function slotsFrom(stdio) {
  const list = stdioList(stdio || 'pipe');
  const slots = Array.from({ length: Math.max(list.length, 3) }, (_, index) => slotFor(list[index], index));
  if (slots.indexOf('ipc') !== slots.lastIndexOf('ipc'))
    throw codedError(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');
  return slots;
}

module.exports = { slotsFrom, stdioList };
