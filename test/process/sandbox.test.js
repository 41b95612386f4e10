import { spawn, spawnSync } from 'node:child_process';
import { hostname, release, userInfo } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

/** An orphan that has been killed can stay a zombie for long, where nothing reaps. */
const isRunning = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim());
const untilEnded = (pids) => vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 20_000 });

/** Gives the pids of a shell and of the program that it waits for. */
const START_FAMILY = `
  const shell = require('child_process').spawn('/bin/sh', ['-c', '/bin/sleep 600 & echo $!; wait']);
  const [line] = await require('events').once(shell.stdout, 'data');
  [shell.pid, +line]`;

inBothModes("a guest's process", ({ open, run }) => {
  const result = async (code, options) => (await run(code, options)).value;

  test('tells nothing of the host through process or os', async () => {
    const facts = await result(`
      const os = require('os');
      const facts = {};
      const isQuery = /^(get(e?[ug]id|groups)|cwd|umask|.*(Usage|Memory))$/;
      for (const key of Object.keys(process)) {
        if (isQuery.test(key)) facts[key] = process[key]();
        else if (typeof process[key] !== 'function' && !/^(std|_|finalization|allowed|moduleLoad)/.test(key)) facts[key] = process[key];
      }
      facts.os = {};
      for (const key of Object.keys(os)) if (typeof os[key] === 'function' && key !== 'setPriority') facts.os[key] = os[key]();
      JSON.parse(JSON.stringify(facts))`);
    const shown = JSON.stringify(facts);
    const secrets = [
      process.cwd(),
      process.execPath,
      process.versions.openssl,
      release(),
      `"${hostname()}"`,
      `"${userInfo().homedir}"`,
    ];
    for (const secret of secrets) expect(shown).not.toContain(secret);
    expect(facts).toMatchObject({ pid: 2, ppid: 1, getuid: 1000, umask: 0o022, os: { loadavg: [0, 0, 0] } });
    expect(facts.env).toEqual({});
    expect(facts.os.uptime).toBeLessThan(60);
  });

  test('cannot signal another process, or change the host', async () => {
    const bystander = spawn('sleep', ['600']);
    onTestFinished(() => bystander.kill());
    const before = [process.title, process.umask(), process.cwd(), process.env.TZ, process.listenerCount('SIGTERM')];
    const codes = await result(`
      process.title = 'changed';
      process.umask(0o777);
      process.chdir('/tmp');
      process.env.TZ = 'Asia/Tokyo';
      process.on('SIGTERM', () => {});
      [
        () => process.kill(${bystander.pid}),
        () => process._kill(${bystander.pid}, 9),
        () => process.kill(${process.pid}, 0),
        () => process.execve('/bin/true'),
        () => process.setuid(${process.getuid()}),
        () => require('os').setPriority(${bystander.pid}, 19),
      ].map((attempt) => { try { attempt() } catch (error) { return error.code } })`);
    expect(codes).toEqual(Array(6).fill('ERR_ACCESS_DENIED'));
    expect(isRunning(bystander.pid)).toBe(true);
    expect([process.title, process.umask(), process.cwd(), process.env.TZ, process.listenerCount('SIGTERM')]).toEqual(
      before,
    );
  });

  test('a signal to itself, or an abort, ends only the guest', async () => {
    expect((await run(`process.kill(process.pid, 'SIGKILL')`)).exitCode).toBe(137);
    expect((await run('process.abort()')).exitCode).toBe(134);
  });

  test('_linkedBinding gives the modules option', async () => {
    expect(
      await result(`process._linkedBinding('sums').add(2, 3)`, { modules: { sums: { add: (a, b) => a + b } } }),
    ).toBe(5);
  });

  test('no form of child_process works without the grant', async () => {
    const failures = await result(`
      ['spawn', 'exec', 'execFile', 'fork', 'spawnSync', 'execSync', 'execFileSync'].map((name) => {
        try { require('child_process')[name]('true') } catch (error) { return error.code + error.message.includes('childProcess') }
      })`);
    expect(failures).toEqual(Array(7).fill('ERR_ACCESS_DENIEDtrue'));
  });

  test("with it, a child gets the guest's variables and can share its output", async () => {
    const code = `void require('child_process').spawn('/bin/sh', ['-c', 'echo "$MODE,$HOME"'], { stdio: 'inherit' })`;
    expect((await run(code, { childProcess: true, env: { MODE: 'test' } })).stdout).toBe('test,\n');
  });

  test('children and theirs end when the sandbox is disposed', async () => {
    const box = await open({ childProcess: true });
    const pids = await box.eval(START_FAMILY);
    expect(pids.filter(isRunning)).toEqual(pids);
    await box.dispose();
    await untilEnded(pids);
  });

  test('and when the guest exits', async () => {
    const box = await open({ childProcess: true });
    const pids = await box.eval(START_FAMILY);
    await box.eval('process.exit(0)').catch(() => {});
    await untilEnded(pids);
  });

  test('a child cannot outlast the time limit or outgrow the memory limit', async () => {
    const sync = (command) => `require('child_process').execSync(${JSON.stringify(command)}, { maxBuffer: Infinity })`;
    const late = run(sync('trap "" TERM; exec /bin/sleep 600'), { childProcess: true, limits: { timeMs: 200 } });
    expect((await rejectionOf(late)).code).toBe('ERR_MINIRT_TIME_LIMIT');
    const large = run(sync('exec /usr/bin/yes'), { childProcess: true, limits: { memoryMb: 16 } });
    expect((await rejectionOf(large)).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });
});
