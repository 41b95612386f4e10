// Between a program's headers and the fields of a block.

const { invalidArgType, invalidArgValue } = require('internal/errors');
const { validateHeaderName } = require('internal/http/fields');
const { failure } = require('internal/http2/errors');

/** @typedef {import('internal/http2/hpack').Field} Field */
/** @typedef {Record<string | symbol, unknown>} Headers */

const sensitiveHeaders = Symbol('sensitiveHeaders');

const REQUEST_PSEUDO = [':method', ':authority', ':scheme', ':path', ':protocol'];
const CONNECTION_HEADER = /^(connection|upgrade|http2-settings|transfer-encoding|keep-alive|proxy-connection)$/;
const SINGLE_VALUE = new Set(
  `access-control-allow-credentials access-control-max-age access-control-request-method age authorization
  content-encoding content-language content-length content-location content-md5 content-range content-type date dnt etag
  expires from host if-match if-modified-since if-none-match if-range if-unmodified-since last-modified location
  max-forwards proxy-authorization range referer retry-after tk upgrade-insecure-requests user-agent
  x-content-type-options`.split(/\s+/),
);
const NAME = /^:?[a-z\d_!#$%&'*+.^`|~-]+$/;
const VALUE = /^[^\0\r\n]*$/;
const OUTER_SPACE = /^[ \t]|[ \t]$/;
/** A short cookie could be guessed from how well it compresses. */
const SHORT_COOKIE = 20;

/** @param {string} name @param {string} value */
const isOfHttp1 = (name, value) => CONNECTION_HEADER.test(name) || (name === 'te' && value !== 'trailers');

/** A copy that may be changed. A list has names and values by turns. @param {unknown} given @returns {Headers} */
function copyHeaders(given = {}) {
  if (typeof given !== 'object' || given === null) throw invalidArgType('headers', ['Object', 'Array'], given);
  if (!Array.isArray(given)) return Object.assign(Object.create(null), given);
  if (given.length % 2 === 1) throw invalidArgValue('headers', given);
  const headers = Object.create(null);
  if (sensitiveHeaders in given) headers[sensitiveHeaders] = given[sensitiveHeaders];
  for (let index = 0; index < given.length; index += 2) {
    const name = given[index];
    headers[name] = name in headers ? [headers[name], given[index + 1]].flat() : given[index + 1];
  }
  return headers;
}

/** The pairs of a list, then the defaults that were added to its copy. @param {unknown[]} list @param {Headers} headers */
function inOrderOf(list, headers) {
  /** @type {[string, unknown][]} */
  const pairs = [];
  for (let index = 0; index < list.length; index += 2) pairs.push([`${list[index]}`, list[index + 1]]);
  const names = new Set(pairs.map(([name]) => name));
  return [...pairs, ...Object.entries(headers).filter(([name]) => !names.has(name))];
}

/** @param {Headers} headers @param {string[]} allowedPseudo @param {unknown} [given] if it was a list, its order is kept @returns {Field[]} */
function fieldsOf(headers, allowedPseudo, given) {
  const sensitive = /** @type {string[]} */ (headers[sensitiveHeaders] ?? []).map((name) => name.toLowerCase());
  /** @type {Field[][]} */
  const [pseudo, ordinary] = [[], []];
  const seen = new Set();
  for (const [key, entry] of Array.isArray(given) ? inOrderOf(given, headers) : Object.entries(headers)) {
    const values = [entry].flat().flatMap((value) => (value === undefined ? [] : `${value}`));
    if (key === '' || values.length === 0) continue;
    const name = key.toLowerCase();
    const isPseudo = name[0] === ':';
    if (isPseudo && !allowedPseudo.includes(name)) throw failure('INVALID_PSEUDOHEADER', name);
    if (!isPseudo) validateHeaderName(name);
    if (isOfHttp1(name, values.join())) throw failure('INVALID_CONNECTION_HEADERS', name);
    if ((isPseudo || SINGLE_VALUE.has(name)) && (seen.has(name) || values.length > 1)) {
      throw failure('HEADER_SINGLE_VALUE', name);
    }
    seen.add(name);
    const isSensitive =
      sensitive.includes(name) ||
      name === 'authorization' ||
      (name === 'cookie' && values.some(({ length }) => length < SHORT_COOKIE));
    for (const value of values) (isPseudo ? pseudo : ordinary).push([name, value, isSensitive]);
  }
  return [...pseudo, ...ordinary];
}

/** @param {Field[]} fields @param {string[]} allowedPseudo */
function isWellFormed(fields, allowedPseudo) {
  const pseudo = fields.filter(([name]) => name[0] === ':').map(([name]) => name);
  return (
    new Set(pseudo).size === pseudo.length &&
    pseudo.every((name, place) => allowedPseudo.includes(name) && fields[place][0] === name) &&
    !fields.some(
      ([name, value]) => isOfHttp1(name, value) || /[A-Z]/.test(name) || (name === ':path' && /[\0- \x7f]/.test(value)),
    )
  );
}

/** A field that could not be written in HTTP/1 is left out. @param {Field[]} received @param {boolean} keepsSpaces */
function headersOf(received, keepsSpaces) {
  const fields = received.filter(
    ([name, value]) => NAME.test(name) && VALUE.test(value) && (keepsSpaces || !OUTER_SPACE.test(value)),
  );
  /** @type {Headers} */
  const headers = Object.create(null);
  for (const [name, value] of fields) {
    const earlier = headers[name];
    if (name === 'set-cookie') headers[name] = [earlier ?? [], value].flat();
    else if (earlier === undefined) headers[name] = name === ':status' ? Number(value) : value;
    else if (!SINGLE_VALUE.has(name)) headers[name] = `${earlier}${name === 'cookie' ? ';' : ','} ${value}`;
  }
  headers[sensitiveHeaders] = fields.filter((field) => field[2]).map(([name]) => name);
  return { headers, raw: fields.flatMap((field) => [field[0], field[1]]) };
}

module.exports = { REQUEST_PSEUDO, copyHeaders, fieldsOf, headersOf, isWellFormed, sensitiveHeaders };
