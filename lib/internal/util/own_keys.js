const { namedPropertyCount } = internalBinding('engine');

/** @param {object} object @param {PropertyKey} key */
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);

/** @param {string | symbol} key */
const isIndex = (key) => typeof key === 'string' && `${+key >>> 0}` === key && key !== '4294967295';

/** @param {object} object @returns {(string | symbol)[]} */
function enumerableKeys(object) {
  /** @type {(string | symbol)[]} */
  const keys = Object.keys(object);
  const symbols = Object.getOwnPropertySymbols(object);
  for (let index = 0; index < symbols.length; index++) {
    if (isEnumerable(object, symbols[index])) keys.push(symbols[index]);
  }
  return keys;
}

/**
 * The own keys of an array, typed array or boxed string other than its indices. Most have none, and the engine can
 * tell so without making a string of every index.
 * @param {object} list
 * @param {boolean} [hiddenToo]
 */
function nonIndexKeys(list, hiddenToo = false) {
  if (
    namedPropertyCount(list) === (Array.isArray(list) ? 1 : 0) &&
    Array.isArray(list) === Object.hasOwn(list, 'length')
  ) {
    return hiddenToo && Array.isArray(list) ? ['length'] : [];
  }
  const keys = hiddenToo ? Reflect.ownKeys(list) : enumerableKeys(list);
  let first = keys.length;
  while (first > 0 && !isIndex(keys[first - 1])) first--;
  return keys.slice(first);
}

module.exports = { enumerableKeys, isEnumerable, isIndex, nonIndexKeys };
