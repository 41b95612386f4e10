const { standIn } = require('internal/callable_class');
const { backup, DatabaseSync: Database } = require('internal/sqlite/database');
const { nativeError } = require('internal/sqlite/errors');
const { Session } = require('internal/sqlite/session');
const { StatementSync } = require('internal/sqlite/statement');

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

/** @param {unknown[]} args */
function construct(...args) {
  if (new.target !== undefined) return Reflect.construct(Database, args, new.target);
  throw nativeError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', 'Cannot call constructor without `new`');
}

module.exports = { DatabaseSync: standIn(construct, Database), StatementSync, Session, constants, backup };
