import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

const USING = "const { describe, it, test } = require('node:test');";
const cwd = folderWith({
  'a é.test.js': `${USING} describe('sums', () => { it('adds', () => console.log('working')); it('carries'); });`,
  'test/b.ts': `${USING} test('fails', (): void => require('node:assert').deepStrictEqual({ n: 1 }, { n: 2 }));`,
  'node_modules/c.test.js': 'process.exit(1)',
  'other/slow.js': `${USING} test('slow', () => new Promise(() => setInterval(() => {}, 1e6))); test('quick');`,
  'other/dies.js': `${USING} test('passes'); process.on('exit', () => process.exit(3));`,
  'other/secret.js': `${USING} test('reads', () => require('node:fs').readFileSync('../test/b.ts'));`,
  'other/names.mjs': `export default async function* (events) {
    for await (const { type, data } of events) if (type === 'test:pass') yield data.name + '\\n';
  }`,
});

const run = (...args) => minirt(['--test', ...args], { cwd });
const verdicts = ({ stdout }) => stdout.match(/(not )?ok \d.*/g);

describe.concurrent('--test', () => {
  test.each(['process', 'none'])('finds the files with the usual names (isolation: %s)', async (isolation) => {
    const result = await run('--test-reporter', 'tap', `--test-isolation=${isolation}`, '--test-concurrency=2');
    expect(verdicts(result)).toEqual(['ok 1 - adds', 'ok 2 - carries', 'ok 1 - sums', 'not ok 2 - fails']);
    expect(result.stdout).toMatch(/working\n.*expected:\n {4}n: 2\n.*# tests 3\n# suites 1\n# pass 2\n# fail 1\n/s);
    expect(result.status).toBe(1);
  });

  test('selects by name, and writes each report where it is told', async () => {
    const reporters = ['--test-reporter=./other/names.mjs', '--test-reporter=junit'];
    const destinations = ['--test-reporter-destination=stdout', '--test-reporter-destination=report.xml'];
    const patterns = ['--test-name-pattern=/^SUMS/i', '--test-skip-pattern=carries'];
    expect(await run(...reporters, ...destinations, ...patterns, '*.test.js')).toMatchObject({
      status: 0,
      stdout: 'adds\nsums\n',
    });
    expect(readFileSync(join(cwd, 'report.xml'), 'utf8')).toMatch(/<testsuite name="sums".*\n.*<testcase name="adds"/);
  });

  test('times a test out, exits when told to, and fails a file that dies', async () => {
    const result = await run('--test-reporter=tap', '--test-timeout=500', '--test-force-exit', 'other/{slow,dies}.js');
    expect(verdicts(result)).toEqual(['ok 1 - passes', 'not ok 2 - other/dies.js', 'not ok 3 - slow', 'ok 4 - quick']);
    expect(result.stdout).toMatch(/exitCode: 3.*test timed out after 500ms/s);
  });

  test('holds each file to the same permissions', async () => {
    const result = await minirt(['--test', '--allow-child-process', '--allow-fs-read=.', 'secret.js'], {
      cwd: join(cwd, 'other'),
    });
    expect(result.stdout).toMatch(/✖ reads.*denied reading .*b\.ts/s);
  });

  test('says when a file is not there', async () => {
    expect(await run('absent.js')).toMatchObject({ status: 1, stderr: "Could not find 'absent.js'\n" });
  });
});
