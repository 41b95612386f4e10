// What a worker throws reaches its parent with more than a structured clone keeps: its name, code and other fields.

const { classOf } = require('internal/class_of');
const { errorNamed } = require('internal/errors');
const { structuredClone } = require('internal/structured_clone');

const BUILT_IN = /^(Eval|Range|Reference|Syntax|Type|URI)?Error$/;

/** @typedef {{ value: unknown } | { base: string, fields: [key: string, value: Thrown, enumerable: boolean][] }} Thrown */

/** @param {unknown} value @param {Set<unknown>} [holders] @returns {Thrown} */
function describeThrown(value, holders = new Set()) {
  if (classOf(value) !== 'Error' || holders.has(value)) {
    try {
      return { value: structuredClone(value) };
    } catch {
      return { value: require('internal/util/inspect').inspect(value) };
    }
  }
  const error = /** @type {Error} */ (value);
  /** @type {Map<string, [string, Thrown, boolean]>} */
  const fields = new Map();
  let base;
  for (let owner = error; owner !== null && base === undefined; owner = Object.getPrototypeOf(owner)) {
    const name = Object.getOwnPropertyDescriptor(owner, 'constructor')?.value?.name;
    if (BUILT_IN.test(name) && Reflect.get(globalThis, name).prototype === owner) base = name;
    for (const key of base === undefined ? Object.getOwnPropertyNames(owner) : []) {
      try {
        const field = Reflect.get(error, key);
        if (fields.has(key) || typeof field === 'function') continue;
        const isEnumerable = Object.prototype.propertyIsEnumerable.call(owner, key);
        fields.set(key, [key, describeThrown(field, holders.add(error)), isEnumerable]);
      } catch {
        // A getter that throws must not hide the error itself.
      }
    }
  }
  return { base: base ?? 'Error', fields: [...fields.values()] };
}

/** @param {Thrown} thrown @returns {unknown} */
function reviveThrown(thrown) {
  if ('value' in thrown) return thrown.value;
  const error = errorNamed(thrown.base, '');
  error.stack = undefined;
  for (const [key, field, enumerable] of thrown.fields)
    Object.defineProperty(error, key, { value: reviveThrown(field), enumerable, writable: true, configurable: true });
  return error;
}

module.exports = { describeThrown, reviveThrown };
