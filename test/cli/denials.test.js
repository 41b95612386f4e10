import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMAND, minirt } from '../support/cli.js';
import { folderWith } from '../support/folder.js';
import { inBothModes } from '../support/sandbox.js';

const cwd = folderWith({
  'data/a b.txt': 'text',
  'settings/saved.txt': '\ufeff# Reading only\r\n--allow-fs-read=../data\r\n\r\n--allow-env=HOME\r\n',
  'settings/wrong.txt': '--allow-env\n--require=x',
  'read.js': 'console.log(require("fs").readFileSync("data/a b.txt", "utf8"), globalThis.marked)',
  'mark.js': 'globalThis.marked = true',
});

test('each denial is listed once at exit, even if the script hides it', async () => {
  const code =
    'for (const name of ["data", "data", "a\\x1bb"]) try { fs.existsSync(name) } catch (e) { console.log(e.code) }';
  const { status, stdout, stderr } = await minirt(['--permission', '-e', code], { cwd });
  expect([status, stdout]).toEqual([0, 'ERR_ACCESS_DENIED\n'.repeat(3)]);
  expect(stderr.replaceAll(cwd, '').trim().split('\n')).toEqual([
    'minirt: denied reading /data (--allow-fs-read=data)',
    'minirt: denied reading /a%1Bb (--allow-fs-read=a%1Bb)',
  ]);
});

test('a granted child is no denial, and a refused worker is', async () => {
  const work = 'require("child_process").execSync("true"); require("fs").existsSync("data")';
  const code = `new worker_threads.Worker('${work}', { eval: true }).on('error', (error) => console.log(error.code))`;
  const granted = await minirt(['--allow-worker', '--allow-child-process', '-e', code], { cwd });
  expect([granted.stdout, granted.stderr.replace(cwd, '')]).toEqual([
    'ERR_ACCESS_DENIED\n',
    'minirt: denied reading /data (--allow-fs-read=data)\n',
  ]);
  const refused = await minirt(['--permission', '-e', code], { cwd });
  expect(refused.stderr).toContain('minirt: denied starting a worker (--allow-worker)\n');
});

test('paths joined by a comma are not silently taken as one', async () => {
  const { stderr } = await minirt(['--allow-fs-read=data,settings', '-e', '0'], { cwd });
  expect(stderr).toContain('Repeat the flag for each path');
});

test('a file of grants is read as Windows saves it, and holds nothing else', async () => {
  expect(await minirt(['--grants=settings/saved.txt', 'read.js'], { cwd })).toMatchObject({
    stdout: 'text undefined\n',
    stderr: '',
  });
  const { status, stderr } = await minirt(['--grants=settings/wrong.txt', 'read.js'], { cwd });
  expect([status, stderr]).toEqual([
    9,
    'minirt: --grants=settings/wrong.txt: line 2 is not an --allow flag: --require=x\n',
  ]);
});

test('compare passes on the flags of a run, and writes the grants that it finds', async () => {
  await minirt(['compare', '--grants=settings/found.txt', '-r', './mark.js', 'read.js'], { cwd });
  expect(readFileSync(join(cwd, 'settings/found.txt'), 'utf8')).toBe('--allow-fs-read=../data/a b.txt\n');
  const { stdout } = await minirt(['--grants=settings/found.txt', '-r', './mark.js', 'read.js'], { cwd });
  expect(stdout).toBe('text true\n');
});

test('a program that waits has its denials listed before it ends, and not again', async () => {
  const code = 'try { fs.existsSync("data") } catch {} process.stdin.resume()';
  const child = spawn(process.execPath, [...COMMAND, '--permission', '-e', code], { cwd });
  let text = '';
  child.stderr.on('data', (bytes) => {
    text += bytes;
    child.stdin.end();
  });
  await once(child, 'close');
  expect(text.replace(cwd, '')).toBe('minirt: denied reading /data (--allow-fs-read=data)\n');
});

test('a script hears signals under --permission', async () => {
  const code = 'process.on("SIGTERM", () => process.exit(7)); setTimeout(() => {}, 50000); console.log()';
  const child = spawn(process.execPath, [...COMMAND, '--permission', '-e', code]);
  await once(child.stdout, 'data');
  child.kill();
  expect(await once(child, 'exit')).toEqual([7, null]);
});

test("Node's other flags are accepted where they change nothing, and otherwise refused by name", async () => {
  const env = { ...process.env, NODE_OPTIONS: '--require ./mark.js' };
  const limit = '[marked, v8.getHeapStatistics().heap_size_limit / 2 ** 20]';
  const accepted = await minirt(['--no-opt', '--max-old-space-size=64', '-p', limit], { cwd, env });
  expect(accepted.stdout).toBe('[ true, 64 ]\n');
  expect((await minirt(['--frozen-intrinsics'])).stderr).toContain("is a flag of Node's that minirt lacks");
});

inBothModes('onDenied', ({ run }) => {
  test('hears once of each denial', async () => {
    const denials = [];
    const code = 'for (const name of ["a", "a", "b"]) try { require("child_process").execFileSync(name) } catch {}';
    await run(code, { onDenied: (denial) => denials.push(denial) });
    expect(denials).toEqual(['a', 'b'].map((resource) => ({ permission: 'ChildProcess', resource })));
  });
});

const IN_WORKER = `new (require('worker_threads').Worker)('try { require("fs").readFileSync("data/a b.txt"); console.log("read") } catch {}', { eval: true })`;

test("a worker's denials are listed too, once", async () => {
  const { stderr } = await minirt(['--allow-worker', '-e', `${IN_WORKER}; ${IN_WORKER}`], { cwd });
  expect(stderr.replaceAll(cwd, '')).toBe('minirt: denied reading /data/a b.txt (--allow-fs-read=data/a b.txt)\n');
});

test("compare finds a worker's grants, and suggests none for a search that finds nothing", async () => {
  const search = 'for (const folder of ["/", "../", ""]) try { fs.readFileSync(folder + "absent.rc") } catch {}';
  const { stdout } = await minirt(['compare', '--allow-worker', '--json', '-e', `${search}; ${IN_WORKER}`], { cwd });
  expect(JSON.parse(stdout).results[0]).toMatchObject({
    grants: ['--allow-fs-read=data/a b.txt'],
    sameWithGrants: true,
  });
});
