// Shares are not tried here, where a fault would reach for a server. `test/fs/windows-policy.test.js` has them, on a mock.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { test } from 'node:test';
import { folderWith, minirt } from './support.js';

const PRELUDE = `const attempt = (work) => { try { work(); return 'done' } catch (error) { return error.code } };`;
const DENIED = 'ERR_ACCESS_DENIED';

function outcomes(cwd, flags, method, paths) {
  const code = `${PRELUDE} JSON.stringify(${JSON.stringify(paths)}.map((path) => attempt(() => fs.${method})))`;
  const { stdout, stderr } = minirt(['--permission', ...flags, '-p', code], { cwd });
  return { seen: JSON.parse(stdout || assert.fail(stderr)), stderr };
}

function assertOutcomes(cwd, flags, method, expected) {
  const paths = Object.keys(expected);
  const { seen } = outcomes(cwd, flags, method, paths);
  assert.deepEqual(Object.fromEntries(paths.map((path, index) => [path, seen[index]])), expected);
}

const WRITE = `writeFileSync(path, '')`;

test('a grant of the working folder does not reach the root of its drive', () => {
  const cwd = folderWith();
  const outside = join(parse(cwd).root, `minirt-test-${process.pid}.txt`);
  const spellings = [outside, outside.slice(2), outside.replace('\\', '/'), `\\\\?\\${outside}`, `\\\\.\\${outside}`];
  assertOutcomes(cwd, ['--allow-fs-write=.'], WRITE, {
    ...Object.fromEntries(spellings.map((path) => [path, DENIED])),
    '..\\beside.txt': DENIED,
    'inside.txt': 'done',
    [`${cwd.slice(0, 2)}on-drive.txt`]: 'done',
    [`\\\\?\\${cwd}\\long.txt`]: 'done',
  });
  assert.equal(existsSync(outside), false);
});

test('a grant of a drive has all that is on it', () => {
  const cwd = folderWith({ a: '' });
  for (const grant of [parse(cwd).root, `${parse(cwd).root}*`])
    assertOutcomes(cwd, [`--allow-fs-read=${grant}`], 'statSync(path)', { a: 'done', '\\': 'done' });
});

test('case does not matter, whether or not the folder is there yet', () => {
  const cwd = folderWith({ 'Data/a': '', 'Data2/a': '' });
  assertOutcomes(cwd, ['--allow-fs-write=data', '--allow-fs-write=OUT', '--allow-fs-write=Log*'], 'mkdirSync(path)', {
    'DATA\\b': 'done',
    [join(cwd.toLowerCase(), 'data/c')]: 'done',
    out: 'done',
    'Out/deep': 'done',
    logs: 'done',
    'data2/b': DENIED,
  });
});

test('reserved names, streams and names that Windows would trim are refused', () => {
  const cwd = folderWith();
  const names = ['NUL', 'con.txt', 'Aux .js', 'COM1', 'lpt¹', 'CONOUT$', 'nul\\a', 'a:stream', 'dot.', 'space '];
  assertOutcomes(cwd, ['--allow-fs-write=.'], WRITE, {
    ...Object.fromEntries(names.map((name) => [`.\\${name}`, DENIED])),
    'console.txt': 'done',
  });
  assert.deepEqual(readdirSync(cwd), ['console.txt']);
});

test('a denial names a flag that grants it', () => {
  const cwd = folderWith({ 'data/a.txt': '' });
  const { stderr } = outcomes(cwd, [], 'readFileSync(path)', ['data/a.txt']);
  assert.equal(stderr, `minirt: denied reading ${join(cwd, 'data/a.txt')} (--allow-fs-read=data\\a.txt)\n`);
  assertOutcomes(cwd, ['--allow-fs-read=data\\a.txt'], 'readFileSync(path)', { 'data/a.txt': 'done' });
});

test('a script keeps its platform and its packages, and is granted variables in any case', () => {
  const cwd = folderWith({
    'app.js': `console.log(process.platform, require('dependency'), process.env.wanted, process.env.Other)`,
    'node_modules/dependency/index.js': 'module.exports = 1',
  });
  const result = minirt(['--permission', '--allow-env=WANTED', 'app.js'], { cwd, env: { Wanted: 'yes', Other: 'no' } });
  assert.deepEqual(result, { status: 0, stdout: 'win32 1 yes undefined\n', stderr: '' });
});
