import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { pause, resume, run } from '../../dist/index.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';
import { answer } from './support.js';

inBothModes('a durable sandbox', ({ thread, open }) => {
  const start = (options) => open({ durable: true, ...options });
  const restored = async (box, options) => open({ state: await box.save(), ...options });
  const codeOf = async (promise) => (await rejectionOf(promise)).code;

  test('comes back with all that its calls did, and repeats no effect', async () => {
    const options = { globals: { next: vi.fn(async () => Math.random()) }, onStdout: vi.fn() };
    const files = {
      'counter.mjs': 'export const seen = []; export const add = async (x) => seen.push([x, await next()])',
    };
    const box = await start({ ...options, files });
    const { add } = await box.import('./counter.mjs');
    await Promise.all([add(new URL('https://a.test/')), box.call(add, [new Map([[1, 2n]])])]);
    await box.fs.writeFile('in/a.txt', 'a');
    await box.fs.writeFile('in/b.txt', '');
    await box.fs.rm('in/b.txt');
    await box.run("import { seen } from './counter.mjs'; const at = Date.now(); console.log('once')");
    await rejectionOf(box.run('seen.push(Math.random()); setTimeout(() => seen.push("never")); next(); null.x'));
    await rejectionOf(box.eval('seen.push(await next()); throw new Error()'));
    const look = "[seen, at, require('fs').readdirSync('in'), require('fs').statSync('in/a.txt').mtimeMs]";
    const again = await restored(await restored(box, options), options);
    expect(await again.eval(look)).toEqual(await box.eval(look));
    expect([options.globals.next.mock.calls.length, options.onStdout.mock.calls]).toEqual([4, [['once\n']]]);
    expect(await (await again.import('./counter.mjs')).add(0)).toBe(5);
    expect((await again.run('new Error().stack')).value).not.toMatch(/\[cell-[12]\]/);
  });

  test('takes new globals and functions once it is back', async () => {
    const box = await start({ globals: { tools: { a: () => 1 }, level: 1 } });
    await box.eval('globalThis.before = [typeof extra, typeof tools.b]; globalThis.held = tools.a');
    const globals = { tools: { a: () => 'a', b: () => 'b' }, extra: () => 'extra', level: 2 };
    const again = await restored(await restored(box, { globals }), { globals });
    expect(await again.eval('[before, held(), tools.b(), extra(), level]')).toEqual([
      ['undefined', 'undefined'],
      'a',
      'b',
      'extra',
      1,
    ]);
  });

  test('can be saved with timers running, and with its loop busy', async () => {
    const box = await start({ globals: { tell() {} } });
    await box.eval(`globalThis.ticks = 0; globalThis.spins = 0; setInterval(() => tell(++ticks, spins), 1);
      (function spin() { if (++spins % 100 === 0) tell(spins); setImmediate(spin); })()`);
    await vi.waitFor(async () => expect(await box.eval('ticks')).toBeGreaterThan(2));
    const state = await box.save();
    await box.dispose();
    const tell = vi.fn();
    await open({ state, globals: { tell } });
    await vi.waitFor(() => expect(tell.mock.calls.find((args) => args.length === 2)?.[0]).toBeGreaterThan(3));
  });

  test('goes on after a file has exited, with its files and a new process', async () => {
    const globals = { note: vi.fn() };
    const files = {
      'a.js': "globalThis.old = 1; require('fs').writeFileSync('n', `${Math.random()}`); note(); process.exit(3)",
    };
    const box = await start({ globals, files });
    expect((await box.runFile('a.js')).exitCode).toBe(3);
    await (await box.eval('() => { globalThis.n = Math.random(); }'))();
    const again = await restored(box, { globals });
    const look = "note(), [typeof old, n, require('fs').readFileSync('n', 'utf8')]";
    expect(await again.eval(look)).toEqual(await box.eval(look));
    expect(globals.note).toHaveBeenCalledTimes(3);
  });

  test('leaves out a cell that was undone, whatever stopped it', async () => {
    const globals = { effect: vi.fn(async () => 'x'.repeat(1000)), abort: () => aborter.abort() };
    const aborter = new AbortController();
    const box = await start({ globals, limits: { memoryMb: 16 } });
    await box.run("const kept = [Math.random()]; const hash = require('crypto').createHash('md5')");
    const begin = "kept.push(crypto.randomUUID()); require('fs').writeFileSync('undone', await effect());";
    expect(await codeOf(box.run(`${begin} for (;;) Date.now();`, { limits: { timeMs: 300 } }))).toBe(
      'ERR_MINIRT_TIME_LIMIT',
    );
    expect(await codeOf(box.run(`${begin} for (const all = []; ; ) all.push(new ArrayBuffer(1e6));`))).toBe(
      'ERR_MINIRT_MEMORY_LIMIT',
    );
    expect(
      await codeOf(
        box.run(`${begin} abort(); await new Promise((r) => setTimeout(r, 1e6))`, { signal: aborter.signal }),
      ),
    ).toBe('ABORT_ERR');
    expect((await box.run(`${begin} process.exit(2)`)).exitCode).toBe(2);
    await box.run(
      'kept.push(Math.random(), crypto.randomUUID()); try { hash.digest() } catch ({ code }) { kept.push(code) }',
    );
    expect((await box.save()).length).toBeLessThan(1000);
    const look = "[kept, require('fs').existsSync('undone')]";
    expect(await (await restored(box)).eval(look)).toEqual(await box.eval(look));
    expect(globals.effect).toHaveBeenCalledTimes(4);
  });

  test('loses in a replay what it lost with a cell, and keeps what it kept', async () => {
    const settle = {};
    const aborter = new AbortController();
    const globals = {
      wait: (name) => new Promise((resolve) => (settle[name] = resolve)),
      heard: () => aborter.abort(),
    };
    const box = await start({ globals });
    await box.eval(
      "globalThis.got = []; for (const name of 'ab') wait(name).then(heard).then(() => got.push(name), (e) => got.push(e.code)); 0",
    );
    const cell = rejectionOf(box.run("await wait('cell')", { signal: aborter.signal }));
    await vi.waitFor(() => (settle.cell && settle.a() === undefined) || Promise.reject(new Error()));
    await cell;
    settle.b();
    const again = await restored(box);
    expect(await box.eval('got')).toEqual(['ERR_MINIRT_CELL_UNDONE', 'b']);
    expect(await again.eval('got')).toEqual(['ERR_MINIRT_CELL_UNDONE', 'b']);
  });

  test('replays a call that failed alone, and what it went on to do', async () => {
    const box = await start({ globals: { slow: () => sleep(60, 'late') } });
    const handlers = await box.eval(
      'globalThis.got = []; [async () => { got.push(await slow()); return () => {}; }, () => new Promise(() => {}), () => (x) => got.push(x)]',
    );
    for (const handler of handlers.slice(0, 2))
      expect(await codeOf(box.call(handler, [], { limits: { timeMs: 10 } }))).toBe('ERR_MINIRT_TIME_LIMIT');
    await vi.waitFor(async () => expect(await box.eval('got')).toEqual(['late']));
    await (await handlers[2]())('pushed');
    expect(await (await restored(await restored(box))).eval('got')).toEqual(['late', 'pushed']);
  });

  test('collects what a cell changes, however soon, and what a run made before it paused', async () => {
    const box = await start({ files: { 'out/a': '1' }, collect: 'out' });
    for (const digit of '234') {
      const { files } = await box.run(`require('fs').writeFileSync('out/a', '${digit}')`);
      expect(String(files['/app/out/a'])).toBe(digit);
    }
    const options = { thread, durable: true, collect: '/made', globals: { pause } };
    const first = await run("require('fs').writeFileSync('/made/a', 'early'); await pause()", options);
    expect(String((await answer(first, 1, options)).files['/made/a'])).toBe('early');
  });

  test('a cell or a call can pause, and gives the next state when it has ended', async () => {
    const options = { thread, globals: { ask: pause } };
    let box = await start(options);
    await box.run('const answers = []');
    let result = await box.run('answers.push(await ask(1), await ask(2)); answers.length');
    expect((await box.closed).code).toBe('ERR_MINIRT_PAUSED');
    result = await answer(await answer(result, 'a', options), 'b', options);
    expect([result.value, result.paused]).toEqual([2, undefined]);

    box = await open({ ...options, state: result.state });
    result = await box.call(await box.eval('async () => { answers.push(await ask()); throw new Error("after"); }'));
    let error = await rejectionOf(answer(result, 'c', options));
    expect(error.message).toBe('after');

    box = await open({ ...options, state: error.state });
    result = await box.run('answers.push(await ask()); for (;;);');
    error = await rejectionOf(answer(result, 'undone', { ...options, limits: { timeMs: 500 } }));
    expect(error.code).toBe('ERR_MINIRT_TIME_LIMIT');
    expect(await (await open({ state: error.state })).eval('answers')).toEqual(['a', 'b', 'c']);
  });

  test('says what it cannot do, and goes on', async () => {
    const globals = { ask: pause, never: () => new Promise(() => {}), respond: () => new Response('a'), take: vi.fn() };
    const box = await start({ globals });
    const messageOf = async (promise) => (await rejectionOf(promise)).message;
    expect(await messageOf(box.eval('await ask()'))).toMatch(/outside run\(\), box.run\(\) and box.call\(\)/);
    expect(await messageOf(box.snapshot())).toMatch(/^snapshot\(\) is not supported in a durable sandbox/);
    expect(await messageOf(box.eval('respond()'))).toMatch(/type Response/);
    expect(await messageOf(box.eval('take(Promise.resolve(1))'))).toMatch(/type Promise/);
    expect(await messageOf(box.eval('[new ReadableStream()]'))).toMatch(/type ReadableStream/);
    expect(await messageOf((await box.eval('(x) => x'))(new Blob([])))).toMatch(/type Blob/);
    expect(globals.take).not.toHaveBeenCalled();
    const state = await box.save();
    expect(await (await open({ state })).eval('1')).toBe(1);
    expect(await messageOf(resume(state))).toMatch(/Give it to createSandbox/);
    expect(await messageOf(run('1', { state }))).toMatch(/it is for createSandbox/);
    const paused = await run('await ask()', { durable: true, globals });
    expect(await messageOf(open({ state: paused.state }))).toMatch(/Give it to resume/);
    expect(await messageOf((await open()).save())).toMatch(/needs the "durable" option/);
    box.eval('await never()').catch(() => {});
    expect(await codeOf(box.save())).toBe('ERR_MINIRT_SNAPSHOT_BUSY');
  });
});
