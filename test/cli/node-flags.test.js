import { describe, expect, test } from 'vitest';
import { environmentWords, optionsPastHost, parseCommandLine } from '../../runtime/process/arguments.ts';
import { minirt } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

const cwd = folderWith({
  'where.cjs': 'console.log(process.versions.minirt ? "guest" : "host")',
  'options.env': '\ufeff# For all runs\r\nNODE_OPTIONS="--require ./where.cjs --max-old-space-size=200"\r\n',
  'hooks.mjs': `process.emitWarning('hidden');
    export const load = (url, context, next) =>
      url.endsWith('.txt') ? { format: 'module', source: 'console.log("loaded")', shortCircuit: true } : next(url)`,
  'main.mjs': 'import "./note.txt"',
  'note.txt': '',
});
const run = (args, NODE_OPTIONS) => minirt(args, { cwd, env: { ...process.env, NODE_OPTIONS } });
const LIMIT = 'v8.getHeapStatistics().heap_size_limit / 2 ** 20';

test.each([
  ['--enable-source-maps --no-enable-source-maps', {}],
  ['--no-warnings --warnings --no-inspect', {}],
  ['--max-old-space-size=64 --max_old_space_size=0', {}],
  ['--v8-pool-size 4 --experimental-specifier-resolution node --optimize_for_size', {}],
  ['--strip-types --no-experimental-vm-modules --no-trace-uncaught', {}],
  ['--deprecation --no-deprecation', { 'no-deprecation': true }],
])('%s', (words, flags) => {
  const parsed = parseCommandLine([...words.split(' '), 'app.js']);
  expect([parsed.flags, parsed.operands]).toEqual([flags, ['app.js']]);
});

test.each(['--no-permission', '--no-allow-net', '--no-experimental-strip-types', '--no-addons', '--max-heap-size'])(
  '%s is refused by name',
  (flag) => expect(() => parseCommandLine([flag])).toThrow(`${flag} is a flag of Node's that minirt lacks`),
);

test('NODE_OPTIONS is divided between the guest and its host', () => {
  const options = '-r "a b" --tls-keylog "c d" --max-http-header-size=9 --title --import --warnings';
  expect(environmentWords(options).join()).toBe('-r,a b,--max-http-header-size=9,--title,--import,--warnings');
  expect(optionsPastHost(options).NODE_OPTIONS).toBe('--tls-keylog "c d"');
});

describe.concurrent('NODE_OPTIONS', () => {
  test('may come from an env file, unless the environment has it or rights are limited', async () => {
    expect((await run(['--env-file=options.env', '-p', LIMIT])).stdout).toBe('guest\n200\n');
    expect((await run(['--env-file=options.env', '-p', LIMIT], '--max-old-space-size=300')).stdout).toBe('300\n');
    expect((await run(['--permission', '--load-env=options.env', '-p', '1'])).stdout).toBe('1\n');
  });

  test("reaches a child whole, and not that child's host", async () => {
    const NODE_OPTIONS = '-r ./where.cjs --experimental-transform-types';
    const options = JSON.stringify({ env: { NODE_OPTIONS }, stdio: 'inherit' });
    const code = `child_process.spawnSync(process.execPath, ['-p', 'JSON.stringify(process.env)'], ${options})`;
    expect((await run(['-e', code])).stdout).toBe(`guest\n${JSON.stringify({ NODE_OPTIONS })}\n`);
  });

  test("may name a loader, whose thread has the run's flags but not its preloads", async () => {
    expect(await run(['main.mjs'], '--no-warnings --loader ./hooks.mjs')).toMatchObject({
      stdout: 'loaded\n',
      stderr: '',
    });
  });
});
