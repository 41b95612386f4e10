import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run } from '../../dist/index.js';
import { inNewHost } from '../support/host.js';
import { rejectionOf } from '../support/sandbox.js';

test('guests that spin hold up neither the host nor new runs', async () => {
  const controller = new AbortController();
  const spin = () => rejectionOf(run('for (;;);', { signal: controller.signal, limits: { timeMs: Infinity } }));
  const spinners = Array.from({ length: Math.min(availableParallelism(), 4) }, spin);
  const results = await Promise.all(Array.from({ length: 50 }, (_, n) => run(`${n}`)));
  controller.abort();
  expect(results.map(({ value }) => value)).toEqual(results.map((_, n) => n));
  expect(new Set((await Promise.all(spinners)).map(({ name }) => name))).toEqual(new Set(['AbortError']));
});

test('a worker that dies is replaced, and its calls reject', async () => {
  const source = `const workers = [];
    process.on('worker', (worker) => workers.push(worker));
    const box = await createSandbox();
    const waiting = box.eval('new Promise(() => {})').catch((error) => error.code);
    await workers[0].terminate();
    console.log(await waiting, await box.eval('1').catch((error) => error.code), (await run('2')).value);`;
  expect(await inNewHost(source)).toBe('ERR_MINIRT_WORKER_DIED ERR_MINIRT_DISPOSED 2\n');
});

test.each(['worker', 'inline'])('a guest keeps the host alive only while it has work (%s)', async (thread) => {
  const source = `const box = await createSandbox({ thread: '${thread}', globals: { report: console.log } });
    await box.eval('setInterval(() => {}, 5).unref(); void setTimeout(() => report("done"), 50)');`;
  expect(await inNewHost(source)).toBe('done\n');
});

test.each(['worker', 'inline'])('many runs, some hitting limits, leave nothing open (%s)', async (thread) => {
  const source = `const codes = new Set();
    const guests = ['for (;;);', 'new ArrayBuffer(1e9)', 'require("fs").openSync("/host/package.json"); setInterval(() => {}, 1)'];
    const mounts = { '/host': { from: '.' } };
    const descriptors = async () => { const fs = await import('fs'); const fd = fs.openSync('package.json'); fs.closeSync(fd); return fd; };
    const round = async () => {
      for (let i = 0; i < 300; i++) {
        const isHostile = i % 20 === 0;
        await run(isHostile ? guests[i % 3] : '1', { thread: '${thread}', mounts, limits: { timeMs: isHostile ? 30 : 10000 } }).catch((error) => codes.add(error.code));
      }
    };
    await round();
    const before = await descriptors();
    await round();
    console.log([...codes].sort().join(), await descriptors() - before < 5);`;
  expect(await inNewHost(source)).toBe('ERR_MINIRT_MEMORY_LIMIT,ERR_MINIRT_TIME_LIMIT true\n');
});

test('a host with no WebAssembly is told so, and is left with no worker', async () => {
  const source = `let workers = 0;
    process.on('worker', () => workers++);
    for (const thread of ['worker', 'inline']) console.log(await run('1', { thread }).catch((error) => error.code));
    setImmediate(() => console.log(workers));`;
  expect(await inNewHost(source, { flags: ['--jitless'] })).toBe('ERR_NO_WEBASSEMBLY\nERR_NO_WEBASSEMBLY\n0\n');
});

test("the host's preloads do not run in a worker", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'minirt-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'preload.cjs'), 'require("fs").writeSync(1, "preloaded\\n")');
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'preload.cjs'))}` };
  expect(await inNewHost('console.log((await run("1")).value)', { env })).toBe('preloaded\n1\n');
});
