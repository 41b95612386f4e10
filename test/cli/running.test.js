import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, minirt } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

const cwd = folderWith({
  'args.js': 'console.log(JSON.stringify([process.execArgv, process.argv]))',
  'first.js': 'globalThis.order = ["first"]',
  'second.js': 'order.push("second")',
  'windows.js': '#!/usr/bin/env minirt\r\nconsole.log("é");\r\n',
  'throws.js': '\ufefffunction fail() {\r\n  throw new TypeError("bad thing");\r\n}\r\nfail();\r\n',
  'broken.js': 'const a = 1;\nconst b = ;\n',
  'a.env': '\ufeffA=one\r\n# note\r\nB="two words"\r\nKEPT=file\r\n',
  'b.env': 'A=later\n',
  'preload.env': 'NODE_OPTIONS=--require ./preload.cjs\n',
  'preload.cjs': 'if (!process.versions.minirt) console.log("on the host")',
});
const run = (args, options) => minirt(args, { cwd, ...options });
const outputOf = async (args, options) => (await run(args, options)).stdout;
const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)));

describe.concurrent('starting a program', () => {
  test('options end at the script, and what follows is its own', async () => {
    const printed = await outputOf(['--no-snapshot', 'args.js', '-e', 'a b', '--help']);
    expect(JSON.parse(printed)).toEqual([['--no-snapshot'], [CLI, join(cwd, 'args.js'), '-e', 'a b', '--help']]);
  });

  test('-e has the crypto module by name', async () => {
    expect(await outputOf(['-p', 'typeof crypto.createHash + typeof crypto.subtle'])).toBe('functionobject\n');
  });

  test('-e runs code with require and the built-in modules at hand', async () => {
    const code = 'console.log(path.basename(require.resolve("./first")), process.argv.slice(1))';
    expect(await outputOf(['-e', code, '--', '-x'])).toBe("first.js [ '-x' ]\n");
  });

  test('-p prints the value, after the modules of -r in their order', async () => {
    expect(await outputOf(['-r', './first', '--require=./second', '-p', 'order'])).toBe("[ 'first', 'second' ]\n");
  });

  test('standard input is the script when none is named', async () => {
    expect(await outputOf([], { input: 'console.log(__filename, 6 * 7)' })).toBe('[stdin] 42\n');
    const input = 'console.log(await process.argv.slice(1))';
    expect(await outputOf(['--input-type=module', '-', 'x'], { input })).toBe("[ '-', 'x' ]\n");
  });

  test('a script may have a #! line and CRLF', async () => {
    expect(await outputOf(['windows.js'])).toBe('é\n');
  });

  test('--help and --version', async () => {
    expect(await outputOf(['--version'])).toBe(`v${version}\n`);
    expect(await outputOf(['-h'])).toMatch(/^Usage: minirt .*--eval=code.*--allow-net.*--timeout=ms/s);
  });

  test('--env-file: a later file wins, and the environment wins over both', async () => {
    const args = [
      '--env-file=a.env',
      '--env-file',
      'b.env',
      '-p',
      '["A", "B", "KEPT"].map((k) => process.env[k]).join()',
    ];
    expect(await outputOf(args, { env: { ...process.env, KEPT: 'outer' } })).toBe('later,two words,outer\n');
  });

  test('--env-file reads the first variable of a file that starts with a byte order mark', async () => {
    const code = 'Object.keys(process.env).filter((name) => /^\\W?A$/.test(name)).join() + process.env.A';
    expect(await outputOf(['--env-file=a.env', '-p', code])).toBe('Aone\n');
  });

  test('the host never acts on an --env-file among the arguments', () => {
    const args = ['--permission', 'first.js', '--env-file=preload.env'];
    expect(spawnSync(CLI, args, { cwd, encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
  });

  test('with --permission, only a spelling that Node ignores is taken', () => {
    const throughNode = (...args) =>
      spawnSync(process.execPath, [CLI, '--permission', ...args], { cwd, encoding: 'utf8' });
    const refused = (advice) => ({ status: 9, stderr: expect.stringContaining(advice) });
    expect(throughNode('--env-file=a.env', '-e', '0')).toMatchObject(refused('use --load-env\n'));
    expect(throughNode('--env-file-if-exists', 'a.env', '-e', '0')).toMatchObject(refused('use --load-env-if-exists'));
    expect(throughNode('first.js', '--env-file=a.env')).toMatchObject(refused('put -- before first.js'));
    expect(throughNode('--', 'first.js', '--env-file=preload.env')).toMatchObject({ status: 0, stdout: '' });
    const loaded = throughNode('--load-env=preload.env', '--load-env-if-exists=a.env', '-p', 'process.env.A');
    expect(loaded).toMatchObject({ status: 0, stdout: 'one\n' });
  });

  test('NODE_OPTIONS gives defaults, which do not show in execArgv', async () => {
    const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=512 --no-warnings --title "a b"' };
    const code = 'process.emitWarning("hidden"); process.title + process.execArgv.length';
    expect(await run(['-p', code], { env })).toMatchObject({ stdout: 'a b2\n', stderr: '' });
  });

  test('process.execve starts minirt afresh in the same process', async () => {
    const next = 'console.log(process.pid === +process.env.PID, Object.keys(process.env)); process.exitCode = 3';
    const code = `process.on('exit', () => console.log('never'));
      process.execve(process.execPath, ['minirt', '-e', ${JSON.stringify(next)}], { PID: String(process.pid) })`;
    expect(await run(['-e', code])).toMatchObject({ stdout: "true [ 'PID' ]\n", status: 3 });
  });
});

describe.concurrent('failing', () => {
  test('an uncaught error shows its line, a caret and a stack', async () => {
    const file = join(cwd, 'throws.js');
    const { status, stderr } = await run(['throws.js']);
    expect(status).toBe(1);
    expect(stderr.split('\n').slice(0, 7)).toEqual([
      `${file}:2`,
      '  throw new TypeError("bad thing");',
      '  ^',
      '',
      'TypeError: bad thing',
      `    at fail (${file}:2:9)`,
      `    at Object.<anonymous> (${file}:4:1)`,
    ]);
  });

  test.each([
    ['[eval]', ['-e', '0;\nthrow new Error("x")'], ''],
    ['[stdin]', [], '0;\nthrow new Error("x")'],
  ])('and so does one in %s', async (name, args, input) => {
    const { stderr } = await run(args, { input });
    expect(stderr.split('\n').slice(0, 5)).toEqual([`${name}:2`, 'throw new Error("x")', '^', '', 'Error: x']);
  });

  test('a syntax error points at its place, and nothing runs', async () => {
    const { status, stderr } = await run(['broken.js']);
    expect(status).toBe(1);
    expect(stderr).toContain(`${join(cwd, 'broken.js')}:2\nconst b = ;\n          ^\n\nSyntaxError: `);
  });

  test('a missing script', async () => {
    const { status, stderr } = await run(['absent.js']);
    expect(status).toBe(1);
    expect(stderr.split('\n')[0]).toBe(`Error: Cannot find module '${join(cwd, 'absent.js')}'`);
  });

  test.each([
    [['--frobnicate', 'args.js'], 'bad option: --frobnicate'],
    [['-e'], '-e requires an argument'],
    [['--timeout=soon'], 'invalid value for --timeout: it must be a positive number'],
    [['--allow-net=a b', '-e', '0'], '--allow-net'],
    [['--env-file=absent.env', '-e', '0'], 'absent.env: not found'],
  ])('%j gets one line and exit code 9', async (args, message) => {
    const { status, stderr, stdout } = await run(args);
    expect({ status, stdout, lines: stderr.split('\n').length }).toEqual({ status: 9, stdout: '', lines: 2 });
    expect(stderr).toContain(message);
  });
});
