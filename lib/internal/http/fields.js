// Rules for header names and values.

const { codedError } = require('internal/errors');

const { isFieldText, isToken } = internalBinding('http');

const MAX_KNOWN_NAMES = 500;

/** Valid names with their lower-case forms. A program uses the same few again and again. @type {Map<unknown, string>} */
const knownNames = new Map();

/** Checks a name and gives it in lower case. @param {unknown} name @param {string} [label] @returns {string} */
function headerKey(name, label) {
  let key = knownNames.get(name);
  if (key !== undefined) return key;
  if (typeof name !== 'string' || !isToken(name)) {
    throw codedError(
      TypeError,
      'ERR_INVALID_HTTP_TOKEN',
      `${label || 'Header name'} must be a valid HTTP token ["${String(name)}"]`,
    );
  }
  key = name.toLowerCase();
  if (knownNames.size < MAX_KNOWN_NAMES && name.length < 64) knownNames.set(name, key);
  return key;
}

/** @param {unknown} name @param {string} [label] */
function validateHeaderName(name, label) {
  headerKey(name, label);
}

/** @param {string} what @param {string} [name] */
const invalidCharacter = (what, name) =>
  codedError(TypeError, 'ERR_INVALID_CHAR', `Invalid character in ${what}${name === undefined ? '' : ` ["${name}"]`}`);

/** @param {string} name @param {unknown} value */
function validateHeaderValue(name, value) {
  if (value === undefined) {
    throw codedError(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "${value}" for header "${name}"`);
  }
  if (typeof value !== 'number' && !isFieldText(`${value}`)) throw invalidCharacter('header content', name);
}

/** @param {string} verb */
const headersSent = (verb) =>
  codedError(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${verb} headers after they are sent to the client`);

/** @param {unknown} names @returns {Set<string> | null} */
const parseUniqueHeaders = (names) => (Array.isArray(names) ? new Set(names.map((name) => name.toLowerCase())) : null);

/** A repeat of one of these is dropped. */
const SINGLE_VALUED = new Set(
  `age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since
  last-modified location max-forwards proxy-authorization referer retry-after server user-agent`.split(/\s+/),
);

/** Adds a received field to `headers`. @param {Fields} headers @param {string} name @param {string} value @param {boolean} joinsAll */
function mergeField(headers, name, value, joinsAll) {
  const key = name.toLowerCase();
  const earlier = /** @type {string[] | undefined} */ (headers[key]);
  if (key === 'set-cookie') {
    if (earlier === undefined) headers[key] = [value];
    else earlier.push(value);
  } else if (typeof earlier !== 'string') headers[key] = value;
  else if (joinsAll || !SINGLE_VALUED.has(key)) headers[key] = `${earlier}${key === 'cookie' ? '; ' : ', '}${value}`;
}

module.exports = {
  headerKey,
  headersSent,
  invalidCharacter,
  isFieldText,
  isToken,
  mergeField,
  parseUniqueHeaders,
  validateHeaderName,
  validateHeaderValue,
};
