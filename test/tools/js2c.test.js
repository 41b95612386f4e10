import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Library } from '../../runtime/code/library.ts';
import { Table } from '../../runtime/code/table.ts';
import { heapImage } from '../../runtime/guest/bootstrap.ts';
import { js2c } from '../../tools/js2c/index.ts';
import { ROOT } from '../../tools/paths.ts';
import { readBuilt } from '../support/engines.js';

const wasm = new Uint8Array(readBuilt('engine.wasm'));

function newLibrary() {
  const root = mkdtempSync(join(tmpdir(), 'js2c-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = join(root, 'lib');
  mkdirSync(folder);
  return (files, cache = 'cache') => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    return js2c(wasm, folder, join(root, cache));
  };
}

test('only a module that has changed is compiled again', () => {
  const build = newLibrary();
  expect(build({ 'a.js': 'require("b")', 'b.js': '1' }).compiled).toEqual(['a', 'b']);
  expect(build({}).compiled).toEqual([]);
  expect(build({ 'b.js': '2' }).compiled).toEqual(['b']);
});

test('a syntax error and an unknown id fail with file and line', () => {
  const build = newLibrary();
  expect(() => build({ 'a.js': '\n\nlet = = 1' })).toThrow(/a\.js:3: Unexpected token/);
  expect(() => build({ 'a.js': '\nrequire("nope")' })).toThrow(/a\.js:2: lib has no module 'nope'/);
});

test('text that is not ASCII stays intact in the source and in the bytecode', () => {
  const source = 'module.exports = "héllo 世界 🌍"; // ñ';
  const tables = newLibrary()({ 'a.js': source });
  expect(Buffer.from(new Table(tables['lib-source.bin']).get('a')).toString()).toBe(source);
  expect(Buffer.from(new Table(tables['lib.bin']).get('a')).includes(Buffer.from('héllo 世界 🌍', 'utf16le'))).toBe(
    true,
  );
});

test('the same sources give the same table, whatever was compiled before them', () => {
  const build = newLibrary();
  const together = build({ 'a.js': 'exports.first = 1', 'b.js': 'exports.second = () => 2' });
  build({ 'a.js': 'exports.other = 1' }, 'second cache');
  const apart = build({ 'a.js': 'exports.first = 1' }, 'second cache');
  expect(Buffer.compare(apart['lib.bin'], together['lib.bin'])).toBe(0);
});

test('the image is reproducible, and holds nothing of the machine that built it', () => {
  const image = readBuilt('image.bin');
  expect(Buffer.compare(heapImage(new WebAssembly.Module(wasm), new Library(readBuilt)), image)).toBe(0);
  for (const fact of [ROOT, process.execPath, process.env.PATH, `${userInfo().homedir}/`]) {
    expect(image.includes(fact), fact).toBe(false);
  }
});
