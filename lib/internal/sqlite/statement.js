const { illegalConstructor } = require('internal/errors');
const { c, readOptionalString, readString } = require('internal/sqlite/engine');
const { invalidState, toBoolean } = require('internal/sqlite/errors');
const { Status } = require('internal/sqlite/status');
const { bindValue, cells, readCell, readCells } = require('internal/sqlite/values');

/** @typedef {InstanceType<typeof import('internal/sqlite/connection').Connection>} Connection */
/** @typedef {typeof DEFAULTS} Settings */

const DEFAULTS = {
  readBigInts: false,
  returnArrays: false,
  allowBareNamedParameters: true,
  allowUnknownNamedParameters: false,
};
const REPREPARATIONS = 5;
const PERMIT = Symbol('permit');
const IteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([][Symbol.iterator]()));

/** @param {Record<string, unknown>} options @returns {Settings} */
const readSettings = (options, defaults = DEFAULTS) =>
  /** @type {Settings} */ (
    Object.fromEntries(
      Object.entries(defaults).map(([name, otherwise]) => [
        name,
        toBoolean(options[name], `options.${name}`, otherwise),
      ]),
    )
  );

/** What a `StatementSync` does, for it and for the rest of this folder. */
class Query {
  /** Counts its runs, so that an iterator can tell that its own is over. */
  runs = 0;
  #connection;
  #prepared;
  #isStepping = false;
  #hasStepped = false;
  #hasNames;
  /** @type {(string | null)[]} */
  #parameters = [];
  /** @type {Map<string, number> | undefined} */
  #bareNames;
  /** @type {string[]} */
  #columns = [];
  #columnsVersion = -1;

