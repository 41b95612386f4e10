// `url.resolve`: RFC 3986's resolution, with Node's allowances for bases that are not absolute.

const { SLASHED, complete } = require('internal/url/legacy_parse');

/** @param {LegacyUrl} url */
const isRooted = (url) => url.pathname?.[0] === '/';

/** @param {LegacyUrl} target @param {LegacyUrl} source */
function takeQuery(target, source) {
  target.search = source.search;
  target.query = source.query;
}

/** @param {string} path @param {boolean} keepsParents whether `..` may climb above the start */
function removeDots(path, keepsParents) {
  const segments = path.split('/');
  /** @type {string[]} */
  const kept = [];
  let parents = 0;
  for (const segment of segments) {
    if (segment === '..') parents += kept.pop() === undefined ? 1 : 0;
    else if (segment !== '.') kept.push(segment);
  }
  const result = (keepsParents ? Array(parents).fill('..').concat(kept) : kept).join('/');
  const endsInDots = segments.at(-1) === '.' || segments.at(-1) === '..';
  return endsInDots && !result.endsWith('/') ? `${result}/` : result;
}

/** @param {string} basePath @param {string} path */
const merge = (basePath, path) => basePath.slice(0, basePath.lastIndexOf('/') + 1) + path;

/** A reference with another scheme stands alone, but `https:/a/b` is taken to mean `https://a/b`.
 * @param {LegacyUrl} result @param {LegacyUrl} reference */
function switchScheme(result, reference) {
  const slashes = result.slashes || reference.slashes;
  Object.assign(result, reference);
  if (!SLASHED.test(/** @type {string} */ (reference.protocol))) return;
  result.slashes = slashes;
  if (reference.host || reference.protocol === 'file:') return;
  const [, host, path] = /** @type {string[]} */ (/^\/*([^/]*)(.*)$/s.exec(reference.pathname ?? ''));
  result.host = result.hostname = host;
  result.pathname = path || '/';
}

/** In a scheme such as `mailto:`, what the parser took for a host is the first segment of the path.
 * @param {LegacyUrl} result @param {LegacyUrl} reference */
function resolveOpaque(result, reference) {
  const wholePath = (/** @type {LegacyUrl} */ url) => (url.host ?? '') + (url.pathname ?? '');
  const standsAlone = reference.host || isRooted(reference);
  if (reference.host && reference.host !== result.host) result.auth = null;
  if (standsAlone) result.auth = reference.auth ?? result.auth;
  const path = standsAlone
    ? wholePath(reference)
    : merge(wholePath(result), /** @type {string} */ (reference.pathname));
  const resolved = path[0] === '/' ? `/${removeDots(path.slice(1), false)}` : removeDots(path, false);
  const [, first, rest] = /** @type {string[]} */ (/^([^/]*)(.*)$/s.exec(resolved));
  const at = first.indexOf('@');
  if (at > 0) result.auth = first.slice(0, at);
  result.host = result.hostname = first.slice(at > 0 ? at + 1 : 0);
  result.port = null;
  const isRootOnly = first === '' && rest === '/' && path[0] !== '/';
  result.pathname = rest === '' || isRootOnly ? null : rest;
}

/** @param {LegacyUrl} result @param {LegacyUrl} reference */
function resolveHierarchical(result, reference) {
  const standsAlone = reference.host || isRooted(reference);
  const endsRooted = standsAlone || isRooted(result) || result.host;
  if (typeof reference.host === 'string' && standsAlone) {
    result.auth = reference.auth ?? (reference.host === result.host ? result.auth : null);
    result.host = reference.host;
    result.hostname = reference.hostname;
    result.port = reference.port;
  }
  const path = standsAlone
    ? (reference.pathname ?? '')
    : merge(result.pathname ?? '', /** @type {string} */ (reference.pathname));
  const resolved = removeDots(path, !endsRooted);
  result.pathname = (endsRooted && resolved[0] !== '/' ? `/${resolved}` : resolved) || null;
}

/**
 * @param {LegacyUrl} result a copy of the base, which this changes
 * @param {LegacyUrl} reference
 */
function resolveInto(result, reference) {
  result.hash = reference.hash;
  if (reference.slashes && !reference.protocol) {
    Object.assign(result, reference, { protocol: result.protocol });
  } else if (reference.protocol && reference.protocol !== result.protocol) {
    switchScheme(result, reference);
  } else if (reference.host || reference.pathname) {
    const isOpaque = result.protocol && !SLASHED.test(result.protocol);
    (isOpaque ? resolveOpaque : resolveHierarchical)(result, reference);
    takeQuery(result, reference);
    result.slashes ||= reference.slashes;
  } else if (reference.search !== null) {
    takeQuery(result, reference);
  }
  return complete(result);
}

module.exports = { resolveInto };
