/** Values that are more than data: how the host makes one with known content, and reads whatever a guest gives it. */
import { setTimeout as sleep } from 'node:timers/promises';

const MOST_CHUNKS = 20;
const PATIENCE_MS = 20;

function streamOf(chunks) {
  const left = [...chunks];
  return new ReadableStream({
    pull: (controller) => (left.length ? controller.enqueue(left.shift()) : controller.close()),
  });
}

/** Gives a function that makes the same value each time, since most can be read only once. */
export function liveValue({ below, pick }) {
  const text = () => pick(['', 'a', 'é€😀', '\n', 'x'.repeat(300_000)]);
  const [texts, name, status] = [Array.from({ length: below(4) }, text), text(), pick([200, 404, 599])];
  const headers = Array.from({ length: below(4) }, () => [pick(['a', 'B', 'set-cookie']), pick(['é', 'a, b'])]);
  // Only once, since an empty value that is joined to another leaves a space at the end, which no header keeps.
  if (below(2) === 0) headers.push(['empty', '']);
  const body = pick([
    () => null,
    () => texts.join(''),
    () => new Blob(texts, { type: 'a/b' }),
    () => streamOf(texts.map((chunk) => Buffer.from(chunk))),
  ]);
  return pick([
    () => new URL(`https://é.test/${name}?${name}#${name}`.slice(0, 1000)),
    () => new Headers(headers),
    () => new File(texts, name, { lastModified: status }),
    () => new Request('http://a.test/', { method: 'POST', headers, body: body(), duplex: 'half', redirect: 'error' }),
    () => new Response(body(), { status, headers }),
    () => AbortSignal.abort(name),
    () => ({ promise: Promise.resolve(new Response(body())) }),
    () => streamOf(texts.map((chunk) => new Blob([chunk]))),
    async function* items() {
      yield* texts;
    },
    () => ({ [Symbol.asyncIterator]: () => streamOf(texts)[Symbol.asyncIterator](), status }),
  ]);
}

/** All that can be read of a value, as plain data. */
export async function contentOf(value, depth = 0) {
  if (Object(value) !== value || depth > 3) return Object(value) === value ? 'deep' : value;
  const inner = (part) => contentOf(part, depth + 1);
  if (value instanceof Promise) return ['promise', await value.then((part) => inner(part))];
  if (value instanceof URL) return ['URL', value.href];
  if (value instanceof Headers) return ['Headers', ...value];
  if (value instanceof Blob) return ['Blob', value.name, value.type, value.lastModified, await value.text()];
  if (value instanceof AbortSignal) return ['AbortSignal', await inner(value.reason)];
  if (value instanceof Request) return [value.url, value.method, value.redirect, ...value.headers, await value.text()];
  if (value instanceof Response) return [value.status, ...value.headers, await value.text()];
  if (value instanceof WritableStream) return streamOf([1, [2]]).pipeTo(value);
  const parts = [];
  for (const key of Object.keys(value).slice(0, 4)) parts.push(key, await inner(value[key]));
  if (Symbol.asyncIterator in value) {
    for await (const chunk of value) if (parts.push(await inner(chunk)) > MOST_CHUNKS) break;
  }
  return parts;
}

/** It may fail, or never end. What must not happen is that the host crashes. */
export function tryToRead(value) {
  return Promise.race([contentOf(value).catch(() => {}), sleep(PATIENCE_MS)]);
}
