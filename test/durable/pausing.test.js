import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { pause, resume, run } from '../../dist/index.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';
import { answer } from './support.js';

inBothModes('pausing', ({ thread }) => {
  const start = (code, options) =>
    run(code, { thread, durable: true, ...options, globals: { ask: pause, ...options?.globals } });
  const reply = (result, value, options) =>
    answer(result, value, { thread, ...options, globals: { ask: pause, ...options?.globals } });

  test('a run ends with what it waits for, and goes on with the answer', async () => {
    const globals = { price: vi.fn(() => 90), refund: vi.fn(async (total) => `refunded ${total}`) };
    const onStdout = vi.fn();
    const code = `console.log('asking'); const total = price();
      if (await ask({ total, at: new Date(5) })) console.log(await refund(total)); 'done'`;
    const first = await start(code, { globals, onStdout });
    expect(first).toMatchObject({ value: undefined, stdout: 'asking\n', exitCode: 0, usage: { hostCalls: 2 } });
    expect(first.paused).toEqual([{ id: expect.any(String), detail: { total: 90, at: new Date(5) } }]);
    expect(globals.refund).not.toHaveBeenCalled();
    const second = await reply(first, true, { globals, onStdout });
    expect(second).toEqual({
      value: 'done',
      stdout: 'refunded 90\n',
      stderr: '',
      exitCode: 0,
      usage: expect.anything(),
    });
    expect(second.usage.hostCalls).toBe(1);
    expect([globals.price.mock.calls, globals.refund.mock.calls]).toEqual([[[]], [[90]]]);
    expect(onStdout.mock.calls.flat()).toEqual(['asking\n', 'refunded 90\n']);
  });

  test('a run that does not pause has no state', async () => {
    expect(Object.keys(await start('1'))).toEqual(['value', 'stdout', 'stderr', 'exitCode', 'usage']);
  });

  test('several calls wait at once, and are answered in any order or with an error', async () => {
    const code = `const order = [];
      await Promise.all(['a', 'b', 'c', 'd'].map((name) => ask(name).catch((e) => [e.name, e.message, e.code]).then((v) => order.push(v))));
      order`;
    const first = await start(code, { globals: { ask: async (name) => pause(name) } });
    const [a, b, c, d] = first.paused;
    expect(first.paused.map(({ detail }) => detail)).toEqual(['a', 'b', 'c', 'd']);
    const second = await resume(first.state, { thread, answers: { [d.id]: undefined, [b.id]: 2 } });
    expect(second.paused).toEqual([a, c]);
    const refusal = Object.assign(new RangeError('no'), { code: 'E_NO' });
    const third = await resume(second.state, { thread, answers: { [c.id]: refusal } });
    expect((await reply(third, 1)).value).toEqual([undefined, 2, ['RangeError', 'no', 'E_NO'], 1]);
  });

  test('it first finishes what the host is working on, and what waits for a short timer', async () => {
    const slow = vi.fn(() => sleep(20, 'slow'));
    const code = `await Promise.all([ask(), slow().then(() => new Promise((r) => setTimeout(r, 20))).then(slow)])`;
    const first = await start(code, { globals: { slow } });
    expect(slow).toHaveBeenCalledTimes(2);
    expect((await reply(first, 1, { globals: { slow } })).value).toEqual([1, 'slow']);
    expect(slow).toHaveBeenCalledTimes(2);
  });

  test('time goes on during a pause, and a timer that falls due beats a later answer', async () => {
    const code = (ms) => `await Promise.race([ask(), new Promise((r) => setTimeout(r, ${ms}, 'late').unref())])`;
    expect((await reply(await start(code(3_600_000)), 'in time')).value).toBe('in time');
    const first = await start(`const before = Date.now(); [${code(200)}, Date.now() - before >= 200]`);
    // A slow machine may have let the timer fire already.
    await sleep(200);
    expect((await reply(first, 'in time')).value).toEqual(['late', true]);
  });

  test('a far timer or an interval does not hold up a pause', async () => {
    const far = `const timer = setTimeout(() => {}, 86_400_000); await ask(); clearTimeout(timer); 'over'`;
    expect((await reply(await start(far), 1)).value).toBe('over');
    const polling = `let got; ask().then((v) => { got = v; }); while (!got) await new Promise((r) => setTimeout(r, 300)); got`;
    expect((await reply(await start(polling, { limits: { timeMs: 1500 } }), 'yes')).value).toBe('yes');
  });

  test('timers that have passed are not waited for again', async () => {
    const first = await start(
      `await ask(); const before = Date.now(); await ask(await new Promise((r) => setTimeout(r, 30, before)))`,
    );
    expect(first.paused).toHaveLength(1);
    const second = await reply(first, 1);
    expect((await reply(second, 'end')).value).toBe('end');
  });

  test('a value that was known before a pause is kept, and the process ends as any does', async () => {
    const code = `process.on('exit', () => console.log('exit')); let asked = false;
      process.on('beforeExit', () => asked || (asked = ask().then((code) => { process.exitCode = code; }))); 'early'`;
    const first = await start(code);
    expect(first).toMatchObject({ value: undefined, stdout: '' });
    expect(await reply(first, 3)).toMatchObject({ value: 'early', stdout: 'exit\n', exitCode: 3 });
  });

  test('the inputs come from the state, and the functions from the options', async () => {
    const code = `import settings from 'settings'; import fs from 'fs';
      const answer: string = await ask();
      export default [process.env.A, process.argv[2], process.cwd(), new Date(0).getHours(), fs.readFileSync(0, 'utf8'),
        fs.readFileSync('a.bin')[0], settings.level, settings.read(), user.name, answer]`;
    const first = await start(code, {
      typescript: true,
      env: { A: 'a' },
      argv: ['b'],
      cwd: '/c',
      timeZone: 'Asia/Tokyo',
      stdin: 'é',
      files: { 'a.bin': Buffer.from([7]) },
      globals: { user: { name: 'first' } },
      modules: { settings: { level: 1, read: () => 'old' } },
    });
    const { value } = await reply(first, 'x', {
      env: { A: 'other' },
      modules: { settings: { level: 2, read: () => 'new' } },
    });
    expect(value).toEqual(['a', 'b', '/c', 9, 'é', 7, 1, 'new', 'first', 'x']);
  });

  test('each function is found by its place, and one that is not given again says so', async () => {
    const same = () => 'same';
    class Tools {
      #name = 'method';
      name() {
        return this.#name;
      }
    }
    const code = 'await ask(); const out = [a(), b(), tools.name()]; try { c(); } catch (e) { out.push(e.code); } out';
    const first = await start(code, { globals: { a: same, b: same, c: same, tools: new Tools() } });
    const { value } = await reply(first, 1, { globals: { tools: new Tools(), b: () => 'b', a: () => 'a' } });
    expect(value).toEqual(['a', 'b', 'method', 'ERR_MINIRT_UNKNOWN_FUNCTION']);
  });

  test("the host's calls of a guest's callback are replayed", async () => {
    const each = vi.fn(async (items, callback) => Promise.all(items.map((item) => callback(item))));
    const code =
      'let sum = 0; const add = (n) => (sum += n); await each([1, 2], add); await ask(); await each([3], add); sum';
    expect((await reply(await start(code, { globals: { each } }), 1, { globals: { each } })).value).toBe(6);
    expect(each).toHaveBeenCalledTimes(2);
  });

  test('a guest that keeps its loop busy still gets its answers and timers, at the same points', async () => {
    const code = `let spins = 0; const turns = [];
      for (const work of [later, () => new Promise((r) => setTimeout(r, 5))])
        for (const spin of [() => new Promise(setImmediate), () => require('fs').promises.stat('/')]) {
          let isDone = false; work().then(() => { isDone = true; });
          while (!isDone) { spins++; await spin(); }
          turns.push(spins);
        }
      await ask(turns); turns`;
    const first = await start(code, { globals: { later: () => sleep(5) } });
    expect((await reply(first, 1)).value).toEqual(first.paused[0].detail);
  });

  test('two resumes of one state have the same past, and new random values of their own', async () => {
    const code =
      'const draw = () => [Math.random(), crypto.randomUUID()]; const before = draw(); await ask(); [before, draw()]';
    const first = await start(code);
    const [one, other] = [(await reply(first, 1)).value, (await reply(first, 1)).value];
    expect(one[0]).toEqual(other[0]);
    for (const index of [0, 1]) expect(one[1][index]).not.toBe(other[1][index]);
    expect(one[1][1]).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  });

  test('a wrong answer is refused before anything runs, and the state still serves', async () => {
    const effect = vi.fn();
    const first = await start('await Promise.all([ask().then(effect), ask()])', { globals: { effect } });
    const [{ id }, other] = first.paused;
    const withAnswers = (answers) => rejectionOf(resume(first.state, { thread, globals: { effect }, answers }));
    expect((await withAnswers({ [id]: 1, nobody: 1 })).message).toMatch(/no answer with the id 'nobody'/);
    expect((await withAnswers({ [id]: 1, [other.id]: Symbol() })).code).toBe('ERR_MINIRT_NOT_CLONEABLE');
    expect((await withAnswers({ [id]: 1, [other.id]: () => {} })).code).toBe('ERR_MINIRT_UNSUPPORTED');
    expect(effect).not.toHaveBeenCalled();
    await reply(first, 1, { globals: { effect } });
    expect(effect).toHaveBeenCalledTimes(1);
  });

  test('a pause that cannot be kept fails the call in the guest', async () => {
    const failure = async (code, options) => (await rejectionOf(start(code, options))).message;
    expect(await failure('await ask()', { durable: false })).toBe('pause() needs the "durable" option');
    expect(await failure('await ask(() => {})')).toMatch(/^A function in the detail/);
    expect(await failure('inside()', { globals: { inside: () => [pause()] } })).toMatch(/#<Pause>/);
    const transaction = (work) => work();
    expect(await failure('await transaction(() => ask())', { globals: { transaction } })).toMatch(/in a callback/);
  });
});

test('1,000 calls can wait at once', async () => {
  const options = { durable: true, globals: { ask: async (n) => pause(n) }, limits: { handles: 64 } };
  const first = await run('(await Promise.all(Array.from({ length: 1000 }, (_, n) => ask(n)))).join()', options);
  const answers = Object.fromEntries(first.paused.map(({ id, detail }) => [id, detail * 2]));
  expect((await resume(first.state, { answers })).value).toBe(Array.from({ length: 1000 }, (_, n) => n * 2).join());
});

test('a run can pause 1,000 times, and its state grows by what was answered', async () => {
  const options = { durable: true, thread: 'inline', globals: { ask: pause } };
  let result = await run('let size = 0; for (let n = 0; n < 1000; n++) size += (await ask(n)).length; size', options);
  const sizes = [];
  while (result.paused !== undefined) {
    expect(result.paused[0].detail).toBe(sizes.length);
    sizes.push(result.state.length);
    result = await answer(result, 'x'.repeat(20), options);
  }
  expect([result.value, sizes.length]).toEqual([20_000, 1000]);
  for (const count of [250, 500, 999]) expect((sizes[count] - sizes[0]) / count).toBeLessThan(20 + 36);
}, 300_000);

test('a resume that is taken back from a busy worker keeps its answers and its call', async () => {
  const first = await run('await ask()', { durable: true, globals: { ask: pause } });
  const block = () => run("require('crypto').pbkdf2Sync('a', 'b', 2e5, 32, 'sha512')").catch(() => {});
  for (let round = 0; round < 2; round++) {
    const results = await Promise.all(Array.from({ length: 12 }, (_, n) => (n % 3 === 0 ? block() : answer(first, n))));
    expect(results.filter((_, n) => n % 3 > 0).map(({ value }) => value)).toEqual([1, 2, 4, 5, 7, 8, 10, 11]);
  }
});
