// Follows a request through its redirects. The host makes, and checks, one hop at a time.

const { BAD_PORTS } = require('internal/fetch/bad_ports');
const { Body } = require('internal/fetch/body');
const { receivedHeaders } = require('internal/fetch/headers');
const { Hop } = require('internal/fetch/hop');
const { REFERRER_POLICIES, Request, stateOf } = require('internal/fetch/request');
const { NULL_BODY_STATUSES, REDIRECT_STATUSES, responseWith } = require('internal/fetch/response');
const { URL } = require('url');

/** @typedef {import('internal/fetch/request').ParsedState} Outgoing */

const MAX_REDIRECTS = 20;
const MAX_CODINGS = 5;
const BODY_HEADERS = ['content-encoding', 'content-language', 'content-length', 'content-location', 'content-type'];
const CONDITIONS = ['if-match', 'if-modified-since', 'if-none-match', 'if-range', 'if-unmodified-since'];
const CREDENTIAL_HEADERS = ['authorization', 'cookie', 'proxy-authorization'];

/** @param {unknown} cause an error, or its message */
const failed = (cause) =>
  new TypeError('fetch failed', { cause: typeof cause === 'string' ? new Error(cause) : cause });

/** @template T @param {() => T} step */
function attempt(step) {
  try {
    return step();
  } catch (cause) {
    throw failed(cause);
  }
}

/** @param {InstanceType<typeof URL>} url */
const isHttp = (url) => url.protocol === 'http:' || url.protocol === 'https:';
/** @param {InstanceType<typeof URL>} url @returns {string} */
const withoutFragment = (url) => url.href.split('#', 1)[0];

/** @param {{ protocol: string, hostname: string }} url */
const isTrustworthy = ({ protocol, hostname }) =>
  protocol === 'https:' || /^(127(\.\d+){3}|\[::1\]|(.*\.)?localhost\.?)$/.test(hostname);

/** What the referrer policy lets this hop's server know. @param {Outgoing} request @returns {string | false} */
function referrerFor({ referrer, referrerPolicy, location }) {
  const source = new URL(referrer);
  if (!isHttp(source) || referrerPolicy === 'no-referrer') return false;
  const policy = referrerPolicy || 'strict-origin-when-cross-origin';
  if (/strict|downgrade/.test(policy) && isTrustworthy(source) && !isTrustworthy(location)) return false;
  const isSameOrigin = source.origin === location.origin;
  if (/unsafe|downgrade/.test(policy) || (isSameOrigin && /same|cross/.test(policy))) {
    return source.origin + source.pathname + source.search;
  }
  return policy !== 'same-origin' && `${source.origin}/`;
}

/** @param {Outgoing} request */
function addOptionHeaders(request) {
  const { cache, headers, mode, referrer } = request;
  // The host adds the usual one.
  if (mode !== 'cors' || headers.has('sec-fetch-mode')) headers.set('sec-fetch-mode', mode);
  const skipsCache =
    cache === 'default' ? CONDITIONS.some((name) => headers.has(name)) : cache === 'no-store' || cache === 'reload';
  if (skipsCache && !headers.has('pragma')) headers.set('pragma', 'no-cache');
  if ((skipsCache || cache === 'no-cache') && !headers.has('cache-control')) {
    headers.set('cache-control', skipsCache ? 'no-cache' : 'max-age=0');
  }
  if (referrer === '' || referrer === 'about:client') return;
  const allowed = referrerFor(request);
  // What one hop has hidden stays hidden, whatever policy a redirect names.
  request.referrer = allowed || '';
  if (allowed) headers.set('referer', allowed);
  else headers.delete('referer');
}

/** Turns `request` into its next hop. @param {Outgoing} request @param {number} status @param {string} target @param {string | null} policies */
function redirect(request, status, target, policies) {
  // Header values are bytes, and servers put UTF-8 in this one.
  const text = require('buffer').Buffer.from(target, 'latin1').toString();
  const location = attempt(() => new URL(text, request.location));
  if (!isHttp(location)) throw failed('URL scheme must be a HTTP(S) scheme');
  if (location.username || location.password) throw failed('cross origin not allowed for request mode "cors"');
  const { body, headers, method } = request;
  if (status !== 303 && body !== null && body.content === undefined)
    throw failed('a streamed body cannot be sent again');
  if (status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST') {
    Object.assign(request, { method: 'GET', body: null });
    for (const name of BODY_HEADERS) headers.delete(name);
  }
  if (location.origin !== request.location.origin) {
    if (request.mode === 'same-origin') throw failed('request mode cannot be "same-origin"');
    for (const name of CREDENTIAL_HEADERS) headers.delete(name);
    request.hasLeftOrigin = true;
  }
  const named = policies?.split(',').map((each) => each.trim());
  request.referrerPolicy =
    named?.findLast((each) => each !== '' && REFERRER_POLICIES.includes(each)) ?? request.referrerPolicy;
  request.location = location;
}

