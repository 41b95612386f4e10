const { validateObject } = require('internal/validators');

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

/**
 * Lines and columns count from 0.
 * @typedef {object} Entry
 * @property {number} generatedLine
 * @property {number} generatedColumn
 * @property {string | undefined} originalSource
 * @property {number | undefined} originalLine
 * @property {number | undefined} originalColumn
 * @property {string | undefined} name
 */

/** The signed numbers of one segment. @param {string} segment */
function decodeSegment(segment) {
  const numbers = [];
  let value = 0;
  let scale = 1;
  for (let index = 0; index < segment.length; index++) {
    const digit = BASE64.indexOf(segment[index]);
    value += (digit & 31) * scale;
    scale *= 32;
    if (digit & 32) continue;
    numbers.push(value % 2 === 0 ? value / 2 : value === 1 ? -(2 ** 31) : (1 - value) / 2);
    value = 0;
    scale = 1;
  }
  return numbers;
}

/** @param {any} map @param {number} firstLine @param {number} firstColumn @returns {Entry[]} */
function decode(map, firstLine, firstColumn) {
  if (map.sections) {
    return map.sections.flatMap((/** @type {any} */ { map: part, offset }) =>
      decode(part, firstLine + offset.line, offset.column),
    );
  }
  /** @type {Entry[]} */
  const entries = [];
  const totals = [0, 0, 0, 0, 0];
  `${map.mappings ?? ''}`.split(';').forEach((line, lineIndex) => {
    totals[0] = lineIndex === 0 ? firstColumn : 0;
    for (const segment of line.split(',')) {
      const steps = decodeSegment(segment);
      if (steps.length === 0) continue;
      for (let index = 0; index < steps.length; index++) totals[index] += steps[index];
      const hasOrigin = steps.length >= 4;
      entries.push({
        generatedLine: firstLine + lineIndex,
        generatedColumn: totals[0],
        originalSource: hasOrigin ? map.sources?.[totals[1]] : undefined,
        originalLine: hasOrigin ? totals[2] : undefined,
        originalColumn: hasOrigin ? totals[3] : undefined,
        name: steps.length > 4 ? map.names?.[totals[4]] : undefined,
      });
    }
  });
  return entries;
}

/** @param {Entry} entry @param {number} line @param {number} column */
const compare = (entry, line, column) => entry.generatedLine - line || entry.generatedColumn - column;

/** @param {Record<string, unknown>} payload */
const copyPayload = (payload) =>
  Object.fromEntries(Object.entries(payload).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]));

class SourceMap {
  #payload;
  #lineLengths;
  /** @type {Entry[] | undefined} */
  #entries;

  /** @param {any} payload @param {{ lineLengths?: number[] }} [options] */
  constructor(payload, { lineLengths } = {}) {
    validateObject(payload, 'payload');
    this.#payload = copyPayload(payload);
    this.#lineLengths = lineLengths;
  }

  get payload() {
    return copyPayload(this.#payload);
  }

  get lineLengths() {
    return this.#lineLengths && [...this.#lineLengths];
  }

  /** The last mapping at or before a position that counts from 0. @param {number} line @param {number} column @returns {Partial<Entry>} */
  findEntry(line, column) {
    this.#entries ??= decode(this.#payload, 0, 0).sort((a, b) => compare(a, b.generatedLine, b.generatedColumn));
    let low = 0;
    for (let high = this.#entries.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (compare(this.#entries[middle], line, column) > 0) high = middle;
      else low = middle + 1;
    }
    return { ...this.#entries[low - 1] };
  }

  /** Where a position that counts from 1 came from. @param {number} line @param {number} column */
  findOrigin(line, column) {
    const entry = this.findEntry(line - 1, column - 1);
    if (entry.originalSource === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: Number(entry.originalLine) + line - Number(entry.generatedLine),
      columnNumber: Number(entry.originalColumn) + column - Number(entry.generatedColumn),
    };
  }
}

module.exports = { SourceMap };
