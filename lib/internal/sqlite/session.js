// Records the changes to a database, and applies them to another.

const { illegalConstructor } = require('internal/errors');
const { sqliteError } = require('internal/sqlite/connection');
const {
  c,
  callbacks,
  heap,
  newBytes,
  out,
  pointers,
  readBytes,
  readString,
  withString,
} = require('internal/sqlite/engine');
const { invalidState, toBytes, toCallback, toOptions, toText } = require('internal/sqlite/errors');
const { Status } = require('internal/sqlite/status');

/** @typedef {InstanceType<typeof import('internal/sqlite/connection').Connection>} Connection */

const ABORT = 2;
const NO_ANSWER = -1;
const PERMIT = Symbol('permit');

/** The changesets that are being applied. @type {{ connection: Connection, filter?: Function, onConflict?: Function }[]} */
const applying = [];

/** @param {number} index @param {number} table */
callbacks.filter = (index, table) => {
  const { connection, filter } = applying[index];
  return connection.callBack(() => (filter?.(readString(table)) ? 1 : 0), 0);
};

/** @param {number} index @param {number} kind */
callbacks.conflict = (index, kind) => {
  const { connection, onConflict } = applying[index];
  const answer = connection.callBack(() => (onConflict === undefined ? ABORT : onConflict(kind)), ABORT);
  return typeof answer === 'number' && (answer | 0) === answer ? answer : NO_ANSWER;
};

/** @param {Connection} connection @param {unknown} changeset @param {unknown} given */
function applyChangeset(connection, changeset, given) {
  const bytes = toBytes(changeset, 'changeset');
  const options = toOptions(given, 'options', {});
  const onConflict = toCallback(options.onConflict, 'options.onConflict', undefined);
  const filter = toCallback(options.filter, 'options.filter', undefined);
  const [address, index] = [newBytes(bytes), applying.push({ connection, filter, onConflict }) - 1];
  const filtering = filter === undefined ? 0 : pointers.filter;
  const status = c.changeset_apply(connection.pointer, bytes.length, address, filtering, pointers.conflict, index);
  applying.pop();
  c.free(address);
  connection.check(Status.ok);
  if (status !== Status.ok && status !== Status.abort) throw sqliteError(status);
  return status === Status.ok;
}

class Session {
  #connection;
  #handle;

  /** @param {symbol} permit @param {Connection} connection @param {unknown} given @param {object} owner is kept alive */
  constructor(permit, connection, given, owner) {
    if (permit !== PERMIT) throw illegalConstructor();
    const options = toOptions(given, 'options', {});
    const table = toText(options.table, 'options.table', '');
    const schema = toText(options.db, 'options.db', 'main');
    connection.check(withString(schema, (name) => c.session_create(connection.pointer, name, out)));
    const handle = {
      pointer: heap.words[out >> 2],
      close() {
        connection.sessions.delete(handle);
        c.session_delete(handle.pointer);
        handle.pointer = 0;
      },
    };
    connection.sessions.add(handle);
    connection.check(withString(table, (name) => c.session_attach(handle.pointer, table === '' ? 0 : name)));
    this.#connection = { connection, owner };
    this.#handle = handle;
  }

  get #pointer() {
    if (this.#connection.connection.pointer === 0) throw invalidState('database is not open');
    if (this.#handle.pointer === 0) throw invalidState('session is not open');
    return this.#handle.pointer;
  }

  /** @param {number} status of a call that left a length and an address */
  #take(status) {
    this.#connection.connection.check(Status.ok);
    if (status !== Status.ok) throw sqliteError(status);
    const [length, address] = [heap.words[out >> 2], heap.words[(out >> 2) + 1]];
    const bytes = readBytes(address, length);
    c.free(address);
    return bytes;
  }

  changeset() {
    return this.#take(c.session_changeset(this.#pointer, out, out + 4));
  }

  patchset() {
    return this.#take(c.session_patchset(this.#pointer, out, out + 4));
  }

  close() {
    if (this.#pointer !== 0) this.#handle.close();
  }

  [Symbol.dispose]() {
    if (this.#handle.pointer !== 0) this.#handle.close();
  }
}

/** @param {Connection} connection @param {unknown} options @param {object} owner */
const newSession = (connection, options, owner) => new Session(PERMIT, connection, options, owner);

module.exports = { applyChangeset, newSession, Session };
