const { getStringWidth } = require('internal/util/string_width');

/** @typedef {InstanceType<typeof import('./interface.js').Interface>} Interface */

const COLUMN_GAP = 2;

/** @param {string[]} words */
function commonPrefix(words) {
  return words.reduce((prefix, word) => {
    let length = 0;
    while (length < prefix.length && prefix[length] === word[length]) length++;
    return prefix.slice(0, length);
  }, words[0] ?? '');
}

/** An empty candidate starts a new group. @param {string[]} candidates @param {number} columns */
function tabulate(candidates, columns) {
  const width = candidates.reduce((most, candidate) => Math.max(most, getStringWidth(candidate)), 0) + COLUMN_GAP;
  const perRow = (Number.isFinite(columns) && Math.floor(columns / width)) || 1;
  /** @type {string[][]} */
  const rows = [[]];
  for (const candidate of candidates) {
    if (candidate === '') rows.push([], []);
    else if (rows[rows.length - 1].length < perRow) rows[rows.length - 1].push(candidate);
    else rows.push([candidate]);
  }
  /** @param {string} cell @param {number} index @param {string[]} row */
  const pad = (cell, index, row) => (index === row.length - 1 ? cell : cell + ' '.repeat(width - getStringWidth(cell)));
  return `\r\n${rows.map((row) => row.map(pad).join('')).join('\r\n')}${candidates.at(-1) === '' ? '' : '\r\n\r\n'}`;
}

/**
 * Types as much as all the candidates share. If that is nothing, a second Tab lists them.
 * @param {Interface} rl
 * @param {InstanceType<typeof import('./editor.js').Editor>} editor
 * @param {[candidates: string[], typed: string]} completion
 * @param {boolean} isRepeated
 */
function applyCompletion(rl, editor, [candidates, typed], isRepeated) {
  if (!candidates?.length) return;
  const prefix = commonPrefix(candidates.filter((candidate) => candidate !== ''));
  if (prefix.length > typed.length && prefix.startsWith(typed)) {
    rl._insertString(prefix.slice(typed.length));
  } else if (!typed.startsWith(prefix)) {
    editor.splice(typed.length, 0, prefix);
  } else if (isRepeated) {
    rl._writeToOutput(tabulate(candidates, rl.columns));
    rl._refreshLine();
  }
}

module.exports = { applyCompletion };
