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

/** Decides when a guest may have its thread, hears when it does, and can stop it from another thread. */
export interface Supervisor {
  mayTurn(): boolean;
  onTurnStart(allowedMs: number): void;
  onTurnEnd(): void;
  /** Called often while the guest runs. Returns why it must end, if it must. */
  poll(now: number): Halt | undefined;
  /** There will be no poll for up to `ms`. */
  beforeBlocking(ms: number): void;
}

/**
 * The most that a guest may cost in all, as a multiple of `memoryMb`: memory that its heap has taken and may no longer
 * use, what the host holds for it, and a copy under way.
 */
const HARD_CAP = 2.25;

/** How long this thread has spent in the turns of its guests. */
let threadBusyMs = 0;
let runningGuests = 0;

export const isGuestRunning = (): boolean => runningGuests > 0;

/** Runs work for one guest, outside its turns, that the others of the thread must wait for. */
export function occupyThread<T>(work: () => T): T {
  const start = steadyTime();
  const result = work();
  threadBusyMs += steadyTime() - start;
  return result;
}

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
  #excusedMs = 0;
  /** `threadBusyMs` when this guest last ran. */
  #busyMsSeen = threadBusyMs;
  /** How much of the running turn `threadBusyMs` has in it. */
  #bankedMs = 0;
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

  /** Wall time, less the time that the guest had something to do and waited for other guests. */
  clock(now = steadyTime()): number {
    return now - this.#excusedMs;
  }

  /** Goes on from the account of an earlier process of the same sandbox, or of this one on another thread. */
  inherit(cpuMs: number, clock?: number): void {
    this.#cpuMs += cpuMs;
    if (clock !== undefined) this.#excusedMs = steadyTime() - clock;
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
    const now = steadyTime();
    // If it pauses the guest, `now` is early by that much, which can only delay a limit until the next check.
    const stop = this.supervisor?.poll(now);
    if (stop !== undefined) this.#halt(stop);
    const turnMs = now - (this.#turnStart ?? now);
    if (this.clock(now) > this.callDeadline || turnMs > this.limits.timeMs) this.exceed('timeMs');
    if (this.#cpuMs + turnMs > this.limits.cpuMs) this.exceed('cpuMs');
  }

  exceed(limit: FatalLimit): never {
    return this.#halt(limitReached(this.limits, limit));
  }

  /** The guest has had something to do for up to `waitedMs`. It gets back what other guests took of that. */
  excuse(waitedMs: number): void {
    this.#excusedMs += Math.max(0, Math.min(waitedMs, threadBusyMs - this.#busyMsSeen));
    this.#busyMsSeen = threadBusyMs;
  }

  startTurn(): void {
    this.#turnStart = steadyTime();
    this.#bankedMs = 0;
    runningGuests++;
  }

  endTurn(): void {
    this.#cpuMs += this.#bank(steadyTime());
    this.#busyMsSeen = threadBusyMs;
    this.#turnStart = undefined;
    runningGuests--;
  }

  /** Stops the clocks of the running turn while `work` serves other guests. */
  pause(work: () => void): void {
    const pausedAt = steadyTime();
    this.#bank(pausedAt);
    runningGuests--;
    try {
      work();
    } finally {
      const pausedMs = steadyTime() - pausedAt;
      runningGuests++;
      (this.#turnStart as number) += pausedMs;
      this.#excusedMs += pausedMs;
    }
  }

  /** Returns the length of the turn so far. */
  #bank(now: number): number {
    const turnMs = now - (this.#turnStart as number);
    threadBusyMs += turnMs - this.#bankedMs;
    this.#bankedMs = turnMs;
    return turnMs;
  }
}
