const { unsupported } = require('internal/errors');
const { Connection, sqliteError } = require('internal/sqlite/connection');
const { c, heap, newBytes, out, readBytes, readOptionalString, withString } = require('internal/sqlite/engine');
const check = require('internal/sqlite/errors');
const { defineAggregate, defineFunction, setAuthorizer } = require('internal/sqlite/functions');
const { applyChangeset, newSession } = require('internal/sqlite/session');
const { newStatement, Query, readSettings } = require('internal/sqlite/statement');
const { Status } = require('internal/sqlite/status');
const { SQLTagStore } = require('internal/sqlite/tag_store');

const { invalidState, nativeError, toBoolean, toBytes, toCallback, toInteger, toLocation, toOptions, toText } = check;

/** @typedef {InstanceType<typeof Connection>} Open */

const Option = { foreignKeys: 1002, defensive: 1010, quotedInQueries: 1013, quotedInSchema: 1014 };
/** By their numbers. */
const LIMITS = `length sqlLength column exprDepth compoundSelect vdbeOp functionArg attach likePatternLength
variableNumber triggerDepth`.split(/\s/);
const FREE_ON_CLOSE_AND_RESIZE = 3;
const TAG_STORE_CAPACITY = 1000;

/** @type {FinalizationRegistry<Open>} */
const abandoned = new FinalizationRegistry((connection) => connection.pointer !== 0 && connection.close());

/** @param {unknown} value @param {string} name */
function toLimit(value, name) {
  const limit = value === Infinity ? 2 ** 31 - 1 : toInteger(value, name);
  if (limit < 0) throw nativeError(RangeError, 'ERR_OUT_OF_RANGE', `The "${name}" argument must be non-negative.`);
  return limit;
}

/** @param {Record<string, unknown>} options */
function readOptions(options) {
  /** @param {string} name @param {boolean} otherwise */
  const flag = (name, otherwise) => toBoolean(options[name], `options.${name}`, otherwise);
  const limits = toOptions(options.limits, 'options.limits', {});
  return {
    open: flag('open', true),
    readOnly: flag('readOnly', false),
    foreignKeys: flag('enableForeignKeyConstraints', true),
    quotedStrings: flag('enableDoubleQuotedStringLiterals', false),
    allowExtension: flag('allowExtension', false),
    defensive: flag('defensive', false),
    timeout: toInteger(options.timeout, 'options.timeout', 0),
    limits: LIMITS.map((name) => (limits[name] === undefined ? -1 : toLimit(limits[name], `options.limits.${name}`))),
    settings: readSettings(options),
  };
}

/** @type {(database: unknown) => Open | undefined} */
let connectionOf;

class DatabaseSync {
  #location;
  #options;
  /** @type {Open | undefined} */
  #opened;

  static {
    connectionOf = (database) =>
      typeof database === 'object' && database !== null && #opened in database ? database.#connection : undefined;
  }

