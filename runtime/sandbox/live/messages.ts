/** Requests, responses and blobs. The head of each is laid out in `runtime/values/kinds.ts`. */
import { codedError } from '../../core/errors.ts';
import { ABORT, type Head } from '../../values/kinds.ts';
import { type Primitive, setOwn, tagOf } from '../../values/objects.ts';
import type { LiveDescription } from '../../values/references.ts';
import { notCloneable } from '../../values/refusals.ts';
import type { Live } from './index.ts';
import { readableOver } from './mirrors.ts';
import { bodySource } from './sources.ts';
import { checkedHref, headersFrom, textOfHeaders } from './text.ts';

/** Each with its default. Only those that differ cross. */
const REQUEST_OPTIONS = Object.entries({
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  referrer: 'about:client',
  referrerPolicy: '',
  integrity: '',
  keepalive: false,
}) as [keyof Request & keyof RequestInit, Primitive][];

const MAX_BLOB_READ_BYTES = 4 * 1024 * 1024;

/** So that a blob of the host's can come back without its bytes. */
const blobsByPort = new WeakMap<object, Blob>();

type Body = [form: 'stream' | undefined, port: number | undefined];

function wholeBodyOf(message: Request | Response): ReadableStream {
  async function pull(controller: ReadableStreamDefaultController): Promise<void> {
    controller.enqueue(new Uint8Array(await message.arrayBuffer()));
    controller.close();
  }
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

function describeBody({ ports }: Live, message: Request | Response, isBorrowed: boolean): Body {
  // Firefox gives a request no `body`.
  const { body = wholeBodyOf(message) } = message;
  if (body === null) return [undefined, undefined];
  if (message.bodyUsed || body.locked)
    throw codedError(TypeError, 'ERR_INVALID_STATE', `A ${tagOf(message)} whose body has been used cannot cross`);
  return ['stream', ports.offer(bodySource(body, isBorrowed))];
}

function makeBody(live: Live, [form, content]: Head, bytes: ArrayBuffer): string | ArrayBuffer | ReadableStream | null {
  if (form === 'text') return String(content);
  if (form === 'bytes') return bytes;
  return form === 'stream' ? readableOver(live.portOf(content)) : null;
}

/** A constructor gives a body of text a type, which this one may have been relieved of. */
function withoutImpliedType<T extends Request | Response>(message: T, head: Head, headers: string[][]): T {
  if (head[0] === 'text' && !headers.some(([name]) => name === 'content-type')) message.headers.delete('content-type');
  return message;
}

export function describeRequest(live: Live, request: Request): LiveDescription {
  const { url, method, headers, signal } = request;
  let options: Record<string, unknown> | undefined;
  for (const [name, usual] of REQUEST_OPTIONS) {
    const value = request[name];
    if (value !== usual && value !== undefined) options = { ...options, [name]: value };
  }
  // A request that is collected stops passing on the abort of the signal that it was given.
  live.link.keepWithCall(request);
  const body = method === 'GET' || method === 'HEAD' ? [undefined, undefined] : describeBody(live, request, true);
  const signalId = live.outcomes.offer(signal, false);
  const head = [...body, textOfHeaders(headers), url, method, options && JSON.stringify(options), signalId];
  return ['Request', head, signal.aborted ? [signal.reason] : []];
}

export function makeRequest(live: Live, head: Head, bytes: ArrayBuffer): Request {
  const [, , headerText, url, method, options, signalId] = head;
  if (head[0] === 'stream' && !('body' in Request.prototype))
    throw notCloneable('A Request with a stream for its body');
  const given = typeof options === 'string' ? JSON.parse(options) : {};
  const headers = headersFrom(headerText);
  const signal = signalId === undefined ? null : live.outcomes.signal(Number(signalId));
  const init: Record<string, unknown> = { method, headers, body: makeBody(live, head, bytes), duplex: 'half', signal };
  for (const [name, usual] of REQUEST_OPTIONS) if (typeof given?.[name] === typeof usual) init[name] = given[name];
  if (init.referrer) checkedHref(init.referrer);
  const request = new Request(checkedHref(url), init);
  if (signal !== null && signalId === 0) setOwn(request, ABORT, Reflect.get(signal, ABORT), false);
  return withoutImpliedType(request, head, headers);
}

export function describeResponse(live: Live, response: Response): LiveDescription {
  const { headers, status, statusText, url, type, redirected } = response;
  const body = describeBody(live, response, false);
  return ['Response', [...body, textOfHeaders(headers), url, status, statusText, type, redirected]];
}

export function makeResponse(live: Live, head: Head, bytes: ArrayBuffer): Response {
  const [, , headerText, url, status, statusText, type, redirected] = head;
  if (status === 0) return Response.error();
  const headers = headersFrom(headerText);
  const init = { status: Number(status), statusText: String(statusText), headers };
  const response = new Response(makeBody(live, head, bytes), init);
  // No constructor takes these.
  if (url !== '') setOwn(response, 'url', checkedHref(url), false);
  if (type === 'basic' || type === 'cors') setOwn(response, 'type', type, false);
  if (redirected === true) setOwn(response, 'redirected', true, false);
  return withoutImpliedType(response, head, headers);
}

/** Its bytes cross as they are read. It never changes, so a snapshot may keep it. */
export function describeBlob({ table }: Live, blob: Blob): LiveDescription {
  const read = async (start: unknown, end: unknown) =>
    blob.slice(Number(start), Math.min(Number(end), Number(start) + MAX_BLOB_READ_BYTES)).arrayBuffer();
  blobsByPort.set(read, blob);
  const { name, lastModified } = blob as Partial<File>;
  const runs = JSON.stringify([[table.toReference(read, undefined), 0, blob.size]]);
  return ['Blob', [undefined, runs, blob.type, name, lastModified]];
}

export function makeBlob({ table }: Live, [, runs, type, name, lastModified]: Head, bytes: ArrayBuffer): Blob {
  const parts = (JSON.parse(String(runs)) as number[][]).map(([port, start, end]) => {
    if (port === 0) return new Uint8Array(bytes).subarray(start, end);
    const blob = Number(port) < 0 ? blobsByPort.get(table.fromReference(Number(port), '')) : undefined;
    if (blob === undefined) throw notCloneable('#<Blob>');
    return blob.slice(start, end);
  });
  const ownSize = parts.reduce((size, part) => size + (part instanceof Uint8Array ? part.length : 0), 0);
  if (ownSize > bytes.byteLength) throw notCloneable('#<Blob>');
  const options = { type: String(type), lastModified: Number(lastModified) };
  return typeof name === 'string' ? new File(parts, name, options) : new Blob(parts, options);
}
