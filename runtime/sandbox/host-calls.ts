import { asHalt, thrownByHost } from '../core/errors.ts';
import type { Guest } from '../guest/guest.ts';
import { type Packed, priceOf, priceOfPacked } from '../values/packed.ts';
import { type Crossing, type EmbedderEnd, PENDING, type ToGuest } from './protocol.ts';

type Settle = Extract<ToGuest, [type: 'settle', ...unknown[]]>;

interface HostCall {
  owner: number;
  callee: number;
  /** The size of the arguments, which the host holds until it has settled. */
  bytes: number;
  /** Until it is made, after which it has a handle. */
  queued: [id: number, args: Crossing] | undefined;
  /** While that waits for the guest's loop. */
  result: Settle | undefined;
}

/** Calls queue once this share of the handles is in use, which leaves some for files and sockets. */
const SHARE_OF_HANDLES = 7 / 8;
const MOST_KNOWN_FUNCTIONS = 4096;

/** One process's calls of host functions, and what they cost it. Its fields are plain data, which moves with the guest. */
export class HostCalls {
  /** Unless the embedder's end limits the calls itself. */
  takesHandles = true;
  /** While a cell that has thrown comes to a stop, calls wait. */
  isHeld = false;
  lastPromise = 0;
  /** Those whose outcome the guest does not have yet. */
  readonly promises = new Map<number, HostCall>();
  /** How many of them are queued. None comes before `firstQueued`. */
  queuedCount = 0;
  firstQueued = 0;
  /** Functions that have returned a promise, though their numbers do not say that they would. */
  readonly promising = new Set<number>();

  /** If the function returns a promise, the guest gets one of its own. */
  call(guest: Guest, embedder: EmbedderEnd, owner: number, id: number, args: Crossing): unknown {
    const bytes = guest.copiedBytes;
    const promise = ++this.lastPromise;
    const mustWait = (this.queuedCount > 0 || this.#isFull(guest)) && (id % 2 !== 0 || this.promising.has(id));
    if (!mustWait) {
      const result = this.#make(guest, embedder, owner, id, args, promise);
      if (result !== PENDING) return result;
      if (id % 2 === 0 && this.promising.size < MOST_KNOWN_FUNCTIONS) this.promising.add(id);
    } else if (this.queuedCount++ === 0) this.firstQueued = promise;
    this.promises.set(promise, {
      owner,
      callee: id,
      bytes,
      queued: mustWait ? [id, args] : undefined,
      result: undefined,
    });
    guest.loop.awaitsMessage = true;
    guest.budget.charge(bytes);
    const { engine } = guest;
    return engine.call(engine.hook('message'), ['promise', promise, ...engine.reflection.caller()]);
  }

  /** The result counts as the guest's memory until its loop delivers it. */
  queueResult(guest: Guest, message: Settle): void {
    const [, promise, succeeded, value] = message;
    const call = this.promises.get(promise);
    if (call === undefined) return;
    call.result = message;
    guest.engine.sampler?.onAnswer(call.callee);
    guest.guard(() => {
      const isPacked = guest.references === undefined && succeeded;
      const bytes = isPacked ? priceOfPacked(value as Packed) : priceOf(value, guest.budget.availableBytes);
      guest.budget.charge(bytes);
      guest.loop.post(['message', message, bytes]);
    });
  }

  /** In a turn. The guest is about to get the outcome, or has no use for it. Returns whether it was still owed one. */
  close(guest: Guest, promise: number): boolean {
    const call = this.promises.get(promise);
    if (call === undefined) return false;
    guest.budget.refund(call.bytes);
    if (call.queued === undefined) this.#handlesOf(guest)?.returnHandle();
    else this.queuedCount--;
    return this.promises.delete(promise);
  }

  /** In a turn. Makes as many of the queued calls as there is room for. */
  makeQueued(guest: Guest, embedder: EmbedderEnd): void {
    while (this.queuedCount > 0 && !this.#isFull(guest)) {
      const promise = this.firstQueued++;
      const call = this.promises.get(promise);
      if (call?.queued === undefined) continue;
      let outcome: Settle | undefined;
      try {
        const result = this.#make(guest, embedder, call.owner, ...call.queued, promise);
        if (result !== PENDING) outcome = ['settle', promise, true, result];
      } catch (error) {
        if (asHalt(error)) throw error;
        outcome = ['settle', promise, false, error instanceof Error ? thrownByHost(error) : error];
      }
      call.queued = undefined;
      this.queuedCount--;
      if (outcome === undefined) continue;
      this.#handlesOf(guest)?.takeHandle(true);
      this.queueResult(guest, outcome);
    }
  }

  /** Forgets all but those that an earlier copy of the guest, which knew up to `lastPromise`, can still get. */
  keepUpTo(lastPromise: number): void {
    this.isHeld = false;
    for (const [promise, { queued }] of this.promises) {
      if (promise <= lastPromise) continue;
      this.promises.delete(promise);
      if (queued !== undefined) this.queuedCount--;
    }
  }

  /** Puts them on the account of a guest that has taken another's place. */
  chargeAgain(guest: Guest): void {
    for (const { bytes, queued } of this.promises.values()) {
      if (queued === undefined) this.#handlesOf(guest)?.takeHandle(true);
      guest.budget.refund(-bytes);
    }
  }

  #handlesOf({ resources }: Guest): Guest['resources'] | undefined {
    return this.takesHandles ? resources : undefined;
  }

  /** With no call under way, waiting would be for ever. */
  #isFull({ resources, budget }: Guest): boolean {
    if (this.isHeld || !this.takesHandles) return this.isHeld;
    return this.promises.size > this.queuedCount && resources.handleCount >= budget.limits.handles * SHARE_OF_HANDLES;
  }

  #make(guest: Guest, embedder: EmbedderEnd, owner: number, id: number, args: Crossing, promise: number): unknown {
    // Taken first, because a function cannot be called off once it turns out to be asynchronous.
    this.#handlesOf(guest)?.takeHandle();
    guest.budget.tally.hostCalls++;
    let result: unknown;
    try {
      result = embedder.callFunction(owner, id, args, promise);
    } finally {
      if (result !== PENDING) this.#handlesOf(guest)?.returnHandle();
    }
    return result;
  }
}
