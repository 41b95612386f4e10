import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const bytesOf = (text) => new TextEncoder().encode(text);
const aborted = (signal) =>
  new Promise((resolve) =>
    signal.aborted ? resolve(signal.reason) : signal.addEventListener('abort', () => resolve(signal.reason)),
  );

inBothModes('the classes of the web', ({ open, resultOf, failureOf }) => {
  test('a URL and headers cross both ways', async () => {
    const change = await (await open()).eval(`(url, headers) => {
      url.searchParams.set('from', url instanceof URL && headers instanceof Headers && headers.get('A'));
      headers.append('set-cookie', 'c=3');
      return [url, headers, url];
    }`);
    const given = new Headers([
      ['a', 'é'],
      ['set-cookie', 'b=2'],
      ['empty', ''],
    ]);
    const [url, headers, again] = await change(new URL('https://u:p@bücher.test:8/a b#c'), given);
    expect(url).toBeInstanceOf(URL);
    expect(again).toBe(url);
    expect(url.href).toBe('https://u:p@xn--bcher-kva.test:8/a%20b?from=%C3%A9#c');
    expect([...headers]).toEqual([...given, ['set-cookie', 'c=3']]);
  });

  test('so do blobs and files, whole, cut or joined', async () => {
    const edit = await (await open()).eval(`async (file) => [
      [file instanceof File, file.name, file.type, file.size, file.lastModified, await file.slice(1, 3).text()],
      file,
      new Blob(['<', '(', file.slice(2), ')'], { type: 'a/b' }),
    ]`);
    const [seen, same, joined] = await edit(new File(['abcd'], 'é.txt', { type: 'text/plain', lastModified: 5 }));
    expect(seen).toEqual([true, 'é.txt', 'text/plain', 4, 5, 'bc']);
    expect([same instanceof File, same.name, same.lastModified, await same.text()]).toEqual([true, 'é.txt', 5, 'abcd']);
    expect([joined.type, await joined.text()]).toEqual(['a/b', '<(cd)']);
  });

  test('a request goes in and a response comes out', async () => {
    const handle = await (await open()).eval(`async (request) => {
      const { url, method, redirect, headers } = request;
      const seen = [request instanceof Request, url, method, redirect, headers.get('x-a'), await request.clone().json()];
      return Response.json(seen, { status: 201, statusText: 'Made', headers: { 'x-b': await request.text() } });
    }`);
    const init = { method: 'PUT', headers: { 'x-a': '1' }, body: '{"b":2}', redirect: 'manual' };
    const response = await handle(new Request('http://a.test/b?c', init));
    expect(response).toBeInstanceOf(Response);
    expect([response.status, response.statusText, ...response.headers]).toEqual([
      201,
      'Made',
      ['content-type', 'application/json'],
      ['x-b', '{"b":2}'],
    ]);
    expect(await response.json()).toEqual([true, 'http://a.test/b?c', 'PUT', 'manual', '1', { b: 2 }]);
  });

  test('and the other way round', async () => {
    const upstream = async (request) =>
      new Response(`${request.method} ${request.url} ${request.cache} ${await request.text()}`, { status: 418 });
    const code = `const request = new Request('http://a.test/', { method: 'POST', body: 'é', cache: 'no-store' });
      const response = await upstream(request);
      [response instanceof Response, response.status, await response.text()]`;
    expect(await resultOf(code, { globals: { upstream } })).toEqual([true, 418, 'POST http://a.test/ no-store é']);
  });

  test.each([
    ['new Response(null, { status: 204 })', '', null],
    ['new Response("")', '', 'text/plain;charset=UTF-8'],
    ['new Response("é".repeat(1e5))', 'é'.repeat(1e5), 'text/plain;charset=UTF-8'],
    ['new Response(Buffer.from("abc").subarray(1))', 'bc', null],
    ['new Response(new Blob(["a", "b"], { type: "a/b" }))', 'ab', 'a/b'],
    ['new Response(new Response("moved").body)', 'moved', null],
    ['((response) => (response.headers.delete("content-type"), response))(new Response("a"))', 'a', null],
    ['new Response(require("stream").Readable.from(["a", "b"]))', 'ab', null],
    ['new Response(new Blob(["a"]).stream().pipeThrough(new TransformStream()))', 'a', null],
  ])('%s keeps its body, also as the value of a run', async (code, text, type) => {
    for (const response of [await (await open()).eval(code), await resultOf(code)])
      expect([await response.text(), response.headers.get('content-type')]).toEqual([text, type]);
  });

  test('a response keeps where it came from', async () => {
    const fetch = (url) => (url.endsWith('/a') ? Response.redirect('https://a.test/b') : new Response('b'));
    const response = await resultOf('fetch("https://a.test/a")', { net: ['a.test:443'], fetch });
    expect([response.url, response.redirected, await response.text()]).toEqual(['https://a.test/b', true, 'b']);
    expect((await resultOf('Response.error()')).type).toBe('error');
  });

  test('a body that has been used is refused', async () => {
    const used = new Response(bytesOf('a'));
    await used.text();
    const refusal = { code: 'ERR_INVALID_STATE', message: expect.stringContaining('body has been used') };
    expect(await failureOf('1', { globals: { used } })).toMatchObject(refusal);
    expect(await failureOf('const used = new Response("a"); await used.text(); used')).toMatchObject(refusal);
  });

  test("the host's signal aborts the guest's, however that is held", async () => {
    const box = await open();
    const { listen, heard, late } = await box.eval(`const heard = [], requests = []; ({
      listen(signal, request) {
        signal.addEventListener('abort', () => heard.push('listener'));
        AbortSignal.any([request.signal]).onabort = (event) => heard.push(event.target.reason.message);
      },
      late: (request) => (request && requests.push(request), requests.map(({ signal }) => signal.aborted)),
      heard: () => heard,
    })`);
    const controller = new AbortController();
    const requests = [0, 1].map(() => new Request('http://a.test/', controller));
    await listen(controller.signal, requests[0]);
    await box.eval('requests.push.bind(requests)').then((push) => push(requests[1]));
    controller.abort(new Error('why'));
    expect((await heard()).sort()).toEqual(['listener', 'why']);
    expect(await late(new Request('http://a.test/', controller))).toEqual([true, true]);
    expect(await (await box.eval('(signal) => signal.reason'))(AbortSignal.abort('early'))).toBe('early');
  });

  test("the guest's signal aborts the host's, and so does the end of the sandbox", async () => {
    const box = await open();
    const [first, second, request, early] = await box.eval(`const controllers = [0, 1].map(() => new AbortController());
      [...controllers.map(({ signal }) => signal), new Request('http://a.test/', controllers[0]), AbortSignal.abort(1)]`);
    expect([first.aborted, early.reason]).toEqual([false, 1]);
    await box.eval('controllers[0].abort("why")');
    expect([await aborted(first), await aborted(request.signal), second.aborted]).toEqual(['why', 'why', false]);
    await box.dispose();
    expect((await aborted(second)).code).toBe('ERR_MINIRT_DISPOSED');
  });

  test('a signal that never aborts keeps no run going, and no listener after it', async () => {
    const { signal } = new AbortController();
    const listeners = new Set();
    signal.addEventListener = (_, listener) => listeners.add(listener);
    signal.removeEventListener = (_, listener) => listeners.delete(listener);
    expect(await resultOf('signal.onabort = () => {}; signal.aborted', { globals: { signal } })).toBe(false);
    expect(listeners.size).toBe(0);
  });

  test('promises cross inside values', async () => {
    const box = await open();
    const relay = await box.eval(`({ good, bad }) => ({
      good: good.then((value) => value + 1),
      bad: bad.catch((error) => Promise.reject(new RangeError(error.message))),
      odd: Promise.resolve(new WeakMap()),
      never: (globalThis.kept = new Promise(() => {})),
      ignored: new Promise((_, reject) => setTimeout(reject, 0, new Error('nobody looks'))),
    })`);
    const { good, bad, odd, never } = await relay({ good: Promise.resolve(1), bad: Promise.reject(new Error('no')) });
    expect(await good).toBe(2);
    expect(await rejectionOf(bad)).toMatchObject({ name: 'RangeError', message: 'no' });
    expect((await rejectionOf(odd)).code).toBe('ERR_MINIRT_NOT_CLONEABLE');
    await box.dispose();
    expect((await rejectionOf(never)).code).toBe('ERR_MINIRT_DISPOSED');
  });

  test('thousands arrive, though the guest keeps none of them', async () => {
    const promises = await (await open()).eval('Array.from({ length: 1500 }, async (_, index) => index)');
    expect(await Promise.all(promises)).toEqual(Array.from({ length: 1500 }, (_, index) => index));
  });

  test('promises that never settle count as memory on the host', async () => {
    const box = await open({ limits: { memoryMb: 8 } });
    const more = await box.eval(
      'const all = []; () => Array.from({ length: 500 }, () => all[all.length] = new Promise(() => {}))',
    );
    const hoard = async () => {
      for (let round = 0; round < 10; round++) await more();
    };
    await rejectionOf(hoard());
    expect(await box.closed).toMatchObject({ code: 'ERR_MINIRT_MEMORY_LIMIT', origin: 'limit' });
  });

  test.each([
    'new Headers(Array.from({ length: 1e4 }, (_, index) => ["h" + index, ""]))',
    'new URL("http://a.test/" + "x".repeat(2e6))',
  ])('%s would take the host too long to parse', async (code) => {
    expect((await failureOf(code)).code).toBe('ERR_MINIRT_VALUE_TOO_LARGE');
  });

  test('a class that only looks like a URL gets no further than a URL would', async () => {
    const fake = (href) => `new (class { href = ${href}; get [Symbol.toStringTag]() { return 'URL'; } })()`;
    expect((await resultOf(fake('"http://a.test/"'))).host).toBe('a.test');
    expect((await failureOf(fake('"http:///" + "é".repeat(1e5)'))).code).toBe('ERR_MINIRT_NOT_CLONEABLE');
  });
});
