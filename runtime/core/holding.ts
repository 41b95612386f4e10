import type { Budget } from './budget.ts';
import type { Resource } from './resources.ts';

/** A resource that is only memory of the host's, such as a hash in progress. So it can outlast a cell that is undone. */
export class Holding implements Resource {
  protected budget: Budget;
  #bytes = 0;

  constructor(budget: Budget, bytes: number) {
    this.budget = budget;
    this.grow(bytes);
  }

  /** Pays for `bytes` in all, unless it has paid more already. */
  grow(bytes: number): void {
    if (bytes <= this.#bytes) return;
    this.budget.charge(bytes - this.#bytes);
    this.#bytes = bytes;
  }

  /** One in the same state, if that can be had. */
  copy(): Holding | undefined {
    return undefined;
  }

  /** To the account of a guest that has taken its owner's place. */
  moveTo(budget: Budget): void {
    this.budget = budget;
    budget.refund(-this.#bytes);
  }

  close(): void {
    this.budget.refund(this.#bytes);
  }
}
