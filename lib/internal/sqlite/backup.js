// This build lacks SQLite's interface for backups, so pages are copied through its table of pages, in one transaction.

const { setImmediate } = require('internal/loop/immediates');
const { Connection, sqliteError } = require('internal/sqlite/connection');
const { c, withString } = require('internal/sqlite/engine');
const { invalidState } = require('internal/sqlite/errors');
const { Query, readSettings } = require('internal/sqlite/statement');
const { Status } = require('internal/sqlite/status');

/** @typedef {InstanceType<typeof Connection>} Database */
/** @typedef {{ source: string, target: string, rate: number, progress: Function | undefined }} Options */

const SCHEMA_VERSION_OFFSET = 40;
/** With null for the data, it cuts the file off there. */
const WRITE_PAGE = 'INSERT INTO sqlite_dbpage(pgno, data) VALUES (?, ?)';
const AS_ARRAYS = readSettings({ returnArrays: true });

/** The first value that a statement gives. @param {Database} connection @param {string} sql @param {unknown[]} args */
function ask(connection, sql, ...args) {
  const query = new Query(connection, sql, AS_ARRAYS);
  try {
    return /** @type {unknown[] | undefined} */ (query.all(args, 1)[0])?.[0];
  } finally {
    query.finalize();
  }
}

/** @param {Database} connection @param {string} schema */
function pragmaOf(connection, schema) {
  if (withString(schema, (name) => c.db_readonly(connection.pointer, name)) < 0)
    throw sqliteError(Status.error, `unknown database ${schema}`);
  return (/** @type {string} */ name) => Number(ask(connection, `PRAGMA "${schema.replaceAll('"', '""')}".${name}`));
}

/** A database that was never written to has no page, but its copy needs one. @param {number} pageSize */
function blankPage(pageSize) {
  const blank = new Connection(':memory:', false);
  blank.execute(`PRAGMA page_size = ${pageSize}; PRAGMA user_version = 0`);
  const page = /** @type {Uint8Array} */ (ask(blank, 'SELECT data FROM sqlite_dbpage'));
  blank.close();
  return page;
}

/** @param {Database} from @param {Database} to @param {Options} options */
async function copy(from, to, { source, target, rate, progress }) {
  const [ofSource, ofTarget] = [pragmaOf(from, source), pragmaOf(to, target)];
  /** @param {number} page */
  const readPage = (page) =>
    /** @type {Uint8Array} */ (ask(from, 'SELECT data FROM sqlite_dbpage(?) WHERE pgno = ?', source, page));
  const versionOfSource = () =>
    [c.total_changes(from.pointer), ofSource('data_version'), ofSource('schema_version')].join();
  const pageSize = ofSource('page_size');
  to.execute(`PRAGMA journal_mode = DELETE; PRAGMA page_size = ${pageSize}`);
  if (ofTarget('page_size') !== pageSize) to.execute('VACUUM');
  to.execute('BEGIN IMMEDIATE');
  const oldSchema = ofTarget('schema_version');

  // The first page says how the rest are to be read, so it comes last.
  for (let copied = 1, version, isFirst = true; ; isFirst = false) {
    if (from.pointer === 0) throw invalidState('database is not open');
    from.execute('SAVEPOINT backup');
    let totalPages;
    try {
      totalPages = ofSource('page_count');
      const hasChanged = !isFirst && version !== versionOfSource();
      version = versionOfSource();
      if (hasChanged) copied = 1;
      const last = hasChanged || rate <= 0 ? totalPages : Math.min(totalPages, copied + rate - (isFirst ? 1 : 0));
      while (copied < last) ask(to, WRITE_PAGE, ++copied, readPage(copied));
      if (copied >= totalPages) {
        finish(to, totalPages === 0 ? blankPage(pageSize) : readPage(1), Math.max(totalPages, 1), oldSchema);
        return totalPages;
      }
    } finally {
      from.execute('RELEASE backup');
    }
    progress?.({ totalPages, remainingPages: totalPages - copied });
    await new Promise(setImmediate);
  }
}

/**
 * Writes the first page, cuts off what the target had beyond the last, and commits.
 * @param {Database} to
 * @param {Uint8Array} first
 * @param {number} totalPages
 * @param {number} oldSchema
 */
function finish(to, first, totalPages, oldSchema) {
  // Other connections to the target learn from this that they must read its schema again.
  new DataView(first.buffer).setInt32(SCHEMA_VERSION_OFFSET, oldSchema + 1);
  ask(to, WRITE_PAGE, 1, first);
  ask(to, WRITE_PAGE, totalPages + 1, null);
  to.execute('COMMIT');
}

/** Gives the number of pages. @param {Database} from @param {string} location @param {Options} options */
async function backUp(from, location, options) {
  const to = new Connection(location, false);
  try {
    return await copy(from, to, options);
  } finally {
    to.close();
  }
}

module.exports = { backUp };
