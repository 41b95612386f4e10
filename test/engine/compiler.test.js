import { runInNewContext } from 'node:vm';
import { describe, expect, test, vi } from 'vitest';
import { createSandbox } from '../../dist/index.js';
import { OPCODES, Op } from '../../runtime/engine/opcodes.ts';
import { Code } from '../../runtime/engine/wasm/code.ts';
import { findDifferences } from '../../tools/generator/compare.ts';
import { engineWithMemory } from '../support/engines.js';
import { openGuest } from '../support/guest.js';
import { harness, PROGRAMS } from '../support/hot-programs.js';
import { smallCalleesProgram } from '../support/small-callees.js';
import { seeded } from '../support/values.js';

const sourceOf = (name, spins = 0) => `(${harness})(Object.values({ ${PROGRAMS[name]} })[0], ${spins})`;

async function evaluate(source, options) {
  const sandbox = await createSandbox({ thread: 'inline', limits: { timeMs: 120_000, memoryMb: 512 }, ...options });
  try {
    return await sandbox.eval(source);
  } finally {
    await sandbox.dispose();
  }
}

describe.each([true, 'failing'])('with jit: %s', (jit) => {
  test.each(Object.keys(PROGRAMS))(
    '%s gives what V8 gives',
    async (name) => {
      expect(await evaluate(sourceOf(name, jit === true ? 700_000 : 0), { jit })).toEqual([
        ...(await runInNewContext(sourceOf(name))),
      ]);
    },
    120_000,
  );
});

test.each(['eager', 'failing'])(
  'generated programs give what V8 gives with jit: %s',
  async (jit) => {
    const round = { createSandbox: () => createSandbox({ thread: 'inline', jit }), firstSeed: 1, count: 15, runs: 3 };
    for await (const difference of findDifferences(round)) expect(difference).toBeUndefined();
  },
  60_000,
);

test.each([true, 'failing'])(
  'generated programs of small callees give what V8 gives with jit: %s',
  async (jit) => {
    for (let seed = 1; seed <= 20; seed++) {
      const source = (spins) => `(${harness})(${smallCalleesProgram(seed)}, ${spins})`;
      const expected = [...(await runInNewContext(source(0)))];
      expect(await evaluate(source(jit === true ? 700_000 : 0), { jit }), `seed ${seed}`).toEqual(expected);
    }
  },
  60_000,
);

test('a hot function is compiled, and a cold one is not', () => {
  const { engine, call } = openGuest();
  const fibonacci = (_, count) => {
    const at = (n) => (n < 2 ? n : at(n - 1) + at(n - 2));
    return at(count);
  };
  expect([call(fibonacci, 15), engine.linker.units.length]).toEqual([610, 0]);
  expect([call(fibonacci, 27), engine.linker.units.length]).toEqual([196_418, 1]);
});

test('a small callee is written in line, also if it was still cold when its caller was compiled', () => {
  const { engine, call } = openGuest();
  const sum = call(() => {
    const marked = (n) => n ^ 0x5eed5eed;
    const late = (n) => marked(n) ^ 0x5eed5eed;
    let total = 0;
    for (let index = 0; index < 3e7; index++) total += late(index) & 3;
    return total;
  });
  const constant = Buffer.from(new Code().i32(0x5eed5eed).out.view()).toString('latin1');
  const counts = engine.linker.units.map(
    ({ bytes }) => Buffer.from(bytes).toString('latin1').split(constant).length - 1,
  );
  expect(sum).toBe(4.5e7);
  // Once in `marked`, twice in `late`, and twice in the loop.
  expect(counts.reduce((all, count) => all + count)).toBeGreaterThanOrEqual(4);
});

test('a long loop is entered while it runs', () => {
  const { engine, call } = openGuest();
  const sum = call(() => {
    let total = 0;
    for (let index = 0; index < 3e7; index++) total += index & 3;
    return total;
  });
  expect([sum, engine.linker.units.length]).toEqual([4.5e7, 1]);
});

const SPIN = 'for (let spin = 0; spin < 5e6; spin++);';

test('a module is linked though its function is compiled already', async () => {
  const files = { 'one.mjs': 'export function one() { return 1; }' };
  expect(await evaluate(`import('./one.mjs').then(({ one }) => one())`, { files, jit: 'eager' })).toBe(1);
});

test('a built-in that compiled code calls has its arguments in its frame', async () => {
  const source = `(() => { try { for (const text of ['1', '{"a":']) JSON.parse(text); } catch (error) { return error.message; } })()`;
  const hot = `const parse = (text) => JSON.parse(text); for (let round = 0; round < 1e6; round++) parse('1');
    try { parse('{"a":'); } catch (error) { error.message }`;
  expect(await evaluate(hot)).toBe(await evaluate(source, { jit: false }));
});

test('a stack is the same in compiled code', async () => {
  const source = `${SPIN}
    class Shape { get area() { return [1].map((side) => this.fail(side))[0]; } fail(side) { return side.a.b; } }
    function build() { return new Shape().area; }
    let stack;
    for (let round = 0; round < 8000; round++) try { build(); } catch (error) { stack = error.stack; }
    stack`;
  expect(await evaluate(source)).toBe(await evaluate(source, { jit: false }));
});

test.each([
  ['a loop', 'for (;;);'],
  ['nested loops', 'for (;;) for (let index = 0; index < 100; index++);'],
  ['calls', '(function both(depth) { if (depth > 0) both(depth - 1), both(depth - 1); })(100)'],
  ['a generator', 'for (const _ of (function* () { for (;;) yield; })());'],
])('the time limit ends %s', async (_, source) => {
  await expect(evaluate(source, { limits: { timeMs: 150 } })).rejects.toMatchObject({ code: 'ERR_MINIRT_TIME_LIMIT' });
});

