// Whether two values hold the same, by the three standards of `assert`: loose, strict and partial.

const { classOf } = require('internal/class_of');
const { hasBrand } = require('internal/util/brands');
const { enumerableKeys, isEnumerable, isIndex, nonIndexKeys } = require('internal/util/own_keys');
const { UNBOX, mapSize, setSize, typedLength } = require('internal/util/slots');

/** @typedef {'loose' | 'strict' | 'partial'} Standard */

/** Nothing can tell what these hold. */
const OPAQUE = ['WeakMap', 'WeakSet', 'Promise'];
const LISTS = /Array$|^String$/;

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @param {unknown} key */
const isText = (key) => typeof key === 'string';

/** @param {unknown} value */
function kindOf(value) {
  const kind = classOf(value);
  if (kind === 'Proxy' && Array.isArray(value)) return 'Array';
  if (kind !== 'Object' && kind !== 'Proxy') return kind;
  return value instanceof Error ? 'Error' : 'Object';
}

/** @param {object} source */
const bytesOf = (source) =>
  ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(/** @type {ArrayBuffer} */ (source));

/** @param {Inspected} actual @param {Inspected} expected */
function haveSameClass(actual, expected) {
  const Class = actual.constructor;
  const isInherited = Class !== undefined && !Object.hasOwn(actual, 'constructor');
  return isInherited
    ? Class === expected.constructor
    : Object.getPrototypeOf(actual) === Object.getPrototypeOf(expected);
}

/** @param {unknown[]} array */
const presentItems = (array) =>
  Object.keys(array)
    .filter(isIndex)
    .map((key) => array[+key]);

class Comparison {
  /** The objects being compared, from both sides. @type {Set<object>} */
  #open = new Set();

  /** @param {Standard} standard @param {boolean} [skipPrototype] */
  constructor(standard, skipPrototype) {
    this.isLoose = standard === 'loose';
    this.isPartial = standard === 'partial';
    this.checksClass = standard === 'strict' && !skipPrototype;
  }

  /** @param {unknown} actual @param {unknown} expected @returns {boolean} */
  equal(actual, expected) {
    if (actual === expected) return actual !== 0 || this.isLoose || Object.is(actual, expected);
    if (typeof actual !== 'object' || typeof expected !== 'object' || actual === null || expected === null) {
      if (Object.is(actual, expected)) return true;
      // biome-ignore lint/suspicious/noDoubleEquals: this is what loose means
      return this.isLoose && !isObject(actual) && !isObject(expected) && actual == expected;
    }
    const isSameClass = Object.getPrototypeOf(actual) === Object.getPrototypeOf(expected);
    if (
      this.checksClass &&
      !isSameClass &&
      !haveSameClass(/** @type {Inspected} */ (actual), /** @type {Inspected} */ (expected))
    )
      return false;
    const kind = kindOf(actual);
    if (kind !== kindOf(expected)) return false;
    const isTaggedAlike =
      /** @type {Inspected} */ (actual)[Symbol.toStringTag] === /** @type {Inspected} */ (expected)[Symbol.toStringTag];
    if (!isTaggedAlike && Object.prototype.toString.call(actual) !== Object.prototype.toString.call(expected))
      return false;
    const open = this.#open;
    // Two cycles are alike if they close at the same step.
    if (open.has(actual) || open.has(expected)) return open.has(actual) && open.has(expected);
    open.add(actual).add(expected);
    const isEqual =
      this.#contents(/** @type {Inspected} */ (actual), /** @type {Inspected} */ (expected), kind) &&
      this.#properties(/** @type {Inspected} */ (actual), /** @type {Inspected} */ (expected), kind);
    open.delete(actual);
    open.delete(expected);
    return isEqual;
  }

