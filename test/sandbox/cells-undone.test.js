// What a cell that fails leaves of all that the host holds for its sandbox.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const UNDONE = 'ERR_MINIRT_CELL_UNDONE';
const PRELUDE = `const fs = require('fs'), crypto = require('crypto'), zlib = require('zlib'), { once } = require('events');
  const { Worker } = require('worker_threads'); const long = 'a'.repeat(1e6); const log = [];`;
/** `next()` counts in a global, and `memory` has one page. */
const COUNTER =
  'new WebAssembly.Instance(new WebAssembly.Module(Buffer.from("AGFzbQEAAAABBQFgAAF/AwIBAAUDAQABBgYBfwFBAAsHCQIBZgAAAW0CAAoNAQsAIwBBAWokACMACw==", "base64"))).exports';
const HOT = '(step) => new Function("n", `let sum = 0; while (n--) sum = (sum + n * ${step}) | 0; return sum`)(1e6)';

/** A cell before, one that is undone, and one after, which must give what it would without the second. */
const UNHARMED = {
  'a hash': [
    'const hash = crypto.createHash("md5").update(long).update("a")',
    'hash.update(long).digest()',
    'hash.update("b").digest("hex")',
  ],
  'a cipher, an HMAC, a compressor and a decoder': [
    `const cipher = crypto.createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)); cipher.update('a');
     const hmac = crypto.createHmac('md5', 'key').update(long).update('a');
     const gzip = zlib.createGzip(); gzip.write('a');
     const decoder = new TextDecoder(); decoder.decode(Uint8Array.of(226), { stream: true })`,
    'gzip.destroy()',
    `gzip.end('b'); [cipher.update('b'), hmac.digest('hex'), decoder.decode(Uint8Array.of(130, 172)),
     zlib.gunzipSync(Buffer.concat(await gzip.toArray()))]`,
  ],
  'a key exchange': [
    'const ecdh = crypto.createECDH("prime256v1"); ecdh.setPrivateKey(Buffer.alloc(32, 1))',
    'ecdh.computeSecret(ecdh.getPublicKey())',
    'ecdh.computeSecret(ecdh.getPublicKey())',
  ],
  'open files that were renamed, removed or made read-only': [
    `const fds = ['moved', 'gone', 'fixed', '/repo/old', '/repo/new'].map((name) => fs.openSync(name, 'a+', 0o444));
     fs.renameSync('moved', 'there'); fs.rmSync('gone'); fs.renameSync('/repo/old', '/repo/older');
     for (const fd of fds) fs.writeSync(fd, 'a')`,
    'for (const fd of fds) fs.writeSync(fd, "z"), fs.closeSync(fd); fs.rmSync("/repo/older")',
    `for (const fd of fds) fs.writeSync(fd, 'b');
     [fds.map((fd) => fs.fstatSync(fd).size), fs.readFileSync('there'), fs.readFileSync('/repo/older')]`,
  ],
  'a database': [
    `const db = new (require('node:sqlite').DatabaseSync)('a.db'); db.exec('create table t(n); insert into t values(1)')`,
    'db.exec("insert into t values(10); begin; insert into t values(100)")',
    'db.exec("insert into t values(2)"); db.prepare("select n from t").all()',
  ],
  'a wasm instance and compiled code': [
    `const { f, m } = ${COUNTER}; f(); const hot = ${HOT}; hot(1)`,
    `f(); m.grow(1); ${COUNTER}.f(); hot(2)`,
    `[f(), m.buffer.byteLength, ${COUNTER}.f(), hot(3)]`,
  ],
  'shared memory': [
    `const cells = new Int32Array(new SharedArrayBuffer(4));
     const code = 'Atomics.add(require("worker_threads").workerData, 0, 1)';
     const add = () => once(new Worker(code, { eval: true, workerData: cells }), 'exit'); await add()`,
    'await add()',
    'Atomics.add(cells, 0, 1); await add(); cells[0]',
  ],
  'hooks for imports': [
    `require('module').register('data:text/javascript,export const resolve = (s, c, next) => next("node:os", c)')`,
    '',
    '(await import("anything")).EOL',
  ],
};

