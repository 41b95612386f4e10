// Values to and from SQLite.

const engine = require('internal/sqlite/engine');
const { nativeError } = require('internal/sqlite/errors');

const { c, heap, readBytes, readText, scratch, SCRATCH_BYTES } = engine;

const Type = { integer: 1, float: 2, text: 3, blob: 4 };
/** As `tools/sqlite.ts` has a cell, in words. */
const Cell = { type: 0, length: 1, data: 2, size: 4 };
const MAX_COLUMNS = 2000;
const MAX_UTF8_PER_UNIT = 3;
/** Has SQLite copy the value. */
const TRANSIENT = -1;

/** Where `stepInto` and `readArguments` leave their values. Read them all before anything else runs. */
const cells = engine.allocate(MAX_COLUMNS * Cell.size * 4);

/** @param {number} index @param {boolean} asBigInt */
function readCell(index, asBigInt) {
  const { words } = heap;
  const cell = (cells >> 2) + index * Cell.size;
  const type = words[cell + Cell.type];
  const data = words[cell + Cell.data];
  if (type === Type.text) return readText(data, words[cell + Cell.length]);
  if (type === Type.float) return heap.view.getFloat64((cell + Cell.data) * 4, true);
  if (type === Type.blob) return readBytes(data, words[cell + Cell.length]);
  if (type !== Type.integer) return null;
  if (!asBigInt && words[cell + Cell.data + 1] === data >> 31) return data;
  const value = heap.view.getBigInt64((cell + Cell.data) * 4, true);
  if (asBigInt) return value;
  if (Number.isSafeInteger(Number(value))) return Number(value);
  const message = `Value is too large to be represented as a JavaScript number: ${value}`;
  throw nativeError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @param {number} count @param {boolean} asBigInts */
function readCells(count, asBigInts) {
  const values = [];
  for (let index = 0; index < count; index++) values[index] = readCell(index, asBigInts);
  return values;
}

/** @typedef {(target: number, place: number, address: number, length: number, how: number) => number} Giver */

/**
 * Hands text or bytes to `bind_text` or one of its kin.
 * @param {string | ArrayBufferView} value
 * @param {Giver} give
 * @param {number} target
 * @param {number} place
 */
function giveBytes(value, give, target, place) {
  const isText = typeof value === 'string';
  const room = isText ? value.length * MAX_UTF8_PER_UNIT : value.byteLength;
  if (isText && room <= SCRATCH_BYTES)
    return give(target, place, scratch, engine.writeText(value, scratch, room), TRANSIENT);
  const length = isText ? internalBinding('buffer').byteLength(value, 'utf8') : room;
  const address = isText ? engine.newString(value) : engine.newBytes(value);
  const status = give(target, place, address, length, TRANSIENT);
  c.free(address);
  return status;
}

/** Returns SQLite's status. @param {number} statement @param {number} place @param {unknown} value @returns {number} */
function bindValue(statement, place, value) {
  if (typeof value === 'number') return c.bind_double(statement, place, value);
  if (typeof value === 'string') return giveBytes(value, c.bind_text, statement, place);
  if (value === null) return c.bind_null(statement, place);
  if (ArrayBuffer.isView(value)) return giveBytes(value, c.bind_blob, statement, place);
  if (typeof value !== 'bigint')
    throw nativeError(
      TypeError,
      'ERR_INVALID_ARG_TYPE',
      `Provided value cannot be bound to SQLite parameter ${place}.`,
    );
  if (BigInt.asIntN(64, value) === value) return c.bind_int64(statement, place, value);
  throw nativeError(TypeError, 'ERR_INVALID_ARG_VALUE', 'BigInt value is too large to bind.');
}

/** @type {Giver} */
const giveText = (context, _, address, length, how) => c.result_text(context, address, length, how);
/** @type {Giver} */
const giveBlob = (context, _, address, length, how) => c.result_blob(context, address, length, how);
/** @type {Giver} */
const giveError = (context, _, address, length) => c.result_error(context, address, length);

/** @param {number} context @param {string} message */
const failWith = (context, message) => giveBytes(message, giveError, context, 0);

/** The result of a script's function. @param {number} context @param {unknown} value */
function returnValue(context, value) {
  if (typeof value === 'number') c.result_double(context, value);
  else if (typeof value === 'string') giveBytes(value, giveText, context, 0);
  else if (value === null || value === undefined) c.result_null(context);
  else if (ArrayBuffer.isView(value)) giveBytes(value, giveBlob, context, 0);
  else if (value instanceof Promise) failWith(context, 'Asynchronous user-defined functions are not supported');
  else if (typeof value !== 'bigint')
    failWith(context, 'Returned JavaScript value cannot be converted to a SQLite value');
  else if (BigInt.asIntN(64, value) === value) c.result_int64(context, value);
  else throw nativeError(RangeError, 'ERR_OUT_OF_RANGE', 'BigInt value is too large for SQLite');
}

module.exports = { bindValue, cells, failWith, readCell, readCells, returnValue };
