// Puts the printed parts of an object on one line, in columns, or one to a line.

/** @typedef {InstanceType<typeof import('./printer').Printer>} Printer */
/** @typedef {import('./shapes').Shape} Shape */

const COLOR_CODES = /\x1b\[\d\d?m/g;
const NOT_ASCII = /[^ -~]/;
const SEPARATOR_WIDTH = 2;
const MAX_COLUMNS = 15;
/** A character is about this much higher than wide, and a grid should look square. */
const CHARACTER_ASPECT = 2.5;

/** @param {Printer} printer @param {string[]} parts @param {number} taken what else is on the line */
function fitsOnLine({ options }, parts, taken) {
  let room = options.breakLength - taken - parts.length;
  for (let index = 0; index < parts.length && room >= 0; index++) {
    room -= options.colors ? parts[index].replace(COLOR_CODES, '').length : parts[index].length;
  }
  return room >= 0;
}

/**
 * Rows of aligned columns for a list of short items of like size. Otherwise the parts as they are.
 * @param {Printer} printer
 * @param {string[]} parts
 * @param {any} list
 */
function toRows({ options, indent }, parts, list) {
  const count = parts.length > (options.maxArrayLength ?? Infinity) ? parts.length - 1 : parts.length;
  const measure = NOT_ASCII.test(parts.join('')) ? require('internal/util/string_width').getStringWidth : undefined;
  const widths = [];
  let total = count * SEPARATOR_WIDTH;
  let widest = 0;
  for (let index = 0; index < count; index++) {
    const width = measure ? measure(parts[index], options.colors) : parts[index].length;
    widths[index] = width;
    total += width;
    if (width > widest) widest = width;
  }
  const cell = widest + SEPARATOR_WIDTH;
  if (cell * 3 + indent >= options.breakLength || (widest > 6 && total / cell <= 5)) return parts;
  const weighedCell = Math.max(cell - 3 - Math.sqrt(cell - total / parts.length), 1);
  const columns = Math.min(
    Math.round(Math.sqrt(CHARACTER_ASPECT * weighedCell * count) / weighedCell),
    Math.floor((options.breakLength - indent) / cell),
    options.compact * 4,
    MAX_COLUMNS,
  );
  if (columns <= 1) return parts;

  const columnWidths = new Array(columns).fill(0);
  for (let index = 0; index < count; index++) {
    if (widths[index] > columnWidths[index % columns]) columnWidths[index % columns] = widths[index];
  }
  let alignsRight = true;
  for (let index = 0; index < parts.length && alignsRight; index++) {
    alignsRight = typeof list[index] === 'number' || typeof list[index] === 'bigint';
  }
  const rows = [];
  let row = '';
  for (let index = 0; index < count; index++) {
    const padding = ' '.repeat(columnWidths[index % columns] - widths[index]);
    const endsRow = index % columns === columns - 1 || index === count - 1;
    if (alignsRight) row += padding + parts[index] + (endsRow ? '' : ', ');
    else row += parts[index] + (endsRow ? '' : `, ${padding}`);
    if (!endsRow) continue;
    rows.push(row);
    row = '';
  }
  if (count < parts.length) rows.push(parts[count]);
  return rows;
}

/** The layout of `compact: true`. @param {Printer} printer @param {string[]} parts @param {Shape} shape */
function arrangeTightly(printer, parts, { label, open, close }) {
  const head = label === '' ? open : `${open} ${label}`;
  if (!label.includes('\n') && fitsOnLine(printer, parts, 0)) return `${head} ${parts.join(', ')} ${close}`;
  const newline = `\n${' '.repeat(printer.indent + 2)}`;
  return `${head}${head.length === 1 ? ' ' : newline}${parts.join(`,${newline}`)} ${close}`;
}

/**
 * @param {Printer} printer
 * @param {string[]} parts
 * @param {Shape} shape
 * @param {number} level
 * @param {unknown} [list] the value, if its parts may go in columns
 */
function arrange(printer, parts, shape, level, list) {
  const { compact } = printer.options;
  if (compact === true) return arrangeTightly(printer, parts, shape);
  const { label, open, close } = shape;
  const head = label === '' ? open : `${label} ${open}`;
  let lines = parts;
  if (compact >= 1) {
    if (list !== undefined && parts.length > 6) lines = toRows(printer, parts, list);
    const taken = parts.length + printer.indent + open.length + label.length + 10;
    if (lines.length === parts.length && printer.lastLevel - level < compact && fitsOnLine(printer, lines, taken)) {
      const line = `${head} ${lines.join(', ')} ${close}`;
      if (!line.includes('\n')) return line;
    }
  }
  const newline = `\n${' '.repeat(printer.indent)}`;
  return `${head}${newline}  ${lines.join(`,${newline}  `)}${newline}${close}`;
}

module.exports = { arrange };
