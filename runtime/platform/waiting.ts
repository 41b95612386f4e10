import { steadyTime } from '#platform/clock';
import { soon } from '#platform/scheduler';

/** How long a worker stays awake for an answer. Most come this soon, and waking a thread takes longer than they do. */
export const QUICK_ANSWER_MS = 0.06;

const LONG_VIGIL_MS = 0.5;
const MOST_SKIPPED = 64;

/**
 * Keeps a thread's loop turning while a message is expected, since waking the thread can take as long as a short call
 * does. It waits long less and less often while messages come later than that, as they do if no core is free.
 */
export class Vigil {
  readonly #shortMs: number;
  #endsAt = 0;
  #isLong = false;
  #isLooking = false;
  #skipped = 0;
  #toSkip = 0;

  /** `shortMs` is how long it lasts when a long one is skipped. */
  constructor(shortMs: number) {
    this.#shortMs = shortMs;
  }

  begin(): void {
    this.#isLong ||= this.#skipped++ >= this.#toSkip;
    const ms = this.#isLong ? LONG_VIGIL_MS : this.#shortMs;
    if (ms === 0) return;
    this.#endsAt = steadyTime() + ms;
    if (!this.#isLooking) soon(this.#look);
    this.#isLooking = true;
  }

  /** A message has come, or the time is up. */
  end(): void {
    if (this.#isLong) {
      this.#toSkip = steadyTime() > this.#endsAt ? Math.min(this.#toSkip * 2 + 1, MOST_SKIPPED) : 0;
      this.#skipped = 0;
    }
    this.#isLong = false;
    this.#endsAt = 0;
  }

  readonly #look = (): void => {
    this.#isLooking = steadyTime() < this.#endsAt;
    if (this.#isLooking) soon(this.#look);
    else this.end();
  };
}
