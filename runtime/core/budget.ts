import { steadyTime } from '#platform/clock';
import type { Halt } from './errors.ts';
import { type FatalLimit, type Limits, limitReached, MB } from './limits.ts';

export interface HeapMeter {
  /** By the guest's own word. */
  readonly usedBytes: number;
  /** How far its memory has grown, which the host knows for itself. */
  readonly grownBytes: number;
  setLimit(bytes: number): void;
}

/** Hears when a guest holds its thread, and can stop it from another thread. */
export interface Supervisor {
  onTurnStart(allowedMs: number): void;
  onTurnEnd(): void;
  /** Called often while the guest runs. Returns why it must end, if it must. */
  poll(): Halt | undefined;
}

/**
 * The most that a guest may cost in all, as a multiple of `memoryMb`: memory that its heap has taken and may no longer
 * use, what the host holds for it, and a copy under way.
 */
const HARD_CAP = 2.25;

/** A turn longer than this has held up the other guests of its thread, and they get the time back. */
const STALL_MS = 50;
let threadStallMs = 0;
let runningGuests = 0;

export const isGuestRunning = (): boolean => runningGuests > 0;

/** One guest's account of time and memory. Overdrawing it throws a `Halt`, which ends the guest. */
export class Budget {
  readonly limits: Limits;
  /** When the oldest call from the host runs out of time, by `clock`. */
  callDeadline = Infinity;
  supervisor: Supervisor | undefined;
  #heap: HeapMeter | undefined;
  readonly #halt: (reason: Halt) => never;
  #heldBytes = 0;
  #cpuMs = 0;
  #ownStallMs = 0;
  #turnStart: number | undefined;

  constructor(limits: Limits, heap: HeapMeter, halt: (reason: Halt) => never) {
    this.limits = limits;
    this.#heap = heap;
    this.#halt = halt;
    heap.setLimit(limits.memoryMb * MB);
  }

  get cpuMs(): number {
    return this.#cpuMs + (this.#turnStart === undefined ? 0 : steadyTime() - this.#turnStart);
  }

  /** How long the host may work for the guest before a limit ends it. Refuse or split work that would take longer. */
  get remainingMs(): number {
    const turnMs = this.cpuMs - this.#cpuMs;
    return Math.min(this.callDeadline - this.clock(), this.limits.timeMs - turnMs, this.limits.cpuMs - this.cpuMs);
  }

  get heldBytes(): number {
    return this.#heldBytes;
  }

  get availableBytes(): number {
    const unused = this.limits.memoryMb * MB - this.#heldBytes - (this.#heap?.usedBytes ?? 0);
    return Math.min(unused, this.#bytesBelowCap);
  }

  get #bytesBelowCap(): number {
    return this.limits.memoryMb * MB * HARD_CAP - this.#heldBytes - (this.#heap?.grownBytes ?? 0);
  }

  /** Wall time, less the stalls that other guests caused: one guest's spin must not use up another's limit. */
  clock(now = steadyTime()): number {
    return now - threadStallMs + this.#ownStallMs;
  }

  /** Takes over the CPU time of an earlier process of the same sandbox. */
  inherit(cpuMs: number): void {
    this.#cpuMs += cpuMs;
  }

  /** Counts memory that the host holds for the guest, until `refund`. */
  charge(bytes: number): void {
    this.require(bytes);
    this.refund(-bytes);
  }

  refund(bytes: number): void {
    this.#heldBytes -= bytes;
    this.#heap?.setLimit(this.limits.memoryMb * MB - this.#heldBytes);
  }

  /** Checks that there is room for memory that the host needs only until the current op returns. */
  require(bytes: number): void {
    if (bytes > this.availableBytes) this.exceed('memoryMb');
  }

  /** A copy is not counted with the heap, or a guest could not send a value that takes half of its memory. */
  requireCopy(price: number, packedBytes: number): void {
    if (price > this.limits.memoryMb * MB || price + packedBytes > this.#bytesBelowCap) this.exceed('memoryMb');
  }

  /** Lets go of the heap, which the next guest may have by the time a late refund arrives. */
  close(): void {
    this.#heap = undefined;
  }

  checkTime(): void {
    const stop = this.supervisor?.poll();
    if (stop !== undefined) this.#halt(stop);
    const now = steadyTime();
    const turnMs = now - (this.#turnStart ?? now);
    if (this.clock(now) > this.callDeadline || turnMs > this.limits.timeMs) this.exceed('timeMs');
    if (this.#cpuMs + turnMs > this.limits.cpuMs) this.exceed('cpuMs');
  }

  exceed(limit: FatalLimit): never {
    return this.#halt(limitReached(this.limits, limit));
  }

  /** Runs one turn of the guest on the clock. A turn inside another is part of it. */
  meter<T>(turn: () => T): T {
    if (this.#turnStart !== undefined) return turn();
    const start = steadyTime();
    this.#turnStart = start;
    runningGuests++;
    this.supervisor?.onTurnStart(this.remainingMs);
    try {
      this.checkTime();
      return turn();
    } finally {
      const turnMs = steadyTime() - start;
      const stallMs = turnMs > STALL_MS ? turnMs : 0;
      this.#cpuMs += turnMs;
      this.#ownStallMs += stallMs;
      threadStallMs += stallMs;
      this.#turnStart = undefined;
      runningGuests--;
      this.supervisor?.onTurnEnd();
    }
  }
}
