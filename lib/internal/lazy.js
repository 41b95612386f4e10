/** @param {object} target @param {PropertyKey} key @param {unknown} value @param {boolean} enumerable */
function settle(target, key, value, enumerable) {
  Reflect.defineProperty(
    target,
    key,
    /** @type {PropertyDescriptor} */ ({ __proto__: null, value, writable: true, configurable: true, enumerable }),
  );
  return value;
}

/** @param {object} target @param {PropertyKey} key @param {() => unknown} get @param {(value: unknown) => void} set @param {boolean} enumerable */
function defineAccessor(target, key, get, set, enumerable) {
  Object.defineProperty(
    target,
    key,
    /** @type {PropertyDescriptor} */ ({ __proto__: null, get, set, configurable: true, enumerable }),
  );
}

/**
 * Defines a property whose value is made on first read. After that, or after a write, it is an ordinary property.
 * @param {object} target
 * @param {PropertyKey} key
 * @param {() => unknown} create
 * @param {boolean} [enumerable]
 */
function defineLazy(target, key, create, enumerable = true) {
  const get = () => settle(target, key, create(), enumerable);
  const set = (/** @type {unknown} */ value) => void settle(target, key, value, enumerable);
  defineAccessor(target, key, get, set, enumerable);
}

/**
 * The same for many exports of `lib`'s modules. Every heap holds these, so their accessors share all but a name.
 * @param {object} target
 * @param {Record<string, string[]>} namesById
 * @param {(name: string) => boolean} isEnumerable
 */
function defineLazyExports(target, namesById, isEnumerable) {
  /** @param {string} name @param {unknown} value */
  const store = (name, value) => settle(target, name, value, isEnumerable(name));
  for (const [id, names] of Object.entries(namesById)) {
    for (const name of names) {
      const get = () => store(name, require(id)[name]);
      const set = (/** @type {unknown} */ value) => void store(name, value);
      defineAccessor(target, name, get, set, isEnumerable(name));
    }
  }
}

module.exports = { defineLazy, defineLazyExports };
