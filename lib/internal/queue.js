/**
 * First in, first out, in constant time. The engine's `Array.prototype.shift` moves every element.
 * @template [T=any]
 */
class Queue {
  /** @type {(T | undefined)[]} */
  items = [];
  head = 0;
  length = 0;

  /** @param {T} item */
  put(item) {
    this.items[this.head + this.length++] = item;
  }

  /** @returns {T | undefined} */
  peek() {
    return this.items[this.head];
  }

  /** @returns {T} the queue must not be empty */
  take() {
    const item = this.items[this.head];
    this.items[this.head++] = undefined;
    if (--this.length === 0) {
      this.items.length = this.head = 0;
    } else if (this.head > 1024 && this.head > this.length) {
      this.items = this.items.slice(this.head);
      this.head = 0;
    }
    return /** @type {T} */ (item);
  }
}

module.exports = { Queue };