function folder() {
  const path = mkdtempSync(join(tmpdir(), 'minirt-cells-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  writeFileSync(join(path, 'old'), 'old');
  return path;
}

/** It starts an answer, and never ends it. */
async function quietServer() {
  const server = createServer((_, response) => response.write('a')).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return server;
}

inBothModes('a cell that is undone', ({ open }) => {
  const notebook = async (first, options) => {
    const box = await open({ limits: { timeMs: 60_000 }, ...options });
    await box.run(`${PRELUDE} ${first}; 0`);
    return box;
  };

  test.each(Object.entries(UNHARMED))('leaves %s whole', async (_, [before, undone, after]) => {
    const mounts = { '/repo': { from: folder(), write: 'overlay' } };
    const [calm, box] = [await notebook(before, { mounts }), await notebook(before, { mounts })];
    for (let round = 0; round < 2; round++) expect((await box.run(`${undone}; process.exit(7)`)).exitCode).toBe(7);
    expect((await box.run(after)).value).toEqual((await calm.run(after)).value);
    expect(await box.fs.changes()).toEqual(await calm.fs.changes());
  });

  test('says so of a cipher that it had changed', async () => {
    const box = await notebook(
      'const cipher = crypto.createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16))',
    );
    await box.run('cipher.update("a"); process.exit()');
    expect((await rejectionOf(box.run('cipher.update("a")'))).code).toBe(UNDONE);
  });

  test('ends earlier sockets, servers, watchers, workers and children, and tells each', async () => {
    const { port } = (await quietServer()).address();
    const box = await notebook(
      `const handles = {
         socket: require('net').connect(${port}, '127.0.0.1'),
         server: require('net').createServer().listen(0, '127.0.0.1'),
         datagrams: require('dgram').createSocket('udp4').bind(0, '127.0.0.1'),
         child: require('child_process').spawn('sleep', ['100'], { stdio: 'ignore' }),
         watcher: fs.watch('.'),
         worker: new Worker('setInterval(() => {}, 1e5)', { eval: true }),
       };
       const { socket, server, datagrams, worker } = handles;
       await Promise.all([once(socket, 'connect'), once(server, 'listening'), once(datagrams, 'listening'), once(worker, 'online')]);
       const closed = Object.entries(handles).map(([name, handle]) => new Promise((resolve) => {
         handle.on('error', ({ code }) => log.push(name + ' ' + code)).on('end', () => log.push(name + ' end'));
         handle.on(name === 'worker' ? 'exit' : 'close', resolve).unref();
       }))`,
      { net: ['127.0.0.1', 'listen:127.0.0.1'], childProcess: true, env: { PATH: process.env.PATH } },
    );
    await box.run('process.exit()');
    const { value } = await box.run(
      'await Promise.all(closed); [log.sort(), server.listening, await worker.terminate()]',
    );
    expect(value).toEqual([[`socket ${UNDONE}`, `watcher ${UNDONE}`], false, undefined]);
    await box.snapshot();
  });

  test("keeps the host's own edits, and what was written to a real folder", async () => {
    const from = folder();
    const upload = async () => {
      await box.fs.writeFile('in/new.txt', 'host');
      await box.fs.rm('/app/stale');
      await box.fs.writeFile('/real/old', 'host');
    };
    const options = { globals: { upload }, files: { stale: '' }, mounts: { '/real': { from, write: true } } };
    const box = await notebook('', options);
    await box.run('process.chdir("/tmp"); await upload(); fs.writeFileSync("/real/old", "cell"); process.exit()');
    expect([await box.fs.readdir('/app'), await box.fs.readFile('/tmp/in/new.txt', 'utf8')]).toEqual([[], 'host']);
    expect(readFileSync(join(from, 'old'), 'utf8')).toBe('cell');
  });

  test('does not leave its random numbers to the next', async () => {
    const box = await open();
    const { stdout } = await box.run('console.log(Math.random()); process.exit()');
    expect((await box.run('Math.random()')).value).not.toBe(Number(stdout));
  });
});

inBothModes('a cell that throws', ({ open }) => {
  test('does not wait for its requests and connections', async () => {
    const server = await quietServer();
    const box = await open({ net: ['127.0.0.1'], limits: { timeMs: Infinity } });
    const { port } = server.address();
    const code = `const kept = 1, response = await fetch('http://127.0.0.1:${port}'); response.text();
      fetch('http://127.0.0.1:${port}').then((next) => next.text()); require('net').connect(${port}, '127.0.0.1').resume();
      require('fs').watch('.'); throw new Error('stop')`;
    expect((await rejectionOf(box.run(code))).message).toBe('stop');
    expect((await box.run('[kept, process.getActiveResourcesInfo()]')).value).toEqual([1, []]);
  });
});
