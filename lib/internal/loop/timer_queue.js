/** @typedef {{ due: number, order: number, position: number }} Entry `position` is -1 outside the queue */

/** A binary heap with the earliest entry first. Entries that are due together leave in the order they came. */
class TimerQueue {
  /** @type {Entry[]} */
  entries = [];
  #added = 0;

  /** @param {Entry} entry */
  add(entry) {
    entry.order = this.#added++;
    this.#settle(entry, this.entries.length);
  }

  /** @param {Entry} entry */
  remove(entry) {
    const last = /** @type {Entry} */ (this.entries.pop());
    if (last !== entry) this.#settle(last, entry.position);
    entry.position = -1;
  }

  /** Puts `entry` in the hole at `position`, then moves it up or down to its place. @param {Entry} entry @param {number} position */
  #settle(entry, position) {
    const { entries } = this;
    while (position > 0 && precedes(entry, entries[(position - 1) >> 1])) {
      const parent = (position - 1) >> 1;
      entries[position] = entries[parent];
      entries[position].position = position;
      position = parent;
    }
    for (let child = position * 2 + 1; child < entries.length; child = position * 2 + 1) {
      if (child + 1 < entries.length && precedes(entries[child + 1], entries[child])) child++;
      if (!precedes(entries[child], entry)) break;
      entries[position] = entries[child];
      entries[position].position = position;
      position = child;
    }
    entries[position] = entry;
    entry.position = position;
  }
}

/** @param {Entry} a @param {Entry} b */
const precedes = (a, b) => a.due < b.due || (a.due === b.due && a.order < b.order);

module.exports = { TimerQueue };
