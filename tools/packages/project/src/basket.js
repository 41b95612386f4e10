const { format } = require('./money.js');

class Basket {
  #lines = new Map();

  add(name, cents, count = 1) {
    if (!Number.isInteger(cents)) throw new TypeError(`The price of ${name} is not in cents`);
    this.#lines.set(name, { cents, count: count + (this.#lines.get(name)?.count ?? 0) });
    return this;
  }

  get total() {
    return [...this.#lines.values()].reduce((sum, { cents, count }) => sum + cents * count, 0);
  }

  receipt() {
    return [...this.#lines].map(([name, { cents, count }]) => `${count} x ${name}: ${format(cents * count)}`);
  }
}

module.exports = { Basket };
