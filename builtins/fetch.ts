/** One hop of `fetch` at a time, so that every redirect comes back through the policy. */
import { t } from '../runtime/core/codecs.ts';
import { codedError } from '../runtime/core/errors.ts';
import { type HopHead, type HopRequest, hopFailure, lengthMismatch } from '../runtime/http/hop.ts';
import { checkName } from '../runtime/policy/network.ts';
import { type Env, op } from './env.ts';
import { Exchange } from './fetch-exchange.ts';

const MAX_HEAD_BYTES = 1024 * 1024;

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
/** The transport writes these. With them a guest could reach another site on the same address, or split a request. */
const RESERVED_HEADER = /^(connection|content-length|host)$/i;
const REFUSED_HEADER = /^(keep-alive|transfer-encoding|upgrade)$/i;
/** TRACE would echo the credentials that an embedder adds, and CONNECT opens a tunnel. */
const FORBIDDEN_METHOD = /^(connect|trace|track)$/i;

const invalid = (message: string) => codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);

const requestCodec = t.record({
  url: t.string,
  method: t.string,
  headers: t.array(t.array(t.string)),
  body: t.optional(t.bytes),
  isStreamed: t.boolean,
  length: t.optional(t.integer),
  isInsecure: t.boolean,
});

function headersToSend(given: string[][]): HopRequest['headers'] {
  return given.flatMap(([name = '', value = '']) => {
    if (REFUSED_HEADER.test(name)) throw hopFailure('InvalidArgumentError', `invalid ${name.toLowerCase()} header`);
    if (name.toLowerCase() === 'expect') throw hopFailure('NotSupportedError', 'expect header not supported');
    if (/^connection:close$/i.test(`${name}:${value}`)) return [['connection', 'close']];
    return RESERVED_HEADER.test(name) ? [] : [[name, value]];
  });
}

export type GivenRequest = ReturnType<typeof requestCodec.parse>;

export function openExchange(env: Env, given: GivenRequest): Exchange {
  const headBytes = given.headers.flat().reduce((total, text) => total + text.length + 2, given.url.length);
  if (headBytes + given.method.length > MAX_HEAD_BYTES)
    throw invalid('The URL and headers of a request are limited to 1 MiB');
  const url = new URL(given.url);
  if (!/^https?:$/.test(url.protocol) || url.username !== '' || url.password !== '') throw invalid('unknown scheme');
  if (!TOKEN.test(given.method) || FORBIDDEN_METHOD.test(given.method)) throw invalid('The method is not allowed');
  checkName(env, url.hostname, Number(url.port || (url.protocol === 'https:' ? 443 : 80)));
  if (given.body !== undefined && (given.length ?? given.body.length) !== given.body.length) throw lengthMismatch();
  url.hash = '';
  const request: HopRequest = {
    url: url.href,
    method: given.method,
    headers: headersToSend(given.headers),
    body: given.isStreamed ? 'streamed' : given.body,
    length: given.isStreamed && Number(given.length) >= 0 ? given.length : undefined,
    isInsecure: given.isInsecure,
  };
  return new Exchange(env, request, headBytes);
}

const exchangeOf = (env: Env, id: number) => env.resources.get(id, Exchange);
const bodyPart = t.data<{ chunk: Uint8Array | undefined; isLast: boolean }>();

export const fetch = {
  open: op.acts([requestCodec], t.uint32, (env, given) => env.resources.add(openExchange(env, given))),
  write: op.acts([t.uint32, t.optional(t.bytes)], t.boolean, undefined, (env, id, chunk) =>
    exchangeOf(env, id).write(chunk),
  ),
  head: op.reads([t.uint32], t.data<HopHead>(), undefined, (env, id) => exchangeOf(env, id).head()),
  /** Called at once, it gives what has arrived. As a request, it waits for something. */
  read: op.reads(
    [t.uint32],
    bodyPart,
    (env, id) => exchangeOf(env, id).take(),
    (env, id) => exchangeOf(env, id).read(),
  ),
};
