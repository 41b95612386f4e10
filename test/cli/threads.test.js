// Node gives signals and the channel to a parent to the main thread, so the guest gets them in one of two ways.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, test } from 'vitest';
import { COMMAND, minirt } from '../support/cli.js';

describe.concurrent.each([
  ['the main thread', []],
  ['a worker', ['--timeout=50000']],
])('with the guest on %s', (_, flags) => {
  const start = (code, stdio = 'pipe') => spawn(process.execPath, [...COMMAND, ...flags, '-e', code], { stdio });
  const nextText = async (child) => String(await once(child.stdout, 'data'));

  test('Ctrl-C stops a script that breaks on it, then reaches listeners, then ends the process', async ({ expect }) => {
    const child = start(`
      process.once('SIGINT', () => setImmediate(console.log, 'heard'));
      try { vm.runInThisContext('console.log("busy"); for (;;);', { breakOnSigint: true }) }
      catch (error) { setImmediate(console.log, error.code) }
      setInterval(() => {}, 1000)`);
    for (const line of ['busy', 'ERR_SCRIPT_EXECUTION_INTERRUPTED', 'heard']) {
      expect(await nextText(child)).toBe(`${line}\n`);
      child.kill('SIGINT');
    }
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  });

  test("a child lives while its channel's count is above zero, whatever listens", async ({ expect }) => {
    const code = `const { channel } = process;
      process.on('message', (text) => { console.log(text); channel.unrefCounted() });
      channel.unrefCounted();
      channel.refCounted();
      process.send('ready')`;
    const child = start(code, ['pipe', 'pipe', 'pipe', 'ipc']);
    const [heard, exited] = [nextText(child), once(child, 'exit')];
    await once(child, 'message');
    child.send('last');
    expect([await heard, await exited]).toEqual(['last\n', [0, null]]);
  });

  test('messages from a parent are answered, and the exit code survives an open channel', async ({ expect }) => {
    const child = start('process.on("message", (n) => process.send(n + 1, () => process.exit(4)))', [
      'pipe',
      'pipe',
      'pipe',
      'ipc',
    ]);
    child.send(1);
    const [[answer], [status]] = await Promise.all([once(child, 'message'), once(child, 'close')]);
    expect([answer, status]).toEqual([2, 4]);
  });

  test('standard input may be the channel', async ({ expect }) => {
    expect(await once(start('process.stdin', ['ipc', 'pipe', 'pipe']), 'exit')).toEqual([0, null]);
  });

  test('process.exit does not wait for what is open', async ({ expect }) => {
    const code = `net.createServer().listen(0, '127.0.0.1', () => process.exit(5)); process.stdin.resume(); setTimeout(() => {}, 1e9)`;
    expect(await once(start(code), 'exit')).toEqual([5, null]);
  });

  test('the mask and the title can be set', async ({ expect }) => {
    const code = 'process.umask(0o27); process.title = "named"; [process.umask(), process.title].join()';
    expect(await minirt([...flags, '-p', code])).toMatchObject({ stdout: '23,named\n', status: 0 });
  });
});
