import type { Env } from './env.ts';

/** Below this many, dropped resources cost less than a collection does. */
const FEWEST_WORTH_COLLECTING = 64;

/**
 * The engine collects garbage as its own heap grows, so it does not notice small objects that were dropped with much
 * of the host's behind them. This counts the resources of one kind, and collects before they could reach a limit.
 */
export class Reclaimer {
  readonly #env: Env;
  readonly #bytesEach: number;
  readonly #most: number;
  #count = 0;
  /** The lowest count since the last collection. Any beyond it may be garbage. */
  #settled = 0;

  /** `bytesEach` is the usual cost of one, and `most` is how many a limit allows. */
  constructor(env: Env, bytesEach: number, most = Infinity) {
    this.#env = env;
    this.#bytesEach = bytesEach;
    this.#most = most;
  }

  opened(): void {
    const room = Math.min(this.#most - this.#count, this.#env.budget.availableBytes / this.#bytesEach);
    const suspects = this.#count - this.#settled;
    if (suspects > Math.max(0, Math.min(room / 2, this.#settled + FEWEST_WORTH_COLLECTING))) {
      this.#env.engine.collectGarbage();
      this.#settled = this.#count;
    }
    this.#count++;
  }

  closed(): void {
    this.#settled = Math.min(this.#settled, --this.#count);
  }
}