  /** @param {number} actual @param {number} expected */
  #sizesFit(actual, expected) {
    return this.isPartial ? actual >= expected : actual === expected;
  }

  /** @param {Inspected} actual @param {Inspected} expected @param {string} kind */
  #properties(actual, expected, kind) {
    const keysOf = kind === 'Array' || (kind !== 'Object' && LISTS.test(kind)) ? nonIndexKeys : enumerableKeys;
    const keys = this.isLoose ? keysOf(expected).filter(isText) : keysOf(expected);
    const present = this.isLoose ? keysOf(actual).filter(isText) : keysOf(actual);
    if (!this.isPartial && present.length !== keys.length) return false;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      if ((present[index] !== key && !isEnumerable(actual, key)) || !this.equal(actual[key], expected[key]))
        return false;
    }
    return true;
  }

  /** What an object holds besides its enumerable properties. @param {Inspected} actual @param {Inspected} expected @param {string} kind */
  #contents(actual, expected, kind) {
    switch (kind) {
      case 'Object':
        return this.#platformObjects(actual, expected);
      case 'Array':
        return this.#sizesFit(actual.length, expected.length) && this.#arrays(actual, expected);
      case 'Date':
        return Object.is(Date.prototype.getTime.call(actual), Date.prototype.getTime.call(expected));
      case 'RegExp':
        return ['source', 'flags', 'lastIndex'].every((key) => actual[key] === expected[key]);
      case 'Error':
        return this.#errors(actual, expected);
      case 'Set':
        return this.#sizesFit(setSize(actual), setSize(expected)) && this.#collections(actual, expected, false);
      case 'Map':
        return this.#sizesFit(mapSize(actual), mapSize(expected)) && this.#collections(actual, expected, true);
      case 'ArrayBuffer':
      case 'SharedArrayBuffer':
      case 'DataView':
        return this.#typedArrays(bytesOf(actual), bytesOf(expected), 'Uint8Array');
      default:
        if (ArrayBuffer.isView(actual)) return this.#typedArrays(actual, expected, kind);
        return kind in UNBOX ? Object.is(UNBOX[kind](actual), UNBOX[kind](expected)) : !OPAQUE.includes(kind);
    }
  }

  /** These keep their state in private fields. @param {Inspected} actual @param {Inspected} expected @returns {boolean} */
  #platformObjects(actual, expected) {
    if (Object.getPrototypeOf(actual) === Object.prototype && Object.getPrototypeOf(expected) === Object.prototype)
      return true;
    if (hasBrand(actual, 'KeyObject'))
      return hasBrand(expected, 'KeyObject') && /** @type {(other: unknown) => boolean} */ (actual.equals)(expected);
    if (hasBrand(actual, 'CryptoKey')) {
      const { KeyObject } = /** @type {typeof import('crypto') & typeof import('internal/crypto/keys')} */ (
        require('crypto')
      );
      return (
        hasBrand(expected, 'CryptoKey') &&
        ['type', 'extractable', 'algorithm', 'usages'].every((key) => this.equal(actual[key], expected[key])) &&
        KeyObject.from(actual).equals(KeyObject.from(expected))
      );
    }
    return !hasBrand(actual, 'URL') || actual.href === expected.href;
  }

  /** @param {Inspected} actual @param {Inspected} expected */
  #errors(actual, expected) {
    for (const key of ['message', 'name', 'cause', 'errors']) {
      const isLeftOpen = this.isPartial && (expected[key] === undefined || (key === 'message' && expected[key] === ''));
      if (!isLeftOpen && !isEnumerable(expected, key) && !this.equal(actual[key], expected[key])) return false;
    }
    return this.#sizesFit(+Object.hasOwn(actual, 'cause'), +Object.hasOwn(expected, 'cause'));
  }

  /** @param {ArrayLike<unknown>} actual @param {ArrayLike<unknown>} expected */
  #isSubsequence(actual, expected) {
    let found = 0;
    for (let index = 0; found < expected.length && actual.length - index >= expected.length - found; index++) {
      if (this.equal(actual[index], expected[found])) found++;
    }
    return found === expected.length;
  }

  /** @param {Inspected} actual @param {Inspected} expected */
  #arrays(actual, expected) {
    if (this.isPartial)
      return this.#isSubsequence(
        presentItems(/** @type {Inspected & unknown[]} */ (actual)),
        presentItems(/** @type {Inspected & unknown[]} */ (expected)),
      );
    for (let index = 0; index < expected.length; index++) {
      const item = actual[index];
      const isHole = (item === undefined || expected[index] === undefined) && !(index in actual && index in expected);
      if (isHole) {
        const keys = Object.keys(expected).filter(isIndex);
        if (keys.length !== Object.keys(actual).filter(isIndex).length) return false;
        return keys.every((key) => +key < index || (key in actual && this.equal(actual[+key], expected[+key])));
      }
      if (!this.equal(item, expected[index])) return false;
    }
    return true;
  }

  /** @param {ArrayLike<unknown>} actual @param {ArrayLike<unknown>} expected @param {string} kind */
  #typedArrays(actual, expected, kind) {
    if (typedLength(actual) !== typedLength(expected)) return this.isPartial && this.#isSubsequence(actual, expected);
    if (this.isLoose && kind.startsWith('Float')) {
      return Array.prototype.every.call(actual, (item, index) => item === expected[index]);
    }
    return require('buffer').Buffer.compare(bytesOf(actual), bytesOf(expected)) === 0;
  }

  /** Pairs off entries by key where it can, and by search where it must. @param {Inspected} actual @param {Inspected} expected @param {boolean} isMap */
  #collections(actual, expected, isMap) {
    /** @param {unknown} collection @returns {Map<unknown, unknown>} */
    const copy = (collection) =>
      new Map(isMap ? Map.prototype.entries.call(collection) : Set.prototype.entries.call(collection));
    const unpaired = copy(actual);
    const sought = [];
    for (const [key, value] of copy(expected)) {
      if (unpaired.has(key) && (!isMap || this.equal(unpaired.get(key), value))) unpaired.delete(key);
      else if (isObject(key) || this.isLoose) sought.push([key, value]);
      else return false;
    }
    const candidates = sought.length === 0 ? [] : [...unpaired];
    /** @param {unknown[]} candidate @param {unknown[]} entry */
    const matches = (candidate, entry) =>
      this.equal(candidate[0], entry[0]) && (!isMap || this.equal(candidate[1], entry[1]));
    return sought.every((entry) => {
      // Entries mostly come in the same order or the opposite one.
      const last = candidates.length - 1;
      if (last < 0) return false;
      let found = matches(candidates[0], entry) ? 0 : last || -1;
      while (found > 0 && !matches(candidates[found], entry)) found = found === 1 ? -1 : found - 1;
      if (found !== -1) candidates.splice(found, 1);
      return found !== -1;
    });
  }
}

/** @param {unknown} actual @param {unknown} expected @param {Standard} standard @param {boolean} [skipPrototype] */
const isDeepEqual = (actual, expected, standard, skipPrototype) =>
  new Comparison(standard, skipPrototype).equal(actual, expected);

/** @param {unknown} actual @param {unknown} expected @param {boolean} [skipPrototype] */
const isDeepStrictEqual = (actual, expected, skipPrototype) => isDeepEqual(actual, expected, 'strict', skipPrototype);

module.exports = { isDeepEqual, isDeepStrictEqual };
