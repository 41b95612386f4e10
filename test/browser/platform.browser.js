import { expect, inject, test, vi } from 'vitest';
import { createSandbox, run as runOnWorker } from '../../dist/index.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const net = [location.host];
const env = { BASE: `${location.origin}/endpoints` };

test('the page is as isolated as the project says', () => expect(crossOriginIsolated).toBe(inject('isIsolated')));

test.runIf(inject('isIsolated'))('an abort stops a cell that spins on a worker', async () => {
  const controller = new AbortController();
  const box = await createSandbox({ limits: { timeMs: Infinity }, globals: { abort: () => controller.abort() } });
  await box.run('let n = 1');
  expect((await rejectionOf(box.run('n = 2; abort(); for (;;);', { signal: controller.signal }))).name).toBe(
    'AbortError',
  );
  expect((await box.run('n')).value).toBe(1);
  await box.dispose();
});

inBothModes('in a browser', ({ thread, resultOf, failureOf, open }) => {
  test('every built-in module loads', async () => {
    const code = `require('module').builtinModules.flatMap((name) => {
      try { require(name); return []; } catch (error) { return name + ': ' + error.message; } })`;
    expect(await resultOf(code)).toEqual([]);
  });

  test('a hot pattern is compiled', async () => {
    // The interpreter would keep a choice for each character, which is more memory than this guest has.
    const code = "/^a*b$/.test('a'.repeat(4e6) + 'b')";
    expect(await resultOf(code, { limits: { memoryMb: 24 } })).toBe(true);
  });

  test('hot code is compiled', async () => {
    const box = await open({ jit: 'failing' });
    expect(await box.eval('let sum = 0; for (let at = 0; at < 1e5; at++) sum += { at }.at / 2; sum')).toBe(
      2_499_975_000,
    );
  });

  test('files, modules, streams, gzip and hashes work together', async () => {
    const files = {
      'text.cjs': 'exports.text = "é".repeat(100000)',
      'main.mts': `import { createHash } from 'node:crypto'; import fs from 'node:fs'; import zlib from 'node:zlib';
        import { pipeline } from 'node:stream/promises'; import { text } from './text.cjs';
        await pipeline([text], zlib.createGzip(), fs.createWriteStream('a.gz'));
        const bytes: Buffer = zlib.gunzipSync(fs.readFileSync('a.gz'));
        console.log(createHash('sha256').update(bytes).digest('hex'));`,
    };
    const box = await open({ files });
    const text = 'é'.repeat(100_000);
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text)));
    const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
    expect(await box.runFile('main.mts')).toEqual({ exitCode: 0, stdout: `${hex}\n`, stderr: '' });
    const gzipped = new Blob([await box.fs.readFile('a.gz')]).stream();
    expect(await new Response(gzipped.pipeThrough(new DecompressionStream('gzip'))).text()).toBe(text);
  });

  test.each([
    ['new Intl.NumberFormat("de-DE").format(1234.5)', '1.234,5'],
    ['new Date(0).toLocaleDateString()', '1/1/1970'],
    ['require("url").domainToUnicode(new URL("http://bücher.example").host)', 'bücher.example'],
    ['require("url").domainToASCII("a b")', ''],
    ['/^[\\da-f]{8}-[\\da-f]{4}-4[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}$/.test(crypto.randomUUID())', true],
    ['require("crypto").randomBytes(200000).subarray(-32).some(Boolean)', true],
    ['require("crypto").timingSafeEqual(Buffer.from("ab"), Buffer.from("ac"))', false],
    ['(await crypto.subtle.digest("SHA-1", new Uint8Array())).byteLength', 20],
    ['new TextDecoder("shift_jis").decode(Uint8Array.of(0x82, 0xa0))', 'あ'],
    ['Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)', 'timed-out'],
    [
      'require("fs").writeFileSync("a", Buffer.from("€").toString("base64")); require("fs").readFileSync("a", "latin1")',
      '4oKs',
    ],
  ])('%s', async (code, value) => expect(await resultOf(code)).toBe(value));

  test.each([
    ['require("child_process").execSync("true")', { childProcess: true }],
    [
      'await new Promise((_, reject) => require("net").connect(9, "127.0.0.1").on("error", reject))',
      { net: ['127.0.0.1:9'] },
    ],
    ['await require("dns").promises.lookup("localhost")', { net: ['localhost'] }],
    ['require("crypto").createCipheriv("aes-128-ecb", Buffer.alloc(16), null)', {}],
    ['require("fs").writeFileSync("a.node", ""); require("./a.node")', { addons: true }],
    ['require("zlib").brotliCompressSync("a")', {}],
    ['1', { mounts: { '/host': { from: '.' } } }],
  ])('%s needs a real machine, given %j', async (code, options) => {
    expect((await failureOf(code, options)).code).toBe('ERR_MINIRT_UNSUPPORTED');
  });

  test("fetch has nothing of the page's cookies, address or cache", async () => {
    await cookieStore.set('session', 'secret');
    expect(await (await fetch(`${env.BASE}/cacheable`)).text()).toContain('secret');
    const code = `const get = (path) => fetch(process.env.BASE + path, { credentials: 'include', headers: { cookie: 'a=1' } });
      await get('/set-cookie');
      const { headers } = await (await get('/echo')).json();
      [headers.cookie, headers.referer, await (await get('/cacheable')).text()]`;
    expect(await resultOf(code, { net, env })).toEqual([undefined, undefined, 'anonymous']);
    expect(document.cookie).not.toContain('planted');
  });

  test('fetch sends a streamed body', async () => {
    const code = `const init = { method: 'POST', body: new Blob(['a', 'b']).stream(), duplex: 'half' };
      (await fetch(process.env.BASE + '/echo', init)).json()`;
    expect(await resultOf(code, { net, env })).toMatchObject({ method: 'POST', body: 'ab' });
  });

  test('the fetch and lookup options stand in for the network', async () => {
    const options = { net: ['localhost'], fetch: (url) => new Response(url), lookup: () => ['127.0.0.1'] };
    const code = `[await (await fetch('http://localhost/a')).text(), (await require('dns').promises.lookup('localhost')).address]`;
    expect(await resultOf(code, options)).toEqual(['http://localhost/a', '127.0.0.1']);
  });

  test('fetch needs the net option, and follows no redirect unchecked', async () => {
    const causeOf = (path, options) =>
      resultOf(`fetch(process.env.BASE + '${path}').catch((e) => e.cause?.code ?? e.code)`, options);
    const followed = async () => Number(await (await fetch(`${env.BASE}/target`)).text());
    expect(await causeOf('/echo', { env })).toBe('ERR_ACCESS_DENIED');
    const before = await followed();
    expect(await causeOf('/redirect', { net, env })).toBe('ERR_MINIRT_UNSUPPORTED');
    expect(await followed()).toBe(before + 1);
  });

  test('a host function is synchronous only where the guest can wait for it', async () => {
    const globals = { add: (a, b) => a + b };
    const isAsync = thread === 'worker' && !crossOriginIsolated;
    expect(await resultOf('[add(1, 2) instanceof Promise, await add(1, 2)]', { globals })).toEqual([isAsync, 3]);
  });

  test('a guest can catch endless recursion', async () => {
    const code = 'let depth = 0; const f = () => f(depth++) + 1; try { f(); } catch (error) { [error.name, depth]; }';
    const [name, depth] = await resultOf(code);
    expect([name, depth > 400]).toEqual(['RangeError', true]);
  });
});

