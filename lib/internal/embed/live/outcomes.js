// The guest's promises, and the signals of both sides, whose source pushes the outcome to the mirror.
// `runtime/sandbox/live/outcomes.ts` is the host's end.

const { watch } = require('internal/embed/dropped');
const functions = require('internal/embed/functions');
const { looseRef } = require('internal/loose_ref');

/** @typedef {import('./shapes.d.ts').Signal} Signal */

const host = internalBinding('host');

/** The host function that takes outcomes. */
const settle = /** @type {(...args: unknown[]) => unknown} */ (host.call.bind(undefined, -1));

/** The sources that the host has a mirror of. @type {WeakMap<object, number>} */
const offered = new WeakMap();
/** The mirrors of the host's signals. @type {Map<number, WeakRef<Follower>>} */
const followers = new Map();
/** Those that a listener depends on, for as long as the host's signal may abort. @type {Map<number, Follower>} */
const listenedTo = new Map();

const FEWEST_CROWDING = 256;
let crowdedAt = FEWEST_CROWDING;

const controllers = () => require('internal/abort_controller');

/** @param {number} id @param {boolean} succeeded @param {unknown} value @param {boolean} isFinal */
async function send(id, succeeded, value, isFinal) {
  /** @param {boolean} isValue @param {unknown} copied */
  const post = (isValue, copied) => functions.sending(isFinal, () => settle(id, isValue, copied));
  /** @param {unknown} error */
  const fail = (error) => require('internal/embed/failure').sendError(error, (copy) => post(false, copy));
  try {
    await (succeeded ? post(true, value) : fail(value));
  } catch (error) {
    await fail(error);
  }
}

/** @param {{ id: number, isSent: boolean }} outcome */
const releasing = (outcome) => () => outcome.isSent || host.release(outcome.id, 1);

/**
 * A function that only the source keeps alive. If that is dropped before it is called, the host hears that it never will be.
 * @param {number} id
 */
function senderFor(id) {
  const outcome = { id, isSent: false };
  const isFinal = functions.isSendingFinal();
  /** @param {boolean} succeeded @param {unknown} value */
  function sender(succeeded, value) {
    outcome.isSent = true;
    send(id, succeeded, value, isFinal);
  }
  watch(looseRef(sender), releasing(outcome));
  return sender;
}

/** @param {Promise<unknown>} promise @returns {number} */
function offerPromise(promise) {
  const id = functions.takeId();
  const sender = senderFor(id);
  Promise.prototype.then.call(promise, sender.bind(undefined, true), sender.bind(undefined, false));
  return id;
}

/** Made apart from the signal, so as not to keep that alive. @param {ReturnType<typeof senderFor>} sender */
const listenerFor = (sender) => (/** @type {{ target: Signal }} */ event) => sender(true, event.target.reason);

/** @param {Signal} signal @returns {number} 0 if it has aborted already */
function offerSignal(signal) {
  if (signal.aborted) return 0;
  let id = offered.get(signal);
  if (id === undefined) {
    id = functions.takeId();
    offered.set(signal, id);
    signal.addEventListener('abort', listenerFor(senderFor(id)), { once: true });
  }
  return id;
}

/** Follows one of the host's signals. Most requests are answered with no look at theirs, so it is made on demand. */
class Follower {
  #id;
  /** @type {{ signal: object, abort(reason: unknown): void } | undefined} */
  #controller;

  /** @param {number} id */
  constructor(id) {
    this.#id = id;
  }

  get signal() {
    if (this.#controller === undefined) {
      const controller = new (controllers().AbortController)();
      const { signal } = controller;
      this.#controller = controller;
      followersBySignal.set(signal, this);
      controllers().onWatched(signal, () => {
        if (followers.has(this.#id)) listenedTo.set(this.#id, this);
      });
    }
    return this.#controller.signal;
  }

  /** @param {unknown} reason */
  abort(reason) {
    void this.signal;
    this.#controller?.abort(reason);
  }
}

/** A mirror keeps its follower. @type {WeakMap<object, Follower>} */
const followersBySignal = new WeakMap();

/** They hold nothing of the host's, so they are not worth the collections that `watch` would ask for. */
function forgetDropped() {
  for (const [id, reference] of followers) if (reference.deref() === undefined) followers.delete(id);
  crowdedAt = followers.size * 2 + FEWEST_CROWDING;
}

/** @param {number} id 0 for one that has aborted already */
function follow(id) {
  const known = followers.get(id)?.deref();
  if (known !== undefined) return known;
  const follower = new Follower(id);
  if (id === 0) return follower;
  if (followers.set(id, looseRef(follower)).size > crowdedAt) forgetDropped();
  return follower;
}

/** @param {number} id */
function forget(id) {
  followers.delete(id);
  listenedTo.delete(id);
}

/** What the host says of its signals. @type {Record<string, (argument: number[]) => void>} */
const NOTICES = {
  abort([id, reason]) {
    const follower = followers.get(id)?.deref();
    forget(id);
    follower?.abort(reason);
  },
  gone(ids) {
    for (const id of ids) forget(id);
  },
};

/** @param {object} signal a mirror that is being made @param {unknown} reason */
const abortMirror = (signal, reason) => followersBySignal.get(signal)?.abort(reason);

module.exports = { NOTICES, abortMirror, follow, offerPromise, offerSignal };
