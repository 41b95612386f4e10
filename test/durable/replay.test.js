import { generateKeyPairSync } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import zlib, { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createSandbox, pause, resume, run } from '../../dist/index.js';
import { folderWith } from '../support/folder.js';
import { rejectionOf } from '../support/sandbox.js';
import { answer } from './support.js';

const start = (code, options) => run(code, { durable: true, ...options, globals: { ask: pause, ...options?.globals } });

/** The host hears the value of `code` at the pause, and the replay must come to the same. */
async function replayed(code, options, laterOptions = options) {
  const first = await start(`const value = await (async () => { ${code} })(); await ask(value); value`, options);
  const { value } = await answer(first, 1, laterOptions);
  expect(value).toEqual(first.paused[0].detail);
  return value;
}

describe('what comes out the same', () => {
  test('the clocks, which go on while the program computes', async () => {
    const code = `const [since, start] = [performance.now(), Date.now()]; let spins = 0;
      while (Date.now() < start + 20) spins++;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
      return [performance.now() - since, start, spins, Date(), process.uptime(), process.hrtime(), performance.timeOrigin,
        performance.mark('a').startTime, new Event('a').timeStamp, new File([], 'a').lastModified]`;
    const before = Date.now();
    const [elapsed, time] = await replayed(code, {}, { jit: false });
    expect(elapsed).toBeGreaterThanOrEqual(44);
    expect(time).toBeGreaterThanOrEqual(before - 2);
  });

  test('a timer counts from when it was started, however long the program had computed unseen', async () => {
    const code = `const start = Date.now(); require('crypto').pbkdf2Sync('a', 'b', 1e5, 32, 'sha512');
      const waited = new Promise((resolve) => setTimeout(resolve, 10));
      const computed = Date.now() - start; await waited; return Date.now() - start - computed`;
    expect(await replayed(code)).toBeGreaterThanOrEqual(1);
  });

  test('random values of every kind', async () => {
    const code = `const { randomBytes, randomInt, randomUUID, hash } = require('crypto');
      return [Math.random(), randomInt(1e12), randomUUID(), crypto.getRandomValues(new Uint32Array(2)),
        hash('sha1', randomBytes(200_000)), require('fs').mkdtempSync('/tmp/'),
        require('vm').runInNewContext('Math.random()'), require('vm').runInNewContext('Math.random()')]`;
    const [one, other] = [await replayed(code), await replayed(code)];
    for (const [index, value] of one.entries()) expect(value).not.toEqual(other[index]);
    expect(one[6]).not.toBe(one[7]);
  });

  test('signatures and padding, which OpenSSL makes by chance', async () => {
    const pem = (type, options) =>
      generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem' });
    const globals = { ec: pem('ec', { namedCurve: 'P-256' }), rsa: pem('rsa', { modulusLength: 1024 }) };
    const code = `const { sign, verify, createSign, publicEncrypt, scrypt } = require('crypto');
      const later = (work, ...args) => require('util').promisify(work)(...args);
      const made = [sign('sha256', Buffer.from('a'), ec), await later(sign, 'sha256', Buffer.from('a'), ec)];
      return [made.every((one) => verify('sha256', Buffer.from('a'), ec, one)), made, createSign('sha256').update('a').sign(ec, 'hex'),
        publicEncrypt(rsa, Buffer.from('a')), await Promise.race([later(scrypt, 'a', 'b', 8, { N: 16 }), new Promise((r) => setImmediate(r))])]`;
    expect((await replayed(code, { globals, limits: { timeMs: Infinity } }))[0]).toBe(true);
  });

  test("Intl's answers, on a host with other locale data", async () => {
    const code =
      "return [new Date(0).toLocaleTimeString('en-GB', { timeStyle: 'short' }), new Intl.ListFormat('en').format(['a', 'b'])]";
    const first = await start(`const value = (() => { ${code} })(); await ask(value); value`, { thread: 'inline' });
    const other = vi.spyOn(Intl.ListFormat.prototype, 'format').mockReturnValue('a & b');
    onTestFinished(() => other.mockRestore());
    expect((await run(code, { thread: 'inline' })).value[1]).toBe('a & b');
    expect((await answer(first, 1, { thread: 'inline' })).value).toEqual(['00:00', 'a and b']);
  });

  test('compressed bytes, on a host that would make others', async () => {
    const options = { thread: 'inline' };
    const begin = `const zlib = require('zlib'), text = 'ab'.repeat(5000), gzip = zlib.createGzip({ chunkSize: 64 });
      const whole = require('stream/consumers').buffer(gzip); gzip.write(text); await new Promise((r) => gzip.flush(r));`;
    const end = 'gzip.end(text); const value = [await whole, zlib.gzipSync(text), zlib.gzipSync(text, { level: 1 })];';
    const finished = await start(
      `${begin} ${end} await ask(value); [...value, zlib.gzipSync('cd'.repeat(500))]`,
      options,
    );
    const unfinished = await start(`${begin} await ask(); ${end} value[0]`, options);
    expect(gunzipSync((await answer(unfinished, 1, options)).value)).toHaveLength(20_000);
    const { Gzip } = zlib;
    onTestFinished(() => void Object.assign(zlib, { Gzip }));
    zlib.Gzip = new Proxy(Gzip, { construct: (_, [given]) => new Gzip({ ...given, level: 0 }) });
    const { value } = await answer(finished, 1, options);
    expect(value.pop().length).toBeGreaterThan(1000);
    expect(value).toEqual(finished.paused[0].detail);
    expect(value.map((bytes) => gunzipSync(bytes).length)).toEqual([20_000, 10_000, 10_000]);
    expect((await rejectionOf(answer(unfinished, 1, options))).message).toMatch(
      /flushed a compressor and not finished/,
    );
  });

  test('where timers and answers fall among its own I/O, however many rounds of the loop that takes', async () => {
    // The limit stands for a version of `lib` that takes more rounds for one call.
    const code = `const rounds = require('v8').getHeapStatistics().heap_size_limit > 1e8 ? 1 : 3, seen = [];
      let done = 0; const timer = setInterval(() => seen.push(done), 1); later().then(() => seen.push(-done));
      while (done < 1500) {
        for (let round = 0; round < rounds; round++) await require('fs').promises.stat('/');
        if (++done % 7 === 0) note(crypto.randomUUID());
      }
      clearInterval(timer); return seen`;
    const globals = { ask: pause, note() {}, later: async () => {} };
    const versions = [{ globals }, { globals, limits: { memoryMb: 32 } }];
    expect((await replayed(code, ...versions)).length).toBeGreaterThan(1);
    expect((await replayed(code, ...versions.reverse())).length).toBeGreaterThan(1);
  });

  test("stacks, which have none of `lib`'s frames and as many of the program's as ever", async () => {
    const code = `const places = ({ stack }) => stack.split('\\n').slice(1).map((line) => /\\[eval\\]:\\d+|$/.exec(line)[0]);
      const deep = (n) => (n === 0 ? require('fs').readFileSync('none') : [n - 1].map(deep));
      try { deep(20) } catch (error) { return [places(error), await fail().catch(places)] }`;
    const [thrown, rejected] = await replayed(code, { globals: { fail: () => Promise.reject(new Error('no')) } });
    expect(thrown).toEqual(Array(10).fill('[eval]:2'));
    expect(rejected[0]).toBe('[eval]:3');
    expect(rejected).not.toContain('');
  });

  test('figures of memory and time', () =>
    replayed(
      "return [process.memoryUsage(), process.cpuUsage(), process.cpuUsage(), require('v8').getHeapStatistics().used_heap_size]",
      {},
      { jit: false },
    ));

  test('weak references, which never let go', async () => {
    const code = `let calls = 0; const registry = new FinalizationRegistry(() => calls++); registry.register({}, 1);
      const references = [new WeakRef({}), require('vm').runInNewContext('new WeakRef({})')];
      await new Promise(setImmediate);
      for (let index = 0; index < 5e4; index++) { const cycle = [index]; cycle.push(cycle); }
      await new Promise(setImmediate);
      return [calls, references.map((reference) => typeof reference.deref()), references[0].constructor === WeakRef]`;
    expect(await replayed(code)).toEqual([0, ['object', 'object'], true]);
  });

  test('files, open ones too, with SQLite, WebAssembly, streams, compression and ports', async () => {
    const code = `const fs = require('fs'); const fd = fs.openSync('open.txt', 'w'); fs.writeSync(fd, 'before ');
      const db = new (require('node:sqlite').DatabaseSync)('a.db');
      db.exec("create table t as select random() % 1e9 as n, datetime('now', 'subsec') as at");
      await require('stream/promises').pipeline([String(Math.random())], require('zlib').createGzip(), fs.createWriteStream('a.gz'));
      const { port1, port2 } = new MessageChannel(); port1.postMessage(Date.now());
      const posted = await new Promise((resolve) => port2.once('message', resolve)); port2.close();
      const memory = new WebAssembly.Memory({ initial: 1 }); crypto.getRandomValues(new Uint8Array(memory.buffer, 0, 4));
      const look = () => [{ ...db.prepare('select * from t').get() }, fs.readFileSync('a.gz'), fs.statSync('a.gz').mtimeMs,
        fs.statSync('/tmp').birthtimeMs, posted, new Int32Array(memory.buffer)[0]];
      await ask(look()); fs.writeSync(fd, 'after'); [look(), fs.readFileSync('open.txt', 'utf8')]`;
    const first = await start(code);
    expect((await answer(first, 1)).value).toEqual([first.paused[0].detail, 'before after']);
  });
});

