// What happens to a rejected promise that has no handler once the microtasks have run.

const { classOf } = require('internal/class_of');
const { invoke } = require('internal/loop/callbacks');
const { getFlag } = require('internal/process/start');
const { reportUncaught } = require('internal/process/uncaught');

const CAUSES =
  'This error originated either by throwing inside of an async function without a catch block, ' +
  'or by rejecting a promise which was not handled with .catch().';

/** Numbers the promises that have been reported, so that warnings can refer to them. @type {WeakMap<object, number>} */
const ids = new WeakMap();
let lastId = 0;

/** @param {unknown} reason @returns {reason is Fields} */
const hasStack = (reason) => typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack');

/** Runs none of the program's code. @param {unknown} reason */
const describe = (reason) => (Object(reason) === reason ? `#<${classOf(reason)}>` : String(reason));

/** @param {unknown} reason */
function raise(reason) {
  const message = () => `${CAUSES} The promise rejected with the reason "${describe(reason)}".`;
  const fields = { code: 'ERR_UNHANDLED_REJECTION', name: 'UnhandledPromiseRejection' };
  const error = hasStack(reason) ? reason : Object.assign(new Error(message()), fields);
  reportUncaught(error, 'unhandledRejection');
}

/** @param {unknown} reason @param {number} id */
function warn(reason, id) {
  const type = 'UnhandledPromiseRejectionWarning';
  process.emitWarning(hasStack(reason) && typeof reason.stack === 'string' ? reason.stack : describe(reason), type);
  const advice = 'To end the process on an unhandled rejection, use `--unhandled-rejections=strict`.';
  process.emitWarning(`Unhandled promise rejection. ${CAUSES} ${advice} (rejection id: ${id})`, type);
}

/** @param {Promise<unknown>} promise @param {unknown} reason */
function reportUnhandled(promise, reason) {
  const id = ++lastId;
  ids.set(promise, id);
  const mode = getFlag('unhandled-rejections') ?? 'throw';
  if (mode === 'strict') raise(reason);
  const isHeard = process.emit('unhandledRejection', reason, promise);
  if (mode === 'none' || (isHeard && mode !== 'warn')) return;
  if (mode === 'throw') return raise(reason);
  warn(reason, id);
  if (mode === 'warn-with-error-code') process.exitCode = 1;
}

/** @param {Promise<unknown>} promise */
function reportHandled(promise) {
  const id = ids.get(promise);
  if (!ids.delete(promise) || process.emit('rejectionHandled', promise)) return;
  const warning = new Error(`Promise rejection was handled asynchronously (rejection id: ${id})`);
  process.emitWarning(Object.assign(warning, { name: 'PromiseRejectionHandledWarning', id }));
}

/**
 * Empties both collections.
 * @param {Map<Promise<unknown>, { reason: unknown, frame: unknown }>} rejected
 * @param {Promise<unknown>[]} handledLate
 */
function reportRejections(rejected, handledLate) {
  for (const promise of handledLate.splice(0)) invoke(reportHandled, undefined, [promise], undefined);
  for (const [promise, { reason, frame }] of [...rejected]) {
    if (rejected.delete(promise)) invoke(reportUnhandled, undefined, [promise, reason], frame);
  }
}

module.exports = { reportRejections };
