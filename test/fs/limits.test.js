import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';
import { folderOf } from './folders.js';

const PRELUDE = `const fs = require('fs'); const megabyte = Buffer.alloc(1 << 20);`;
const caught = (code) => `${PRELUDE} try { ${code} } catch (error) { error.code }`;

inBothModes('files in memory', ({ failureOf, resultOf }) => {
  const limits = { memoryMb: 16 };

  test.each([
    ['one growing file', `for (;;) fs.appendFileSync('f', megabyte)`],
    ['many files', `for (let i = 0; ; i++) fs.writeFileSync('f' + i, megabyte)`],
    ['copies', `fs.writeFileSync('f', megabyte); for (let i = 0; ; i++) fs.copyFileSync('f', 'f' + i)`],
    ['a hole', `fs.writeSync(fs.openSync('f', 'w'), 'x', 2 ** 40)`],
    ['a length', `fs.ftruncateSync(fs.openSync('f', 'w'), 1e9)`],
    ['names', `for (let i = 0; ; i++) fs.mkdirSync('d'.repeat(200) + i)`],
    ['links', `for (let i = 0; ; i++) fs.symlinkSync('t'.repeat(4000), 'l' + i)`],
    ['removed files that are open', `for (;;) { fs.writeSync(fs.openSync('f', 'w'), megabyte); fs.unlinkSync('f') }`],
    ['queued writes', `for (const fd = fs.openSync('f', 'w'); ; ) fs.write(fd, megabyte, 0, 1 << 20, 0, () => {})`],
    ['unheard changes', `fs.watch('.'); for (;;) fs.writeFileSync('f'.repeat(200), '')`],
  ])('count against memoryMb: %s', async (_, code) => {
    expect((await failureOf(caught(code), { limits })).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  // Were each step a copy, these would move a terabyte.
  test('grow and shrink by ftruncate in linear time, and show zeros where they have grown', async () => {
    const code = `${PRELUDE} const fd = fs.openSync('f', 'w+');
      for (let step = 0; step < 2e4; step++) fs.ftruncateSync(fd, step * 2000);
      for (let step = 2e4; step > 0; step--) fs.ftruncateSync(fd, step * 2000);
      fs.writeSync(fd, 'abcd', 1996); fs.ftruncateSync(fd, 1998); fs.ftruncateSync(fd, 2000);
      fs.readFileSync('f', 'latin1').slice(1996)`;
    expect(await resultOf(code)).toBe('ab\0\0');
  });

  test('give their memory back when removed', async () => {
    const code = `for (let i = 0; i < 64; i++) { fs.writeFileSync('f', megabyte); fs.renameSync('f', 'g') } 'done'`;
    expect(await resultOf(caught(code), { limits })).toBe('done');
  });
});

inBothModes('files in a mount', ({ failureOf, open, resultOf }) => {
  const inMount = (from, limits) => ({ mounts: { '/out': { from, write: true } }, cwd: '/out', limits });

  test.each([
    ['appending', `for (;;) fs.appendFileSync('f', megabyte)`],
    ['copying', `fs.writeFileSync('f', megabyte); for (let i = 0; ; i++) fs.copyFileSync('f', 'f' + i)`],
    ['a hole', `fs.writeSync(fs.openSync('f', 'w'), 'x', 2 ** 30)`],
    ['a length', `fs.ftruncateSync(fs.openSync('f', 'w'), 2 ** 30)`],
    ['a stream', `await require('stream/promises').pipeline(Array(9).fill(megabyte), fs.createWriteStream('f'))`],
    ['empty files', `for (let i = 0; ; i++) fs.writeFileSync('f' + i, '')`],
  ])('stop at writeMb with ENOSPC: %s', async (_, code) => {
    const folder = folderOf();
    expect(await resultOf(caught(code), inMount(folder, { writeMb: 2 }))).toBe('ENOSPC');
    const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
    expect(sizes.reduce((sum, size) => sum + size, 0)).toBeLessThanOrEqual(2 << 20);
  });

  test('share one writeMb between the processes of a sandbox', async () => {
    const files = { '/m.js': `${PRELUDE} fs.appendFileSync('f', megabyte); process.exit(0)` };
    const box = await open({ ...inMount(folderOf(), { writeMb: 2 }), files });
    for (const _ of [1, 2]) expect((await box.runFile('/m.js')).exitCode).toBe(0);
    expect(await box.runFile('/m.js')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('ENOSPC') });
  });

  test('cannot be read past memoryMb', async () => {
    const code = caught(`fs.ftruncateSync(fs.openSync('f', 'w'), 200e6); fs.readFileSync('f')`);
    expect((await failureOf(code, inMount(folderOf(), { memoryMb: 16 }))).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  test.each([
    ['fs.openSync("/out")', 'fs.closeSync(last)'],
    ['fs.openSync("/tmp")', 'fs.closeSync(last)'],
    ['fs.watch("/out").unref()', 'last.close()'],
  ])('stop at handles with EMFILE: %s', async (open, close) => {
    const code = `${PRELUDE} let count = 0, last, code;
      try { for (;; count++) last = ${open} } catch (error) { code = error.code }
      ${close}; ${open}; [count, code]`;
    expect(await resultOf(code, inMount(folderOf(), { handles: 8 }))).toEqual([8, 'EMFILE']);
  });

  test.runIf(process.platform === 'linux')('are closed when the sandbox ends', async () => {
    const options = inMount(folderOf({ f: '' }), {});
    await resultOf('0', options);
    const before = readdirSync('/proc/self/fd').length;
    await resultOf(caught(`for (let i = 0; i < 200; i++) fs.openSync('f')`), options);
    expect(readdirSync('/proc/self/fd').length - before).toBeLessThan(50);
  });
});

inBothModes('odd numbers', ({ resultOf }) => {
  test("reach the host's file calls without harm, even past the checks of fs", async () => {
    const code = `const fs = process.binding('fs');
      const odd = [-0, -1, 0.5, NaN, Infinity, -Infinity, 2 ** 31, 2 ** 32, 2 ** 53 - 1, 2 ** 63, -(2 ** 63), 1e300];
      const fd = fs.open('f', 66, 0o644), bytes = Buffer.alloc(1);
      const calls = [
        (a, b) => fs.utimes('f', true, a, b), (a, b) => fs.utimes(fd, true, a, b), (a, b) => fs.chown('f', true, a, b),
        (a, b) => fs.close(fs.open('g', a, b)), (a) => fs.read(fd, bytes, a), (a) => fs.write(fd, bytes, a),
        (a) => fs.truncate(fd, a), (a) => fs.access('f', a), (a) => fs.copyFile('f', 'g', a), (a) => fs.stat(a, true, false),
      ];
      let count = 0;
      for (const call of calls) for (const a of odd) for (const b of odd) try { count++; call(a, b) } catch {}
      count`;
    const mounts = { '/out': { from: folderOf(), write: true } };
    expect(await resultOf(code, { mounts, cwd: '/out' })).toBe(1440);
  });
});
