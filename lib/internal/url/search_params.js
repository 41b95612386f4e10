const { codedError, invalidThis, missingArgs } = require('internal/errors');
const { defineHidden, defineInterface, forbidCloning, kInspect, toUSVString: toText } = require('internal/webidl');
const { validateFunction } = require('internal/validators');

const { formatQuery, parseQuery } = internalBinding('url');

/** @param {unknown} value @returns {boolean} */
const isObject = (value) => Object(value) === value;

/** @param {Iterable<Iterable<unknown>>} pairs */
function listOfPairs(pairs) {
  const list = [];
  for (const pair of pairs) {
    const items = isObject(pair) && typeof pair[Symbol.iterator] === 'function' ? [...pair] : [];
    if (items.length !== 2) {
      throw codedError(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
    }
    list.push(toText(items[0]), toText(items[1]));
  }
  return list;
}

/** @param {unknown} init @returns {string[]} */
function listFrom(init) {
  if (init === undefined || init === null) return [];
  if (!isObject(init)) return parseQuery(toText(init));
  const iterator = /** @type {Fields} */ (init)[Symbol.iterator];
  if (typeof iterator === 'function') return listOfPairs(/** @type {Iterable<Iterable<unknown>>} */ (init));
  if (iterator !== undefined && iterator !== null) {
    throw codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable');
  }
  // Two keys can come to the same name once their lone surrogates are replaced.
  const record = new Map();
  for (const key of Reflect.ownKeys(init)) {
    if (Object.prototype.propertyIsEnumerable.call(/** @type {Fields} */ (init), key))
      record.set(toText(key), /** @type {Fields} */ (init)[key]);
  }
  return listOfPairs(record);
}

/** @param {unknown} value @param {Required<InspectOptions>} options */
const show = (value, options) =>
  require('internal/util/inspect').inspect(value, {
    ...options,
    depth: options.depth === null ? null : options.depth - 1,
  });

/** @param {string[]} items @param {Required<InspectOptions>} options */
function fitsOnOneLine(items, options) {
  const plain = items.join(', ').replace(/\x1b\[\d\d?m/g, '');
  return plain.length <= options.breakLength && !plain.includes('\n');
}

/** Names and values by turns. @type {(params: unknown) => string[]} */
let listOf;
/** The params of a URL, which `onChange` tells of each edit. @type {(query: string, onChange: () => void) => URLSearchParams} */
let attached;
/** @type {(params: URLSearchParams, query: string) => void} */
let refill;

class URLSearchParams {
  #list;
  /** @type {(() => void) | undefined} */
  #onChange;

  static {
    listOf = (params) => {
      if (!isObject(params) || !(#list in /** @type {object} */ (params))) throw invalidThis('URLSearchParams');
      return /** @type {URLSearchParams} */ (params).#list;
    };
    attached = (query, onChange) => {
      const params = new URLSearchParams(query);
      params.#onChange = onChange;
      return params;
    };
    refill = (params, query) => {
      params.#list = parseQuery(query);
    };
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    this.#list = listFrom(init);
  }

  /** Removes the pairs from `start` on that have this name, and this value if one is given.
   * @param {number} start @param {string} name @param {string} [value] */
  #remove(start, name, value) {
    const list = this.#list;
    let kept = start;
    for (let index = start; index < list.length; index += 2) {
      if (list[index] === name && (value === undefined || list[index + 1] === value)) continue;
      list[kept++] = list[index];
      list[kept++] = list[index + 1];
    }
    list.length = kept;
  }

  get size() {
    return listOf(this).length / 2;
  }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) {
    listOf(this);
    if (arguments.length < 2) throw missingArgs('name', 'value');
    this.#list.push(toText(name), toText(value));
    this.#onChange?.();
  }

  /** @param {unknown} name @param {unknown} [value] */
  delete(name, value = undefined) {
    listOf(this);
    if (arguments.length < 1) throw missingArgs('name');
    this.#remove(0, toText(name), value === undefined ? undefined : toText(value));
    this.#onChange?.();
  }

  /** @param {unknown} name */
  get(name) {
    const list = listOf(this);
    if (arguments.length < 1) throw missingArgs('name');
    const index = find(list, toText(name), 0);
    return index < 0 ? null : list[index + 1];
  }

  /** @param {unknown} name */
  getAll(name) {
    const list = listOf(this);
    if (arguments.length < 1) throw missingArgs('name');
    return valuesOf(list, toText(name));
  }

  /** @param {unknown} name @param {unknown} [value] */
  has(name, value = undefined) {
    const list = listOf(this);
    if (arguments.length < 1) throw missingArgs('name');
    return value === undefined
      ? find(list, toText(name), 0) >= 0
      : valuesOf(list, toText(name)).includes(toText(value));
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    const list = listOf(this);
    if (arguments.length < 2) throw missingArgs('name', 'value');
    const key = toText(name);
    const text = toText(value);
    const index = find(list, key, 0);
    if (index < 0) {
      list.push(key, text);
    } else {
      list[index + 1] = text;
      this.#remove(index + 2, key);
    }
    this.#onChange?.();
  }

  sort() {
    const list = listOf(this);
    const starts = Array.from({ length: list.length / 2 }, (_, index) => index * 2);
    starts.sort((a, b) => (list[a] < list[b] ? -1 : list[a] > list[b] ? 1 : 0));
    this.#list = starts.flatMap((start) => [list[start], list[start + 1]]);
    this.#onChange?.();
  }

  entries() {
    return new URLSearchParamsIterator(this, (list, index) => [list[index], list[index + 1]]);
  }

  /** @param {Function} callback @param {unknown} [thisArg] */
  forEach(callback, thisArg = undefined) {
    listOf(this);
    validateFunction(callback, 'callback');
    for (let index = 0; index < this.#list.length; index += 2) {
      callback.call(thisArg, this.#list[index + 1], this.#list[index], this);
    }
  }

  keys() {
    return new URLSearchParamsIterator(this, (list, index) => list[index]);
  }

  values() {
    return new URLSearchParamsIterator(this, (list, index) => list[index + 1]);
  }

  toString() {
    return serialize(this);
  }

  /** @param {number} depth @param {Required<InspectOptions>} options */
  [kInspect](depth, options) {
    const list = listOf(this);
    if (depth < 0) return options.stylize('[Object]', 'special');
    const items = [];
    for (let index = 0; index < list.length; index += 2) {
      items.push(`${show(list[index], options)} => ${show(list[index + 1], options)}`);
    }
    const name = this.constructor.name;
    if (items.length === 0) return `${name} {}`;
    return fitsOnOneLine(items, options) ? `${name} { ${items.join(', ')} }` : `${name} {\n  ${items.join(',\n  ')} }`;
  }
}
forbidCloning(URLSearchParams);
defineInterface(URLSearchParams);
defineHidden(URLSearchParams.prototype, Symbol.iterator, URLSearchParams.prototype.entries);

/** @param {string[]} list @param {string} name @param {number} start */
function find(list, name, start) {
  let index = list.indexOf(name, start);
  while (index % 2 === 1) index = list.indexOf(name, index + 1);
  return index;
}

/** @param {string[]} list @param {string} name */
function valuesOf(list, name) {
  const values = [];
  for (let index = find(list, name, 0); index >= 0; index = find(list, name, index + 2)) values.push(list[index + 1]);
  return values;
}

/** @param {unknown} params */
const serialize = (params) => formatQuery(listOf(params));

class URLSearchParamsIterator {
  #params;
  #pick;
  #index = 0;

  /** @param {URLSearchParams} params @param {(list: string[], index: number) => unknown} pick */
  constructor(params, pick) {
    listOf(params);
    this.#params = params;
    this.#pick = pick;
  }

  next() {
    if (!isObject(this) || !(#index in this)) throw invalidThis('URLSearchParamsIterator');
    const list = listOf(this.#params);
    if (this.#index >= list.length) return { value: undefined, done: true };
    this.#index += 2;
    return { value: this.#pick(list, this.#index - 2), done: false };
  }

  /** @param {number} depth @param {Required<InspectOptions>} options */
  [kInspect](depth, options) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const list = listOf(this.#params);
    const items = [];
    for (let index = this.#index; index < list.length; index += 2) items.push(show(this.#pick(list, index), options));
    const body = fitsOnOneLine(items, options) ? ` ${items.join(', ')}` : `\n  ${items.join(',\n  ')}`;
    return `URLSearchParams Iterator {${body} }`;
  }
}
Object.setPrototypeOf(URLSearchParamsIterator.prototype, Iterator.prototype);
Reflect.deleteProperty(URLSearchParamsIterator.prototype, 'constructor');
defineInterface(URLSearchParamsIterator);
Object.defineProperty(URLSearchParamsIterator.prototype, Symbol.toStringTag, { value: 'URLSearchParams Iterator' });

module.exports = { URLSearchParams, attached, refill, serialize };
