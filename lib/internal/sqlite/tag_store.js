const { invalidArgument } = require('internal/sqlite/errors');

/** @typedef {InstanceType<typeof import('internal/sqlite/statement').Query>} Query */

/** Statements by their templates, of which the one used longest ago goes first. No value stands for named parameters. */
class SQLTagStore {
  /** @type {Map<string, Query>} */
  #queries = new Map();
  #database;
  #capacity;
  #prepare;

  /** @param {object} database @param {number} capacity @param {(sql: string) => Query} prepare */
  constructor(database, capacity, prepare) {
    this.#database = database;
    this.#capacity = capacity;
    this.#prepare = prepare;
  }

  get capacity() {
    return this.#capacity;
  }

  get db() {
    return this.#database;
  }

  /** @param {string[]} strings @param {unknown[]} values */
  get(strings, ...values) {
    return this.#find(strings).all([{}, ...values], 1)[0];
  }

  /** @param {string[]} strings @param {unknown[]} values */
  all(strings, ...values) {
    return this.#find(strings).all([{}, ...values]);
  }

  /** @param {string[]} strings @param {unknown[]} values */
  iterate(strings, ...values) {
    return this.#find(strings).iterate([{}, ...values]);
  }

  /** @param {string[]} strings @param {unknown[]} values */
  run(strings, ...values) {
    return this.#find(strings).run([{}, ...values]);
  }

  size() {
    return this.#queries.size;
  }

  clear() {
    this.#queries.clear();
  }

  /** @param {string[]} strings */
  #find(strings) {
    if (!Array.isArray(strings) || !strings.every((part) => typeof part === 'string'))
      throw invalidArgument('strings', 'an array of strings');
    const sql = strings.join('?');
    const known = this.#queries.get(sql);
    const query = known?.isOpen ? known : this.#prepare(sql);
    this.#queries.delete(sql);
    this.#queries.set(sql, query);
    if (this.#queries.size > this.#capacity) this.#queries.delete(`${this.#queries.keys().next().value}`);
    return query;
  }
}

module.exports = { SQLTagStore };
