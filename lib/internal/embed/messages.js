// What the host asks of the guest. `runtime/sandbox/session.ts` is the other end.

const { sweep } = require('internal/embed/dropped');
const functions = require('internal/embed/functions');
const { frameFor, frameForCell } = require('internal/embed/owners');
const { drain, runCallback } = require('internal/loop/callbacks');
const context = require('internal/loop/context');

const host = internalBinding('host');

/** @typedef {{ resolvers: PromiseWithResolvers<unknown>, frame: unknown, caller: unknown, offset: number }} HostPromise */

/** Host promises that have not settled. @type {Map<number, HostPromise>} */
const promises = new Map();

/** Each of these gives the value of a call from the host, or a promise of it. @type {Map<string, Function>} */
const requests = new Map();
requests.set('function', functions.invoke);
requests.set('port', functions.usePort);

/** The call of a `run`. @type {number | undefined} */
let finalCall;

/** What each type of message does. @type {Map<string, Function>} */
const notices = new Map();
notices.set('release', functions.release);
notices.set('sweep', sweep);
notices.set('promise', (/** @type {number} */ id, /** @type {unknown} */ caller, offset = 0) => {
  const resolvers = Promise.withResolvers();
  promises.set(id, { resolvers, frame: context.current, caller, offset });
  return resolvers.promise;
});
notices.set('settle', (/** @type {number} */ id, /** @type {boolean} */ succeeded, /** @type {unknown} */ value) => {
  const { resolvers, frame, caller, offset } = /** @type {HostPromise} */ (promises.get(id));
  promises.delete(id);
  if (succeeded) return runCallback(resolvers.resolve, undefined, [value], frame);
  const error = require('internal/errors').fromHost(/** @type {ErrorData} */ (value));
  // Only the loop is on the stack now.
  const frames = internalBinding('engine').framesOfCall(caller, offset, resolvers.resolve);
  require('internal/stack_trace').attachFrames(error, frames);
  runCallback(resolvers.reject, undefined, [error], frame);
});

/** @param {number} call @param {unknown} error */
function fail(call, error) {
  require('internal/embed/failure').sendError(error, (copy) => host.finish(call, false, copy));
}

/** @param {number} call @param {unknown} value */
function succeed(call, value) {
  try {
    if (call === finalCall) functions.sending(true, () => host.finish(call, true, value));
    else host.finish(call, true, value);
  } catch (error) {
    fail(call, error);
  }
}

/** @param {number} call @param {unknown} promise */
async function answerLater(call, promise) {
  try {
    succeed(call, await promise);
  } catch (error) {
    fail(call, error);
  }
}

/** @param {number} call @param {string} action @param {unknown[]} args */
function answer(call, action, args) {
  // All that a `run` does is its own, so its promises need not be followed. A port has the frame that it was made in.
  const frame = action === 'run' || action === 'port' ? undefined : (action === 'cell' ? frameForCell : frameFor)(call);
  if (action === 'run') finalCall = call;
  let value;
  let isKnown = false;
  context.current = frame;
  try {
    value = Reflect.apply(/** @type {Function} */ (requests.get(action)), undefined, args);
    isKnown = Object(value) !== value || typeof value.then !== 'function';
    if (!isKnown) answerLater(call, value);
  } catch (error) {
    fail(call, error);
  }
  context.latest = context.current;
  context.current = undefined;
  // First, so that a tick that throws or a promise left rejected fails the call that caused it.
  drain();
  if (!isKnown) return;
  // Copying the value runs its getters.
  context.current = frame;
  succeed(call, value);
  context.current = undefined;
  drain();
}
notices.set('call', answer);
// With only primitives for arguments, the host holds nothing that would keep what the call has dropped.
notices.set(
  'callWith',
  (/** @type {number} */ call, /** @type {string} */ action, /** @type {unknown[]} */ ...args) => {
    answer(call, action, args);
    if (action !== 'run') sweep();
  },
);

internalBinding('engine').setHook('message', (/** @type {string} */ type, /** @type {unknown[]} */ ...args) =>
  Reflect.apply(/** @type {Function} */ (notices.get(type)), undefined, args),
);

module.exports = { notices, promises, requests };
