// Prints what collections and other containers hold.

const { isIndex } = require('internal/util/own_keys');
const { mapSize, setSize, typedLength } = require('internal/util/slots');
const { arrange } = require('internal/util/inspect/layout');
const { plural } = require('internal/util/inspect/primitives');

const { previewEntries, promiseDetails } = internalBinding('engine');

/** @typedef {InstanceType<typeof import('./printer').Printer>} Printer */
/** @typedef {(printer: Printer, value: Inspected, level: number) => string[]} Items */

const PAIR = { label: '', open: '[', close: ']' };
const ALL_ENTRIES = 0xffffffff;

/** @param {Printer} printer */
const limitOf = ({ options }) => Math.max(0, options.maxArrayLength ?? Infinity);

/** @param {string[]} parts @param {number} left */
function withRest(parts, left) {
  if (left > 0) parts.push(`... ${plural(left, 'more item')}`);
  return parts;
}

/** Goes by the keys, as the length of a sparse array says nothing of its size. @param {Printer} printer @param {Inspected} array @param {number} level @param {string[]} parts the items before the first hole */
function sparseItems(printer, array, level, parts) {
  const limit = limitOf(printer);
  const keys = Object.keys(array);
  let next = parts.length;
  for (let position = next; parts.length < limit && next < array.length; ) {
    const index = isIndex(keys[position]) ? +keys[position] : array.length;
    if (index > next) {
      parts.push(printer.stylize(`<${plural(index - next, 'empty item')}>`, 'undefined'));
      next = index;
    } else {
      parts.push(printer.member(array, index, Object.getOwnPropertyDescriptor(array, index), level, 2));
      position++;
      next = index + 1;
    }
  }
  return withRest(parts, array.length - next);
}

/** @type {Items} */
function arrayItems(printer, array, level) {
  const shown = Math.min(array.length, limitOf(printer));
  /** @type {string[]} */
  const parts = [];
  for (let index = 0; index < shown; index++) {
    const descriptor = Object.getOwnPropertyDescriptor(array, index);
    if (descriptor === undefined) return sparseItems(printer, array, level, parts);
    parts[index] = printer.member(array, index, descriptor, level, 2);
  }
  return withRest(parts, array.length - shown);
}

/** @type {Items} */
function typedItems(printer, array, level) {
  const length = typedLength(array);
  const shown = Math.min(length, limitOf(printer));
  const parts = [];
  for (let index = 0; index < shown; index++) parts[index] = printer.print(array[index], level);
  withRest(parts, length - shown);
  if (!printer.options.showHidden) return parts;
  for (const key of ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset', 'buffer']) {
    parts.push(`[${key}]: ${printer.nested(array[key], level, true)}`);
  }
  return parts;
}

/** @type {Items} */
function setItems(printer, set, level) {
  const limit = limitOf(printer);
  const parts = [];
  for (const item of Set.prototype.values.call(set)) {
    if (parts.length >= limit) break;
    parts.push(printer.nested(item, level));
  }
  return withRest(parts, setSize(set) - parts.length);
}

/** @type {Items} */
function mapItems(printer, map, level) {
  const limit = limitOf(printer);
  const parts = [];
  for (const entry of Map.prototype.entries.call(map)) {
    if (parts.length >= limit) break;
    parts.push(`${printer.nested(entry[0], level)} => ${printer.nested(entry[1], level)}`);
  }
  return withRest(parts, mapSize(map) - parts.length);
}

/**
 * @param {Printer} printer
 * @param {unknown[]} entries alternating keys and values
 * @param {(key: unknown, value: unknown) => string} print
 */
function previewed(printer, entries, print) {
  const parts = [];
  const shown = Math.min(entries.length / 2, limitOf(printer));
  for (let index = 0; index < shown; index++) parts.push(print(entries[index * 2], entries[index * 2 + 1]));
  return parts;
}

/** @param {boolean} hasValues @returns {Items} */
const weakItems = (hasValues) => (printer, collection, level) => {
  if (!printer.options.showHidden) return [printer.stylize('<items unknown>', 'special')];
  const { entries } = previewEntries(collection, ALL_ENTRIES);
  const parts = previewed(
    printer,
    entries,
    (key, value) => printer.nested(key, level) + (hasValues ? ` => ${printer.nested(value, level)}` : ''),
  );
  return withRest(parts.sort(), entries.length / 2 - parts.length);
};

/** @param {boolean} hasValues @returns {Items} */
const iteratorItems = (hasValues) => (printer, iterator, level) => {
  const { kind, entries } = previewEntries(iterator, ALL_ENTRIES);
  const parts = previewed(printer, entries, (key, stored) => {
    const value = hasValues ? stored : key;
    if (kind !== 'entries') return printer.nested(kind === 'keys' ? key : value, level);
    printer.indent += 2;
    const pair = arrange(printer, [printer.print(key, level), printer.print(value, level)], PAIR, level);
    printer.indent -= 2;
    return pair;
  });
  return withRest(parts, entries.length / 2 - parts.length);
};

/** @type {Items} */
function promiseItems(printer, promise, level) {
  const { state, result } = promiseDetails(promise);
  if (state === 'pending') return [printer.stylize('<pending>', 'special')];
  const text = printer.nested(result, level);
  return [state === 'rejected' ? `${printer.stylize('<rejected>', 'special')} ${text}` : text];
}

/** @type {Items} */
function bufferItems(printer, buffer) {
  let bytes;
  try {
    bytes = new Uint8Array(/** @type {Inspected & ArrayBuffer} */ (buffer));
  } catch {
    return [printer.stylize('(detached)', 'special')];
  }
  const shown = Array.from(bytes.subarray(0, limitOf(printer)), (byte) => byte.toString(16).padStart(2, '0'));
  const rest = bytes.length > shown.length ? ` ... ${plural(bytes.length - shown.length, 'more byte')}` : '';
  return [`${printer.stylize('[Uint8Contents]', 'special')}: <${shown.join(' ')}${rest}>`];
}

/** @type {Items} */
const moduleItems = (printer, namespace, level) =>
  Object.getOwnPropertyNames(namespace).map((key) => {
    try {
      namespace[key];
    } catch {
      return `${printer.keyText(key, true)}: ${printer.stylize('<uninitialized>', 'special')}`;
    }
    return printer.property(namespace, key, level, false);
  });

module.exports = {
  arrayItems,
  bufferItems,
  iteratorItems,
  mapItems,
  moduleItems,
  promiseItems,
  setItems,
  typedItems,
  weakItems,
};
