// `Array.fromAsync`.

/** @param {unknown} value @returns {value is new (...args: unknown[]) => unknown[]} */
function isConstructor(value) {
  try {
    // A proxy can be constructed only if its target can, and this one never touches the target.
    Reflect.construct(new Proxy(/** @type {Function} */ (value), { construct: () => ({}) }), []);
    return true;
  } catch {
    return false;
  }
}

/** @param {unknown[]} list @param {number} index @param {unknown} value */
function append(list, index, value) {
  const property = { __proto__: null, value, writable: true, enumerable: true, configurable: true };
  Object.defineProperty(list, index, property);
}

/**
 * @param {unknown} Class
 * @param {Record<string | symbol, Function> & ArrayLike<unknown>} items
 * @param {Function | undefined} map
 * @param {unknown} thisArg
 */
async function fromAsync(Class, items, map, thisArg) {
  if (map !== undefined && typeof map !== 'function') throw new TypeError(`${String(map)} is not a function`);
  const Result = isConstructor(Class) ? Class : Array;
  const iterateAsync = items[Symbol.asyncIterator] ?? undefined;
  const iterate = iterateAsync ?? items[Symbol.iterator] ?? undefined;
  const length = iterate === undefined ? Math.max(0, Math.trunc(items.length) || 0) : 0;
  const result = iterate === undefined ? new Result(length) : new Result();
  let count = 0;
  if (iterate !== undefined) {
    // This stands in for `items`, whose method may be read only once.
    const key = iterateAsync === undefined ? Symbol.iterator : Symbol.asyncIterator;
    const source = /** @type {unknown} */ ({ __proto__: null, [key]: () => Reflect.apply(iterate, items, []) });
    for await (const item of /** @type {AsyncIterable<unknown>} */ (source)) {
      append(result, count, map ? await Reflect.apply(map, thisArg, [item, count]) : item);
      count++;
    }
  }
  for (; count < length; count++) {
    const item = await items[count];
    append(result, count, map ? await Reflect.apply(map, thisArg, [item, count]) : item);
  }
  result.length = count;
  return result;
}

module.exports = { fromAsync };
