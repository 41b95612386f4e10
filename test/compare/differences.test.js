import { expect, test } from 'vitest';
import { findDifferences } from '../../runtime/cli/compare/differences.ts';
import { flagsGranting } from '../../runtime/cli/granting-flags.ts';

const blank = { stdout: '', stderr: '', ending: '0' };
const node = (stdout, more) => ({ ...blank, stdout, pids: ['71', '7'], executable: '/bin/node', ...more });
const minirt = (stdout, more) => ({ ...blank, stdout, pids: ['72', '7'], executable: '/bin/minirt', ...more });
const compare = (nodes, other, strict = false) => findDifferences([nodes].flat(), other, { strict });

test.each([
  ['process ids', 'pid 71 of 70 71 72\n', 'pid 72 of 70 71 72\n'],
  ["the executable's path", '/bin/node x\n', '/bin/minirt x\n'],
  ["the runtime's name", 'Node.js v24.1.0\n', 'minirt v0.1.0\n'],
  ['internal stack frames', '  at /a.js:1:1\n  at run (node:internal/x:1:2) {\n}', '  at /a.js:1:1 {\n}'],
  ["the engine's labels and columns in stack frames", '  at Object.f (/a.js:3:9)\n', '  at f (/a.js:3:4)\n'],
])('%s: ignored and named, but not when strict', (what, left, right) => {
  expect(compare(node(left), minirt(right))).toEqual({ differences: [], ignored: new Set([what]), unstable: [] });
  expect(compare(node(left), minirt(right), true).differences).toHaveLength(1);
});

test.each([
  ['another number', '71\n', '73\n'],
  ['a frame on another line', '  at f (/a.js:3:9)\n', '  at f (/a.js:4:9)\n'],
  ['a missing line feed', 'a\n', 'a'],
  ['a carriage return', 'a\n', 'a\r\n'],
  ['an extra line', 'a\n', 'a\n\n'],
  ['bytes that are not text', '\xff', '\xfe'],
  ['a caret outside a crash', 'a.js:1\nx\n^\n', 'a.js:1\ny\n^\n'],
])('%s is a difference', (_, left, right) => {
  expect(compare(node(left), minirt(right)).differences).toHaveLength(1);
});

test('an unstable line does not hide a difference on another', () => {
  const runs = [node('1\nsame\n'), node('2\nsame\n')];
  expect(compare(runs, minirt('3\nsame\n'))).toMatchObject({ differences: [], unstable: ['stdout line 1'] });
  expect(compare(runs, minirt('3\nother\n')).differences).toMatchObject([{ in: 'stdout', line: 2 }]);
  expect(compare([node('a\n'), node('a\nb\n')], minirt('a\nc\nd\n')).differences).toEqual([]);
});

test('two endless scripts are compared as far as both got', () => {
  const hung = { ending: 'timeout' };
  expect(compare(node('1\n2\n3\n', hung), minirt('1\n2', hung)).differences).toEqual([]);
  expect(compare(node('1\n2\n', hung), minirt('0\n', hung)).differences).toHaveLength(1);
});

test('grants are as few and as narrow as will do', () => {
  const flags = (reason, ...resources) =>
    flagsGranting(
      resources.map((resource) => ({ reason, resource })),
      '/p',
    );
  const six = (start) => [...'abcdef'].map((letter) => start + letter);
  expect(flags('FileSystemRead', '/p/d', '/p/d/x', '/p/dd', '/q')).toEqual(
    ['/q', 'd', 'dd'].map((path) => `--allow-fs-read=${path}`),
  );
  expect(flags('FileSystemRead', ...six('/p/data/'))).toEqual(['--allow-fs-read=data']);
  expect(flags('FileSystemWrite', ...six('/tmp/job-'))).toEqual(['--allow-fs-write=/tmp/job-*']);
  expect(flags('FileSystemRead', ...six('/'))).toHaveLength(6);
  expect(flags('Net', 'a.test:1', 'a.test:2', 'a.test:3', 'b.test:1')).toEqual([
    '--allow-net=a.test',
    '--allow-net=b.test:1',
  ]);
  expect(flags('Env', 'PATH', 'SET_BY_NOBODY')).toEqual(['--allow-env=PATH']);
});
