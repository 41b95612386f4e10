import { steadyTime } from '#platform/clock';
import type { Halt } from './errors.ts';
import { type FatalLimit, type Limits, limitReached, MB } from './limits.ts';
import { noUsage, type Usage } from './usage.ts';

export interface HeapMeter {
  /** By the guest's own word. */
  readonly usedBytes: number;
  /** How far its memory has grown, which the host knows for itself. */
  readonly grownBytes: number;
  /** The end of its heap, which never moves back. */
  readonly reservedBytes: number;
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

/** The limits of single calls into a guest, which depend on whose code is running. */
export interface CallClocks {
  readonly remainingMs: number;
  /** Ends the guest if the running call has passed a limit, or would in `aheadMs` more. */
  check(now: number, aheadMs: number): void;
}

/**
 * The most that a guest may cost in all, as a multiple of `memoryMb`: memory that its heap has taken and may no longer
 * use, what the host holds for it, and a copy under way.
 */
const HARD_CAP = 2.25;
/** Less than this makes no difference to a peak. */
const NOTABLE_BYTES = 4096;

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
  /** Above `limits.timeMs` while a call may take longer. */
  turnLimitMs: number;
  calls: CallClocks | undefined;
  supervisor: Supervisor | undefined;
  /** The steady time of the last check, for whoever would otherwise read that clock again. */
  checkedAt = 0;
  /** Whoever uses something adds it here. The time and the memory are as of the last `measure`. */
  readonly tally: Usage;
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

  constructor(limits: Limits, heap: HeapMeter, halt: (reason: Halt) => never, tally = noUsage()) {
    this.limits = limits;
    this.turnLimitMs = limits.timeMs;
    this.tally = tally;
    this.#heap = heap;
    this.#halt = halt;
    heap.setLimit(limits.memoryMb * MB);
  }

  get cpuMs(): number {
    return this.#turnStart === undefined ? this.#cpuMs : this.cpuMsAt(steadyTime());
  }

  /** Of the running turn so far. */
  get turnMs(): number {
    return this.cpuMs - this.#cpuMs;
  }

  cpuMsAt(now: number): number {
    return this.#cpuMs + now - (this.#turnStart ?? now);
  }

  measure(): Usage {
    this.tally.cpuMs = this.cpuMs;
    this.#notePeak();
    return this.tally;
  }

  #notePeak(): void {
    const heap = this.#heap;
    if (heap === undefined) return;
    const mb = (Math.max(heap.reservedBytes, heap.grownBytes) + this.#heldBytes) / MB;
    if (mb > this.tally.peakMemoryMb) this.tally.peakMemoryMb = mb;
  }

  /** How long the host may work for the guest before a limit ends it. Refuse or split work that would take longer. */
  get remainingMs(): number {
    const callMs = Math.min(this.callDeadline - this.clock(), this.calls?.remainingMs ?? Infinity);
    return Math.min(callMs, this.turnLimitMs - this.turnMs, this.limits.cpuMs - this.cpuMs);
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
    if (bytes > NOTABLE_BYTES) this.#notePeak();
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
    this.measure();
    this.#heap = undefined;
  }

  checkTime(): void {
    const now = steadyTime();
    this.checkedAt = now;
    // If it pauses the guest, `now` is early by that much, which can only delay a limit until the next check.
    const stop = this.supervisor?.poll(now);
    if (stop !== undefined) this.#halt(stop);
    const turnMs = now - (this.#turnStart ?? now);
    if (this.clock(now) > this.callDeadline || turnMs > this.turnLimitMs) this.exceed('timeMs');
    if (this.#cpuMs + turnMs > this.limits.cpuMs) this.exceed('cpuMs');
    this.calls?.check(now, 0);
  }

  /** Counts work that the host does for the guest between its turns. Returns how long it took. */
  spend(work: () => void): number {
    const start = steadyTime();
    occupyThread(work);
    const ms = steadyTime() - start;
    this.#cpuMs += ms;
    this.#busyMsSeen += ms;
    if (this.#cpuMs > this.limits.cpuMs) this.exceed('cpuMs');
    return ms;
  }

  /** Before `ms` of work that cannot be interrupted. */
  checkCallsAhead(ms: number): void {
    this.calls?.check(steadyTime(), ms);
  }

  exceed(limit: FatalLimit, limits = this.limits): never {
    return this.#halt(limitReached(limits, limit));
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
