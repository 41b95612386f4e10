import { t } from '../runtime/core/codecs.ts';
import { byteLength, domainToASCII, domainToUnicode } from '../runtime/platform/native.ts';
import { affordPass } from './afford.ts';
import { type Env, op } from './env.ts';
import { formatQuery, parseQuery } from './query.ts';
import { without } from './text.ts';

const SETTABLE = [
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const;

/** The work of converting an international name grows with the square of its length. DNS allows 253 characters. */
const MAX_HOST_LENGTH = 4096;
/** Whatever a parser could take for the authority of a URL whose host is a domain name. */
const AUTHORITY = /^[\0- ]*(?:blob:[\0- ]*)?(?:(?:https?|wss?|ftp|file):|[/\\]{2})[/\\]*([^/\\?#]*)/i;
const NEVER_ESCAPED = /[\w!$%&()*+,./-]+/g;
const SMALL_TEXT = 4096;
const URL_NS_PER_BYTE = 10;

function hasHugeHost(env: Env, text: string): boolean {
  if (text.length <= MAX_HOST_LENGTH) return false;
  const authority = AUTHORITY.exec(without(env.budget, text, /[\t\n\r]+/g))?.[1] ?? '';
  return authority.length - authority.lastIndexOf('@') - 1 > MAX_HOST_LENGTH;
}

/** Percent-encoding makes three characters of a byte, and the host has the result as a URL, an `href` and parts. */
function affordEncoding(env: Env, text: string): void {
  if (text.length <= SMALL_TEXT) return;
  const bytes = byteLength(text, 'utf8');
  const fitsAtWorst = 9 * bytes <= env.budget.availableBytes;
  if (!fitsAtWorst) env.budget.require(3 * (bytes + 2 * byteLength(without(env.budget, text, NEVER_ESCAPED), 'utf8')));
  affordPass(env.budget, bytes, URL_NS_PER_BYTE);
}

function parse(env: Env, input: string, base?: string): URL | undefined {
  if (hasHugeHost(env, input) || hasHugeHost(env, base ?? '')) return undefined;
  affordEncoding(env, input);
  affordEncoding(env, base ?? '');
  try {
    return new URL(input, base);
  } catch {
    return undefined;
  }
}

/** One string crosses much faster than a list, and no part of a parsed URL can hold a line break. */
const partsOf = (url: URL): string =>
  `${url.href}\n${url.protocol}\n${url.username}\n${url.password}\n${url.hostname}\n${url.port}\n${url.pathname}\n${url.search}\n${url.hash}`;

export const url = {
  /** Undefined if the input is not a URL. */
  parse: op.pure([t.string, t.optional(t.string)], t.optional(t.string), (env, input, base) => {
    const parsed = parse(env, input, base);
    return parsed && partsOf(parsed);
  }),
  origin: op.pure([t.string], t.string, (env, href) => parse(env, href)?.origin ?? 'null'),
  /** Undefined if nothing changes. */
  update: op.pure([t.string, t.oneOf(...SETTABLE), t.string], t.optional(t.string), (env, href, part, value) => {
    const parsed = parse(env, href);
    // Node aborts if a setter cannot parse the URL's own `href` again, and a few odd hosts do not survive that.
    if (parsed?.href !== href || (part.startsWith('host') && value.length > MAX_HOST_LENGTH)) return undefined;
    affordEncoding(env, value);
    parsed[part] = value;
    return partsOf(parsed);
  }),

  parseQuery: op.pure([t.string], t.array(t.string), (env, query) => parseQuery(env.budget, query)),
  formatQuery: op.pure([t.array(t.string)], t.string, (env, list) => formatQuery(env.budget, list)),

  domainToASCII: op.pure([t.string], t.string, (_, name) => (name.length > MAX_HOST_LENGTH ? '' : domainToASCII(name))),
  domainToUnicode: op.pure([t.string], t.string, (_, name) =>
    name.length > MAX_HOST_LENGTH ? '' : domainToUnicode(name),
  ),
};
