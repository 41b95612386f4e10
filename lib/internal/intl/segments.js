// What `Intl.Segmenter#segment` returns. The host sees the text a window at a time, as its own work on a whole text
// grows with the square of the length.

const binding = internalBinding('intl');
const WINDOW = 512;

class Segments {
  #key;
  #input;
  #marksWords;
  /** Where each segment found so far starts, and then where the last of them ends. */
  #bounds = [0];
  /** @type {boolean[]} */
  #wordLike = [];

  /** @param {string} key @param {string} input */
  constructor(key, input) {
    this.#key = key;
    this.#input = input;
    this.#marksWords = key.includes('"granularity":"word"');
  }

  /** Finds at least one more segment, or returns false at the end of the text. */
  #advance() {
    const bounds = this.#bounds;
    const count = bounds.length;
    const start = bounds[count - 1];
    for (let size = WINDOW; bounds.length === count && start < this.#input.length; size *= 2) {
      // A boundary near the edge may move once the text after it is known.
      const trusted = start + size >= this.#input.length ? size : size * 0.75;
      for (const end of binding.segment(this.#key, this.#input.slice(start, start + size))) {
        if (Math.abs(end) > trusted) break;
        bounds.push(start + Math.abs(end));
        this.#wordLike.push(end < 0);
      }
    }
    return bounds.length > count;
  }

  /** @param {number} position */
  #describe(position) {
    const input = this.#input;
    const index = this.#bounds[position];
    const segment = input.slice(index, this.#bounds[position + 1]);
    return this.#marksWords
      ? { segment, index, input, isWordLike: this.#wordLike[position] }
      : { segment, index, input };
  }

  /** @param {unknown} at */
  containing(at) {
    const index = Math.trunc(/** @type {number} */ (at)) || 0;
    if (index < 0 || index >= this.#input.length) return undefined;
    const bounds = this.#bounds;
    while (bounds[bounds.length - 1] <= index) this.#advance();
    let low = 0;
    for (let high = bounds.length - 1; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (bounds[middle] <= index) low = middle;
      else high = middle;
    }
    return this.#describe(low);
  }

  *[Symbol.iterator]() {
    for (let position = 0; position < this.#wordLike.length || this.#advance(); position++)
      yield this.#describe(position);
  }
}

module.exports = { Segments };
