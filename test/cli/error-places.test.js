import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, test } from 'vitest';
import { minirt } from '../support/cli.js';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'minirt-places-')));
writeFileSync(join(folder, 'dep.mjs'), 'export const a = 1;');
afterAll(() => rmSync(folder, { recursive: true }));

let count = 0;

/** The line and the caret's column in the report of a script that fails, and that line's text. */
async function reportOf(extension, source) {
  const name = `script${++count}.${extension}`;
  writeFileSync(join(folder, name), source);
  const [place, text, caret] = (await minirt([name], { cwd: folder })).stderr.split('\n');
  return `${place.split(`${name}:`)[1]}:${caret.length} ${text}`;
}

const OPEN = 'function open() {\n  return 1;\n';

test.concurrent.for([
  ['an unclosed bracket in CommonJS', 'js', OPEN, '3:1 '],
  ['an unclosed bracket in a module', 'mjs', OPEN, '3:1 '],
  ['an unclosed bracket in TypeScript', 'ts', OPEN, '3:1 '],
  ['an unclosed bracket on the last line', 'js', '[1,\n2', '2:2 2'],
  [
    'a missing export',
    'mjs',
    "// import { b } from './dep.mjs'\nimport { a,\n  b } from './dep.mjs'",
    "3:3   b } from './dep.mjs'",
  ],
  ['a missing default export', 'mjs', "\nimport b, { a } from './dep.mjs'", "2:8 import b, { a } from './dep.mjs'"],
  [
    'a missing export that is passed on',
    'mjs',
    "\nexport { b as a } from './dep.mjs'",
    "2:10 export { b as a } from './dep.mjs'",
  ],
  [
    'a thrown string',
    'js',
    "try { throw 'a' } catch {}\ntry {\n  throw 'a';\n} finally {\n  String(1);\n}",
    "3:3   throw 'a';",
  ],
  ['a thrown object', 'js', 'setTimeout(() => {\n  throw { a: 1 };\n});', '2:3   throw { a: 1 };'],
  [
    'a rejected file operation',
    'mjs',
    "import fs from 'fs/promises';\nawait fs.readFile('none');",
    "2:1 await fs.readFile('none');",
  ],
  [
    'one of several rejected file operations',
    'mjs',
    "import fs from 'fs/promises';\nconst all = Promise.all([fs.stat('none')]);\nawait all;",
    '3:1 await all;',
  ],
])('%s is reported with its place', async ([, extension, source, report], { expect }) => {
  expect(await reportOf(extension, source)).toBe(report);
});

test.concurrent.for(['\r', '\r\n', '\u2028'])('lines may end in %j', async (end, { expect }) => {
  expect(await reportOf('js', ['String(1);', '', 'null.a;', 'String(2);'].join(end))).toBe('3:6 null.a;');
  expect(await reportOf('js', ['String(1);', 'let a b;', ''].join(end))).toBe('2:7 let a b;');
});
