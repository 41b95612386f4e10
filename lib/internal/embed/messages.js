// What the host asks of the guest. `builtins/bridge.ts` is the other end.

const functions = require('internal/embed/functions');
const { drain, runCallback } = require('internal/loop/callbacks');

const host = internalBinding('host');

/** Host promises that have not settled. @type {Map<number, PromiseWithResolvers<unknown>>} */
const promises = new Map();

/** Each of these gives the value of a call from the host, or a promise of it. @type {Map<string, Function>} */
const requests = new Map([['call', functions.invoke]]);

/** These are not calls, and answer at once. @type {Map<string, Function>} */
const notices = new Map();
notices.set('release', functions.release);
notices.set('promise', (/** @type {number} */ id) => {
  const resolvers = Promise.withResolvers();
  promises.set(id, resolvers);
  return resolvers.promise;
});
notices.set('settle', (/** @type {number} */ id, /** @type {boolean} */ succeeded, /** @type {any} */ value) => {
  const { resolve, reject } = /** @type {PromiseWithResolvers<unknown>} */ (promises.get(id));
  promises.delete(id);
  runCallback(
    succeeded ? resolve : reject,
    undefined,
    [succeeded ? value : require('internal/errors').fromHost(value)],
    undefined,
  );
});

/** @param {number} call @param {unknown} error */
function fail(call, error) {
  require('internal/embed/failure').sendError(error, (copy) => host.finish(call, false, copy));
}

/** @param {number} call @param {unknown} value */
function succeed(call, value) {
  try {
    host.finish(call, true, value);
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

/** @param {number} call @param {Function} request @param {unknown[]} args */
function answer(call, request, args) {
  let value;
  let isKnown = false;
  try {
    value = Reflect.apply(request, undefined, args);
    isKnown = Object(value) !== value || typeof value.then !== 'function';
    if (!isKnown) answerLater(call, value);
  } catch (error) {
    fail(call, error);
  }
  // First, so that a tick that throws or a promise left rejected fails the call that caused it.
  drain();
  if (!isKnown) return;
  succeed(call, value);
  drain();
}

internalBinding('engine').setHook(
  'message',
  (/** @type {string} */ action, /** @type {number} */ call, /** @type {unknown[]} */ ...args) => {
    const request = requests.get(action);
    return request === undefined
      ? Reflect.apply(/** @type {Function} */ (notices.get(action)), undefined, args)
      : answer(call, request, args);
  },
);

module.exports = { notices, requests };
