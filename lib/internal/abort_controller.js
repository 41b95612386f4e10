const { DOMException } = require('internal/dom_exception');
const { illegalConstructor, invalidArgType, invalidThis } = require('internal/errors');
const { Event, trusted } = require('internal/events/event');
const { EventTarget, defineEventHandler, stateOf } = require('internal/events/event_target');
const { setTimeout } = require('internal/loop/timers');
const { validateUint32 } = require('internal/validators');
const { defineHidden, defineInterface, kTransfer, toSequence } = require('internal/webidl');

const INTERNAL = Symbol('internal');

/** @type {(value: unknown) => value is AbortSignal} */
let isAbortSignal;
/** @type {(signal: AbortSignal, reason: unknown) => void} */
let abort;

/** Calls `callback` when a signal gets a listener or a follower. @type {(signal: AbortSignal, callback: () => void) => void} */
let onWatched;

/** @param {unknown} reason */
const orDefault = (reason) =>
  reason === undefined ? new DOMException('This operation was aborted', 'AbortError') : reason;

/** @typedef {Map<WeakRef<AbortSignal>, AbortSignal | undefined>} Followers the value holds one that has listeners */

/** A long-lived signal must not keep every signal that `any` ever made from it. */
const collected = new FinalizationRegistry((/** @type {() => void} */ forget) => forget());

/** @param {Followers[]} lists @param {WeakRef<AbortSignal>} reference */
const forgetter = (lists, reference) => () => {
  for (const followers of lists) followers.delete(reference);
};

/** @param {unknown} receiver */
function signalOf(receiver) {
  if (isAbortSignal(receiver)) return /** @type {AbortSignal} */ (receiver);
  const signal = require('internal/behind_proxy').behindProxy(receiver);
  if (!isAbortSignal(signal)) throw invalidThis('AbortSignal');
  return /** @type {AbortSignal} */ (signal);
}

class AbortSignal extends EventTarget {
  #isAborted = false;
  /** @type {unknown} */
  #reason;
  /** @type {Followers | undefined} */
  #followers;
  /** The lists that a result of `any` is in. @type {Followers[] | undefined} */
  #follows;

  static {
    isAbortSignal = (value) => typeof value === 'object' && value !== null && #isAborted in value;
    onWatched = (signal, callback) => {
      stateOf(signal).onChange = (type, count) => type === 'abort' && count > 0 && callback();
    };
    abort = (signal, reason) => {
      const followers = Array.from(signal.#followers?.keys() ?? [], (reference) => reference.deref());
      signal.#followers?.clear();
      const changed = /** @type {AbortSignal[]} */ ([signal, ...followers].filter((each) => each && !each.#isAborted));
      for (const each of changed) {
        each.#isAborted = true;
        each.#reason = reason;
      }
      for (const each of changed) {
        const state = stateOf(each);
        state.onChange?.('abort', 0);
        if (state.byType.has('abort')) state.dispatch(trusted(new Event('abort')));
      }
    };
  }

  /** @param {unknown} [token] */
  constructor(token = undefined) {
    if (token !== INTERNAL) throw illegalConstructor();
    super();
    stateOf(this).maxListeners = 0;
  }

  get aborted() {
    return signalOf(this).#isAborted;
  }

  get reason() {
    return signalOf(this).#reason;
  }

  throwIfAborted() {
    const signal = signalOf(this);
    if (signal.#isAborted) throw signal.#reason;
  }

  /** @param {unknown} [reason] */
  static abort(reason = undefined) {
    const signal = new AbortSignal(INTERNAL);
    abort(signal, orDefault(reason));
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    validateUint32(delay, 'delay');
    const signal = new AbortSignal(INTERNAL);
    const expire = () => abort(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    setTimeout(expire, delay).unref();
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    const { behindProxy } = require('internal/behind_proxy');
    const sources = /** @type {AbortSignal[]} */ (toSequence(signals, 'signals').map(behindProxy));
    sources.forEach((source, index) => {
      if (!isAbortSignal(source)) throw invalidArgType(`signals[${index}]`, 'AbortSignal', source);
    });
    const aborted = sources.find((source) => source.#isAborted);
    if (aborted !== undefined) return AbortSignal.abort(aborted.#reason);

    const signal = new AbortSignal(INTERNAL);
    const reference = new WeakRef(signal);
    const lists = Array.from(new Set(sources.flatMap((source) => source.#listsToJoin())));
    signal.#follows = lists;
    for (const followers of lists) followers.set(reference, undefined);
    stateOf(signal).onChange = (type, count) => {
      if (type !== 'abort') return;
      for (const followers of lists) followers.set(reference, count > 0 && !signal.#isAborted ? signal : undefined);
    };
    collected.register(signal, forgetter(lists, reference));
    return signal;
  }

  #listsToJoin() {
    if (this.#follows !== undefined) return this.#follows;
    if (this.#followers === undefined) stateOf(this).onChange?.('abort', 1);
    this.#followers ??= new Map();
    return [this.#followers];
  }
}

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    if (!this.#signal.aborted) abort(this.#signal, orDefault(reason));
  }
}

defineInterface(AbortSignal, ['aborted']);
defineInterface(AbortController, ['signal']);
defineEventHandler(AbortSignal, 'abort');

/** `util.transferableAbortSignal` @param {AbortSignal} signal */
function transferableAbortSignal(signal) {
  if (!isAbortSignal(signal)) throw invalidArgType('signal', 'AbortSignal', signal);
  defineHidden(signal, kTransfer, () => () => transferableAbortSignal(AbortSignal.any([signal])));
  return signal;
}

/** `util.transferableAbortController` */
function transferableAbortController() {
  const controller = new AbortController();
  transferableAbortSignal(controller.signal);
  return controller;
}

module.exports = {
  AbortController,
  AbortSignal,
  isAbortSignal,
  onWatched,
  transferableAbortController,
  transferableAbortSignal,
};
