// What `vendor/columns` expects of the package that it is cut from.

const NOT_ASCII = /[^ -~]/;

const { floor, max, min, round, sqrt } = Math;

/** @param {string} text @param {boolean} hasColors */
const width = (text, hasColors) =>
  NOT_ASCII.test(text) ? require('internal/util/string_width').getStringWidth(text, hasColors) : text.length;
/** @param {string} text @param {number} length */
const padStart = (text, length) => text.padStart(length);
/** @param {string} text @param {number} length */
const padEnd = (text, length) => text.padEnd(length);
/** @param {string[]} rows @param {string} row */
const push = (rows, row) => rows.push(row);

module.exports = { Array, floor, max, min, padEnd, padStart, push, round, sqrt, width };
