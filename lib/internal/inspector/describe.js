// Values as the protocol shows them, in a word or as a preview. None of the program's code runs for that.

const { classOf } = require('internal/class_of');
const { mapSize, setSize, typedLength, UNBOX } = require('internal/util/slots');

const engine = internalBinding('engine');

const [PREVIEW_NAMES, PREVIEW_INDEXES, PREVIEW_TEXT] = [5, 100, 100];
const SUBTYPES =
  /^(Array|Error|Date|RegExp|Map|Set|WeakMap|WeakSet|WeakRef|Proxy|Promise|Generator|DataView|ArrayBuffer)$/;
/** The frames below what a client has evaluated. */
const OWN_FRAMES = /\n {4}at [^\n]*node:internal\/inspector\/.*/s;

/** @typedef {{ type: string, subtype?: string, className?: string, description?: string, value?: unknown, unserializableValue?: string }} Summary */

/** @param {object} object @param {PropertyKey} key */
function plainValue(object, key) {
  for (let holder = object; holder !== null && classOf(holder) !== 'Proxy'; holder = Object.getPrototypeOf(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, key);
    if (descriptor !== undefined) return descriptor.value;
  }
  return undefined;
}

/** @param {object} object @returns {string} */
function classNameOf(object) {
  const kind = classOf(object);
  if (kind === 'Global') return 'global';
  const maker = plainValue(object, 'constructor');
  const name = typeof maker === 'function' ? plainValue(maker, 'name') : undefined;
  const names = [name === 'Object' ? undefined : name, plainValue(object, Symbol.toStringTag)];
  return names.find((each) => typeof each === 'string' && each !== '') ?? (kind === 'Arguments' ? kind : 'Object');
}

/** @param {string} kind */
function subtypeOf(kind) {
  if (SUBTYPES.test(kind)) return kind.toLowerCase();
  if (/\d.*Array$/.test(kind)) return 'typedarray';
  if (/^(Map|Set)Iterator$/.test(kind)) return 'iterator';
  return { Arguments: 'array', SharedArrayBuffer: 'arraybuffer', AsyncGenerator: 'generator' }[kind];
}

/** @param {object} object @param {string} className @param {string | undefined} subtype @returns {string} */
function descriptionOf(object, className, subtype) {
  if (subtype === 'proxy') return `Proxy(${summarise(engine.proxyDetails(object).target).className ?? 'Object'})`;
  if (typeof object === 'function') return Function.prototype.toString.call(object);
  if (subtype === 'date') return Date.prototype.toString.call(object);
  if (subtype === 'regexp') return RegExp.prototype.toString.call(object);
  if (subtype === 'error')
    return typeof Reflect.get(object, 'stack') === 'string'
      ? Reflect.get(object, 'stack').replace(OWN_FRAMES, '')
      : `${className}: ${plainValue(object, 'message')}`;
  const readSize = {
    array: () => Reflect.get(object, 'length'),
    arraybuffer: () => Reflect.get(object, 'byteLength'),
    typedarray: typedLength,
    map: mapSize,
    set: setSize,
  }[subtype ?? ''];
  return readSize === undefined ? className : `${className}(${readSize(object)})`;
}

/** A `RemoteObject` without an id. @param {unknown} value @returns {Summary} */
function summarise(value) {
  const type = typeof value;
  if (value === null) return { type, subtype: 'null', value };
  if (type === 'bigint') return { type, unserializableValue: `${value}n`, description: `${value}n` };
  if (type === 'symbol') return { type, description: String(value) };
  if (type === 'number') {
    const description = Object.is(value, -0) ? '-0' : `${value}`;
    const isPlain = Number.isFinite(value) && description !== '-0';
    return isPlain ? { type, value, description } : { type, unserializableValue: description, description };
  }
  if (type !== 'object' && type !== 'function') return { type, value };
  const subtype = subtypeOf(classOf(value));
  const object = /** @type {object} */ (value);
  const className = classNameOf(object);
  try {
    return { type, subtype, className, description: descriptionOf(object, className, subtype) };
  } catch {
    return { type, subtype, className, description: className };
  }
}

/** What a collection, or an iterator over one, holds. @param {object} object @returns {{ key?: unknown, value: unknown }[] | undefined} */
function entriesOf(object, limit = Infinity) {
  const kind = classOf(object);
  /** @type {{ key?: unknown, value: unknown }[]} */
  const entries = [];
  const add = (/** @type {unknown} */ value, /** @type {unknown} */ key) =>
    entries.length < limit && entries.push(kind.includes('Map') ? { key, value } : { value: key });
  if (kind === 'Map') Map.prototype.forEach.call(object, add);
  else if (kind === 'Set') Set.prototype.forEach.call(object, add);
  else if (/^Weak(Map|Set)|^(Map|Set)Iterator/.test(kind)) {
    const flat = engine.previewEntries(object, Math.min(limit, 10_000)).entries;
    for (let index = 0; index < flat.length; index += 2) add(flat[index + 1], flat[index]);
  } else return undefined;
  return entries;
}

