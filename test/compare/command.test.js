import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, test, vi } from 'vitest';
import { COMMAND, minirt } from '../support/cli.js';
import { projectWith } from '../support/project.js';

const IS_MINIRT = 'process.execPath.endsWith("cli.cjs")';
const env = { ...process.env, FORCE_COLOR: '0' };
const compare = (args, options) => minirt(['compare', ...args], { env, ...options });

async function resultsOf(args, options) {
  const { status, stdout } = await compare(['--json', ...args], options);
  return { status, ...JSON.parse(stdout) };
}

/** A killed process stays listed until its new parent collects it. */
function isRunning(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' });
  return /^\s*[^Z\s]/.test(stdout);
}

describe.concurrent('minirt compare', () => {
  test('takes folders and globs, and gives both sides the arguments and the input', async (context) => {
    const echo = 'console.log(process.argv.slice(2), require("fs").readFileSync(0, "utf8"))';
    const cwd = projectWith(context, {
      't/a.js': `${echo}; console.log(${IS_MINIRT})`,
      't/fixtures/no.js': '',
      't/node_modules/no.js': '',
      'u/deep/b.cjs': echo,
      'u/no.js': '',
    });
    const { status, stdout } = await compare(['t', 'u/**/*.cjs', '--', '--json', 'b c'], { cwd, input: 'piped' });
    context.expect(stdout).toContain(`different t/a.js
  stdout, line 2 (- Node, + minirt):
    [ '--json', 'b c' ] piped
  - false
  + true
same      u/deep/b.cjs

1 same, 1 different, with Node ${process.version}
`);
    context.expect(stdout.includes('minirt follows Node 24')).toBe(!process.version.startsWith('v24.'));
    context.expect(status).toBe(1);
  });

  test('a crash is the same on both sides, unless --strict', async ({ expect }) => {
    const args = ['-e', 'console.log(process.pid); throw new Error("boom")'];
    const { status, results } = await resultsOf(args);
    expect([status, results[0].verdict]).toEqual([0, 'same']);
    expect(results[0].ignored).toEqual(expect.arrayContaining(['process ids', 'internal stack frames']));
    expect((await compare(['--strict', ...args])).status).toBe(1);
  });

  test('compares signals, and escapes what a script prints', async ({ expect }) => {
    const code = `if (${IS_MINIRT}) { console.log("\\x1b[2J"); process.kill(process.pid, "SIGKILL") }`;
    const { stdout } = await compare(['-e', code], { env: { ...env, FORCE_COLOR: '1' } });
    expect(stdout).toContain('Node exited with 0, minirt was killed by SIGKILL');
    expect(stdout).toContain('\x1b[32m+ \\x1b[2J\x1b[39m');
  });

  test('names an unsupported API even if the script caught the error', async ({ expect }) => {
    const code = 'try { require("trace_events").getEnabledCategories() } catch { console.log("fallback") }';
    const { results } = await resultsOf(['-e', code]);
    expect(results[0].causes).toEqual(['trace_events.getEnabledCategories() is not supported by minirt']);
  });

  test("--repeat tells Node's own variation from a difference", async ({ expect }) => {
    const { status, results } = await resultsOf(['--repeat=2', '-e', 'console.log(Math.random())']);
    expect([status, results[0].verdict, results[0].unstable]).toEqual([0, 'unstable', ['stdout line 1']]);
  });

  test('--sandbox finds grants that are enough', async (context) => {
    const script = `fs.writeFileSync('out', fs.readFileSync('in')); console.log(process.env.WANTED, process.env.UNSET)`;
    const options = { cwd: projectWith(context, { in: 'x' }), env: { ...env, WANTED: '1' } };
    const [result] = (await resultsOf(['--sandbox', '-e', script], options)).results;
    const grants = ['--allow-fs-read=in', '--allow-fs-write=out', '--allow-env=WANTED'];
    context.expect(result).toMatchObject({ verdict: 'different', grants, sameWithGrants: true });
    context.expect((await compare([...grants, '-e', script], options)).status).toBe(0);
  });

  const HANG = `const { spawn } = require('child_process');
    const pids = [false, true].map((detached) => spawn('sleep', ['600'], { detached, stdio: 'ignore' }).pid);
    require('fs').writeFileSync('pids', [process.pid, ...pids].join());
    for (;;);`;
  const pidsIn = (cwd) => readFileSync(join(cwd, 'pids'), 'utf8').split(',');

  test('a hang is a result, and leaves no process', async (context) => {
    const cwd = projectWith(context, { 'a.js': '' });
    await compare(['--record', 'a.js'], { cwd });
    writeFileSync(join(cwd, 'a.js'), HANG);
    const { status, results } = await resultsOf(['--recorded', '--timeout=5000', 'a.js'], { cwd });
    context.expect([status, results[0].differences]).toEqual([1, [{ in: 'exit', node: '0', minirt: 'timeout' }]]);
    await vi.waitFor(() => context.expect(pidsIn(cwd).filter(isRunning)).toEqual([]), 10_000);
  });

  test('an interrupted comparison leaves no process', async (context) => {
    const cwd = projectWith(context, { 'a.js': HANG });
    const child = spawn(process.execPath, [...COMMAND, 'compare', 'a.js'], { cwd });
    await vi.waitFor(() => context.expect(pidsIn(cwd)).toHaveLength(3), 25_000);
    child.kill('SIGINT');
    context.expect(await once(child, 'exit')).toEqual([130, null]);
    await vi.waitFor(() => context.expect(pidsIn(cwd).filter(isRunning)).toEqual([]), 10_000);
  });

  test('a recording stands in for Node until the script changes', async (context) => {
    const { expect } = context;
    const script = `console.log(__filename); if (!${IS_MINIRT}) require('fs').writeFileSync('node-ran', '')`;
    const first = projectWith(context, { 't/a.js': script });
    expect((await compare(['--record', 't'], { cwd: first })).status).toBe(0);
    const recording = readFileSync(join(first, 't/a.js.node.txt'), 'utf8');
    expect(recording).not.toContain('minirt é');
    const cwd = projectWith(context, { 't/a.js': script, 't/a.js.node.txt': recording });
    expect((await resultsOf(['t'], { cwd })).results).toMatchObject([{ verdict: 'same', fromRecording: true }]);
    expect(existsSync(join(cwd, 'node-ran'))).toBe(false);
    writeFileSync(join(cwd, 't/a.js'), 'console.log(2)');
    expect((await resultsOf(['t'], { cwd })).results).toMatchObject([{ verdict: 'same', fromRecording: false }]);
  });

  test('a version 1 recording is still used', async (context) => {
    const cwd = projectWith(context);
    cpSync(fileURLToPath(new URL('fixtures', import.meta.url)), cwd, { recursive: true });
    const { results } = await resultsOf(['everything.js', '--', 'word'], { cwd, input: 'typed' });
    context.expect(results).toMatchObject([{ verdict: 'same', fromRecording: true, notes: [] }]);
  });

  test.for([
    [[], 'give either scripts or -e code'],
    [['missing.js'], 'no such file or folder: missing.js'],
    [['*.ts'], 'no scripts match *.ts'],
    [['--jbos', 'a.js'], "Unknown option '--jbos'"],
    [['--jobs=0', 'a.js'], '--jobs must be a whole number'],
    [['--record', '-e', '1'], '--record cannot be used with --eval'],
    [['--allow-net=:::', 'b.js'], 'Each entry of --allow-net'],
    [['--node', './none', 'b.js'], 'there is no such program'],
    [['--recorded', 'b.js'], 'there is no b.js.node.txt'],
    [['a.js'], 'cannot read a.js.node.txt: it is damaged at line 1'],
    [['--record', '--repeat=2', 'b.js'], "not recorded: Node's own runs differ"],
  ])('%j cannot run', async ([args, message], context) => {
    const cwd = projectWith(context, { 'a.js': '', 'a.js.node.txt': 'junk', 'b.js': 'console.log(Math.random())' });
    const { status, stdout, stderr } = await compare(args, { cwd });
    context.expect([status, stdout + stderr]).toEqual([2, context.expect.stringContaining(message)]);
  });
});
