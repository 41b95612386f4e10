// The objects that a client holds by id, and their properties.

const { classOf } = require('internal/class_of');
const describe = require('internal/inspector/describe');

const binding = internalBinding('inspector');

/**
 * @typedef {import('./client').Peer} Client
 * @typedef {{ objectGroup?: string, returnByValue?: boolean, generatePreview?: boolean }} Wrapping
 * @typedef {{ value?: unknown, unserializableValue?: string, objectId?: string }} CallArgument
 */

/** Stands for the value of a variable that has none to show. */
const UNAVAILABLE = Symbol('value unavailable');

let lastId = 0;
/** Objects that stand for a part of another, with the subtype that tells a client so. @type {WeakMap<object, string>} */
const internals = new WeakMap();

/** @param {Client} client @param {unknown} value @param {string | undefined} group @param {() => object} [read] */
function hold(client, value, group, read) {
  const id = `1.${++lastId}`;
  client.objects.set(id, { value, group, read });
  return id;
}

/** A copy as the protocol has it, which unlike JSON asks no `toJSON`. @param {unknown} value @returns {unknown} */
function byValue(value, depth = 1000) {
  if (depth === 0) throw new Error('Object reference chain is too long');
  if (typeof value === 'bigint' || typeof value === 'symbol') throw new Error("Object couldn't be returned by value");
  if (Object(value) !== value) return value;
  if (Array.isArray(value)) return Array.from(value, (item) => byValue(item, depth - 1));
  return Object.fromEntries(Object.entries(Object(value)).map((entry) => [entry[0], byValue(entry[1], depth - 1)]));
}

/** A `RemoteObject`. @param {Client} client @param {unknown} value @param {Wrapping} wrapping */
function wrap(client, value, { objectGroup, returnByValue, generatePreview }) {
  const summary = describe.summarise(value);
  if (Object(value) !== value && typeof value !== 'symbol') return summary;
  if (returnByValue) return { type: summary.type, value: byValue(value) };
  const objectId = hold(client, value, objectGroup);
  const part = internals.get(Object(value));
  if (part !== undefined) {
    const words = Object.values(Object(value)).map(
      (each) => describe.summarise(each).description ?? JSON.stringify(each),
    );
    return {
      ...summary,
      subtype: part,
      description: words.length > 1 ? `{${words.join(' => ')}}` : `${words[0]}`,
      objectId,
    };
  }
  return {
    ...summary,
    objectId,
    preview: generatePreview && summary.type === 'object' ? describe.preview(value) : undefined,
  };
}

/** @param {Client} client @param {string} objectId */
function find(client, objectId) {
  const held = client.objects.get(objectId);
  if (held === undefined) throw new Error('Could not find object with given id');
  return { value: held.read?.() ?? held.value, group: held.group };
}

/** @param {Client} client @param {CallArgument} argument */
function unwrap(client, { value, unserializableValue: text, objectId }) {
  if (objectId !== undefined) return find(client, objectId).value;
  if (text === undefined) return value;
  return text.endsWith('n') ? BigInt(text.slice(0, -1)) : Number(text);
}

/** @param {Client} client @param {object} object @param {Wrapping} wrapping */
function internalProperties(client, object, wrapping) {
  const slots = describe.slotsOf(object);
  const prototype = classOf(object) === 'Proxy' ? null : Object.getPrototypeOf(object);
  const entries = describe.entriesOf(object);
  if (prototype !== null) slots.push(['[[Prototype]]', prototype]);
  for (const entry of entries ?? []) internals.set(Object.setPrototypeOf(entry, null), 'internal#entry');
  if (entries !== undefined) slots.push(['[[Entries]]', Object.setPrototypeOf(entries, null)]);
  const shown = slots.map((slot) => ({ name: slot[0], value: wrap(client, slot[1], wrapping) }));
  const place = binding.locationOfFunction(object);
  const location = { type: 'object', subtype: 'internal#location', value: place, description: 'Object' };
  return place === undefined ? shown : [{ name: '[[FunctionLocation]]', value: location }, ...shown];
}

/**
 * @param {{ objectId: string, ownProperties?: boolean, accessorPropertiesOnly?: boolean, nonIndexedPropertiesOnly?: boolean, generatePreview?: boolean }} params
 * @param {Client} client
 */
function getProperties(
  { objectId, ownProperties, accessorPropertiesOnly, nonIndexedPropertiesOnly, generatePreview },
  client,
) {
  const { value, group } = find(client, objectId);
  if (Object(value) !== value) throw new Error('Value with given id is not an object');
  const object = /** @type {object} */ (value);
  const wrapping = { objectGroup: group, generatePreview };
  const remote = (/** @type {unknown} */ each) => wrap(client, each, wrapping);
  const seen = new Set();
  const result = [];
  for (let holder = object; holder !== null && classOf(holder) !== 'Proxy'; holder = Object.getPrototypeOf(holder)) {
    for (const key of describe.keysOf(holder, nonIndexedPropertiesOnly ? 0 : Infinity)) {
      if (seen.has(key) || (nonIndexedPropertiesOnly && describe.isIndex(key))) continue;
      seen.add(key);
      const descriptor = describe.descriptorOf(holder, key) ?? { value: undefined };
      if (accessorPropertiesOnly && 'value' in descriptor) continue;
      const { get, set, writable, configurable = false, enumerable = false } = descriptor;
      const shown = descriptor.value === UNAVAILABLE ? undefined : remote(descriptor.value);
      const parts = 'value' in descriptor ? { value: shown, writable } : { get: remote(get), set: remote(set) };
      const symbol = typeof key === 'symbol' ? remote(key) : undefined;
      result.push({ name: String(key), ...parts, configurable, enumerable, isOwn: holder === object, symbol });
    }
    if (ownProperties) break;
  }
  if (accessorPropertiesOnly) return { result };
  const fields = describe.privateFieldsOf(object).map((field) => ({ name: field[0], value: remote(field[1]) }));
  const slots = internalProperties(client, object, { objectGroup: group });
  return {
    result,
    internalProperties: slots.length > 0 ? slots : undefined,
    privateProperties: fields.length > 0 ? fields : undefined,
  };
}

module.exports = { UNAVAILABLE, find, getProperties, hold, unwrap, wrap };
