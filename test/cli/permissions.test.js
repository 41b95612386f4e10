import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = server.address();
afterAll(() => server.close());

const cwd = folderWith({
  'app/node_modules/helper/index.js': 'module.exports = "helped"',
  'data/secret.txt': 'secret',
  'out/.keep': '',
  'app/probe.js': `
    const fs = require('fs');
    const attempts = {
      package: () => require('helper'),
      read: () => fs.readFileSync('data/secret.txt', 'utf8'),
      write: () => fs.writeFileSync('out/' + process.argv[2], ''),
      variables: () => Object.keys(process.env).filter((name) => name.startsWith('APP_')).join(),
      child: () => require('child_process').execFileSync('/bin/echo', ['ran'], { encoding: 'utf8' }).trim(),
      connect: () => require('events').once(require('net').connect(${port}, '127.0.0.1').resume(), 'close'),
      addon: () => process.dlopen({ exports: {} }, 'data/secret.txt'),
      signal: () => process.kill(process.ppid, 0),
    };
    (async () => {
      const results = {};
      for (const [name, attempt] of Object.entries(attempts)) {
        try {
          const value = await attempt();
          results[name] = typeof value === 'string' ? value : 'done';
        } catch (error) {
          results[name] = error.code === 'ERR_ACCESS_DENIED' ? /--[\\w-]+/.exec(error.message)[0] : error.code;
        }
      }
      console.log(JSON.stringify(results));
    })();`,
});
const env = { ...process.env, APP_A: '1', APP_B: '2' };
const probe = async (flags, name) => JSON.parse((await minirt([...flags, 'app/probe.js', name], { cwd, env })).stdout);

/** Each refusal is shown as the flag that its message names. */
const DENIED = {
  package: 'helped',
  read: '--allow-fs-read',
  write: '--allow-fs-write',
  variables: '',
  child: '--allow-child-process',
  connect: '--allow-net',
  addon: '--allow-addons',
  signal: '--permission',
};

describe.concurrent('permissions', () => {
  test('with no flags a script has the rights of its user', async () => {
    const all = {
      read: 'secret',
      write: 'done',
      variables: 'APP_A,APP_B',
      child: 'ran',
      connect: 'done',
      signal: 'done',
    };
    expect(await probe([], 'free')).toEqual({ ...DENIED, ...all, addon: 'ERR_DLOPEN_FAILED' });
  });

  test('--permission leaves only the script and its packages', async () => {
    expect(await probe(['--permission'], 'denied')).toEqual(DENIED);
    expect(existsSync(join(cwd, 'out/denied'))).toBe(false);
  });

  test.each([
    ['--allow-fs-read=data', { read: 'secret' }],
    ['--allow-fs-write=out', { write: 'done' }],
    ['--allow-env=APP_A', { variables: 'APP_A' }],
    ['--allow-env', { variables: 'APP_A,APP_B' }],
    ['--allow-child-process', { child: 'ran' }],
    [`--allow-net=127.0.0.1:${port}`, { connect: 'done' }],
    ['--allow-net=127.0.0.1:1', {}],
  ])('%s alone grants that and denies the rest', async (flag, granted) => {
    expect(await probe([flag], 'granted')).toEqual({ ...DENIED, ...granted });
  });

  test('--allow-addons gets as far as loading', async () => {
    const results = await probe(['--allow-addons', '--allow-fs-read=data'], 'addon');
    expect(results).toEqual({ ...DENIED, read: 'secret', addon: 'ERR_DLOPEN_FAILED' });
  });

  test('a forked child inherits the flags', async () => {
    const code = `child_process.fork('app/probe.js', ['forked'])`;
    const { stdout } = await minirt(['--allow-child-process', '-e', code], { cwd, env });
    expect(JSON.parse(stdout)).toEqual({ ...DENIED, child: 'ran' });
  });
});

describe.concurrent('limits', () => {
  test.each([
    ['a busy loop', 'try { for (;;); } finally { console.log("outlasted") }'],
    ['waiting', 'setInterval(() => {}, 1e6); process.on("exit", () => console.log("outlasted"))'],
    ['waiting for a child', 'child_process.spawnSync("sleep", ["600"]); console.log("outlasted")'],
  ])('--timeout ends %s', async (_, code) => {
    const { status, stdout, stderr } = await minirt(['--timeout=100', '-e', code]);
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/^minirt: ERR_MINIRT_TIME_LIMIT: .*--timeout.*\n$/);
  });

  test('--timeout kills a program that waits for the writer of a FIFO', async () => {
    const cwd = folderWith({});
    execFileSync('mkfifo', ['pipe'], { cwd });
    const { signal, stderr } = await minirt(['--timeout=500', '-e', 'fs.readFile("pipe", () => {})'], { cwd });
    expect(signal).toBe('SIGKILL');
    expect(stderr).toMatch(/^minirt: ERR_MINIRT_TIME_LIMIT: .*--timeout.*\n/);
  });

  test('--memory ends a program that needs more, and not one that needs less', async () => {
    const fill = (count) => `const kept = []; while (kept.length < ${count}) kept.push(new Uint8Array(1e6)); 'fits'`;
    expect((await minirt(['--memory=32', '-p', fill(20)])).stdout).toBe('fits\n');
    const { status, stderr } = await minirt(['--memory=32', '-p', fill(40)]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/^minirt: ERR_MINIRT_MEMORY_LIMIT: .*--memory.*\n$/);
  });
});
