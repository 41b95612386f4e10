import type { Guest } from '../guest/guest.ts';
import { type Packed, priceOf, priceOfPacked } from '../values/packed.ts';
import { type Crossing, type EmbedderEnd, PENDING, type ToGuest } from './protocol.ts';

/** One process's calls of host functions, and what they cost it. Its fields are plain data, which moves with the guest. */
export class HostCalls {
  lastPromise = 0;
  /** Those that have not settled, each with the size of the arguments that the host holds until then. */
  readonly promises = new Map<number, number>();

  /** If the function returns a promise, the guest gets one of its own. */
  call(guest: Guest, embedder: EmbedderEnd, owner: number, id: number, args: Crossing): unknown {
    const argumentBytes = guest.copiedBytes;
    const promise = ++this.lastPromise;
    // Taken first, because a function cannot be called off once it turns out to be asynchronous.
    guest.resources.takeHandle();
    guest.budget.tally.hostCalls++;
    let result: unknown;
    try {
      result = embedder.callFunction(owner, id, args, promise);
    } finally {
      if (result !== PENDING) guest.resources.returnHandle();
    }
    if (result !== PENDING) return result;
    this.promises.set(promise, argumentBytes);
    guest.loop.awaitsMessage = true;
    guest.budget.charge(argumentBytes);
    return guest.engine.call(guest.engine.hook('message'), ['promise', promise]);
  }

  /** The result counts as the guest's memory until its loop delivers it. */
  queueResult(guest: Guest, message: Extract<ToGuest, [type: 'settle', ...unknown[]]>): void {
    const [, promise, succeeded, value] = message;
    if (!this.promises.has(promise)) return;
    guest.guard(() => {
      const isPacked = guest.references === undefined && succeeded;
      const bytes = isPacked ? priceOfPacked(value as Packed) : priceOf(value, guest.budget.availableBytes);
      guest.budget.charge(bytes);
      guest.loop.post(['message', message, bytes]);
    });
  }

  onDelivered(guest: Guest, promise: number): void {
    guest.budget.refund(this.promises.get(promise) ?? 0);
    guest.resources.returnHandle();
    this.promises.delete(promise);
  }

  /** Puts them on the account of a guest that has come from another thread. */
  chargeAgain(guest: Guest): void {
    for (const bytes of this.promises.values()) {
      guest.resources.takeHandle();
      guest.budget.refund(-bytes);
    }
  }
}
