// Packages load this module just in case, so SQLite itself starts when a member is first read.

const { defineLazy } = require('internal/lazy');

/** Names, and the number of the first. @type {[string, number][]} */
const CONSTANTS = [
  ['CHANGESET_OMIT CHANGESET_REPLACE CHANGESET_ABORT', 0],
  ['CHANGESET_DATA CHANGESET_NOTFOUND CHANGESET_CONFLICT CHANGESET_CONSTRAINT CHANGESET_FOREIGN_KEY', 1],
  ['OK DENY IGNORE', 0],
  [
    `COPY CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE CREATE_TEMP_TRIGGER CREATE_TEMP_VIEW
    CREATE_TRIGGER CREATE_VIEW DELETE DROP_INDEX DROP_TABLE DROP_TEMP_INDEX DROP_TEMP_TABLE DROP_TEMP_TRIGGER
    DROP_TEMP_VIEW DROP_TRIGGER DROP_VIEW INSERT PRAGMA READ SELECT TRANSACTION UPDATE ATTACH DETACH ALTER_TABLE REINDEX
    ANALYZE CREATE_VTABLE DROP_VTABLE FUNCTION SAVEPOINT RECURSIVE`,
    0,
  ],
];

const constants = Object.fromEntries(
  CONSTANTS.flatMap(([names, first]) => names.split(/\s+/).map((name, index) => [`SQLITE_${name}`, first + index])),
);

function databaseClass() {
  const { DatabaseSync } = require('internal/sqlite/database');
  /** @param {unknown[]} args */
  function construct(...args) {
    if (new.target !== undefined) return Reflect.construct(DatabaseSync, args, new.target);
    const { nativeError } = require('internal/sqlite/errors');
    throw nativeError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', 'Cannot call constructor without `new`');
  }
  return require('internal/callable_class').standIn(construct, DatabaseSync);
}

defineLazy(module.exports, 'DatabaseSync', databaseClass);
defineLazy(module.exports, 'StatementSync', () => require('internal/sqlite/statement').StatementSync);
defineLazy(module.exports, 'Session', () => require('internal/sqlite/session').Session);
module.exports.constants = constants;
defineLazy(module.exports, 'backup', () => require('internal/sqlite/database').backup);
