// Keeps what a terminal shows in step with an interface's prompt, line and cursor.

const { clearScreenDown, cursorTo, moveCursor } = require('internal/readline/cursor');
const { getStringWidth, stripVTControlCharacters } = require('internal/util/string_width');

/** @typedef {InstanceType<typeof import('./interface.js').Interface>} Interface */

/**
 * Where the cursor stands after `text` has been written from the start of a row.
 * @param {string} text
 * @param {number} columns
 * @param {number} tabSize
 */
function positionAfter(text, columns, tabSize) {
  let rows = 0;
  let offset = 0;
  for (const [run] of stripVTControlCharacters(text).matchAll(/[ -~]+|./gsu)) {
    if (run === '\n') {
      rows += Math.ceil(offset / columns) || 1;
      offset = 0;
    } else if (run === '\t') {
      offset += tabSize - (offset % tabSize);
    } else {
      const width = getStringWidth(run, false);
      // A wide character does not fit the last column, and moves whole to the next row.
      const isPushedDown = width === 2 && run > '~' && (offset + 1) % columns === 0;
      offset += width + (isPushedDown ? 1 : 0);
    }
  }
  const cols = offset % columns;
  return { cols, rows: rows + (offset - cols) / columns };
}

/** @param {Interface} rl */
function redraw(rl) {
  const text = rl.getPrompt() + rl.line;
  const end = rl._getDisplayPos(text);
  const cursor = rl.getCursorPos();
  moveCursor(rl.output, 0, -rl.prevRows);
  cursorTo(rl.output, 0);
  clearScreenDown(rl.output);
  rl._writeToOutput(text);
  // A terminal does not wrap until there is something to put on the next row.
  if (end.cols === 0) rl._writeToOutput(' ');
  cursorTo(rl.output, cursor.cols);
  moveCursor(rl.output, 0, cursor.rows - end.rows);
  rl.prevRows = cursor.rows;
}

/** @param {Interface} rl @param {number} distance in code units */
function moveBy(rl, distance) {
  if (distance === 0) return;
  const from = rl.getCursorPos();
  rl.cursor = Math.max(0, Math.min(rl.line.length, rl.cursor + distance));
  const to = rl.getCursorPos();
  if (from.rows === to.rows) moveCursor(rl.output, to.cols - from.cols, 0);
  else rl._refreshLine();
}

module.exports = { moveBy, positionAfter, redraw };
