import { expect, test } from 'vitest';
import { minirt } from '../support/cli.js';

const PRELUDE = `const { Worker } = require('worker_threads');
  const start = (code, options) => new Worker("const { parentPort, workerData } = require('worker_threads');" + code, { eval: true, ...options });`;
const run = (code, ...flags) => minirt([...flags, '-e', `${PRELUDE}\n${code}`]);

test('--permission needs --allow-worker, and a worker gets no more than its parent', async () => {
  const reads = `try { require('fs').readdirSync('/'); } catch (error) { console.log(error.code); }`;
  const code = `start(${JSON.stringify(reads)}, { execArgv: ['--allow-fs-read=*'] })`;
  expect((await run(code, '--permission')).stderr).toContain('--allow-worker');
  expect(await run(code, '--allow-worker')).toMatchObject({ status: 0, stdout: 'ERR_ACCESS_DENIED\n' });
});

test('--memory covers all threads together', async () => {
  const hold = `start('globalThis.kept = new Uint8Array(50e6); parentPort.postMessage(0); setInterval(() => {}, 10)')`;
  const code = `${hold}.on('message', () => { console.log('one fits'); ${hold}; })`;
  const { status, stdout, stderr } = await run(code, '--memory=100');
  expect([status, stdout]).toEqual([1, 'one fits\n']);
  expect(stderr).toContain('ERR_MINIRT_MEMORY_LIMIT');
});

test('--memory ends a main thread that is blocked', async () => {
  const code = `const cells = new Int32Array(new SharedArrayBuffer(4));
    start('new Uint8Array(70e6)', { workerData: cells });
    Atomics.wait(cells, 0, 0);`;
  expect((await run(code, '--memory=64')).stderr).toContain('ERR_MINIRT_MEMORY_LIMIT');
});

test('workers that spin or wait end with the program', async () => {
  const code = `let online = 0;
    for (const code of ['for (;;);', 'Atomics.wait(workerData, 0, 0)'])
      start(code, { workerData: new Int32Array(new SharedArrayBuffer(4)) }).on('online', () => ++online === 2 && process.exit(4));`;
  expect((await run(code)).status).toBe(4);
});

test('threads that block in turn wake each other', async () => {
  const play = `(cells, me) => { for (let i = 0; i < 100; i++) {
    while (Atomics.load(cells, 0) !== me) Atomics.wait(cells, 0, 1 - me);
    cells[1]++;
    Atomics.store(cells, 0, 1 - me);
    Atomics.notify(cells, 0);
  } }`;
  const code = `const cells = new Int32Array(new SharedArrayBuffer(8));
    start(${JSON.stringify(`(${play})(workerData, 1)`)}, { workerData: cells }).on('exit', () => console.log(cells[1]));
    (${play})(cells, 0);`;
  expect((await run(code)).stdout).toBe('200\n');
});
