// Decides how each kind of object looks: `label open items, properties close`.

const { hasBrand } = require('internal/util/brands');
const { enumerableKeys, nonIndexKeys } = require('internal/util/own_keys');
const { UNBOX, mapSize, setSize, typedLength } = require('internal/util/slots');
const { engineName, isInstance, titleOf } = require('internal/util/inspect/names');
const { primitiveText } = require('internal/util/inspect/primitives');
const items = require('internal/util/inspect/items');

const { isClass, previewEntries } = internalBinding('engine');

/** @typedef {InstanceType<typeof import('./printer').Printer>} Printer */
/** @typedef {{ name: string | null, tag: string, kind: string, level: number, isBrief?: boolean }} Identity */
/**
 * @typedef {object} Shape
 * @property {string} label
 * @property {string} open
 * @property {string} close
 * @property {(string | symbol)[]} [keys]
 * @property {import('./items').Items} [items] absent if there are none
 * @property {boolean} [isList]
 * @property {string} [style] of the label, when it stands alone
 */
/** @typedef {(printer: Printer, value: Inspected, identity: Identity) => Shape} Shaper */

/** @param {Printer} printer @param {object} value */
const keysOf = (printer, value) => (printer.options.showHidden ? Reflect.ownKeys(value) : enumerableKeys(value));

/** @param {string} title @param {Shape['keys']} keys @param {Shape['items']} [contents] @returns {Shape} */
const braced = (title, keys, contents) => ({
  label: '',
  open: title === '' ? '{' : `${title} {`,
  close: '}',
  keys,
  items: contents,
});

/** @param {string} label @param {Shape['keys']} keys @param {string} [style] @returns {Shape} */
const labelled = (label, keys, style) => ({ label, open: '{', close: '}', keys, style });

/** @param {Printer} printer @param {object} list @param {string} title @param {Shape['items']} contents @returns {Shape} */
const bracketed = (printer, list, title, contents) => ({
  label: '',
  open: title === '' ? '[' : `${title} [`,
  close: ']',
  keys: nonIndexKeys(list, printer.options.showHidden),
  items: contents,
  isList: true,
});

/** @type {Shaper} */
function plainShape(printer, value, identity) {
  const isPlain = identity.name === 'Object' && identity.tag === '';
  if (!isPlain && isInstance(value, Error)) return errorShape(printer, value, identity);
  if (!isPlain && hasBrand(value, 'URL') && identity.level <= printer.depth)
    return labelled(/** @type {string} */ (value.href), keysOf(printer, value));
  return braced(isPlain ? '' : titleOf(identity, engineName(value)), keysOf(printer, value));
}

/** @type {Shaper} */
function errorShape(printer, error, identity) {
  const { label, keys } = require('internal/util/inspect/errors').describeError(
    printer,
    error,
    identity,
    keysOf(printer, error),
  );
  return labelled(label, keys);
}

/** @param {Function} Class @param {Identity} identity */
function classLabel(Class, { name, tag }) {
  const words = ['class', (Object.hasOwn(Class, 'name') && String(Class.name)) || '(anonymous)'];
  if (name !== 'Function' && name !== null) words.push(`[${name}]`);
  if (tag !== '') words.push(`[${tag}]`);
  const parent = name === null ? '[null prototype]' : Object.getPrototypeOf(Class).name;
  if (parent) words.push('extends', String(parent));
  return `[${words.join(' ')}]`;
}

/** @type {Shaper} */
function functionShape(printer, callable, identity) {
  const keys = keysOf(printer, callable);
  if (isClass(/** @type {Inspected & Function} */ (callable)))
    return labelled(classLabel(/** @type {Inspected & Function} */ (callable), identity), keys, 'special');
  const { name, tag } = identity;
  const kind = engineName(callable);
  const own = typeof callable.name === 'string' ? callable.name : printer.print(callable.name, identity.level + 1);
  let label = `[${kind}${name === null ? ' (null prototype)' : ''}${own === '' ? ' (anonymous)' : `: ${own}`}]`;
  if (name !== kind && name !== null) label += ` ${name}`;
  return labelled(tag === '' ? label : `${label} [${tag}]`, keys, 'special');
}

/** @type {Shaper} */
function boxShape(printer, box, { name, tag, kind }) {
  const keys = kind === 'String' ? nonIndexKeys(box, printer.options.showHidden) : keysOf(printer, box);
  const text = primitiveText(printer, UNBOX[kind](box), (plain) => plain);
  const label = `[${kind}${name === kind ? '' : ` (${name ?? 'null prototype'})`}: ${text}]`;
  return labelled(tag === '' ? label : `${label} [${tag}]`, keys, kind.toLowerCase());
}