  /** @param {Connection} connection @param {string} sql @param {Settings} settings @param {object} [owner] is kept alive */
  constructor(connection, sql, settings = DEFAULTS, owner = undefined) {
    this.#connection = connection;
    this.#prepared = { sql, pointer: 0, isInUse: false };
    this.settings = settings;
    this.owner = owner;
    connection.prepare(this.#prepared);
    const { pointer } = this.#prepared;
    for (let place = c.bind_parameter_count(pointer); place > 0; place--)
      this.#parameters.push(readOptionalString(c.bind_parameter_name(pointer, place)));
    this.#parameters.reverse();
    this.#hasNames = this.#parameters.some(Boolean);
  }

  /** @returns {number} */
  get pointer() {
    if (this.#prepared.pointer === 0 && this.#connection.pointer !== 0) {
      this.#connection.prepare(this.#prepared);
      this.#columnsVersion = -1;
    }
    if (this.#prepared.pointer === 0) throw invalidState('statement has been finalized');
    return this.#prepared.pointer;
  }

  get isOpen() {
    return this.#connection.pointer !== 0;
  }

  finalize() {
    this.#connection.finalize(this.#prepared);
  }

  reset() {
    if (this.#isStepping) throw invalidState('statement is already being executed');
    const { pointer } = this;
    this.#prepared.isInUse = false;
    if (!this.#hasStepped) return Status.ok;
    this.#hasStepped = false;
    return c.reset(pointer);
  }

  /** Begins a run. @param {unknown[]} args */
  bind(args) {
    const first = args[0];
    const hasNames = typeof first === 'object' && first !== null && !ArrayBuffer.isView(first);
    // A getter can run any script, so all are read before the statement is touched.
    const named = hasNames ? Object.entries(/** @type {object} */ (first)) : [];
    this.reset();
    this.runs++;
    const { pointer } = this;
    const parameters = this.#parameters;
    if (hasNames || args.length < parameters.length || this.#hasNames) c.clear_bindings(pointer);
    if (hasNames && this.settings.allowBareNamedParameters) this.#bareNames ??= this.#findBareNames();
    for (const [name, value] of named) {
      const bare = this.settings.allowBareNamedParameters ? this.#bareNames?.get(name) : undefined;
      const place = bare ?? parameters.indexOf(name) + 1;
      if (place > 0) this.#connection.check(bindValue(pointer, place, value));
      else if (!this.settings.allowUnknownNamedParameters) throw invalidState(`Unknown named parameter '${name}'`);
    }
    for (let index = hasNames ? 1 : 0, place = 1; index < args.length; index++, place++) {
      while (parameters[place - 1] && parameters[place - 1]?.[0] !== '?') place++;
      this.#connection.check(bindValue(pointer, place, args[index]));
    }
    this.#prepared.isInUse = true;
  }

  #findBareNames() {
    const places = new Map();
    this.#parameters.forEach((name, index) => {
      if (name === null) return;
      const bare = name.slice(1);
      if (places.has(bare)) {
        const names = `'${this.#parameters[places.get(bare) - 1]}' and '${name}'`;
        throw invalidState(`Cannot create bare named parameter '${bare}' because of conflicting names ${names}.`);
      }
      places.set(bare, index + 1);
    });
    return places;
  }

  /** Returns whether there is a row. */
  step() {
    if (this.#isStepping) throw invalidState('statement is already being executed');
    // To prepare it again would lose its values and its place.
    if (!this.#prepared.isInUse) throw invalidState('statement has been finalized');
    const { pointer } = this.#prepared;
    this.#isStepping = this.#hasStepped = true;
    const status = c.stepInto(pointer, cells);
    this.#isStepping = false;
    this.#connection.check(status);
    return status === Status.row;
  }

  /** Call it after a run's first step, which prepares the statement again if the schema has changed. */
  columnNames() {
    const { pointer } = this;
    const version = c.stmt_status(pointer, REPREPARATIONS, 0);
    if (version !== this.#columnsVersion) {
      const length = c.column_count(pointer);
      this.#columns = Array.from({ length }, (_, index) => readString(c.column_name(pointer, index)));
      this.#columnsVersion = version;
    }
    return this.#columns;
  }

  /** @param {string[]} names */
  readRow(names) {
    const { readBigInts, returnArrays } = this.settings;
    if (returnArrays) return readCells(names.length, readBigInts);
    /** @type {Record<string, unknown>} */
    const row = Object.create(null);
    for (let index = 0; index < names.length; index++) row[names[index]] = readCell(index, readBigInts);
    return row;
  }

  /** @param {unknown[]} args */
  all(args, most = Infinity) {
    this.bind(args);
    const rows = [];
    try {
      for (let names; rows.length < most && this.step(); ) {
        names ??= this.columnNames();
        rows[rows.length] = this.readRow(names);
      }
    } catch (error) {
      this.reset();
      throw error;
    }
    // A write that returns rows is committed only now.
    this.#connection.check(this.reset());
    return rows;
  }

  /** @param {unknown[]} args */
  run(args) {
    this.bind(args);
    const connection = this.#connection;
    try {
      this.step();
    } catch (error) {
      this.reset();
      throw error;
    }
    connection.check(this.reset());
    const changes = c.changes64(connection.pointer);
    const lastInsertRowid = c.last_insert_rowid(connection.pointer);
    if (this.settings.readBigInts) return { changes, lastInsertRowid };
    return { changes: Number(changes), lastInsertRowid: Number(lastInsertRowid) };
  }

  /** @param {unknown[]} args */
  iterate(args) {
    this.bind(args);
    return new StatementSyncIterator(this);
  }
}

class StatementSyncIterator {
  #query;
  #run;
  #isDone = false;
  /** @type {string[] | undefined} */
  #names;

  /** @param {Query} query */
  constructor(query) {
    this.#query = query;
    this.#run = query.runs;
  }

  next() {
    const query = this.#query;
    if (this.#isDone) return this.return();
    if (query.runs !== this.#run)
      throw invalidState(
        'iterator was invalidated by calling get(), all(), run(), or iterate() on the backing statement',
      );
    if (!query.step()) return this.return();
    this.#names ??= query.columnNames();
    return { __proto__: null, done: false, value: query.readRow(this.#names) };
  }

  return() {
    if (!this.#isDone && this.#query.runs === this.#run) this.#query.reset();
    this.#isDone = true;
    return { __proto__: null, done: true, value: null };
  }
}
Object.setPrototypeOf(StatementSyncIterator.prototype, IteratorPrototype);

class StatementSync {
  #query;

  /** @param {symbol} permit @param {Query} query */
  constructor(permit, query) {
    if (permit !== PERMIT) throw illegalConstructor();
    this.#query = query;
  }

  get sourceSQL() {
    return readString(c.sql(this.#query.pointer));
  }

  get expandedSQL() {
    const address = c.expanded_sql(this.#query.pointer);
    if (address === 0) throw invalidState('Expanded SQL text would exceed configured limits');
    const sql = readString(address);
    c.free(address);
    return sql;
  }

  /** @param {unknown[]} args */
  iterate(...args) {
    return this.#query.iterate(args);
  }

  /** @param {unknown[]} args */
  all(...args) {
    return this.#query.all(args);
  }

  /** @param {unknown[]} args */
  get(...args) {
    return this.#query.all(args, 1)[0];
  }

  /** @param {unknown[]} args */
  run(...args) {
    return this.#query.run(args);
  }

  columns() {
    const { pointer } = this.#query;
    return this.#query.columnNames().map((name, index) => ({
      __proto__: null,
      column: readOptionalString(c.column_origin_name(pointer, index)),
      database: readOptionalString(c.column_database_name(pointer, index)),
      name,
      table: readOptionalString(c.column_table_name(pointer, index)),
      type: readOptionalString(c.column_decltype(pointer, index)),
    }));
  }

  /** @param {unknown} isOn */
  setAllowBareNamedParameters(isOn) {
    this.#set('allowBareNamedParameters', isOn);
  }

  /** @param {unknown} isOn */
  setAllowUnknownNamedParameters(isOn) {
    this.#set('allowUnknownNamedParameters', isOn, 'enabled');
  }

  /** @param {unknown} isOn */
  setReadBigInts(isOn) {
    this.#set('readBigInts', isOn);
  }

  /** @param {unknown} isOn */
  setReturnArrays(isOn) {
    this.#set('returnArrays', isOn);
  }

  /** @param {keyof Settings} setting @param {unknown} isOn @param {string} [name] */
  #set(setting, isOn, name = setting) {
    const query = this.#query;
    if (!query.isOpen) throw invalidState('statement has been finalized');
    query.settings = { ...query.settings, [setting]: toBoolean(isOn, name) };
  }
}

/** @param {Query} query */
const newStatement = (query) => new StatementSync(PERMIT, query);

module.exports = { newStatement, Query, readSettings, StatementSync };
