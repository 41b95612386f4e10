// Puts the printed parts of an object on one line, in columns, or one to a line.

/** @typedef {InstanceType<typeof import('./printer').Printer>} Printer */
/** @typedef {import('./shapes').Shape} Shape */

const COLOR_CODES = /\x1b\[\d\d?m/g;

/** @param {Printer} printer @param {string[]} parts @param {number} taken what else is on the line */
function fitsOnLine({ options }, parts, taken) {
  let room = options.breakLength - taken - parts.length;
  for (let index = 0; index < parts.length && room >= 0; index++) {
    room -= options.colors ? parts[index].replace(COLOR_CODES, '').length : parts[index].length;
  }
  return room >= 0;
}

/** Rows of aligned columns, or else the parts as they are. @param {Printer} printer @param {string[]} parts @param {unknown} list */
function toRows({ options, indent }, parts, list) {
  const { breakLength, colors, compact, maxArrayLength } = options;
  const settings = { breakLength, colors, compact, indentationLvl: indent, maxArrayLength: maxArrayLength ?? Infinity };
  return require('vendor/columns').inColumns(settings, parts, list);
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
  if (/** @type {number} */ (compact) >= 1) {
    if (list !== undefined && parts.length > 6) lines = toRows(printer, parts, list);
    const taken = parts.length + printer.indent + open.length + label.length + 10;
    if (
      lines.length === parts.length &&
      printer.lastLevel - level < /** @type {number} */ (compact) &&
      fitsOnLine(printer, lines, taken)
    ) {
      const line = `${head} ${lines.join(', ')} ${close}`;
      if (!line.includes('\n')) return line;
    }
  }
  const newline = `\n${' '.repeat(printer.indent)}`;
  // Adding makes a rope. A join would copy what is deep inside a value once for each level above it.
  let text = `${head}${newline}  `;
  for (let index = 0; index < lines.length; index++) {
    if (index > 0) text += `,${newline}  `;
    text += lines[index];
  }
  return text + (newline + close);
}

module.exports = { arrange };
