const DEFAULT_MAX_KEYS = 1000;

/** Node joins a surrogate to whatever follows it. @param {string} text */
const pairSurrogates = (text) =>
  text.replace(/[\ud800-\udfff]./gs, (pair) =>
    String.fromCharCode(0xd800 | (pair.charCodeAt(0) & 0x3ff), 0xdc00 | (pair.charCodeAt(1) & 0x3ff)),
  );

/** @param {unknown} value */
function escapeText(value) {
  const text = typeof value === 'object' ? String(value) : `${value}`;
  const paired = text.isWellFormed() ? text : pairSurrogates(text);
  if (!paired.isWellFormed()) throw require('internal/errors').codedError(URIError, 'ERR_INVALID_URI', 'URI malformed');
  return encodeURIComponent(paired);
}

/** @param {string} text @param {boolean} [decodeSpaces] */
function unescapeBuffer(text, decodeSpaces) {
  const spaced = decodeSpaces ? text.replaceAll('+', ' ') : text;
  // The language's `unescape` also reads `%uXXXX`, which must stay as it is.
  return require('buffer').Buffer.from(unescape(spaced.replaceAll('%u', '%25u')), 'latin1');
}

/** @param {string} text @param {boolean} [decodeSpaces] */
function unescapeText(text, decodeSpaces) {
  try {
    return decodeURIComponent(text);
  } catch {
    return querystring.unescapeBuffer(text, decodeSpaces).toString();
  }
}

/** @param {unknown} value */
function textOf(value) {
  if (typeof value === 'string') return value;
  return Number.isFinite(value) || typeof value === 'bigint' || typeof value === 'boolean' ? `${value}` : '';
}

/** @param {Fields} object @param {string} [sep] @param {unknown} [eq] @param {Options} [options] */
function stringify(object, sep, eq, options) {
  if (typeof object !== 'object' || object === null) return '';
  const encode = typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : querystring.escape;
  const fields = [];
  for (const key of Object.keys(object)) {
    const prefix = encode(key) + (eq || '=');
    const value = object[key];
    if (!Array.isArray(value)) fields.push(prefix + encode(textOf(value)));
    else for (const item of value) fields.push(prefix + encode(textOf(item)));
  }
  return fields.join(sep || '&');
}

/** @param {string} text */
const decodeByDefault = (text) => {
  const spaced = text.replaceAll('+', ' ');
  return spaced.includes('%') && /%[\da-f]{2}/i.test(spaced) ? unescapeText(spaced) : spaced;
};

/** @param {(text: string) => string} decode @returns {(text: string) => string} */
const decodeWith = (decode) => (text) => {
  if (text === '') return text;
  const spaced = text.replaceAll('+', '%20');
  try {
    return decode(spaced);
  } catch {
    return querystring.unescape(spaced, true);
  }
};

/** @param {unknown} query @param {unknown} [sep] @param {unknown} [eq] @param {Options} [options] */
function parse(query, sep, eq, options) {
  /** @type {Fields} */
  const result = Object.create(null);
  if (typeof query !== 'string' || query === '') return result;
  const separator = sep ? String(sep) : '&';
  const equals = eq ? String(eq) : '=';
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const chosen = typeof options?.decodeURIComponent === 'function' ? options.decodeURIComponent : querystring.unescape;
  const decode =
    chosen === unescapeText ? decodeByDefault : decodeWith(/** @type {(text: string) => string} */ (chosen));
  const limit = Number.isInteger(maxKeys) && maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined;
  for (const field of separator === '' ? [query] : query.split(separator, limit)) {
    if (field === '') continue;
    const at = field.indexOf(equals);
    const key = decode(at < 0 ? field : field.slice(0, at));
    const value = at < 0 ? '' : decode(field.slice(at + equals.length));
    const earlier = result[key];
    if (earlier === undefined) result[key] = value;
    else if (Array.isArray(earlier)) earlier.push(value);
    else result[key] = [earlier, value];
  }
  return result;
}

/** Programs may replace `escape` and `unescape`, so the other functions look them up here. */
const querystring = {
  unescapeBuffer,
  unescape: unescapeText,
  escape: escapeText,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

module.exports = querystring;
