// JSON as text: `JSON.rawJSON`, and the source that a reviver is shown.

/** @type {WeakMap<object, string>} */
const rawTexts = new WeakMap();

/** @param {unknown} value */
const rawText = (value) => rawTexts.get(/** @type {object} */ (value));

/**
 * @param {unknown} value
 * @param {{ parse: Function, concat: Function, Refusal: SyntaxErrorConstructor }} realm whose errors are thrown
 */
function rawJSON(value, { parse, concat, Refusal }) {
  const text = concat.call('', value);
  if (text === '' || ' \t\n\r[{'.includes(text[0]) || ' \t\n\r'.includes(text[text.length - 1]))
    throw new Refusal('Invalid value for JSON.rawJSON');
  parse(text);
  const raw = Object.freeze({ __proto__: null, rawJSON: text });
  rawTexts.set(raw, text);
  return raw;
}

/**
 * The text of a primitive, or the sources of a list's or an object's members.
 * @typedef {string | Map<string, Source>} Source
 */

/** @param {string} text valid JSON @returns {Source} */
function readSources(text) {
  let at = 0;

  function nextToken() {
    while (' \t\n\r,:'.includes(text[at])) at++;
    const start = at++;
    if (text[start] === '"') {
      for (; text[at] !== '"'; at++) if (text[at] === '\\') at++;
      at++;
    } else if (!'[]{}'.includes(text[start])) {
      while (at < text.length && !' \t\n\r,]}'.includes(text[at])) at++;
    }
    return text.slice(start, at);
  }

  /** @param {string} token @returns {Source} */
  function read(token) {
    if (token !== '[' && token !== '{') return token;
    const members = new Map();
    for (let next = nextToken(); next !== ']' && next !== '}'; next = nextToken()) {
      if (token === '[') members.set(`${members.size}`, read(next));
      else members.set(JSON.parse(next), read(nextToken()));
    }
    return members;
  }
  return read(nextToken());
}

/** @typedef {Record<string, unknown>} Holder */

/** @param {string} text @param {unknown} parsed @param {Function} reviver */
function reviveWithSource(text, parsed, reviver) {
  /** A reviver may change what it has yet to visit, and a changed value has no source. @type {Map<Source, unknown>} */
  const originals = new Map();

  /** @param {Source} source @param {unknown} value */
  function remember(source, value) {
    if (typeof source === 'string') return;
    originals.set(source, value);
    for (const [key, member] of source) remember(member, /** @type {Holder} */ (value)[key]);
  }

  /** @param {Holder} holder @param {string} key @param {Source | undefined} source @returns {unknown} */
  function revive(holder, key, source) {
    const value = /** @type {Holder} */ (holder[key]);
    if (Object(value) !== value) {
      const isUnchanged = typeof source === 'string' && Object.is(JSON.parse(source), value);
      return Reflect.apply(reviver, holder, [key, value, isUnchanged ? { source } : {}]);
    }
    const members = typeof source === 'object' && originals.get(source) === value ? source : undefined;
    const keys = Array.isArray(value) ? undefined : Object.keys(value);
    const length = keys ? keys.length : Math.trunc(Number(value.length));
    for (let index = 0; index < length; index++) {
      const name = keys ? keys[index] : `${index}`;
      const revived = revive(value, name, members?.get(name));
      const property = { __proto__: null, value: revived, writable: true, enumerable: true, configurable: true };
      if (revived === undefined) Reflect.deleteProperty(value, name);
      else Reflect.defineProperty(value, name, property);
    }
    return Reflect.apply(reviver, holder, [key, value, {}]);
  }

  const source = readSources(text);
  remember(source, parsed);
  return revive({ '': parsed }, '', source);
}

module.exports = { rawJSON, rawText, reviveWithSource };
