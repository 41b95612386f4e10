// The lenient parser behind `url.parse`, and its inverse. They follow no standard, only what Node does.

const { invalidUrl } = require('internal/url/url');
const { validateString } = require('internal/validators');

/** The schemes that have a host only after `//`. In any other, a host may follow the colon directly. */
const SLASHED = /^(?:https?|ftp|gopher|file|wss?):?$/;
const SCHEME = /^[a-z0-9.+-]+:/i;
/** A bare path, which is taken as it is. */
const PLAIN_PATH = /^\/(?!\/\/)[^\s?#@]*(?:\?[^\s#]*)?$/;
const MUST_ESCAPE = /[\t\n\r "'<>\\^`{|}]/g;
const ENDS_HOST = /[ "%';<>\\^`{|}]/;
const NEVER_IN_HOSTNAME = /[\0\t\n\r #%/:<>?@[\\\]^|]/;
const NEVER_IN_IPV6 = /[\0\t\n\r #%/<>?@\\^|]/;
const MAX_HOSTNAME_LENGTH = 255;

/** @param {string} character */
const percentEncode = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** @param {string} name */
const isBracketed = (name) => name[0] === '[' && name.at(-1) === ']';

/** Trims controls and spaces, and reads a backslash before the query as a slash. @param {string} input */
function tidy(input) {
  const isBlank = (/** @type {string} */ character) =>
    character <= ' ' || character === '\xa0' || character === '\ufeff';
  let start = 0;
  let end = input.length;
  while (start < end && isBlank(input[start])) start++;
  while (start < end && isBlank(input[end - 1])) end--;
  const text = input.slice(start, end);
  return text.includes('\\') ? text.replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/')) : text;
}

/** Moves the port of `url.host` to `url.port`, and the rest to `url.hostname`. @param {LegacyUrl} url */
function splitHost(url) {
  const port = /:\d*$/.exec(/** @type {string} */ (url.host));
  if (port !== null && port[0] !== ':') url.port = port[0].slice(1);
  const hostname =
    port === null ? /** @type {string} */ (url.host) : /** @type {string} */ (url.host).slice(0, port.index);
  if (hostname) url.hostname = hostname;
}

let hasWarnedOfPort = false;

/** @param {string} input */
function warnOfPort(input) {
  if (hasWarnedOfPort) return;
  hasWarnedOfPort = true;
  const message = `The URL ${input} is invalid. Future versions of Node.js will throw an error.`;
  process.emitWarning(message, 'DeprecationWarning', 'DEP0170');
}

/** Unlike a WHATWG host, a name that looks like a number stays as it is. @param {string} name */
function toAsciiName(name) {
  return /[^\0-\x7f]/.test(name) ? internalBinding('url').domainToASCII(`${name}.a`).slice(0, -2) : name;
}

/**
 * Reads credentials, host and port from the start of `text`, and returns what follows them.
 * @param {LegacyUrl} url @param {string} text @param {string} input
 */
function readAuthority(url, text, input) {
  const end = text.search(/[/?#]|$/);
  let authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  authority = authority.slice(at + 1);
  const hostEnd = authority.search(ENDS_HOST);
  url.host = hostEnd < 0 ? authority : authority.slice(0, hostEnd);
  let rest = authority.slice(url.host.length) + text.slice(end);
  splitHost(url);

  let name = url.hostname ?? '';
  const isIPv6 = isBracketed(name);
  const colon = isIPv6 ? -1 : name.indexOf(':');
  if (colon >= 0) {
    warnOfPort(input);
    rest = `/${name.slice(colon)}${rest}`;
    name = name.slice(0, colon);
  }
  name = name.length > MAX_HOSTNAME_LENGTH ? '' : name.toLowerCase();
  if (name !== '') {
    if (!isIPv6) name = toAsciiName(name);
    if (name === '' || (isIPv6 ? NEVER_IN_IPV6 : NEVER_IN_HOSTNAME).test(name)) throw invalidUrl(input);
  }
  url.host = url.port ? `${name}:${url.port}` : name;
  url.hostname = isIPv6 ? name.slice(1, -1) : name;
  return isIPv6 && rest[0] !== '/' ? `/${rest}` : rest;
}

/** @param {LegacyUrl} url @param {string} text @param {unknown} parsesQuery */
function readPath(url, text, parsesQuery) {
  const hashAt = text.indexOf('#');
  if (hashAt >= 0) url.hash = text.slice(hashAt);
  const path = hashAt < 0 ? text : text.slice(0, hashAt);
  const searchAt = path.indexOf('?');
  if (searchAt >= 0) {
    url.search = path.slice(searchAt);
    url.query = path.slice(searchAt + 1);
  }
  if (parsesQuery) url.query = require('querystring').parse(searchAt < 0 ? '' : url.query);
  if (searchAt !== 0 && path !== '') url.pathname = searchAt < 0 ? path : path.slice(0, searchAt);
}

/** Fills in what follows from the other fields. @param {LegacyUrl} url */
function complete(url) {
  if (url.hostname && !url.pathname && SLASHED.test(/** @type {string} */ (url.protocol))) url.pathname = '/';
  url.path = (url.pathname ?? '') + (url.search ?? '') || null;
  url.href = formatFields(url);
  return url;
}

/** @param {LegacyUrl} url @param {string} input @param {unknown} [parsesQuery] @param {unknown} [slashesDenoteHost] */
function parseInto(url, input, parsesQuery, slashesDenoteHost) {
  validateString(input, 'url');
  let rest = tidy(input);
  if (!slashesDenoteHost && PLAIN_PATH.test(rest)) {
    readPath(url, rest, parsesQuery);
    url.path = url.href = rest;
    return url;
  }
  const scheme = SCHEME.exec(rest)?.[0].toLowerCase();
  if (scheme !== undefined) {
    url.protocol = scheme;
    rest = rest.slice(scheme.length);
  }
  if (scheme !== 'javascript:') {
    if (rest.startsWith('//') && (scheme || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      url.slashes = true;
      rest = readAuthority(url, rest.slice(2), input);
    } else if (scheme && !SLASHED.test(scheme)) {
      rest = readAuthority(url, rest, input);
    }
    rest = rest.replace(MUST_ESCAPE, percentEncode);
  }
  readPath(url, rest, parsesQuery);
  return complete(url);
}

/** @param {LegacyUrl} url */
function formatHost({ auth, host, hostname, port }) {
  if (!host && !hostname) return '';
  const credentials = auth ? `${require('querystring').escape(auth).replaceAll('%3A', ':')}@` : '';
  if (host) return credentials + host;
  const name =
    /** @type {string} */ (hostname).includes(':') && !isBracketed(/** @type {string} */ (hostname))
      ? `[${/** @type {string} */ (hostname)}]`
      : /** @type {string} */ (hostname);
  return credentials + (port ? `${name}:${port}` : name);
}

/** @param {string} text @param {string} mark */
const marked = (text, mark) => (text === '' || text[0] === mark ? text : mark + text);

/** @param {LegacyUrl} url */
function formatFields(url) {
  const protocol = !url.protocol || url.protocol.endsWith(':') ? url.protocol || '' : `${url.protocol}:`;
  const host = formatHost(url);
  const hasSlashes = url.slashes || (host !== '' && SLASHED.test(protocol));
  const pathname = `${url.pathname || ''}`.replace(/[#?]/g, percentEncode);
  const search =
    url.search ||
    (typeof url.query === 'object' ? require('querystring').stringify(/** @type {Fields} */ (url.query)) : '');
  const head = hasSlashes ? `//${host}${marked(pathname, '/')}` : (protocol === 'file:' ? '//' : host) + pathname;
  return protocol + head + marked(search.replaceAll('#', '%23'), '?') + marked(url.hash || '', '#');
}

module.exports = { SLASHED, complete, formatFields, parseInto, splitHost };
