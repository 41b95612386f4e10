import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';
import { HOGS, SPINS } from './hostile.js';

inBothModes('limits', ({ thread, resultOf, failureOf, open }) => {
  const hasDeepStack = thread === 'worker' && !('document' in globalThis);
  const never = () => new Promise(() => {});

  test.each(Object.entries(SPINS))('the time limit ends %s', async (_, code) => {
    const error = await failureOf(code, { globals: { never }, limits: { timeMs: 60, memoryMb: 512 } });
    expect(error.code).toBe('ERR_MINIRT_TIME_LIMIT');
  });

  test('the time limit covers a function that the guest handed back, and ends that sandbox alone', async () => {
    const [box, neighbour] = [await open({ limits: { timeMs: 300 } }), await open()];
    const spin = await box.eval('() => { console.log("spinning"); for (;;); }');
    expect(await rejectionOf(spin())).toMatchObject({ code: 'ERR_MINIRT_TIME_LIMIT', stdout: 'spinning\n' });
    expect((await rejectionOf(box.eval('1'))).code).toBe('ERR_MINIRT_DISPOSED');
    expect(await neighbour.eval('1')).toBe(1);
  });

  test('a limit is reported as itself when the trace ends with it', async () => {
    const error = await failureOf('for (;;);', { limits: { timeMs: 60 }, onTrace() {} });
    expect(error.code).toBe('ERR_MINIRT_TIME_LIMIT');
  });

  test('the time limit covers a background turn', async () => {
    let started;
    const hasStarted = new Promise((resolve) => (started = resolve));
    const box = await open({ limits: { timeMs: 300 }, globals: { started } });
    await box.eval('void setTimeout(() => { started(); for (;;); }, 20)');
    await hasStarted;
    const error = await rejectionOf(box.eval('1'));
    expect([error.code, error.cause.code]).toEqual(['ERR_MINIRT_DISPOSED', 'ERR_MINIRT_TIME_LIMIT']);
  });

  test("a neighbour's spin does not use up a waiting guest's time", async () => {
    const waiting = resultOf('await new Promise((resolve) => setTimeout(resolve, 20, "ok"))', {
      limits: { timeMs: 500 },
    });
    await Promise.all([1, 2].map(() => failureOf('for (;;);', { limits: { timeMs: 600 } })));
    expect(await waiting).toBe('ok');
  });

  test('a late host result is dropped', async () => {
    const settlers = [];
    const late = () => new Promise((resolve, reject) => settlers.push(settlers.length === 0 ? resolve : reject));
    const error = await failureOf('await Promise.all([late(), late()])', {
      globals: { late },
      limits: { timeMs: 300 },
    });
    for (const settle of settlers) settle(new Error('late'));
    expect([error.code, await resultOf('1')]).toEqual(['ERR_MINIRT_TIME_LIMIT', 1]);
  });

  test('the CPU limit adds up over calls, and waiting is free', async () => {
    const box = await open({ limits: { cpuMs: 300 } });
    await box.eval('new Promise((resolve) => setTimeout(resolve, 350))');
    const burnRepeatedly = async () => {
      for (;;) await box.eval('for (let i = 0; i < 1e5; i++);');
    };
    // If the time runs out just after a call has its result, it is the next call that hears why.
    const error = await rejectionOf(burnRepeatedly());
    expect((error.cause ?? error).code).toBe('ERR_MINIRT_CPU_LIMIT');
  });

  test('a signal stops a run', async () => {
    const controller = new AbortController();
    const options = {
      signal: controller.signal,
      globals: { abort: async () => controller.abort('enough') },
      limits: { timeMs: Infinity },
    };
    const error = await failureOf('console.log(1); abort(); for (;;);', options);
    expect(error).toMatchObject({ name: 'AbortError', code: 'ABORT_ERR', cause: 'enough', stdout: '1\n' });
    expect((await failureOf('1', options)).name).toBe('AbortError');
    expect((await failureOf('setInterval(() => {}, 5)', { signal: AbortSignal.timeout(30) })).name).toBe('AbortError');
  });

  test.each(Object.entries(HOGS))('the memory limit ends %s', async (_, code) => {
    const error = await failureOf(code, { globals: { never }, limits: { memoryMb: 16, timeMs: 50_000 } });
    expect(error.code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  test('what the host passes in counts as memory', async () => {
    const big = new Uint8Array(20 << 20);
    for (const options of [{ globals: { big } }, { files: { big } }]) {
      expect((await failureOf('1', { ...options, limits: { memoryMb: 16 } })).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
    }
  });

  test.each([1, 6])('cyclic garbage of %i MB a piece is collected', async (size) => {
    const code = `for (let i = 0; i < 100; i++) { const node = { payload: new ArrayBuffer(${size} << 20) }; node.self = node; } 'ok'`;
    expect(await resultOf(code, { limits: { memoryMb: 16 } })).toBe('ok');
  });

  test('the output limit cannot be caught, and keeps what fitted', async () => {
    const error = await failureOf('for (;;) try { console.log("é".repeat(999)); } catch {}', {
      limits: { outputMb: 1 },
    });
    expect(error.code).toBe('ERR_MINIRT_OUTPUT_LIMIT');
    expect(Math.round(new Blob([error.stdout]).size / 1024)).toBe(1024);
  });

  test('pending host calls are handles, and those that queue for one are memory', async () => {
    let made = 0;
    const options = { globals: { never: () => never(made++) }, limits: { handles: 4, memoryMb: 8 } };
    expect((await failureOf('for (;;) never()', options)).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
    expect(made).toBe(4);
  });

  test('endless recursion is a RangeError that the guest can catch', async () => {
    const code = 'const f = () => f() + 1; try { f(); } catch (error) { [error.name, error.message]; }';
    expect(await resultOf(code)).toEqual(['RangeError', 'Maximum call stack size exceeded']);
    const depth = hasDeepStack ? 8000 : thread === 'worker' ? 500 : 800;
    expect(await resultOf(`const f = (n) => n && f(n - 1) + 1; f(${depth})`)).toBe(depth);
  });

  const nested = 'let deep = []; for (let i = 0; i < 2e5; i++) deep = [deep];';
  test.each([
    ['JSON.parse', 'JSON.parse("[".repeat(1e6))'],
    ['JSON.stringify', `${nested} JSON.stringify(deep)`],
    ['source', 'eval("(".repeat(1e6))'],
    ['flat', `${nested} deep.flat(Infinity)`],
    ['proxies', 'let p = {}; for (let i = 0; i < 2e5; i++) p = new Proxy(p, {}); p.x'],
    ['a result', `${nested} deep`],
    ['host calls', '(function f() { echo({ get a() { f(); } }); })()'],
  ])('deep nesting in %s is a RangeError, or in a browser may end that sandbox', async (_, code) => {
    const error = await failureOf(code, { globals: { echo: () => {} } });
    expect('document' in globalThis && error.code === 'ERR_MINIRT_STACK_LIMIT' ? 'RangeError' : error.name).toBe(
      'RangeError',
    );
    expect(await resultOf('1')).toBe(1);
  });
});
