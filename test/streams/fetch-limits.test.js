import { once } from 'node:events';
import { pipeline } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { inBothModes } from '../support/sandbox.js';
import { serve } from './servers.js';

const MEGABYTE = Buffer.alloc(2 ** 20);
const COUNT_BYTES = 'let size = 0; for await (const chunk of (await fetch(url)).body) size += chunk.length; size';

function* megabytes(count) {
  for (let index = 0; index < count; index++) yield MEGABYTE;
}
const sending = (count) => (_request, response) => pipeline(megabytes(count), response, () => {});

async function optionsFor(handler, limits) {
  const url = `http://127.0.0.1:${await serve(handler)}/`;
  return { net: ['127.0.0.1'], globals: { url }, limits: { memoryMb: 16, timeMs: 60_000, ...limits } };
}

inBothModes('the limits of fetch', ({ resultOf, failureOf, open }) => {
  test('a download larger than memory streams', async () => {
    expect(await resultOf(COUNT_BYTES, await optionsFor(sending(40)))).toBe(40 * MEGABYTE.length);
  });

  test('an upload larger than memory streams', async () => {
    const countBytes = async (request, response) =>
      response.end(`${await request.reduce((size, chunk) => size + chunk.length, 0)}`);
    const code = `async function* body() { for (let count = 0; count < 40; count++) yield new Uint8Array(2 ** 20); }
      await (await fetch(url, { method: 'POST', body: body(), duplex: 'half' })).json()`;
    expect(await resultOf(code, await optionsFor(countBytes))).toBe(40 * MEGABYTE.length);
  });

  test('an endless body that is read whole stops at the memory limit', async () => {
    const error = await failureOf('await (await fetch(url)).text()', await optionsFor(sending(Infinity)));
    expect(error.code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  test('a compressed body swells only as far as it is read', async () => {
    const bomb = Buffer.concat(new Array(32).fill(gzipSync(MEGABYTE)));
    const options = await optionsFor((_request, response) => response.setHeader('content-encoding', 'gzip').end(bomb));
    expect(await resultOf(COUNT_BYTES, options)).toBe(32 * MEGABYTE.length);
    expect((await failureOf('await (await fetch(url)).bytes()', options)).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  test('requests under way count as handles', async () => {
    const code = `await Promise.race([1, 2, 3].map(() => fetch(url))).catch((error) => error.cause.code)`;
    const box = await open(await optionsFor(() => {}, { handles: 2 }));
    expect(await box.eval(code)).toBe('EMFILE');
  });

  test.each(['status', 'body.locked'])('responses dropped after reading only %s are let go', async (member) => {
    const code = `let count = 0; for (; count < 20; count++) (await fetch(url)).${member}; count`;
    expect(await resultOf(code, await optionsFor(sending(Infinity), { handles: 8 }))).toBe(20);
  });

  test('a silent server cannot hold a call past the time limit', async () => {
    const options = await optionsFor(() => {}, { timeMs: 200 });
    expect((await failureOf('await fetch(url)', options)).code).toBe('ERR_MINIRT_TIME_LIMIT');
  });

  test.each([
    ['an idle connection', (response) => response.end()],
    ['a download', (response) => response.write('start')],
  ])('the end of a sandbox closes %s', async (_what, answer) => {
    const handler = vi.fn((_request, response) => answer(response));
    const box = await open(await optionsFor(handler));
    await box.eval('globalThis.kept = await fetch(url); 0');
    const { socket } = handler.mock.calls[0][0];
    await Promise.all([once(socket, 'close').catch(() => {}), box.dispose()]);
    expect(socket.destroyed).toBe(true);
  });
});