test('a timeout of node:vm and the memory limit hold', async () => {
  const timed = `try { require('node:vm').runInThisContext('for (;;);', { timeout: 100 }) } catch (error) { error.code }`;
  expect(await evaluate(timed)).toBe('ERR_SCRIPT_EXECUTION_TIMEOUT');
  await expect(
    evaluate('for (let list; ; ) list = { list, more: [] };', { limits: { memoryMb: 32 } }),
  ).rejects.toMatchObject({
    code: 'ERR_MINIRT_MEMORY_LIMIT',
  });
});

test('endless hot functions take a bounded share of memory', () => {
  const { engine, env, call } = openGuest({ memoryMb: 8, timeMs: 60_000 });
  const total = call(() => {
    let sum = 0;
    for (let made = 0; made < 600; made++) {
      const add = new Function('n', `return n + ${made}`);
      for (let round = 0; round < 1000; round++) sum = add(sum);
      for (let spin = 0; spin < 100_000; spin++);
    }
    return sum;
  });
  expect(total).toBe(179_700_000);
  expect(engine.linker.units.length).toBeGreaterThan(10);
  expect(env.budget.heldBytes).toBeLessThanOrEqual(2 * 2 ** 20);
});

test.each([true, 'failing'])('compiled code leaks nothing with jit: %s', async (jit) => {
  const source = `${SPIN}
    class Item { #id; constructor(id) { this.#id = { id }; this.name = 'n' + (id % 5); } get id() { return this.#id.id; } }
    function work(id, { name } = new Item(id)) {
      const [first, ...rest] = [name, { name }, () => name];
      const table = { first, [name]: rest, other: id % 7 ? rest[0] : id / 2 };
      try { for (const each of rest) if (id % 3 === 0) each.missing.key; else table.other &&= each; } catch {}
      return (table[name].pop() ?? rest) && new Item(id).id + first.charAt(0);
    }
    const used = [];
    for (let batch = 0; batch < 3; batch++) {
      for (let id = 0; id < 20_000; id++) work(id);
      used.push(process.memoryUsage().heapUsed);
    }
    used[2] - used[1]`;
  expect(await evaluate(source, { jit })).toBeLessThan(150_000);
});

test('where the host refuses to compile, the interpreter runs', () => {
  const { engine, call } = openGuest();
  const refuse = vi.spyOn(WebAssembly, 'Instance').mockImplementation(function forbidden() {
    throw new WebAssembly.CompileError('Wasm code generation disallowed by embedder');
  });
  const sum = call(() => Array.from({ length: 500_000 }, (_, index) => index % 3).reduce((a, b) => a + b));
  refuse.mockRestore();
  expect([sum, engine.linker.mode, engine.linker.units]).toEqual([499_999, 'off', []]);
});

describe.each(['inline', 'worker'])('snapshots, %s', (thread) => {
  const LIBRARY = `globalThis.scale = 1;
    globalThis.total = (count) => { let sum = 0; for (let at = 0; at < count; at++) sum += { at }.at * scale; return sum; }; 0`;

  async function snapshotAfter(source) {
    const sandbox = await createSandbox({ thread });
    await sandbox.eval(source);
    return sandbox.snapshot().finally(() => sandbox.dispose());
  }

  /** Only those of this thread can be counted. */
  async function modulesCompiledBy(work) {
    const { Module } = WebAssembly;
    let count = 0;
    WebAssembly.Module = new Proxy(Module, { construct: (_, [bytes]) => ++count && new Module(bytes) });
    await work().finally(() => Object.assign(WebAssembly, { Module }));
    return count;
  }

  test('a snapshot carries its compiled code', async () => {
    const snapshot = await snapshotAfter(`${LIBRARY}; total(2e6)`);
    const run = (source) => evaluate(source, { thread, snapshot });
    expect(await modulesCompiledBy(() => run('total(4e6)'))).toBe(0);
    expect(await run('[total(100), (scale = 0.5), total(100)]')).toEqual([4950, 0.5, 2475]);
  });

  test('short guests of one snapshot come to start with compiled code, and share nothing else', async () => {
    const snapshot = await snapshotAfter(LIBRARY);
    const count = await modulesCompiledBy(async () => {
      for (let guest = 1; guest <= 80; guest++) {
        expect(await evaluate(`scale *= ${guest / 2}; total(100)`, { thread, snapshot })).toBe(2475 * guest);
      }
    });
    expect(count > 0 && count < 5).toBe(thread === 'inline');
  });
});

test('code from damaged bytecode and profiles stays in its guest, and keeps to the time limit', () => {
  const { below } = seeded(14);
  for (let round = 0; round < 40; round++) {
    const { engine, memory } = engineWithMemory();
    const { env, call } = openGuest({ timeMs: 100 }, engine);
    call(() => {
      globalThis.walk = (list) => {
        let sum = 0x5eed_1234;
        for (const item of list) sum = item.next ? sum + item.next.size : (sum * 3) | 0;
        return sum;
      };
    });
    const bytes = Buffer.from(memory.buffer);
    const code = bytes.lastIndexOf(Buffer.from([Op.push_i32, 0x34, 0x12, 0xed, 0x5e]));
    for (let left = 2; left > 0; left--) bytes[code + below(60)] = below(OPCODES.length);
    engine.linker.mode = 'eager';
    engine.tiering.start();
    call(() => void globalThis.walk([{ next: { size: 1 } }, {}]));
    // A TypeError of the damaged guest's own arrives inside a plain Error.
    expect(String(env.ending?.cause ?? '')).not.toMatch(/CompileError|LinkError|^TypeError/);
  }
});
