/**
 * Defines a property whose value is made on first read. After that, or after a write, it is an ordinary property.
 * @param {object} target
 * @param {PropertyKey} key
 * @param {() => unknown} create
 * @param {boolean} [enumerable]
 */
function defineLazy(target, key, create, enumerable = true) {
  /** @param {unknown} value */
  const set = (value) => {
    Reflect.defineProperty(
      target,
      key,
      /** @type {any} */ ({ __proto__: null, value, writable: true, configurable: true, enumerable }),
    );
  };
  const get = () => {
    const value = create();
    set(value);
    return value;
  };
  Object.defineProperty(
    target,
    key,
    /** @type {any} */ ({ __proto__: null, get, set, configurable: true, enumerable }),
  );
}

module.exports = { defineLazy };
