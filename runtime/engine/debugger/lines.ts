/** Between offsets into a text and the engine's positions in it. */

/** The index of the last of the rising `numbers` that is at most `limit`, or -1. */
export function lastAtOrBefore(numbers: readonly number[], limit: number): number {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((numbers[middle] as number) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class Lines {
  readonly text: string;
  readonly starts = [0];
  /** Where each character of two code units is, counted in units and in characters. */
  readonly #pairs: number[] = [];
  readonly #pairsInPoints: number[] = [];

  constructor(text: string) {
    this.text = text;
    for (const { 0: found, index } of text.matchAll(/\r\n?|[\n\u2028\u2029\ud800-\udbff]/g)) {
      if (found < '\ud800') this.starts.push(index + found.length);
      else this.#pairsInPoints.push(index + 1 - this.#pairs.push(index));
    }
  }

  /** Both count from 1, and the column in code points. */
  offsetOf(line: number, column: number): number {
    const start = this.starts[line - 1] ?? this.text.length;
    const points = start - (lastAtOrBefore(this.#pairs, start - 1) + 1) + column - 1;
    return points + lastAtOrBefore(this.#pairsInPoints, points - 1) + 1;
  }
}
