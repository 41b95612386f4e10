/** When a durable session next has something to do, and how far its guest has got in the present step. */
import { steadyTime } from '#platform/clock';
import { later, soon } from '#platform/scheduler';
import type { Loop } from '../../core/loop.ts';
import { Event } from './format.ts';

/** A guest that stays busy for so many rounds of its loop, or so long with immediates, may be waiting for an event. */
const MOST_ROUNDS = 1024;
const POLLING_MS = 20;
const FEWEST_POLLING_ROUNDS = 8;

export class Step {
  kind: number = Event.start;
  rounds = 0;
  #startedAt = 0;
  #hasInterrupted = false;

  get elapsedMs(): number {
    return steadyTime() - this.#startedAt;
  }

  begin(kind: number): void {
    this.#hasInterrupted = this.kind === Event.busy;
    this.kind = kind;
    this.rounds = 0;
    this.#startedAt = steadyTime();
  }

  round(loop: Loop): true {
    this.rounds++;
    loop.turnNow();
    return true;
  }

  /** It is seldom done, because where an event then falls depends on how many rounds `lib` takes for each thing. */
  mayBeInterrupted(loop: Loop): boolean {
    if (this.rounds >= (this.#hasInterrupted ? 1 : MOST_ROUNDS)) return true;
    return this.rounds >= FEWEST_POLLING_ROUNDS && this.elapsedMs > POLLING_MS && loop.state.hasImmediates;
  }
}

export class Alarm {
  readonly #ring: () => void;
  #cancel: (() => void) | undefined;
  /** It stays due once it has rung, in case the session was refused its turn. */
  #dueAt = Infinity;
  #isImminent = false;

  constructor(ring: () => void) {
    this.#ring = () => {
      this.#isImminent = false;
      this.#dueAt = 0;
      ring();
    };
  }

  get isDue(): boolean {
    return this.#dueAt <= steadyTime();
  }

  set(ms: number, keepsHostAlive = true): void {
    if (this.#isImminent) return;
    this.clear();
    this.#dueAt = steadyTime() + ms;
    this.#isImminent = ms <= 0;
    if (ms < Infinity) this.#cancel = ms <= 0 ? soon(this.#ring) : later(this.#ring, ms, keepsHostAlive);
  }

  clear(): void {
    this.#cancel?.();
    this.#cancel = undefined;
    this.#dueAt = Infinity;
    this.#isImminent = false;
  }
}