describe('fetch', () => {
  async function serve() {
    const requests = [];
    const server = createServer(async (request, response) => {
      let size = 0;
      for await (const chunk of request) size += chunk.length;
      requests.push(`${request.method} ${request.url}`);
      if (request.url === '/moved') response.writeHead(302, { location: '/zipped' }).end();
      else if (request.url === '/zipped') response.setHeader('content-encoding', 'gzip').end(gzipSync('unzipped'));
      else if (request.url === '/large') response.end(Buffer.alloc(1_500_000, 'x'));
      else if (request.url === '/broken') response.write('part', () => response.destroy());
      else if (request.url === '/endless') response.write('first');
      else response.setHeader('x-size', size).end(`${Math.random()}`);
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close().closeAllConnections());
    const host = `127.0.0.1:${server.address().port}`;
    return { requests, options: { net: [host], env: { BASE: `http://${host}` } } };
  }

  test('is not sent again, and a replay needs no grant for it', async () => {
    const { requests, options } = await serve();
    const code = `const get = (path, init) => fetch(process.env.BASE + path, init);
      const form = new FormData(); form.set('a', 'b');
      const streamed = await get('/streamed', { method: 'PUT', body: new Blob(['abc']).stream(), duplex: 'half' });
      const reader = (await get('/endless')).body.getReader(); const { value } = await reader.read(); await reader.cancel();
      const aborter = new AbortController(); const endless = await get('/endless', { signal: aborter.signal }); aborter.abort();
      return [await (await get('/moved')).text(), streamed.headers.get('x-size'), value.length, await endless.text().catch((e) => e.name),
        await get('/broken').then((r) => r.text()).catch((e) => e.name), await fetch('http://127.0.0.1:2/').catch((e) => e.cause.code),
        await (await get('/form', { method: 'POST', body: form })).text()]`;
    const value = await replayed(code, options, {});
    expect(value.slice(0, -1)).toEqual(['unzipped', '3', 5, 'AbortError', 'TypeError', 'ERR_ACCESS_DENIED']);
    expect(requests.join()).toBe(
      'PUT /streamed,GET /endless,GET /endless,GET /moved,GET /zipped,GET /broken,POST /form',
    );
  });

  test('a body can be read after the pause', async () => {
    const { requests, options } = await serve();
    const first = await start(
      "const r = await fetch(process.env.BASE + '/large'); await ask(); (await r.text()).length",
      options,
    );
    expect((await answer(first, 1)).value).toBe(1_500_000);
    expect(requests).toHaveLength(1);
    expect(first.state.length).toBeLessThan(1_510_000);
  });
});

describe('mounts', () => {
  const files = { 'limit.json': '100', 'lib/rule.js': 'module.exports = 1', 'unread.txt': '' };
  const code = `const fs = require('fs'); await ask(require('/data/limit.json'), require('/data/lib/rule.js'));
    const found = [fs.existsSync('/data/extra'), fs.readdirSync('/data/lib')]; await ask(); await effect(); found`;
  const changes = {
    '/data/limit.json': (folder) => writeFileSync(join(folder, 'limit.json'), '999'),
    '/data/lib/rule.js': (folder) => rmSync(join(folder, 'lib/rule.js')),
    '/data/extra': (folder) => mkdirSync(join(folder, 'extra')),
    '/data/lib': (folder) => writeFileSync(join(folder, 'lib/new.js'), ''),
  };
  const original = folderWith(files);

  for (const write of [false, 'overlay']) {
    for (const [path, change] of Object.entries(changes)) {
      const copy = folderWith(files);
      test(`a change to ${path} stops the replay before any new effect (write: ${write})`, async () => {
        const globals = { ask: pause, effect: vi.fn() };
        const optionsFor = (from) => ({ globals, mounts: { '/data': { from, write } } });
        const second = await answer(await start(code, optionsFor(original)), 1, optionsFor(original));
        writeFileSync(join(copy, 'unread.txt'), 'changed');
        expect((await answer(second, 1, optionsFor(copy))).value).toEqual([false, ['rule.js']]);
        change(copy);
        const error = await rejectionOf(answer(second, 1, optionsFor(copy)));
        expect(error).toMatchObject({ code: 'ERR_MINIRT_REPLAY_DIVERGED', origin: 'host' });
        expect(error.message).toContain(`${path}, in a mount, has changed`);
        expect(globals.effect).toHaveBeenCalledTimes(1);
      });
    }
  }

  const elsewhere = folderWith({});
  test("a copy of the folder will do, with the first one's times, and an overlay's edits come back", async () => {
    cpSync(original, elsewhere, { recursive: true });
    const mounted = (from) => ({ mounts: { '/data': { from, write: 'overlay' } } });
    const edit = `const fs = require('fs'); fs.appendFileSync('/data/limit.json', '0');
      return [fs.readFileSync('/data/limit.json', 'utf8'), { ...fs.statSync('/data/lib/rule.js') }, fs.statSync('/data/lib').mtimeMs]`;
    expect((await replayed(edit, mounted(original), mounted(elsewhere)))[0]).toBe('1000');
    expect(readFileSync(join(elsewhere, 'limit.json'), 'utf8')).toBe('100');
    const stat = `const fs = require('fs');
      return [fs.statSync('/data/limit.json', { bigint: true }).mtimeNs, fs.statfsSync('/data').bfree]`;
    await replayed(stat, { mounts: { '/data': { from: original } } }, { mounts: { '/data': { from: elsewhere } } });
  });

  test('the room that was left comes out the same under another limit, in memory and in an overlay', async () => {
    const mounts = { '/data': { from: original, write: 'overlay' } };
    const room = `const fs = require('fs');
      return [fs.statfsSync('/data').bfree, (await fs.promises.statfs('/tmp')).bfree]`;
    await replayed(room, { mounts, limits: { memoryMb: 64 } }, { mounts, limits: { memoryMb: 96 } });
  });

  test('the same mount points must be given again', async () => {
    const first = await start('await ask()', { mounts: { '/data': { from: original } } });
    expect((await rejectionOf(answer(first, 1))).message).toMatch(
      /needs the mounts that it had \(\/data\), and was given none/,
    );
  });
});

test('a replay that takes another path says where, and has no effect', async () => {
  // The one thing that a guest can see of its limits.
  const isRoomy = "require('v8').getHeapStatistics().heap_size_limit > 1e8";
  const cases = [
    [`\nawait tool(${isRoomy})`, /at \[eval\]:2:7, the guest called tool, with other arguments than before/],
    [`await (${isRoomy} ? tool : other)()`, /the guest called other, where it was to call tool/],
    [
      `if (!(${isRoomy})) await fetch('https://a.test/x')`,
      /the guest fetched GET https:\/\/a.test\/x, where it was to call ask/,
    ],
    [`if (${isRoomy}) tool()`, /the guest did not call tool this time/],
    [`if (!(${isRoomy})) throw new Error('cramped')`, /the run failed with "cramped"/],
    [`if (!(${isRoomy})) process.exit()`, /the run ended/],
  ];
  for (const [code, message] of cases) {
    const options = { globals: { ask: pause, tool: vi.fn(), other: vi.fn() }, fetch: vi.fn(), net: ['a.test:443'] };
    const first = await start(`${code}; await ask()`, options);
    options.globals.tool.mockClear();
    const error = await rejectionOf(answer(first, 1, { ...options, limits: { memoryMb: 32 } }));
    expect([error.code, error.message]).toEqual(['ERR_MINIRT_REPLAY_DIVERGED', expect.stringMatching(message)]);
    for (const effect of [options.globals.tool, options.globals.other, options.fetch])
      expect(effect).not.toHaveBeenCalled();
  }
});

describe('what cannot be replayed is refused by name', () => {
  const folder = folderWith({});
  test('among the options', async () => {
    const box = await createSandbox();
    const snapshot = await box.snapshot();
    await box.dispose();
    const cases = [
      [{ mounts: { '/out': { from: folder, write: true } } }, 'The writable mount /out'],
      [{ childProcess: true }, '"childProcess"'],
      [{ addons: true }, '"addons"'],
      [{ snapshot }, '"snapshot"'],
    ];
    for (const [options, name] of cases) {
      const error = await rejectionOf(start('1', options));
      expect([error.code, error.message]).toEqual(['ERR_MINIRT_UNSUPPORTED', expect.stringContaining(name)]);
    }
  });

  test.each([
    ["require('net').connect(2, '127.0.0.1')", 'A socket'],
    ["require('http').get('http://127.0.0.1:2/')", 'A socket'],
    ["require('http').createServer().listen(0, '127.0.0.1')", 'A socket'],
    ["require('dgram').createSocket('udp4').bind(0, '127.0.0.1')", 'A UDP socket'],
    ["await require('dns').promises.lookup('localhost')", 'A DNS look-up'],
    ["require('child_process').execSync('true')", 'A child process'],
    ["new (require('worker_threads').Worker)('', { eval: true })", 'A Worker'],
    ["new (require('inspector').Session)().connect()", 'node:inspector'],
    ["require('fs').watch('/tmp')", 'fs.watch'],
    ["require('vm').runInThisContext('1', { timeout: 50 })", 'The `timeout` of node:vm'],
    ["require('crypto').generateKeyPairSync('ed25519')", 'crypto.generateKeyPair'],
    ["require('crypto').createECDH('prime256v1').generateKeys()", 'crypto.generateKeys'],
    ['await connect()', 'An answer with a function'],
  ])('%s', async (code, name) => {
    const options = { net: ['127.0.0.1:2'], globals: { connect: async () => ({ query() {} }) } };
    const error = await rejectionOf(start(code, options));
    expect([error.code, error.message]).toEqual(['ERR_MINIRT_UNSUPPORTED', expect.stringContaining(name)]);
    expect(error.message).toContain('in a durable sandbox');
  });
});

describe('limits', () => {
  const gather = 'for (;;) await megabyte()';
  const globals = { megabyte: async () => new ArrayBuffer(2 ** 20) };

  test('the journal counts against memory, also when it comes back', async () => {
    const error = await rejectionOf(start(gather, { globals, limits: { memoryMb: 12 } }));
    expect(error).toMatchObject({ code: 'ERR_MINIRT_MEMORY_LIMIT', origin: 'limit' });
    expect(error.usage.hostCalls).toBeLessThan(13);
    const first = await start('for (let n = 0; n < 8; n++) await megabyte(); await ask()', { globals });
    expect((await rejectionOf(answer(first, 1, { limits: { memoryMb: 6 } }))).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  test('a state of more than 64 MB is neither made nor taken', async () => {
    const error = await rejectionOf(start(gather, { globals, limits: { memoryMb: Infinity, timeMs: Infinity } }));
    expect(error).toMatchObject({ code: 'ERR_MINIRT_STATE_LIMIT', origin: 'limit', usage: { hostCalls: 64 } });
    expect((await rejectionOf(resume(new Uint8Array(2 ** 26 + 1)))).code).toBe('ERR_MINIRT_STATE_LIMIT');
  });

  test('a replay is held to the time limit, and so is a guest that waits', async () => {
    const first = await start('await ask(); for (;;);');
    expect((await rejectionOf(answer(first, 1, { limits: { timeMs: 100 } }))).code).toBe('ERR_MINIRT_TIME_LIMIT');
    const never = () => new Promise(() => {});
    const error = await rejectionOf(
      start('await Promise.all([ask(), never()])', { globals: { never }, limits: { timeMs: 100 } }),
    );
    expect(error.code).toBe('ERR_MINIRT_TIME_LIMIT');
  });

  test('reading the clock, and drawing at random, add next to nothing', async () => {
    const code =
      'for (let n = 0; n < 2e5; n++) Date.now(), Math.random(), n % 200 || crypto.randomUUID(); await ask(performance.now())';
    const { state, paused } = await start(code, { limits: { memoryMb: 4 } });
    expect(state.length).toBeLessThan(500 + 6 * paused[0].detail);
  });
});
