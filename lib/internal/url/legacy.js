// The API that `url` had before the URL class.

const { invalidArgType } = require('internal/errors');
const { formatFields, parseInto, splitHost } = require('internal/url/legacy_parse');
const { URL } = require('internal/url/url');
const { validateObject } = require('internal/validators');

/** Packages inherit from it with `Url.call(this)`, so it cannot be a class. */
const Url = /** @type {new () => LegacyUrl} */ (
  /** @type {Function} */ (
    /** @this {LegacyUrl} */ function Url() {
      this.protocol = null;
      this.slashes = null;
      this.auth = null;
      this.host = null;
      this.port = null;
      this.hostname = null;
      this.hash = null;
      this.search = null;
      this.query = null;
      this.pathname = null;
      this.path = null;
      this.href = null;
    }
  )
);

/** @param {unknown} url @param {unknown} [parsesQuery] @param {unknown} [slashesDenoteHost] */
const toUrl = (url, parsesQuery, slashesDenoteHost) =>
  url instanceof Url ? url : parseInto(new Url(), /** @type {string} */ (url), parsesQuery, slashesDenoteHost);

Object.assign(Url.prototype, {
  /** @this {LegacyUrl} @param {string} input @param {unknown} [parseQueryString] @param {unknown} [slashesDenoteHost] */
  parse(input, parseQueryString, slashesDenoteHost) {
    return parseInto(this, input, parseQueryString, slashesDenoteHost);
  },
  /** @this {LegacyUrl} */
  format() {
    return formatFields(this);
  },
  /** @param {unknown} relative */
  resolve(relative) {
    return this.resolveObject(relative).href;
  },
  /** @param {unknown} relative */
  resolveObject(relative) {
    const { resolveInto } = require('internal/url/legacy_resolve');
    return resolveInto(Object.assign(new Url(), this), toUrl(relative, false, true));
  },
  /** @this {LegacyUrl} */
  parseHost() {
    splitHost(this);
  },
});

/** Finding the caller costs more than parsing, and a program that uses `parse` itself does so early on. */
let callersToCheck = 100;

/** @param {unknown} url @param {unknown} [parseQueryString] @param {unknown} [slashesDenoteHost] */
function parse(url, parseQueryString, slashesDenoteHost) {
  if (callersToCheck > 0) {
    callersToCheck--;
    if (!require('internal/callers').isCalledFromPackage(parse)) {
      callersToCheck = 0;
      process.emitWarning(
        '`url.parse()` behavior is not standardized and prone to errors that have security implications. ' +
          'Use the WHATWG URL API instead. CVEs are not issued for `url.parse()` vulnerabilities.',
        'DeprecationWarning',
        'DEP0169',
      );
    }
  }
  return toUrl(url, parseQueryString, slashesDenoteHost);
}

/** @param {InstanceType<typeof URL>} url @param {unknown} options */
function formatStandard(url, options) {
  if (!options) return url.href;
  validateObject(options, 'options');
  const copy = new URL(url.href);
  if (!(options.fragment ?? true)) copy.hash = '';
  if (!(options.search ?? true)) copy.search = '';
  if (!(options.auth ?? true)) copy.username = copy.password = '';
  const { href, hostname, protocol, username, password } = copy;
  if (!options.unicode || hostname === '') return href;
  const start = username || password ? href.indexOf('@') + 1 : protocol.length + 2;
  const name = internalBinding('url').domainToUnicode(hostname) || hostname;
  return href.slice(0, start) + name + href.slice(start + hostname.length);
}

/** @param {unknown} url @param {object} [options] */
function format(url, options) {
  if (typeof url === 'string') return formatFields(toUrl(url));
  if (typeof url !== 'object' || url === null) throw invalidArgType('urlObject', ['Object', 'string'], url);
  return url instanceof URL ? formatStandard(url, options) : formatFields(/** @type {LegacyUrl} */ (url));
}

/** @param {unknown} from @param {unknown} to */
const resolve = (from, to) => toUrl(from, false, true).resolve(to);

/** @param {unknown} from @param {unknown} to */
const resolveObject = (from, to) => (from ? toUrl(from, false, true).resolveObject(to) : to);

module.exports = { Url, format, parse, resolve, resolveObject };
