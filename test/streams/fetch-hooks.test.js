import { expect, test, vi } from 'vitest';
import { inBothModes } from '../support/sandbox.js';
import { serve } from './servers.js';

const causeOf = (url) =>
  `await fetch('${url}').then(() => 'answered', ({ cause }) => ({ ...cause, message: cause.message }))`;

inBothModes('the fetch option', ({ resultOf, open }) => {
  const net = ['api.test'];

  test('adds credentials that the guest never sees', async () => {
    const port = await serve((request, response) => response.end(String(request.headers.authorization === 'secret')));
    const withKey = (url, init) => {
      init.headers.set('authorization', 'secret');
      return fetch(url.replace('api.test', `127.0.0.1:${port}`), init);
    };
    const code = `const request = new Request('http://api.test/'); const response = await fetch(request);
      [await response.text(), response.url, [...request.headers]]`;
    expect(await resultOf(code, { net, fetch: withKey })).toEqual(['true', 'http://api.test/', []]);
  });

  test('streams both bodies', async () => {
    const code = `const body = ReadableStream.from(['a', 'b']).pipeThrough(new TextEncoderStream());
      await (await fetch('http://api.test/', { method: 'POST', body, duplex: 'half' })).text()`;
    expect(await resultOf(code, { net, fetch: (_url, { body }) => new Response(body) })).toBe('ab');
  });

  test('is not called for a redirect to an unlisted host', async () => {
    const mock = vi.fn(() => Response.redirect('http://other.test/', 302));
    expect(await resultOf(causeOf('http://api.test/'), { net, fetch: mock })).toMatchObject({
      code: 'ERR_ACCESS_DENIED',
    });
    expect(mock.mock.calls.map(([url]) => url)).toEqual(['http://api.test/']);
  });

  test('passes on only the message and code of a failure', async () => {
    const failing = () => Promise.reject(Object.assign(new Error('down'), { code: 'E_DOWN', key: 'secret' }));
    expect(await resultOf(causeOf('http://api.test/'), { net, fetch: failing })).toEqual({
      message: 'down',
      code: 'E_DOWN',
    });
  });

  test('is aborted when the sandbox ends', async () => {
    const hanging = vi.fn(() => new Promise(() => {}));
    const box = await open({ net, fetch: hanging });
    await box.eval(`void fetch('http://api.test/')`);
    await vi.waitUntil(() => hanging.mock.calls.length > 0);
    await box.dispose();
    expect(hanging.mock.calls[0][1].signal.aborted).toBe(true);
  });
});

inBothModes('the lookup option', ({ resultOf }) => {
  test('serves fetch and dns.lookup', async () => {
    const port = await serve((request, response) => response.end(request.headers.host));
    const code = `[await (await fetch('http://api.test:${port}/')).text(), await require('dns/promises').lookup('api.test')]`;
    expect(await resultOf(code, { net: ['api.test', '127.0.0.1'], lookup: () => ['127.0.0.1'] })).toEqual([
      `api.test:${port}`,
      { address: '127.0.0.1', family: 4 },
    ]);
  });

  test.each([
    ['no address', async () => [], 'ENOTFOUND'],
    ['an unlisted loopback address', () => ['127.0.0.1'], 'ERR_ACCESS_DENIED'],
    ['something other than a list', () => '127.0.0.1', 'ERR_INVALID_RETURN_VALUE'],
  ])('fails a request if it gives %s', async (_what, lookup, code) => {
    const port = await serve((_request, response) => response.end());
    expect(await resultOf(causeOf(`http://api.test:${port}/`), { net: ['api.test'], lookup })).toMatchObject({ code });
  });
});
