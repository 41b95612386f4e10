import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, COMMAND } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

describe.each([
  ['the main thread', COMMAND.slice(0, -1)],
  ['a worker', []],
])("what V8 has compiled of the command line's own files, with the guest on %s", (_, hostFlags) => {
  const copy = folderWith({});
  const cache = join(copy, '.cache');
  cpSync(dirname(CLI), copy, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  const entries = () => (existsSync(cache) ? readdirSync(cache).sort() : []).map((name) => join(cache, name));
  const run = () => {
    const args = [...hostFlags, join(copy, 'cli.cjs'), '--trace-boot', '-e', '1'];
    return spawnSync(process.execPath, args, { encoding: 'utf8' }).stderr.replace(/ +[\d.]+ ms/g, '');
  };
  let usual;

  test('is stored by the first run, and then left alone', () => {
    usual = run();
    expect(usual).toContain('create an engine');
    const inodes = () => entries().map((path) => statSync(path).ino);
    const first = inodes();
    expect(first).toHaveLength(1);
    expect([run(), inodes()]).toEqual([usual, first]);
  });

  test.each([
    ['cut short', (bytes) => bytes.subarray(0, 100_000)],
    ['empty', () => ''],
    ['overwritten in the middle', (bytes) => bytes.fill(0xff, 50_000, 54_000)],
  ])('is made again when it is %s', (_, damage) => {
    const [path] = entries();
    const damaged = Buffer.from(damage(readFileSync(path)));
    writeFileSync(path, damaged);
    expect(run()).toBe(usual);
    expect(readFileSync(path).equals(damaged)).toBe(false);
  });

  test('is dropped when its source changes, even to the same length', () => {
    const bundle = join(copy, 'cli-guest.cjs');
    writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll('create an engine', 'CREATE AN ENGINE'));
    expect(run()).toBe(usual.replace('create an engine', 'CREATE AN ENGINE'));
  });
});

test("where the package cannot be written to, that code goes in the user's cache, unless others could write there", () => {
  const copy = folderWith({ '.cache': 'in the way' });
  cpSync(dirname(CLI), copy, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  const cache = join(copy, 'minirt-compile-cache');
  const env = { ...process.env, NODE_COMPILE_CACHE: copy };
  const run = () => spawnSync(join(copy, 'cli.cjs'), ['-p', '1'], { env, encoding: 'utf8' }).stdout;
  mkdirSync(cache, { mode: 0o755 });
  expect([run(), run(), readdirSync(cache).length]).toEqual(['1\n', '1\n', 0]);
  chmodSync(cache, 0o700);
  expect([run(), run(), readdirSync(cache).length]).toEqual(['1\n', '1\n', 1]);
});
