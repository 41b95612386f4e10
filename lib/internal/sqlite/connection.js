// One open database, and the statements that SQLite holds for it.

const { c, heap, out, readString, withString } = require('internal/sqlite/engine');
const { invalidState, nativeError } = require('internal/sqlite/errors');
const { Open } = require('internal/sqlite/files');
const { Status } = require('internal/sqlite/status');

const OPEN_URI = 0x40;
/** The collector cannot free statements while a script runs, so the oldest go, and are prepared again if used. */
const MAX_PREPARED = 1000;

/** It is in use from the binding of its values to its reset. @typedef {{ sql: string, pointer: number, isInUse: boolean }} Prepared */

/** By address, for callbacks. @type {Map<number, Connection>} */
const connections = new Map();

/** @param {number} errcode @param {string} [message] */
function sqliteError(errcode, message) {
  const errstr = readString(c.errstr(errcode));
  return nativeError(Error, 'ERR_SQLITE_ERROR', message ?? errstr, { errcode, errstr });
}

class Connection {
  /** 0 once it is closed. */
  pointer = 0;
  /** What a callback threw, to be thrown again in place of the error that SQLite then reports. @type {unknown[]} */
  thrown = [];
  /** How many of its callbacks are running. */
  callbacks = 0;
  /** @type {Function | undefined} */
  authorizer;
  /** @type {Set<{ close(): void }>} */
  sessions = new Set();
  /** @type {Set<Prepared>} */
  #prepared = new Set();

  /** @param {string} location @param {boolean} isReadOnly */
  constructor(location, isReadOnly) {
    const flags = OPEN_URI | (isReadOnly ? Open.readOnly : Open.readWrite | Open.create);
    const status = withString(location, (name) => c.open_v2(name, out, flags, 0));
    this.pointer = heap.words[out >> 2];
    try {
      this.check(status);
      // As Node has it. This build would give a new database larger pages.
      this.execute('PRAGMA page_size = 4096');
    } catch (error) {
      this.close();
      throw error;
    }
    connections.set(this.pointer, this);
  }

  /** @param {number} status */
  check(status) {
    if (this.thrown.length > 0) throw this.thrown.splice(0)[0];
    if (status === Status.ok || status === Status.row || status === Status.done) return;
    throw sqliteError(c.extended_errcode(this.pointer), readString(c.errmsg(this.pointer)));
  }

  /**
   * Runs a script's function for SQLite, through which nothing may be thrown.
   * @template T
   * @param {() => T} run
   * @param {T} failure
   */
  callBack(run, failure) {
    if (this.thrown.length > 0) return failure;
    this.callbacks++;
    try {
      return run();
    } catch (error) {
      this.thrown.push(error);
      return failure;
    } finally {
      this.callbacks--;
    }
  }

  /** @param {string} sql */
  execute(sql) {
    this.check(withString(sql, (text) => c.exec(this.pointer, text, 0, 0, 0)));
  }

  /** @param {number} option @param {boolean} isOn */
  configure(option, isOn) {
    this.check(c._wasm_db_config_ip(this.pointer, option, isOn ? 1 : 0, 0));
  }

  /** Its `pointer` stays 0 if the text has no statement. @param {Prepared} statement */
  prepare(statement) {
    if (this.#prepared.size >= MAX_PREPARED && this.callbacks === 0) this.#finalizeOldest();
    this.check(withString(statement.sql, (text) => c.prepare_v2(this.pointer, text, -1, out, 0)));
    statement.pointer = heap.words[out >> 2];
    if (statement.pointer !== 0) this.#prepared.add(statement);
  }

  #finalizeOldest() {
    const [oldest] = this.#prepared;
    this.#prepared.delete(oldest);
    if (oldest.isInUse) this.#prepared.add(oldest);
    else this.finalize(oldest);
  }

  /** @param {Prepared} statement */
  finalize(statement) {
    this.#prepared.delete(statement);
    c.finalize(statement.pointer);
    statement.pointer = 0;
    statement.isInUse = false;
  }

  finalizeAll() {
    if (this.callbacks > 0) throw invalidState('database is in the middle of a statement');
    for (const statement of this.#prepared) this.finalize(statement);
  }

  close() {
    this.finalizeAll();
    for (const session of this.sessions) session.close();
    connections.delete(this.pointer);
    c.close_v2(this.pointer);
    this.pointer = 0;
  }
}

module.exports = { Connection, connections, sqliteError };
