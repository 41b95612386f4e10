// Moving a terminal's cursor and clearing its screen.

const { codedError, invalidArgValue } = require('internal/errors');
const { validateFunction } = require('internal/validators');

/** @typedef {{ write(text: string, callback?: Function): boolean } | null | undefined} Output */

const sequences = {
  /** @param {number} x @param {number} [y] */
  cursorTo: (x, y) => (typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`),
  /** @param {number} dx @param {number} dy */
  moveCursor: (dx, dy) =>
    (dx ? `\x1b[${Math.abs(dx)}${dx < 0 ? 'D' : 'C'}` : '') + (dy ? `\x1b[${Math.abs(dy)}${dy < 0 ? 'A' : 'B'}` : ''),
  /** @param {number} direction */
  clearLine: (direction) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => '\x1b[0J',
};

/** @param {Output} stream @param {string} text @param {Function} [callback] */
function send(stream, text, callback) {
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (stream !== null && stream !== undefined && text !== '') return stream.write(text, callback);
  if (callback !== undefined) process.nextTick(callback, null);
  return true;
}

/** @param {Output} stream @param {unknown} x @param {number | Function} [y] @param {Function} [callback] @returns {boolean} */
function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') return cursorTo(stream, x, undefined, y);
  if (Number.isNaN(x)) throw invalidArgValue('x', x);
  if (Number.isNaN(y)) throw invalidArgValue('y', y);
  if (stream && typeof x !== 'number' && typeof y === 'number')
    throw codedError(TypeError, 'ERR_INVALID_CURSOR_POS', 'Cannot set cursor row without setting its column');
  return send(stream, typeof x === 'number' ? sequences.cursorTo(x, y) : '', callback);
}

/** @param {Output} stream @param {number} dx @param {number} dy @param {Function} [callback] */
const moveCursor = (stream, dx, dy, callback) => send(stream, sequences.moveCursor(dx, dy), callback);

/** @param {Output} stream @param {number} direction @param {Function} [callback] */
const clearLine = (stream, direction, callback) => send(stream, sequences.clearLine(direction), callback);

/** @param {Output} stream @param {Function} [callback] */
const clearScreenDown = (stream, callback) => send(stream, sequences.clearScreenDown(), callback);

module.exports = { clearLine, clearScreenDown, cursorTo, moveCursor, sequences };