/** @param {InstanceType<typeof Hop>} hop @param {string | null} encoding */
function bodyOf(hop, encoding) {
  if (!encoding) return new Body({ source: hop });
  const codings = encoding
    .toLowerCase()
    .split(',')
    .map((coding) => coding.trim());
  if (codings.length > MAX_CODINGS) {
    hop.cancel();
    throw failed(`too many content-encodings in response: ${codings.length}, maximum allowed is ${MAX_CODINGS}`);
  }
  return new Body({ source: require('internal/fetch/decoding').decodeAll(hop, codings) });
}

/** @param {Outgoing} request */
async function fetchFromNetwork(request) {
  for (let redirects = 0; ; redirects++) {
    if (request.followed?.aborted) throw request.followed.reason;
    if (BAD_PORTS.has(request.location.port)) throw failed('bad port');
    addOptionHeaders(request);
    const hop = attempt(() => new Hop(request));
    const { status, statusText, headers: raw, isEncoded } = await hop.head();
    const headers = receivedHeaders(raw);
    if (status === 407) {
      hop.cancel();
      throw failed('');
    }
    const isRedirect = request.redirect !== 'manual' && REDIRECT_STATUSES.includes(status);
    const target = isRedirect ? headers.get('location') : null;
    const isFinal = !isRedirect || (target === null && request.redirect === 'follow');
    const hasBody = isFinal && request.method !== 'HEAD' && !NULL_BODY_STATUSES.includes(status);
    if (!hasBody) hop.cancel();
    if (isFinal) {
      const body = hasBody ? bodyOf(hop, isEncoded ? headers.get('content-encoding') : null) : null;
      return { status, statusText, headers, body, redirected: redirects > 0 };
    }
    if (request.redirect === 'error') throw failed('unexpected redirect');
    if (redirects === MAX_REDIRECTS) throw failed('redirect count exceeded');
    redirect(request, status, /** @type {string} */ (target), headers.get('referrer-policy'));
  }
}

/** Reads the whole body, and gives it back only if it has one of the strongest digests named.
 * @param {InstanceType<typeof Body> | null} body @param {string} integrity */
async function verified(body, integrity) {
  const content = require('internal/blob').joinBytes((await body?.readAll()) ?? []);
  const digests = Array.from(integrity.matchAll(/\b(sha(?:256|384|512))-([\w+/=-]+)/gi));
  const strongest = digests
    .map((match) => match[1].toLowerCase())
    .sort()
    .at(-1);
  if (strongest !== undefined) {
    const actual = require('crypto').hash(strongest, content, 'buffer');
    const { Buffer } = require('buffer');
    if (!digests.some((match) => /** @type {NodeBuffer} */ (actual).equals(Buffer.from(match[2], 'base64'))))
      throw failed('integrity mismatch');
  }
  return body && new Body({ content });
}

let hasWarnedOfPatch = false;

/** The standard makes every other common method upper case. */
function warnOfLowerCasePatch() {
  if (hasWarnedOfPatch) return;
  hasWarnedOfPatch = true;
  const message =
    'Using `patch` is highly likely to result in a `405 Method Not Allowed`. `PATCH` is much more likely to succeed.';
  process.emitWarning(message, { code: 'UNDICI-FETCH-patch' });
}

/** @param {unknown} input @param {unknown} [init] */
async function fetch(input, init = undefined) {
  const request = /** @type {Outgoing} */ (stateOf(new Request(input, init)));
  if (request.method === 'patch') warnOfLowerCasePatch();
  if (request.followed?.aborted) throw request.followed.reason;
  const answer = isHttp(request.location)
    ? await fetchFromNetwork(request)
    : attempt(() => require('internal/fetch/local_urls').answerLocally(withoutFragment(request.location), request));
  if (request.integrity) answer.body = await verified(answer.body, request.integrity);
  const url = withoutFragment(request.location);
  if (!request.hasLeftOrigin || request.mode !== 'no-cors')
    return responseWith({ ...answer, type: request.hasLeftOrigin ? 'cors' : 'basic', url });
  await responseWith(answer).body?.cancel();
  return responseWith({ type: 'opaque', status: 0, headers: receivedHeaders([]), redirected: true, url });
}

module.exports = { fetch };