/** @param {(value: unknown) => string} textOf @returns {Shaper} */
const literalShape = (textOf) => (printer, value, identity) => {
  const title = titleOf(identity, identity.kind);
  const label = title === identity.kind ? textOf(value) : `${title} ${textOf(value)}`;
  return labelled(label, keysOf(printer, value), identity.kind.toLowerCase());
};

/** @param {(value: unknown) => number} sizeOf @param {Shape['items']} contents @returns {Shaper} */
const collectionShape = (sizeOf, contents) => (printer, value, identity) => {
  const size = sizeOf(value);
  return braced(titleOf(identity, identity.kind, `(${size})`), keysOf(printer, value), size > 0 ? contents : undefined);
};

/** @param {Shape['items']} contents @returns {Shaper} */
const containerShape = (contents) => (printer, value, identity) =>
  braced(titleOf(identity, identity.kind), keysOf(printer, value), contents);

/** @param {string} collection @returns {Shaper} */
const iteratorShape =
  (collection) =>
  (printer, iterator, { tag }) => {
    const usual = `${collection} Iterator`;
    const own = previewEntries(iterator, 0).kind === 'entries' ? `${collection} Entries` : usual;
    const title = tag === '' || tag === usual ? `[${own}]` : `[${tag}] [${own}]`;
    return braced(title, keysOf(printer, iterator), items.iteratorItems(collection === 'Map'));
  };

/** Shows getters of the prototype as if they were hidden properties. @param {string[]} keys @param {Shape['items']} [first] @returns {import('./items').Items} */
const slotItems = (keys, first) => (printer, value, level) => [
  ...(first?.(printer, value, level) ?? []),
  ...keys.map((key) => {
    let slot;
    try {
      slot = value[key];
    } catch {
      // A view of a detached buffer has no length or offset.
    }
    return `${printer.keyText(key, false)}: ${printer.nested(slot, level)}`;
  }),
];

/** @type {Shaper} */
const bufferShape = (printer, buffer, identity) =>
  containerShape(slotItems(['byteLength'], identity.isBrief ? undefined : items.bufferItems))(
    printer,
    buffer,
    identity,
  );

/** @type {Shaper} */
function typedShape(printer, array, identity) {
  const length = typedLength(array);
  const contents = length > 0 || printer.options.showHidden ? items.typedItems : undefined;
  return bracketed(printer, array, titleOf(identity, identity.kind, `(${length})`), contents);
}

/** By the name that `classOf` gives. @type {Record<string, Shaper | undefined>} */
const SHAPERS = {
  Object: plainShape,
  Array(printer, array, identity) {
    const isPlain = identity.name === 'Array' && identity.tag === '';
    const title = isPlain ? '' : titleOf(identity, 'Array', `(${array.length})`);
    return bracketed(printer, array, title, array.length > 0 ? items.arrayItems : undefined);
  },
  Arguments: (printer, value) => braced('[Arguments]', keysOf(printer, value)),
  Error: errorShape,
  Number: boxShape,
  String: boxShape,
  Boolean: boxShape,
  Symbol: boxShape,
  BigInt: boxShape,
  Date: literalShape((date) =>
    Number.isNaN(Date.prototype.getTime.call(date)) ? 'Invalid Date' : Date.prototype.toISOString.call(date),
  ),
  RegExp: literalShape((regexp) =>
    RegExp.prototype.toString.call(
      Object.getPrototypeOf(regexp) === null ? new RegExp(/** @type {RegExp} */ (regexp)) : regexp,
    ),
  ),
  Map: collectionShape(mapSize, items.mapItems),
  Set: collectionShape(setSize, items.setItems),
  WeakMap: containerShape(items.weakItems(true)),
  WeakSet: containerShape(items.weakItems(false)),
  Promise: containerShape(items.promiseItems),
  MapIterator: iteratorShape('Map'),
  SetIterator: iteratorShape('Set'),
  ArrayBuffer: bufferShape,
  SharedArrayBuffer: bufferShape,
  DataView: containerShape(slotItems(['byteLength', 'byteOffset', 'buffer'])),
  Module: (_, __, identity) => braced(titleOf(identity, 'Module'), [], items.moduleItems),
};

/** @type {Shaper} */
function shapeOf(printer, value, identity) {
  if (typeof value === 'function') return functionShape(printer, value, identity);
  if (identity.kind === 'Array' && identity.name !== null && !(Symbol.iterator in value))
    return plainShape(printer, value, identity);
  const shaper = SHAPERS[identity.kind] ?? (ArrayBuffer.isView(value) ? typedShape : plainShape);
  return shaper(printer, value, identity);
}

module.exports = { shapeOf };
