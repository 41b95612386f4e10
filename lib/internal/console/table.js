const { classOf } = require('internal/class_of');
const { inspect } = require('internal/util/inspect');
const { getStringWidth } = require('internal/util/string_width');

const { previewEntries } = internalBinding('engine');

/** @typedef {[heading: string, cells: (string | undefined)[]]} Column */
/** @typedef {(value: unknown) => string} Show */

/** @param {Column[]} columns */
function draw(columns) {
  const rows = [columns.map(([heading]) => heading)];
  for (let index = 0; index < columns[0][1].length; index++) rows.push(columns.map(([, cells]) => cells[index] ?? ''));
  const widths = columns.map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, getStringWidth(row[column])), 0),
  );
  const [header, ...body] = rows.map(
    (row) => `│ ${row.map((cell, column) => cell + ' '.repeat(widths[column] - getStringWidth(cell))).join(' │ ')} │`,
  );
  /** @param {string} corners */
  const rule = (corners) => corners[0] + widths.map((width) => '─'.repeat(width + 2)).join(corners[1]) + corners[2];
  return [rule('┌┬┐'), header, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

/** @param {unknown} data a Map, a Set, or an iterator of one, which is left where it is @param {Show} show @returns {Column[]} */
function collectionColumns(data, show) {
  const type = classOf(data);
  const isMap = type.startsWith('Map');
  const iterator =
    type === 'Map' ? Map.prototype.entries.call(data) : type === 'Set' ? Set.prototype.values.call(data) : data;
  const { kind, entries } = previewEntries(iterator, 0xffffffff);
  const keys = entries.filter((_, index) => index % 2 === 0).map(show);
  const values = isMap && kind !== 'keys' ? entries.filter((_, index) => index % 2 === 1).map(show) : keys;
  /** @type {Column[]} */
  const columns = [
    ['(iteration index)', keys.map((_, index) => show(index))],
    ['Values', values],
  ];
  if (isMap && kind === 'entries') columns.splice(1, 0, ['Key', keys]);
  return columns;
}

/** @param {object} data @param {string[] | undefined} wanted @param {Show} show @returns {Column[]} */
function recordColumns(data, wanted, show) {
  const names = Object.keys(data);
  /** @type {Record<string, string[]>} */
  const byKey = Object.create(null);
  /** @type {string[]} */
  const primitives = [];
  for (const [index, name] of names.entries()) {
    const row = /** @type {Record<string, Fields>} */ (data)[name];
    const isPrimitive = Object(row) !== row;
    if (isPrimitive && wanted === undefined) primitives[index] = show(row);
    for (const key of wanted ?? (isPrimitive ? [] : Object.keys(row))) {
      byKey[key] ??= [];
      if (!isPrimitive && Object.hasOwn(row, key)) byKey[key][index] = show(row[key]);
    }
  }
  /** @type {Column[]} */
  const columns = [['(index)', names], ...Object.entries(byKey)];
  if (primitives.length > 0) columns.push(['Values', primitives]);
  return columns;
}

/** @param {object} data @param {string[] | undefined} wanted @param {object | undefined} options */
function drawTable(data, wanted, options) {
  /** @type {Show} */
  const show = (value) => {
    const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
    const depth = isRecord && Object.keys(value).length > 2 ? -1 : 0;
    return inspect(value, { depth, maxArrayLength: 3, breakLength: Infinity, ...options });
  };
  return draw(/^(Map|Set)/.test(classOf(data)) ? collectionColumns(data, show) : recordColumns(data, wanted, show));
}

module.exports = { drawTable };
