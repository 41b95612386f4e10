/** A stream of choices that a seed decides. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed | 0;
    this.#state = this.below(2 ** 32) | 0;
  }

  below(limit: number): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return Math.floor((((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  /** From `least` to `most` results of `make`. */
  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  /** Runs one of the choices, each as often as its weight says. A weight of `false` rules it out. */
  choose<T>(choices: [weight: number | false, make: () => T][]): T {
    let left = this.below(choices.reduce((sum, [weight]) => sum + Number(weight), 0));
    for (const [weight, make] of choices) {
      left -= Number(weight);
      if (left < 0) return make();
    }
    throw new Error('Every choice is ruled out');
  }
}
