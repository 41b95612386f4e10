// The first script of the bootstrap. It keeps `lib` working when a program patches a prototype or a global.
//
// js2c compiles `Object.keys(map.get(key))` in `lib` to use private keys, which no script can name or list, in place
// of `Object`, `keys` and `get`. This script stores the original built-ins under those keys. On any other object, such
// as a stream with a `push` of its own, the private key leads to `Object.prototype`, which forwards to the public name.
//
// Two rules for `lib` follow. A subclass of Array, Map or Set must not override a built-in method, and an object with
// no prototype must not hold a method that shares a built-in's name.

const { create, defineProperty, getOwnPropertyNames, getPrototypeOf, hasOwn } = Object;
const PROTOTYPE_HOLDERS =
  'Array String Number RegExp Function Map Set WeakMap WeakSet Object Error Date Promise Symbol Boolean BigInt'.split(
    ' ',
  );

function readKeys() {
  const { keys: names, methods } = openBinding('loader').manifest();
  const privateKeys = openBinding('engine').privateKeys();
  /** @type {Record<string, symbol>} */
  const keyFor = create(null);
  for (let index = 0; index < names.length; index++) keyFor[names[index]] = privateKeys[index];
  // A name that comes from an object's keys is interned already, which spares each forwarded call a search.
  const forwarded = create(null);
  for (let index = 0; index < methods.length; index++) forwarded[methods[index]] = true;
  return { keyFor, methods: getOwnPropertyNames(forwarded) };
}

/** Left out of the heap image, since only a new realm needs them again. @type {ReturnType<typeof readKeys> | undefined} */
let known;
function keys() {
  known ??= readKeys();
  return known;
}

/**
 * @param {object} holder
 * @param {string[]} [only]
 */
function keepOriginals(holder, only = getOwnPropertyNames(holder)) {
  const { keyFor } = keys();
  for (let index = 0; index < only.length; index++) {
    const name = only[index];
    if (name in keyFor && hasOwn(holder, name))
      defineProperty(holder, keyFor[name], { value: /** @type {Fields} */ (holder)[name] });
  }
}

/**
 * Lets `lib` call methods on the values of a realm.
 * @param {object} global
 */
function protectRealm(global) {
  const { keyFor, methods } = keys();
  for (let index = 0; index < PROTOTYPE_HOLDERS.length; index++)
    keepOriginals(/** @type {Record<string, { prototype: object }>} */ (global)[PROTOTYPE_HOLDERS[index]].prototype);
  // Buffer overrides most of the others.
  keepOriginals(getPrototypeOf(/** @type {Record<string, { prototype: object }>} */ (global).Uint8Array.prototype), [
    'set',
    'copyWithin',
  ]);
  for (let index = 0; index < methods.length; index++) {
    const name = methods[index];
    defineProperty(/** @type {Record<string, { prototype: object }>} */ (global).Object.prototype, keyFor[name], {
      get() {
        return this[name];
      },
    });
  }
}

/** @type {typeof Symbol.iterator} */
const iterator = Symbol.iterator;
const { isArray } = Array;
const ArrayPrototype = Array.prototype;
const arrayValues = ArrayPrototype[iterator];
const ArrayIterator = getPrototypeOf([][iterator]());
const arrayNext = ArrayIterator.next;

/**
 * js2c passes whatever `lib` spreads, destructures or loops over through this.
 * @param {Iterable<unknown>} iterable
 * @param {boolean} [itemsToo] whether each item is destructured in its turn
 * @returns {unknown}
 */
function iterate(iterable, itemsToo) {
  if (ArrayPrototype[iterator] === arrayValues && ArrayIterator.next === arrayNext) return iterable;
  if (!isArray(iterable) && !itemsToo) return iterable;
  const items = isArray(iterable) ? iterable : [...iterable];
  let index = 0;
  const next = () => ({ done: index >= items.length, value: itemsToo ? iterate(items[index++]) : items[index++] });
  return { [iterator]: () => ({ next }) };
}

for (const name of getOwnPropertyNames(globalThis)) {
  if (name in keys().keyFor) keepOriginals(/** @type {object} */ (/** @type {Fields} */ (globalThis)[name]));
}
keepOriginals(globalThis);
defineProperty(globalThis, keys().keyFor.iterate, { value: iterate });
protectRealm(globalThis);
known = undefined;

module.exports = protectRealm;
