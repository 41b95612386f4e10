// What scripts and functions have in common: their options, and errors that show the line at fault.

const { classOf } = require('internal/class_of');
const { LINE_END, syntaxLocations } = require('internal/engine_errors');
const { validateBoolean, validateBuffer, validateInt32, validateString } = require('internal/validators');
const { importTag } = require('internal/vm/dynamic_import');

/** @typedef {{ filename: string, lineOffset: number, columnOffset: number, tag: string }} Origin */

/** @param {Fields} options @param {string} defaultName @returns {Origin} */
function readOrigin(options, defaultName) {
  const { filename = defaultName, lineOffset = 0, columnOffset = 0, cachedData, produceCachedData = false } = options;
  validateString(filename, 'options.filename');
  validateInt32(lineOffset, 'options.lineOffset');
  validateInt32(columnOffset, 'options.columnOffset');
  if (cachedData !== undefined) validateBuffer(cachedData, 'options.cachedData');
  validateBoolean(produceCachedData, 'options.produceCachedData');
  return {
    filename: filename || '<anonymous>',
    lineOffset,
    columnOffset,
    tag: importTag(options.importModuleDynamically),
  };
}

/**
 * The engine trusts bytecode, so it must never come from a script. Cached data therefore only says which source it is
 * for, by its length as in V8, and the source is compiled every time.
 * @param {string} source
 */
const cachedDataFor = (source) => require('buffer').Buffer.from(`minirt:${`${source.length}`.padStart(17, '0')}`);

/** @param {object} target @param {string} source @param {{ cachedData?: ArrayBufferView, produceCachedData?: unknown }} options */
function describeCache(target, source, { cachedData, produceCachedData }) {
  if (cachedData !== undefined) {
    const given = new Uint8Array(cachedData.buffer, cachedData.byteOffset, cachedData.byteLength);
    Object.assign(target, { cachedDataRejected: !cachedDataFor(source).equals(given) });
  } else if (produceCachedData) Object.assign(target, { cachedData: cachedDataFor(source), cachedDataProduced: true });
}

const annotated = new WeakSet();

/** @param {Error} error @param {string} stack @param {string} filename */
function locate(error, stack, filename) {
  const parsed = syntaxLocations.get(error);
  if (parsed?.file === filename) return parsed;
  const frame = /\n {4}at (?:.* \()?(.*):(\d+):(\d+)\)?$/m.exec(stack);
  return frame?.[1] === filename ? { line: +frame[2], column: +frame[3] } : undefined;
}

/**
 * Puts the line that `error` came from, and a caret, in front of its stack.
 * @param {unknown} error @param {string} source @param {Origin} origin
 */
function annotate(error, source, { filename, lineOffset, columnOffset }) {
  if (classOf(/** @type {object} */ (error)) !== 'Error' || annotated.has(/** @type {object} */ (error))) return error;
  const { stack } = /** @type {Error} */ (error);
  const place = typeof stack === 'string' ? locate(/** @type {Error} */ (error), stack, filename) : undefined;
  if (place === undefined) return error;
  const index = place.line - lineOffset - 1;
  const line = source.split(LINE_END)[index] ?? '';
  const before = line.slice(0, Math.max(0, place.column - 1 - (index === 0 ? columnOffset : 0)));
  const indent = before.replace(/\bthrow\s+$/, '').replace(/[^\t]/g, ' ');
  annotated.add(/** @type {object} */ (error));
  Reflect.set(/** @type {Error} */ (error), 'stack', `${filename}:${place.line}\n${line}\n${indent}^\n\n${stack}`);
  return error;
}

module.exports = { annotate, cachedDataFor, describeCache, readOrigin };
