import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { inBothModes } from '../support/sandbox.js';
import { folderWith } from './folder.js';

const NAME = 'minirt-compile-cache';
const MB = 2 ** 20;
const PADDING = `// ${'é'.repeat(150_000)}\n`;

function project(files = { 'app.cjs': `${PADDING}console.log('one');` }) {
  const cwd = folderWith(files);
  const cache = join(cwd, '.cache', NAME);
  const paths = () => fs.readdirSync(cache).map((name) => join(cache, name));
  return {
    cwd,
    cache,
    paths,
    /** Writing an entry again gives it a new file. */
    stamps: () => paths().map((path) => [path, fs.statSync(path).ino, fs.statSync(path).mtimeMs]),
    async run(args = ['app.cjs'], env = {}) {
      const { stdout, stderr } = await minirt(args, {
        cwd,
        env: { HOME: cwd, XDG_CACHE_HOME: `${cwd}/.cache`, ...env },
      });
      return stdout + stderr;
    },
  };
}

describe('the compile cache', () => {
  test('gives a second run the same program, with its function text and positions', async () => {
    const body = `${PADDING}const wide = '😀', make = (a = () => 'é') => class Shape { static x = () => 1; get y() {} constructor() {} };
console.log([make, make(), make().x, class Bare {}, async function* () {}].join('|'), /a(?<b>.)/u.exec('aé').groups.b, 2n ** 70n);
console.log(String.raw\`\\n\${wide}\`, new Error().stack.split('\\n')[1]);\n`;
    const { run, stamps } = project({
      'app.mjs': `import data from './data.json' with { type: 'json' }; import { n } from './lib.cts';\n${body}console.log(data, n, await import.meta.main);`,
      'lib.cts': `${body}exports.n = 1 as number;`,
      'data.json': '[1]',
    });
    const expected = await run(['app.mjs'], { NODE_DISABLE_COMPILE_CACHE: '1' });
    expect(expected).toMatch(/class Bare \{\}.*app\.mjs:5:36\n\[ 1 \] 1 true\n$/s);
    expect(await run(['app.mjs'])).toBe(expected);
    const written = stamps();
    expect(written).toHaveLength(4);
    expect(await run(['app.mjs'])).toBe(expected);
    expect(stamps()).toEqual(written);
  });

  test('goes by content, whatever the size and time of the file', async () => {
    const { cwd, run } = project();
    const file = join(cwd, 'app.cjs');
    for (const word of ['one', 'two']) {
      fs.writeFileSync(file, `${PADDING}console.log('${word}');`);
      fs.utimesSync(file, 1, 1);
      expect(await run()).toBe(`${word}\n`);
    }
  });

  test('serves a file that is loaded many times without holding on to each copy', async () => {
    const { run } = project({
      'big.cjs': `${PADDING}module.exports = () => 1;`,
      'app.cjs': `let sum = 0;
        for (let i = 0; i < 50; i++) { sum += require('./big.cjs')(); delete require.cache[module.children.pop().id]; }
        console.log(sum);`,
    });
    expect(await run(['--memory=10', 'app.cjs'])).toBe('50\n');
  });

  test.each([
    ['empty', () => ''],
    ['cut short', (bytes) => bytes.subarray(0, -9)],
    ['changed in one place', (bytes) => Buffer.from(bytes.toString('latin1').replace('one', 'two'), 'latin1')],
  ])('replaces an entry that is %s', async (_, damage) => {
    const { run, paths } = project();
    await run();
    const [path] = paths();
    const whole = fs.readFileSync(path);
    fs.writeFileSync(path, damage(whole));
    expect(fs.readFileSync(path)).not.toEqual(whole);
    expect(await run()).toBe('one\n');
    expect(fs.readFileSync(path)).toEqual(whole);
  });

  test('survives runs that write at once', async () => {
    const { run, paths } = project();
    expect(await Promise.all([run(), run(), run(), run()])).toEqual(Array(4).fill('one\n'));
    expect(paths()).toHaveLength(1);
    expect(await run()).toBe('one\n');
  });

  test('stays within its size and its number of entries by dropping the oldest', async () => {
    const { run, cache, paths } = project();
    fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
    const add = (name, size, time) => {
      fs.writeFileSync(join(cache, name), '');
      fs.truncateSync(join(cache, name), size);
      fs.utimesSync(join(cache, name), time, time);
    };
    for (const time of [1, 2, 3]) add(`large-${time}`, 100 * MB, time);
    await run();
    expect(fs.readdirSync(cache).filter((name) => name.startsWith('large'))).toEqual(['large-2', 'large-3']);
    for (let index = 0; index < 4100; index++) add(`small-${index}`, 0, 4);
    await run(['--input-type=module-typescript', '-e', '1 as 1']);
    expect(paths().length).toBeLessThanOrEqual(4096);
  });

  test('leaves alone a folder that is open to others, a link and a file', async () => {
    const { run, cwd, cache, paths } = project();
    fs.mkdirSync(cache, { recursive: true });
    fs.chmodSync(cache, 0o777);
    expect([await run(), paths()]).toEqual(['one\n', []]);
    fs.chmodSync(cache, 0o700);
    fs.renameSync(cache, join(cwd, 'elsewhere'));
    fs.symlinkSync(join(cwd, 'elsewhere'), cache);
    expect([await run(), paths()]).toEqual(['one\n', []]);
    expect(await run(['app.cjs'], { NODE_COMPILE_CACHE: join(cwd, 'app.cjs') })).toBe('one\n');
  });

  test('is not made for a small script, or under --permission', async () => {
    const { run, cache } = project();
    expect(await run(['-p', '1'])).toBe('1\n');
    expect(await run(['--allow-fs-write=*', 'app.cjs'])).toBe('one\n');
    expect(fs.existsSync(cache)).toBe(false);
    expect(await run(['-p', 'require("module").getCompileCacheDir()'])).toBe(`${cache}\n`);
  });
});