test('a spinning guest is stopped, with its output, and the others go on', async () => {
  const neighbours = await Promise.all([1, 2, 3].map((n) => createSandbox({ globals: { n } })));
  const controller = new AbortController();
  const options = { signal: controller.signal, onStdout: () => controller.abort(), limits: { timeMs: Infinity } };
  const error = await rejectionOf(runOnWorker('console.log("spinning"); for (;;);', options));
  expect(error).toMatchObject({ name: 'AbortError', stdout: 'spinning\n' });
  expect(await Promise.all(neighbours.map((box) => box.eval('n')))).toEqual([1, 2, 3]);
  await Promise.all(neighbours.map((box) => box.dispose()));
});

test('guests that spin hold up neither the page nor new runs', async () => {
  const controller = new AbortController();
  const spin = () => rejectionOf(runOnWorker('for (;;);', { signal: controller.signal, limits: { timeMs: Infinity } }));
  const spinners = [spin(), spin()];
  const results = await Promise.all(Array.from({ length: 50 }, (_, n) => runOnWorker(`${n}`)));
  controller.abort();
  expect(results.map(({ value }) => value)).toEqual(results.map((_, n) => n));
  expect((await Promise.all(spinners)).map(({ name }) => name)).toEqual(['AbortError', 'AbortError']);
});

test('runs can be stopped while they wait for a worker', async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal };
  const runs = Array.from({ length: 20 }, () => rejectionOf(runOnWorker('setInterval(() => {}, 5)', options)));
  controller.abort();
  expect(new Set((await Promise.all(runs)).map(({ name }) => name))).toEqual(new Set(['AbortError']));
});

test.skipIf(crossOriginIsolated)('a worker that stops answering is terminated', async () => {
  const box = await createSandbox({ limits: { timeMs: 200 } });
  await box.eval('1');
  const deaf = vi.spyOn(Worker.prototype, 'postMessage').mockReturnValue();
  const error = await rejectionOf(box.eval('1'));
  deaf.mockRestore();
  expect([error.code, (await runOnWorker('2')).value]).toEqual(['ERR_MINIRT_TIME_LIMIT', 2]);
});
