import { hostname, userInfo } from 'node:os';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

inBothModes('isolation', ({ thread, run, resultOf, failureOf, open }) => {
  test('nothing passes through a reused instance', async () => {
    const leave = `globalThis.left = Array.prototype.left = process.env.LEFT = 1; require('fs').writeFileSync('/tmp/left', '');
      Buffer.allocUnsafeSlow(1 << 20).fill(7); Buffer.allocUnsafe(4000).fill(7); 0`;
    const find = `[globalThis.left, [].left, process.env.LEFT, require('fs').existsSync('/tmp/left'),
      Buffer.allocUnsafeSlow(1 << 20).includes(Buffer.alloc(8, 7))]`;
    for (let round = 0; round < 4; round++) {
      await run(leave);
      expect(await resultOf(find)).toEqual([undefined, undefined, undefined, false, false]);
    }
  });

  test('a guest learns nothing of the host', async () => {
    const code = `const os = require('os'); const report = [process.env, process.argv, process.execPath, process.cwd(), process.config,
      os.hostname(), os.userInfo(), os.homedir(), os.tmpdir(), os.networkInterfaces(), os.cpus(), new Error().stack,
      module.paths, Intl.DateTimeFormat().resolvedOptions().timeZone]; JSON.stringify(report)`;
    const report = await resultOf(code);
    for (const fact of [process.cwd(), process.execPath, hostname(), `"${userInfo().homedir}"`])
      expect(report).not.toContain(fact);
    expect(report).toContain('"UTC"');
  });

  test.each([
    ['require("child_process").execSync("true")', 'childProcess'],
    ['await new Promise((_, reject) => require("net").connect(9, "127.0.0.1").on("error", reject))', 'net'],
  ])('%s is refused, naming the option', async (code, option) => {
    expect(await failureOf(code)).toMatchObject({
      code: 'ERR_ACCESS_DENIED',
      message: expect.stringContaining(`\`${option}\``),
    });
  });

  test('a script cannot require the inside of lib', async () => {
    expect((await failureOf('require("internal/errors")')).code).toBe('MODULE_NOT_FOUND');
  });

  test('every start from a snapshot is independent, with a random stream of its own', async () => {
    const box = await open({
      files: { 'data.txt': 'a' },
      env: { WHO: 'maker' },
      globals: {
        host: {
          n: 2,
          get() {
            return this.n;
          },
        },
      },
    });
    await box.eval(
      'const list = [Math.random(), require("crypto").randomUUID()]; const { env } = process; const fs = require("fs"); 0',
    );
    const snapshot = await box.snapshot();
    await box.dispose();
    const code = `fs.appendFileSync('data.txt', 'b');
      [list.push(1), fs.readFileSync('data.txt', 'utf8'), env.WHO, host.get(), Math.random(), require('crypto').randomUUID()]`;
    const first = await resultOf(code, { snapshot, env: { WHO: 'first' } });
    const second = await resultOf(code, { snapshot, thread: thread === 'worker' ? 'inline' : 'worker' });
    expect([first.slice(0, 4), second.slice(0, 4)]).toEqual([
      [3, 'ab', 'first', 2],
      [3, 'ab', undefined, 2],
    ]);
    expect(new Set([...first.slice(4), ...second.slice(4)]).size).toBe(4);
  });

  test('a snapshot carries timers, and refuses what it cannot carry', async () => {
    const box = await open();
    await box.eval('const timer = setTimeout(() => console.log("fired"), 1e6); 0');
    expect((await run('timer._idleTimeout = 1; timer.refresh(); 0', { snapshot: await box.snapshot() })).stdout).toBe(
      'fired\n',
    );
    await box.eval('require("fs").openSync("/tmp/open", "w")');
    expect((await rejectionOf(box.snapshot())).code).toBe('ERR_MINIRT_SNAPSHOT_BUSY');
  });

  test('a snapshot can be posted to another thread, without its host functions', async () => {
    const box = await open({ globals: { left: () => 1 } });
    await box.eval('globalThis.kept = 5');
    const source = `const { workerData, parentPort } = require('worker_threads');
      import(workerData.url)
        .then(({ run }) => run('try { left(); } catch (error) { [kept, added(), error.code]; }', { ...workerData.options, globals: { added: () => 6 } }))
        .then(({ value }) => parentPort.postMessage(value));`;
    const workerData = {
      url: `${new URL('../../dist/index.js', import.meta.url)}`,
      options: { thread, snapshot: await box.snapshot() },
    };
    const worker = new Worker(source, { eval: true, workerData });
    const value = await new Promise((resolve, reject) => worker.on('message', resolve).on('error', reject));
    expect(value).toEqual([5, 6, 'ERR_MINIRT_UNKNOWN_FUNCTION']);
  });
});
