import type { Halt } from './errors.ts';
import { type FatalLimit, type Limits, limitReached, MB } from './limits.ts';

export interface HeapMeter {
  readonly usedBytes: number;
  setLimit(bytes: number): void;
}

/** One guest's account of time and memory. Overdrawing it throws a `Halt`, which ends the guest. */
export class Budget {
  readonly limits: Limits;
  /** When the oldest call from the host runs out of time, on the clock of `performance.now`. */
  callDeadline = Infinity;
  #heap: HeapMeter | undefined;
  readonly #halt: (reason: Halt) => never;
  #heldBytes = 0;
  #cpuMs = 0;
  #turnStart: number | undefined;

  constructor(limits: Limits, heap: HeapMeter, halt: (reason: Halt) => never) {
    this.limits = limits;
    this.#heap = heap;
    this.#halt = halt;
    heap.setLimit(limits.memoryMb * MB);
  }

  get cpuMs(): number {
    return this.#cpuMs + (this.#turnStart === undefined ? 0 : performance.now() - this.#turnStart);
  }

  /** How long the host may work for the guest before a limit ends it. Refuse or split work that would take longer. */
  get remainingMs(): number {
    return Math.min(this.#wallDeadline - performance.now(), this.limits.cpuMs - this.cpuMs);
  }

  get availableBytes(): number {
    return this.limits.memoryMb * MB - this.#heldBytes - (this.#heap?.usedBytes ?? 0);
  }

  get #wallDeadline(): number {
    return Math.min(this.callDeadline, (this.#turnStart ?? performance.now()) + this.limits.timeMs);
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

  /** Lets go of the heap, which the next guest may have by the time a late refund arrives. */
  close(): void {
    this.#heap = undefined;
  }

  checkTime(): void {
    const now = performance.now();
    const turnMs = now - (this.#turnStart ?? now);
    if (now > this.callDeadline || turnMs > this.limits.timeMs) this.exceed('timeMs');
    if (this.#cpuMs + turnMs > this.limits.cpuMs) this.exceed('cpuMs');
  }

  exceed(limit: FatalLimit): never {
    return this.#halt(limitReached(this.limits, limit));
  }

  /** Runs one turn of the guest on the clock. A turn inside another is part of it. */
  meter<T>(turn: () => T): T {
    if (this.#turnStart !== undefined) return turn();
    this.#turnStart = performance.now();
    try {
      this.checkTime();
      return turn();
    } finally {
      this.#cpuMs = this.cpuMs;
      this.#turnStart = undefined;
    }
  }
}
