const { validateObject } = require('internal/validators');

const { decodeMappings } = internalBinding('syntax');

/** As in `runtime/syntax/mappings.ts`. */
const FIELDS = 6;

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

/** @typedef {{ mappings?: unknown, sources?: string[], names?: string[], sections?: { map: Payload, offset: { line: number, column: number } }[] }} Payload */
/** @typedef {{ line: number, column: number, map: Payload, rows?: Int32Array }} Section */

/** A plain map is one section. @param {Payload} map @param {number} line @param {number} column @returns {Section[]} */
function sectionsOf(map, line, column) {
  if (!map.sections) return [{ line, column, map }];
  return map.sections.flatMap(({ map: part, offset }) => sectionsOf(part, line + offset.line, offset.column));
}

/** @param {Section} section @param {number} line @param {number} column @returns {Entry | undefined} */
function findIn(section, line, column) {
  const { map } = section;
  section.rows ??= new Int32Array(decodeMappings(`${map.mappings ?? ''}`).buffer);
  const { rows } = section;
  /** @param {number} at */
  const columnAt = (at) => rows[at + 1] + (rows[at] === 0 ? section.column : 0);
  let low = 0;
  for (let high = rows.length / FIELDS; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((section.line + rows[middle * FIELDS] - line || columnAt(middle * FIELDS) - column) > 0) high = middle;
    else low = middle + 1;
  }
  if (low === 0) return undefined;
  const at = (low - 1) * FIELDS;
  const hasOrigin = rows[at + 2] !== -1;
  return {
    generatedLine: section.line + rows[at],
    generatedColumn: columnAt(at),
    originalSource: map.sources?.[rows[at + 2]],
    originalLine: hasOrigin ? rows[at + 3] : undefined,
    originalColumn: hasOrigin ? rows[at + 4] : undefined,
    name: map.names?.[rows[at + 5]],
  };
}

/** @param {Record<string, unknown>} payload */
const copyPayload = (payload) =>
  Object.fromEntries(Object.entries(payload).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]));

class SourceMap {
  #payload;
  #lineLengths;
  #sections;

  /** @param {unknown} payload @param {{ lineLengths?: number[] }} [options] */
  constructor(payload, { lineLengths } = {}) {
    validateObject(payload, 'payload');
    this.#payload = copyPayload(payload);
    this.#lineLengths = lineLengths;
    this.#sections = sectionsOf(this.#payload, 0, 0);
  }

  get payload() {
    return copyPayload(this.#payload);
  }

  get lineLengths() {
    return this.#lineLengths && [...this.#lineLengths];
  }

  /** The last mapping at or before a position that counts from 0. @param {number} line @param {number} column @returns {Partial<Entry>} */
  findEntry(line, column) {
    for (let index = this.#sections.length - 1; index >= 0; index--) {
      const section = this.#sections[index];
      const entry = section.line <= line ? findIn(section, line, column) : undefined;
      if (entry !== undefined) return entry;
    }
    return {};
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
