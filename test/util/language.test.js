import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { minirt } from '../support/cli.js';

const resultOf = async (code) => (await run(code)).value;

test("the last match is the program's own, and each context has its own", async () => {
  const code = `/(a)/.test('a'); console.log({ key: '\\n' });
    const inner = require('vm').runInNewContext('[RegExp.$1, /(b)/.test("b") && RegExp.$1]');
    [eval('RegExp')['$' + 1], ...inner]`;
  expect(await resultOf(code)).toEqual(['a', '', 'b']);
});

test.each([
  [`JSON.parse(' '.repeat(3e5) + '\\n[1,]')`, "unexpected token: ']' in JSON (line 2 column 4)"],
  ['JSON.stringify({ get self() { return this } })', 'Converting circular structure to JSON'],
])('%s says as much as the engine knows', async (code, message) => {
  expect(await resultOf(`try { ${code} } catch (error) { error.message }`)).toBe(message);
});

test('wording an error runs none of the code of the values in it', async () => {
  const code = `let calls = 0;
    const spy = new Proxy({}, new Proxy({}, { get: () => void calls++ }));
    try { [1].map(spy) } catch (error) { [error.message, calls] }`;
  expect(await resultOf(code)).toEqual(['#<Proxy> is not a function', 0]);
});

test('node:test prints TAP, keeps to marked tests and fails the process', async () => {
  const script = `const { test } = require('node:test');
    test('left out'); test.only('a # b', () => { throw new Error('no') })`;
  const { status, stdout } = await minirt(['--test-reporter=tap', '--test-only', '-e', script]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^TAP version 13\n# Subtest: a \\# b\nnot ok 1 - a \\# b\n.*error: 'no'.*\n1\.\.1\n# tests 1\n/s,
  );
});

test('node:test cancels a test that nothing can finish', async () => {
  const { status, stdout } = await minirt(['-e', `require('node:test')('stuck', () => new Promise(() => {}))`]);
  expect(status).toBe(1);
  expect(stdout).toContain('ℹ cancelled 1');
});