  /** @param {unknown} path @param {unknown} [options] */
  constructor(path, options = undefined) {
    this.#location = toLocation(path);
    this.#options = readOptions(toOptions(options, 'options', {}));
    if (this.#options.allowExtension && process.permission !== undefined) {
      const message = 'Cannot load SQLite extensions when the permission model is enabled.';
      throw nativeError(Error, 'ERR_LOAD_SQLITE_EXTENSION', message);
    }
    Object.defineProperty(this, Symbol.for('sqlite-type'), { value: 'node:sqlite', enumerable: true });
    if (this.#options.open) this.#open();
  }

  get #connection() {
    if (this.#opened === undefined) throw invalidState('database is not open');
    return this.#opened;
  }

  get isOpen() {
    return this.#opened !== undefined;
  }

  get isTransaction() {
    return c.get_autocommit(this.#connection.pointer) === 0;
  }

  get limits() {
    const accessors = LIMITS.map((name, number) => ({
      enumerable: true,
      get: () => c.limit(this.#connection.pointer, number, -1),
      set: (/** @type {unknown} */ value) => void c.limit(this.#connection.pointer, number, toLimit(value, name)),
    }));
    return Object.defineProperties({}, Object.fromEntries(LIMITS.map((name, number) => [name, accessors[number]])));
  }

  #open() {
    const { readOnly, foreignKeys, quotedStrings, defensive, timeout, limits } = this.#options;
    const connection = new Connection(this.#location, readOnly);
    connection.configure(Option.foreignKeys, foreignKeys);
    connection.configure(Option.quotedInQueries, quotedStrings);
    connection.configure(Option.quotedInSchema, quotedStrings);
    connection.configure(Option.defensive, defensive);
    c.busy_timeout(connection.pointer, timeout);
    for (const [number, limit] of limits.entries()) c.limit(connection.pointer, number, limit);
    abandoned.register(this, connection, connection);
    this.#opened = connection;
  }

  open() {
    if (this.#opened !== undefined) throw invalidState('database is already open');
    this.#open();
  }

  close() {
    this.#connection.close();
    abandoned.unregister(this.#connection);
    this.#opened = undefined;
  }

  /** @param {unknown} sql @param {unknown} [options] */
  prepare(sql, options = undefined) {
    const connection = this.#connection;
    const text = toText(sql, 'sql');
    const { settings } = this.#options;
    const own = options === undefined ? settings : readSettings(toOptions(options, 'options'), settings);
    return newStatement(new Query(connection, text, own, this));
  }

  /** @param {unknown} sql */
  exec(sql) {
    this.#connection.execute(toText(sql, 'sql'));
  }

  /** @param {unknown} name @param {unknown[]} rest perhaps options, then the function */
  function(name, ...rest) {
    const connection = this.#connection;
    const text = toText(name, 'name');
    defineFunction(
      connection,
      text,
      rest.length > 1 ? toOptions(rest[0], 'options') : {},
      rest[rest.length > 1 ? 1 : 0],
    );
  }

  /** @param {unknown} name @param {unknown} options */
  aggregate(name, options) {
    defineAggregate(this.#connection, toText(name, 'name'), toOptions(options, 'options'));
  }

  /** @param {unknown} [capacity] */
  createTagStore(capacity = undefined) {
    if (!this.isOpen) throw invalidState('database is not open');
    /** @param {string} sql */
    const prepare = (sql) => new Query(this.#connection, sql, this.#options.settings, this);
    return new SQLTagStore(this, toInteger(capacity, 'maxSize', TAG_STORE_CAPACITY), prepare);
  }

  /** @param {unknown} [dbName] */
  location(dbName = undefined) {
    const { pointer } = this.#connection;
    return (
      withString(toText(dbName, 'dbName', 'main'), (name) => readOptionalString(c.db_filename(pointer, name))) || null
    );
  }

  /** @param {unknown} [options] */
  createSession(options = undefined) {
    return newSession(this.#connection, options, this);
  }

  /** @param {unknown} changeset @param {unknown} [options] */
  applyChangeset(changeset, options = undefined) {
    return applyChangeset(this.#connection, changeset, options);
  }

  /** @param {unknown} allow */
  enableLoadExtension(allow) {
    if (toBoolean(allow, 'allow') && !this.#options.allowExtension)
      throw invalidState('Cannot enable extension loading because it was disabled at database creation.');
  }

  loadExtension() {
    if (!this.#options.allowExtension) throw invalidState('extension loading is not allowed');
    throw unsupported('Loading an SQLite extension');
  }

  /** @param {unknown} active */
  enableDefensive(active) {
    this.#connection.configure(Option.defensive, toBoolean(active, 'active'));
  }

  /** @param {unknown} [dbName] */
  serialize(dbName = undefined) {
    const connection = this.#connection;
    const address = withString(toText(dbName, 'dbName', 'main'), (name) =>
      c.serialize(connection.pointer, name, out, 0),
    );
    const length = Number(heap.view.getBigInt64(out, true));
    connection.check(address === 0 && length !== 0 ? Status.error : Status.ok);
    const bytes = readBytes(address, length);
    c.free(address);
    return bytes;
  }

  /** @param {unknown} buffer @param {unknown} [options] */
  deserialize(buffer, options = undefined) {
    const connection = this.#connection;
    const bytes = toBytes(buffer, 'buffer');
    if (bytes.length === 0)
      throw nativeError(TypeError, 'ERR_INVALID_ARG_VALUE', 'The "buffer" argument must not be empty.');
    const schema = toText(toOptions(options, 'options', {}).dbName, 'options.dbName', 'main');
    connection.finalizeAll();
    const size = BigInt(bytes.length);
    const status = withString(schema, (name) =>
      c.deserialize(connection.pointer, name, newBytes(bytes), size, size, FREE_ON_CLOSE_AND_RESIZE),
    );
    connection.check(Status.ok);
    if (status !== Status.ok) throw sqliteError(status);
  }

  /** @param {unknown} callback */
  setAuthorizer(callback) {
    setAuthorizer(this.#connection, callback === null ? undefined : toCallback(callback, 'callback'));
  }

  [Symbol.dispose]() {
    if (this.isOpen) this.close();
  }
}

/** @param {unknown} sourceDb @param {unknown} path @param {unknown} [given] */
function backup(sourceDb, path, given = undefined) {
  const connection = connectionOf(sourceDb);
  if (connection === undefined) throw check.invalidArgument('sourceDb', 'an object');
  const location = toLocation(path);
  const options = toOptions(given, 'options', {});
  // What follows it keeps the source from being collected meanwhile.
  return require('internal/sqlite/backup')
    .backUp(connection, location, {
      rate: toInteger(options.rate, 'options.rate', 100),
      source: toText(options.source, 'options.source', 'main'),
      target: toText(options.target, 'options.target', 'main'),
      progress: toCallback(options.progress, 'options.progress', undefined),
    })
    .finally(() => sourceDb);
}

module.exports = { backup, DatabaseSync };
