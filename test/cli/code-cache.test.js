import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, COMMAND } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

/** Later versions of V8 have no serializer that a script can call. */
const KEEPS_MACHINE_CODE = Number.parseInt(process.versions.node, 10) < 25;
const ENTRIES = KEEPS_MACHINE_CODE ? 2 : 1;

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

  test('is stored by the first two runs, and then left alone', () => {
    usual = run();
    expect(usual).toContain('create an engine');
    expect(entries()).toHaveLength(1);
    expect(run()).toBe(usual);
    const stats = entries().map((path) => statSync(path));
    expect(stats.map(({ size }) => size > 100_000)).toEqual(Array(ENTRIES).fill(true));
    expect(run()).toBe(usual);
    expect(entries().map((path) => statSync(path).ino)).toEqual(stats.map(({ ino }) => ino));
  });

  test.runIf(KEEPS_MACHINE_CODE)('leaves no function of the engine to compile', () => {
    const compiled = () => {
      const args = ['--trace-wasm-compilation-times', ...hostFlags, join(copy, 'cli.cjs'), '-e', '1'];
      return spawnSync(process.execPath, args, { encoding: 'utf8' }).stdout.includes('Compiled function');
    };
    expect([compiled(), compiled(), compiled()]).toEqual([true, true, false]);
  });

  test('is dropped when it is damaged', () => {
    for (const path of entries()) truncateSync(path, 100_000);
    expect([run(), run(), run()]).toEqual([usual, usual, usual]);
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
  expect([run(), run(), run(), readdirSync(cache).length]).toEqual(['1\n', '1\n', '1\n', ENTRIES]);
});
