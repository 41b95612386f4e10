/** When a durable session next has something to do, and how far its guest has got in the present step. */
import { steadyTime } from '#platform/clock';
import { later, soon } from '#platform/scheduler';
import type { Loop } from '../../core/loop.ts';
import { ByteReader, ByteWriter } from './bytes.ts';
import { Event } from './format.ts';
import type { Journal, Progress } from './journal.ts';

/** A guest that stays busy for so many rounds of its loop, or so long with immediates, may be waiting for an event. */
const MOST_ROUNDS = 1024;
const POLLING_MS = 20;
const FEWEST_POLLING_ROUNDS = 8;
/** How long its own I/O may keep an event waiting, while the program does nothing that a journal could count. */
const UNSEEN_WORK_MS = 250;

/**
 * How many rounds of the loop a piece of I/O takes is up to `lib`. So a busy step is cut short, if it can be, just after
 * one of the program's deeds, which any version comes to.
 */
export class Step {
  kind: number = Event.start;
  readonly #journal: Journal;
  #rounds = 0;
  #startedAt = 0;
  #hasInterrupted = false;
  /** Since the last round with a deed in it. */
  #quietRounds = 0;
  #quietIoSince: number | undefined;
  /** Whether it has been cut short among such I/O since it last had nothing to do. */
  #wasCutBlindly = false;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  get elapsedMs(): number {
    return steadyTime() - this.#startedAt;
  }

  get progress(): Progress {
    const deeds = new ByteWriter();
    if (this.#journal.deeds > 0) deeds.number(this.#journal.deeds);
    return { number: this.#quietRounds, data: deeds.written };
  }

  begin(kind: number): void {
    this.#hasInterrupted = this.kind === Event.busy;
    if (kind === Event.busy) this.#wasCutBlindly ||= this.#quietIoSince !== undefined;
    else this.#wasCutBlindly &&= this.#hasInterrupted;
    this.kind = kind;
    this.#rounds = 0;
    this.#quietRounds = 0;
    this.#quietIoSince = undefined;
    this.#startedAt = steadyTime();
  }

  round(loop: Loop): true {
    const { deeds } = this.#journal;
    if (loop.hasCompletions) this.#quietIoSince ??= steadyTime();
    this.#rounds++;
    this.#quietRounds++;
    loop.turnNow();
    if (this.#journal.deeds > deeds) [this.#quietRounds, this.#quietIoSince] = [0, undefined];
    return true;
  }

  /** In a replay. */
  hasReached({ number, data }: Progress): boolean {
    if (data.length === 0) return this.#rounds >= number;
    return this.#journal.deeds >= new ByteReader(data).number() && this.#quietRounds >= number;
  }

  mayBeInterrupted(loop: Loop): boolean {
    const since = this.#quietIoSince;
    if (since !== undefined && !this.#wasCutBlindly)
      return this.#quietRounds >= MOST_ROUNDS && steadyTime() - since > UNSEEN_WORK_MS;
    if (this.#rounds >= (this.#hasInterrupted ? 1 : MOST_ROUNDS)) return true;
    return this.#rounds >= FEWEST_POLLING_ROUNDS && this.elapsedMs > POLLING_MS && loop.state.hasImmediates;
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