/** Every way in which a guest that may write to its working folder could get bytes into a cache below it. */
const TAMPERING = `const fs = require('fs');
const cache = '.cache/${NAME}';
fs.mkdirSync('mine');
console.log([
  () => fs.writeFileSync(cache + '/entry', 'x'),
  () => fs.readFileSync(cache + '/entry'),
  () => fs.writeFileSync('shortcut/entry', 'x'),
  () => fs.linkSync(cache + '/entry', 'second-name'),
  () => fs.renameSync(cache, 'moved'),
  () => fs.mkdirSync('mine/${NAME}'),
  () => fs.mkdirSync('mine/${NAME.toUpperCase()}\u200d'),
  () => fs.renameSync('mine', '${NAME}'),
  () => fs.symlinkSync('mine', '${NAME}'),
  () => { fs.renameSync('.cache', 'parent'); fs.writeFileSync('parent/${NAME}/entry', 'x'); },
].map((attempt) => { try { attempt(); } catch (error) { return error.code; } }).join());`;
const ALL_REFUSED = `${Array(10).fill('EACCES')}\n`;

function homeWithCache() {
  const home = folderWith({ [`.cache/${NAME}/entry`]: 'bytecode' });
  fs.symlinkSync(`.cache/${NAME}`, join(home, 'shortcut'));
  return home;
}

test('--allow-fs-write never reaches a compile cache', async () => {
  const args = ['--allow-fs-read=*', '--allow-fs-write=*', '-e', TAMPERING];
  expect((await minirt(args, { cwd: homeWithCache() })).stdout).toBe(ALL_REFUSED);
});

inBothModes('a writable mount', ({ run }) => {
  test('never reaches a compile cache', async () => {
    const mounts = { '/home': { from: homeWithCache(), write: true } };
    expect((await run(TAMPERING, { mounts, cwd: '/home' })).stdout).toBe(ALL_REFUSED);
  });

  test('is of no use if it is the cache itself', async () => {
    const mounts = { '/cache': { from: join(homeWithCache(), 'shortcut'), write: true } };
    await expect(run('require("fs").writeFileSync("/cache/entry", "x")', { mounts })).rejects.toThrow('EACCES');
  });
});
