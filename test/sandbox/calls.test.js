import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return Object.assign(async () => opened, { open });
}

inBothModes('calls', ({ thread, run, resultOf, failureOf, open }) => {
  test('the error of a call holds its own output only', async () => {
    const box = await open({ files: { 'late.mjs': 'console.log("loaded")' } });
    const handle = await box.eval(`async (name, wait) => {
      console.log(name, 1);
      await wait();
      await new Promise((resolve) => setTimeout(() => resolve(console.error(name, 2)), 1));
      if (name === 'b') await import('./late.mjs');
      throw new Error(name);
    }`);
    const wait = gate();
    const failures = ['a', 'b', 'c'].map((name) => rejectionOf(handle(name, wait)));
    wait.open();
    expect((await Promise.all(failures)).map(({ stdout, stderr }) => stdout + stderr)).toEqual([
      'a 1\na 2\n',
      'b 1\nloaded\nb 2\n',
      'c 1\nc 2\n',
    ]);
  });

  test('so does the error of each call that one limit ends', async () => {
    const box = await open({ limits: { memoryMb: 16 } });
    const waiting = rejectionOf(box.eval('console.log("first"); new Promise(() => {})'));
    const greedy = rejectionOf(box.eval('console.log("second"); new ArrayBuffer(1e8)'));
    expect(await waiting).toMatchObject({ code: 'ERR_MINIRT_MEMORY_LIMIT', stdout: 'first\n' });
    expect(await greedy).toMatchObject({ code: 'ERR_MINIRT_MEMORY_LIMIT', stdout: 'second\n' });
    expect((await rejectionOf(box.eval('1'))).cause).toMatchObject({ origin: 'limit', stdout: '' });
  });

  test('calls that overlap do not share the output limit', async () => {
    const box = await open({ limits: { outputMb: 0.01 } });
    const wait = gate();
    const print = await box.eval('async (wait) => { console.log("x".repeat(9000)); await wait(); return 1; }');
    const calls = Array.from({ length: 10 }, () => print(wait));
    wait.open();
    expect(await Promise.all(calls)).toEqual(Array(10).fill(1));
  });

  test('output that no call owns is passed on, and neither kept nor added up', async () => {
    const enough = gate();
    let length = 0;
    const onStdout = (text) => {
      length += text.length;
      if (length > 50_000) enough.open();
    };
    const box = await open({ limits: { outputMb: 0.01 }, onStdout, globals: { enough } });
    await box.eval('void setInterval(() => console.log("x".repeat(5000)), 1)');
    expect(await rejectionOf(box.eval('await enough(); throw new Error("mine")'))).toMatchObject({
      message: 'mine',
      stdout: '',
    });
  });

  test('a run has the output of the callbacks that its host makes', async () => {
    const globals = { each: async (callback) => callback(1) };
    expect((await run('await each((n) => console.log(n)); console.log(2)', { globals })).stdout).toBe('1\n2\n');
  });

  test.each([
    ['a rejection in a timer', 'setTimeout(() => Promise.reject(new Error("stray")), 1)'],
    ['an exception in a timer', 'setTimeout(() => { throw new Error("stray"); }, 1)'],
    ['an exception in a handler', 'soon().then(() => { throw new Error("stray"); })'],
    ['a rejection that is passed along', 'failing().then(() => {})'],
    ["a host function's rejection", 'failing()'],
  ])('%s fails the call that caused it, or none', async (_, code) => {
    const shown = gate();
    const globals = { shown, soon: async () => {}, failing: async () => Promise.reject(new Error('stray')) };
    const box = await open({ globals, onStderr: (text) => text.includes('stray') && shown.open() });
    const bystander = box.eval('await shown(); "unharmed"');
    expect((await rejectionOf(box.eval(`${code}; await new Promise(() => {})`))).message).toBe('stray');
    await box.eval(`${code}; 0`);
    expect(await bystander).toBe('unharmed');
  });

  test('an error says whose doing it was, whatever the guest claims', async () => {
    const forged = `const error = Object.assign(new Error('x'), { code: 'ERR_MINIRT_TIME_LIMIT', origin: 'limit', stdout: 'no' });
      throw Object.freeze(error)`;
    expect(await failureOf(forged)).toMatchObject({ code: 'ERR_MINIRT_TIME_LIMIT', origin: 'guest', stdout: '' });
    expect((await failureOf('for (;;);', { limits: { timeMs: 30 } })).origin).toBe('limit');
    expect((await failureOf('1', { signal: AbortSignal.abort() })).origin).toBe('host');
    expect((await failureOf('1', { globals: { weak: new WeakMap() } })).origin).toBe('host');
    const box = await open();
    expect((await rejectionOf(box.fs.readFile('/missing'))).origin).toBe('host');
    expect(await rejectionOf(box.eval('process.exit(1)'))).toMatchObject({ code: 'ERR_MINIRT_EXIT', origin: 'guest' });
    expect(await rejectionOf(box.eval('1'))).toMatchObject({ code: 'ERR_MINIRT_DISPOSED', origin: 'host' });
  });

  test('what is given again replaces the functions of a snapshot, wherever the guest holds them', async () => {
    const tools = (name) => ({ who: async () => name, nested: [async () => name] });
    const globals = { tools: tools('template'), kept: async () => 'template' };
    const box = await open({
      files: { 'holder.mjs': 'import { who } from "host"; export const ask = () => who()' },
      modules: { host: { ...tools('template'), only: async () => 'template', name: 'template' } },
      globals,
    });
    delete globals.tools;
    await box.eval(`const { ask } = await import('./holder.mjs');
      const held = [ask, require('host').nested[0], require('host').only, tools.who, tools.nested[0], kept]; 0`);
    const code = `const fresh = await import('host');
      [fresh.name, ...await Promise.all([fresh.who, ...held].map((f) => f().catch((error) => error.code)))]`;
    const given = (name) => ({ modules: { host: { ...tools(name), name } }, globals: { tools: tools(name) } });
    const expected = (name) => [name, name, name, name, 'ERR_MINIRT_UNKNOWN_FUNCTION', name, name, 'template'];
    const snapshot = await box.snapshot();
    expect(await resultOf(code, { snapshot, ...given('a') })).toEqual(expected('a'));
    const second = await (await open({ snapshot, ...given('b') })).snapshot();
    expect(await resultOf(code, { snapshot: second, ...given('c') })).toEqual(expected('c'));
    expect(await resultOf('held[2]()', { snapshot })).toBe('template');
  });

  test('results that the guest has yet to take count as its memory', async () => {
    const result = new Uint8Array(1 << 20);
    const options = { globals: { load: async () => result }, limits: { memoryMb: 16 } };
    // A worker could take them as fast as they come, so there the guest is kept from doing so.
    const hoard = `for (let i = 0; i < 100; i++) load(); ${thread === 'worker' ? 'for (;;);' : ''}`;
    expect(await failureOf(hoard, options)).toMatchObject({ code: 'ERR_MINIRT_MEMORY_LIMIT', origin: 'limit' });
    expect(await resultOf('for (let i = 0; i < 100; i++) await load(); "ok"', options)).toBe('ok');
  });

  test("the functions of a process that has exited do not become the next one's", async () => {
    const box = await open({ files: { 'exit.js': 'process.exit(2)' }, globals: { one: async () => 1 } });
    const old = await box.eval('() => "old"');
    const [exit, current] = await Promise.all([box.runFile('exit.js'), box.eval('() => one()')]);
    expect([exit.exitCode, await current()]).toEqual([2, 1]);
    expect((await rejectionOf(old())).code).toBe('ERR_MINIRT_DISPOSED');
  });
});