/** What the engine holds for an object besides its properties. @param {object} object @returns {[string, unknown][]} */
function slotsOf(object) {
  const kind = classOf(object);
  if (kind === 'Promise') {
    const { state, result } = engine.promiseDetails(object);
    return [
      ['[[PromiseState]]', state],
      ['[[PromiseResult]]', result],
    ];
  }
  if (kind === 'Proxy') {
    const { target, handler } = engine.proxyDetails(object);
    return [
      ['[[Handler]]', handler],
      ['[[Target]]', target],
      ['[[IsRevoked]]', handler === null],
    ];
  }
  return Object.hasOwn(UNBOX, kind) ? [['[[PrimitiveValue]]', UNBOX[kind](object)]] : [];
}

/** @param {PropertyKey} key */
const isIndex = (key) => typeof key === 'string' && /^(0|[1-9]\d*)$/.test(key);

/** A long array is not listed to the end for the sake of a preview. @param {object} object @param {number} indexLimit */
function keysOf(object, indexLimit = Infinity) {
  const kind = classOf(object);
  if (kind === 'Proxy') return [];
  const isTyped = subtypeOf(kind) === 'typedarray';
  const length = isTyped ? typedLength(object) : kind === 'Array' ? Reflect.get(object, 'length') : 0;
  if (length <= Math.max(indexLimit, 10_000)) return Reflect.ownKeys(object);
  return [...Array.from({ length: indexLimit }, (_, index) => `${index}`), ...(isTyped ? [] : ['length'])];
}

/** @param {object} object @param {PropertyKey} key @returns {PropertyDescriptor | undefined} */
function descriptorOf(object, key) {
  try {
    return Object.getOwnPropertyDescriptor(object, key);
  } catch {
    // A module's export that is not yet initialised.
    return undefined;
  }
}

/** @param {object} object @returns {[string, unknown][]} */
const privateFieldsOf = (object) =>
  internalBinding('inspector')
    .privateFields(object)
    .map(({ name, key }) => [name, Reflect.get(object, key)]);

/** @param {string} name @param {unknown} value */
function previewProperty(name, value) {
  const { type, subtype, description = `${value}` } = summarise(value);
  const text =
    description.length > PREVIEW_TEXT ? `${description.slice(0, 50)}…${description.slice(-49)}` : description;
  return { name, type, subtype, value: type === 'function' ? '' : text };
}

/** An `ObjectPreview`. @param {unknown} object @returns {object} */
function preview(object, hasEntries = true) {
  const { type, subtype, description = `${object}` } = summarise(object);
  if (typeof object !== 'object' || object === null)
    return { type, subtype, description, overflow: false, properties: [] };
  const shown = subtype === 'proxy' ? (engine.proxyDetails(object).target ?? {}) : object;
  /** @type {object[]} */
  const properties = subtype === 'proxy' ? [] : slotsOf(object).map((slot) => previewProperty(slot[0], slot[1]));
  const room = [PREVIEW_NAMES, PREVIEW_INDEXES];
  const fits = (/** @type {PropertyKey} */ key) => room[Number(isIndex(key))]-- > 0;
  for (const key of keysOf(shown, PREVIEW_INDEXES + 1)) {
    const descriptor = descriptorOf(shown, key);
    if (descriptor === undefined || (key === 'length' && !descriptor.enumerable) || !fits(key)) continue;
    const name = String(key);
    properties.push('value' in descriptor ? previewProperty(name, descriptor.value) : { name, type: 'accessor' });
  }
  for (const [name, value] of privateFieldsOf(shown)) if (fits(name)) properties.push(previewProperty(name, value));
  const all = hasEntries ? entriesOf(object, PREVIEW_NAMES + 1) : undefined;
  const entries = all?.slice(0, PREVIEW_NAMES).map((entry) => ({
    key: 'key' in entry ? preview(entry.key, false) : undefined,
    value: preview(entry.value, false),
  }));
  return {
    type,
    subtype,
    description,
    overflow: Math.min(...room) < 0 || all?.length !== entries?.length,
    properties,
    entries,
  };
}

module.exports = { descriptorOf, entriesOf, isIndex, keysOf, preview, privateFieldsOf, slotsOf, summarise };
