// Web Locks, for the main thread alone, so every holder and waiter is in this module's tables.

const { DOMException } = require('internal/dom_exception');
const { codedError, illegalConstructor, invalidArgType, unsupported } = require('internal/errors');
const { validateFunction } = require('internal/validators');
const { defineInterface } = require('internal/webidl');

const INTERNAL = Symbol('internal');

class Lock {
  #name;
  #mode;

  /** @param {unknown} token @param {string} name @param {string} mode */
  constructor(token, name, mode) {
    if (token !== INTERNAL) throw illegalConstructor();
    this.#name = name;
    this.#mode = mode;
  }

  get name() {
    return this.#name;
  }

  get mode() {
    return this.#mode;
  }
}

/** @typedef {{ mode: string, start: () => void, reject: (reason: unknown) => void }} Claim */

/** Those who hold and those who wait for one name, each in order of arrival. */
class Claims {
  /** @type {Set<Claim>} */
  held = new Set();
  /** @type {Set<Claim>} */
  pending = new Set();

  /** @param {string} mode */
  admits(mode) {
    const [holder] = this.held;
    return holder === undefined || (mode === 'shared' && holder.mode === 'shared');
  }

  /** @param {Claim} claim */
  grant(claim) {
    this.pending.delete(claim);
    this.held.add(claim);
    claim.start();
  }
}

/** @type {Map<string, Claims>} */
const claimsByName = new Map();

/** @param {string} name @param {Claim} claim */
function withdraw(name, claim) {
  const claims = claimsByName.get(name);
  if (!claims?.held.delete(claim) && !claims?.pending.delete(claim)) return;
  for (const next of claims.pending) {
    if (!claims.admits(next.mode)) break;
    claims.grant(next);
  }
  if (claims.held.size === 0) claimsByName.delete(name);
}

/** @param {string} name @param {Options} options */
function checkedOptions(name, options) {
  const { mode = 'exclusive', ifAvailable, steal, signal } = options ?? {};
  if (mode !== 'exclusive' && mode !== 'shared') {
    throw codedError(
      TypeError,
      'ERR_INVALID_ARG_VALUE',
      `The mode of a lock is 'exclusive' or 'shared', not '${mode}'`,
    );
  }
  if (signal !== undefined && !(signal instanceof require('internal/abort_controller').AbortSignal)) {
    throw invalidArgType('options.signal', 'AbortSignal', signal);
  }
  signal?.throwIfAborted();
  const conflict =
    (name.startsWith('-') && 'The name of a lock may not start with a hyphen') ||
    (steal && (ifAvailable || mode === 'shared') && 'steal needs an exclusive lock, and no ifAvailable') ||
    (signal && (steal || ifAvailable) && 'signal cannot be used with steal or ifAvailable');
  if (conflict) throw new DOMException(conflict, 'NotSupportedError');
  return { mode, ifAvailable, steal, signal };
}

class LockManager {
  /** @param {unknown} [token] */
  constructor(token = undefined) {
    if (token !== INTERNAL) throw illegalConstructor();
  }

  /** @param {unknown} given @param {unknown} options @param {unknown} [callback] */
  async request(given, options, callback = undefined) {
    if (callback === undefined) [options, callback] = [undefined, options];
    const name = `${given}`;
    validateFunction(callback, 'callback');
    const { mode, ifAvailable, steal, signal } = checkedOptions(name, /** @type {Options} */ (options));
    if (!require('internal/worker/state').thread.isMainThread) throw unsupported('locks.request() in a worker');
    const claims = claimsByName.get(name) ?? new Claims();
    const isFree = claims.pending.size === 0 && claims.admits(mode);
    if (ifAvailable && !isFree) return Promise.resolve(null).then(callback);

    const { promise, resolve, reject } = Promise.withResolvers();
    const { promise: granted, resolve: start } = Promise.withResolvers();
    /** @type {Claim} */
    const claim = { mode, start: () => start(undefined), reject };
    const giveUp = () => {
      reject(/** @type {Signal} */ (signal).reason);
      withdraw(name, claim);
    };
    signal?.addEventListener('abort', giveUp, { once: true });
    granted
      .then(() => {
        signal?.removeEventListener('abort', giveUp);
        signal?.throwIfAborted();
        return callback(new Lock(INTERNAL, name, mode));
      })
      .finally(() => withdraw(name, claim))
      .then(resolve, reject);

    claimsByName.set(name, claims);
    if (steal) {
      for (const holder of claims.held) holder.reject(new DOMException('The operation was aborted', 'AbortError'));
      claims.held.clear();
    }
    if (steal || isFree) claims.grant(claim);
    else claims.pending.add(claim);
    return promise;
  }

  async query() {
    const clientId = `node-${process.pid}-0`;
    /** @param {'held' | 'pending'} state */
    const list = (state) =>
      [...claimsByName].flatMap(([name, claims]) => [...claims[state]].map(({ mode }) => ({ name, mode, clientId })));
    return { held: list('held'), pending: list('pending') };
  }
}

defineInterface(Lock);
defineInterface(LockManager);

module.exports = { locks: new LockManager(INTERNAL) };
