/**
 * @typedef {{ next: Link, previous: Link }} Link a place in a ring
 * @typedef {Link & { rank: number, position: number }} Slot the head of the ring of entries that have one rank
 * @typedef {Link & { slot: Slot | undefined }} Entry
 */

/**
 * Entries by rank, lowest first, and within a rank in the order they came. Ranks are whole milliseconds, so many
 * entries share one, and only the ranks need to be kept in a heap.
 * @template {Entry} E
 */
class TimerQueue {
  /** @type {Slot[]} */
  #heap = [];
  /** @type {Map<number, Slot>} */
  #slots = new Map();

  /** @returns {E | undefined} */
  first() {
    return /** @type {E | undefined} */ (this.#heap[0]?.next);
  }

  /** In no order. */
  entries() {
    const entries = [];
    for (const slot of this.#heap) for (let link = slot.next; link !== slot; link = link.next) entries.push(link);
    return /** @type {E[]} */ (entries);
  }

  /** @param {E} entry @param {number} rank */
  insert(entry, rank) {
    const slot = this.#slots.get(rank) ?? this.#open(rank);
    entry.slot = slot;
    entry.next = slot;
    entry.previous = slot.previous;
    slot.previous.next = entry;
    slot.previous = entry;
  }

  /** @param {E} entry */
  remove(entry) {
    const { next, previous } = entry;
    const slot = /** @type {Slot} */ (entry.slot);
    previous.next = next;
    next.previous = previous;
    entry.slot = entry.next = entry.previous = /** @type {never} */ (undefined);
    if (slot.next !== slot) return;
    slot.next = slot.previous = /** @type {never} */ (undefined);
    this.#slots.delete(slot.rank);
    const last = /** @type {Slot} */ (this.#heap.pop());
    if (last !== slot) this.#settle(last, slot.position);
  }

  /** @param {number} rank */
  #open(rank) {
    /** @type {Slot} */
    const slot = /** @type {Slot} */ (
      /** @type {object} */ ({ next: undefined, previous: undefined, rank, position: 0 })
    );
    slot.next = slot.previous = slot;
    this.#slots.set(rank, slot);
    this.#settle(slot, this.#heap.length);
    return slot;
  }

  /** Puts `slot` in the hole at `position`, then moves it up or down to its place. @param {Slot} slot @param {number} position */
  #settle(slot, position) {
    const heap = this.#heap;
    const { rank } = slot;
    while (position > 0 && rank < heap[(position - 1) >> 1].rank) {
      const parent = (position - 1) >> 1;
      heap[position] = heap[parent];
      heap[position].position = position;
      position = parent;
    }
    for (let child = position * 2 + 1; child < heap.length; child = position * 2 + 1) {
      if (child + 1 < heap.length && heap[child + 1].rank < heap[child].rank) child++;
      if (heap[child].rank > rank) break;
      heap[position] = heap[child];
      heap[position].position = position;
      position = child;
    }
    heap[position] = slot;
    slot.position = position;
  }
}

module.exports = { TimerQueue };
