import { expect, test, vi } from 'vitest';
import { Stock } from '../../tools/engine/stock.ts';
import { openGuest } from '../support/guest.js';

test('only the pinned binary is edited', async () => {
  await expect(Stock.read(new Uint8Array(8))).rejects.toThrow('Pin version');
});

test('allocations count at their real size, and stop counting when freed', () => {
  const [held, freed] = openGuest().call((binding) => {
    const used = () => binding('engine').heapUsage().used;
    const before = used();
    const holder = { buffer: new ArrayBuffer(5e6) };
    const during = used();
    holder.buffer = null;
    return [during - before, used() - before];
  });
  expect([Math.round(held / 1e5), Math.round(freed / 1e5) + 0]).toEqual([50, 0]);
});

test('rejections are tracked, from async functions too', () => {
  const events = openGuest().call((binding) => {
    const seen = [];
    binding('engine').setHook('rejection', (_, reason, handled) => void seen.push([reason, handled]));
    (async () => Promise.reject('never').catch(() => {}))();
    (async () => {
      throw 'thrown';
    })();
    return seen;
  });
  expect(events).toEqual([
    ['never', 0],
    ['never', 1],
    ['thrown', 0],
  ]);
});

test('frames have receivers, constructors and V8 columns', () => {
  const source =
    'class A { constructor() { this.m(); } m() { [1].map(() => { throw new Error("x"); }); } }\n(() => new A())()';
  const stack = openGuest().call((binding, code) => {
    const { compile, evaluate } = binding('compiler');
    try {
      evaluate(compile(code, { filename: 'a.js', lineOffset: 10 }));
    } catch (error) {
      return error.stack;
    }
  }, source);
  expect(stack.split('\n    at ').slice(0, 6)).toEqual([
    'Error: x',
    'a.js:11:67',
    'Array.map (<anonymous>)',
    'A.m (a.js:11:49)',
    'new A (a.js:11:32)',
    'a.js:12:8',
  ]);
});

test('promise reactions can be wrapped, for await as for then', () => {
  const order = openGuest().call((binding) => {
    const seen = [];
    binding('engine').setHook(
      'promiseReaction',
      (handler) => handler && ((value) => seen.push('wrapped') && handler(value)),
    );
    (async () => void seen.push(await 'awaited'))();
    binding('engine').runJobs();
    return seen;
  });
  expect(order).toEqual(['wrapped', 'awaited']);
});

test('an await resumes in the context that it left', () => {
  const seen = openGuest().call((binding) => {
    const context = { current: undefined, latest: undefined, carriesAwaits: true };
    const seen = [];
    binding('engine').setHook('awaitContext', context);
    async function resume(name, awaited) {
      context.current = { name };
      try {
        await awaited;
      } catch {}
      seen.push(context.current.name);
    }
    resume('fulfilled', 1);
    resume('rejected', Promise.reject());
    context.current = 'outer';
    binding('engine').runJobs();
    return [...seen, context.current];
  });
  expect(seen).toEqual(['fulfilled', 'rejected', 'outer']);
});

test('bytecode written by one instance runs in another', () => {
  const [writer, reader] = [openGuest().engine, openGuest().engine];
  const bytecode = writer.scope(() =>
    writer.compiler.writeBytecode(writer.compiler.compile('"é😀".length + [1n].length', { filename: 'a' })),
  );
  expect(reader.scope(() => reader.read(reader.compiler.evaluate(reader.compiler.readBytecode(bytecode))))).toBe(4);
});

test('modules are linked by the guest, which also gets their attributes and import()', () => {
  const result = openGuest().call((binding) => {
    const compiler = binding('compiler');
    const main = compiler.compile(
      'import b from "b" with { type: "json" }; export default b + import.meta.n; import("c")',
      { filename: 'a', kind: 'module' },
    );
    const seen = compiler.moduleRequests(main).map(({ specifier, attributes }) => [specifier, attributes.type]);
    binding('engine').setHook(
      'dynamicImport',
      (_resolve, _reject, referrer, specifier) => void seen.push([referrer, specifier]),
    );
    compiler.linkModule(main, 0, compiler.compile('export default 1', { filename: 'b', kind: 'module' }));
    compiler.setImportMeta(main, { n: 2 });
    compiler.evaluate(main);
    binding('engine').runJobs();
    return [compiler.moduleNamespace(main).default, seen];
  });
  expect(result).toEqual([
    3,
    [
      ['b', 'json'],
      ['a', 'c'],
    ],
  ]);
});

test('local time is right on both sides of a clock change', () => {
  const { env, call } = openGuest();
  env.launch.timeZone = 'America/New_York';
  const times = call(() => [1, 2, 3, 6].map((hour) => new Date(2024, 2, 10, hour, 30).getUTCHours()));
  expect(times).toEqual([6, 7, 7, 10]);
});

test('an interrupt stops a script and leaves the engine usable', () => {
  const outcome = openGuest().call((binding) => {
    const spin = () => {
      for (;;)
        try {
          for (;;);
        } catch {}
    };
    try {
      binding('engine').runInterruptibly(spin, 5, false);
    } catch (error) {
      return error.code;
    }
  });
  expect(outcome).toBe('ERR_SCRIPT_EXECUTION_TIMEOUT');
});

test('short and overlapping copies move the right bytes', () => {
  const shuffle = () => {
    const results = [];
    for (let size = 0; size < 40; size++) {
      for (const to of [0, 1, 3, 9])
        results.push(
          Uint8Array.from({ length: 64 }, (_, i) => i)
            .copyWithin(to, 2, 2 + size)
            .join(),
        );
    }
    return results;
  };
  expect(openGuest().call(shuffle)).toEqual(shuffle());
});

test('strings and bytes survive memory growth', () => {
  const text = '\uFEFFa\0\ud800é';
  const grow = (_, given) => [new Uint8Array(40e6).fill(7).slice(-2), given, new Uint8Array(30e6).length];
  expect(openGuest().call(grow, text)).toEqual([new Uint8Array([7, 7]), text, 30e6]);
});

test('a loop that re-enters the interpreter keeps its variables, stack, handlers and receiver', () => {
  const loops = () => {
    function* numbers() {
      for (let n = 0; n < 30_000; n++) if (n % 15_000 === 0) yield n;
    }
    function Sum(start, ...rest) {
      const captured = [];
      try {
        for (const step of numbers()) {
          for (let n = 0; n < 30_000; n++) if (n % 10_000 === 0) captured.push(() => start + step + n);
        }
        throw new Error('caught');
      } catch ({ message }) {
        this.result = [message, new.target === Sum, rest, captured.map((read) => read())];
      }
    }
    return new Sum(1, 2, 3).result;
  };
  expect(openGuest().call(loops)).toEqual(loops());
});

test('the then of an adopted value is offered too, and a handler that the hook passes over stays', () => {
  const seen = openGuest().call((binding) => {
    const seen = [];
    binding('engine').setHook('promiseReaction', (_, role) => void seen.push(role));
    // biome-ignore lint/suspicious/noThenProperty: a thenable is the subject
    Promise.resolve({ then: (resolve) => resolve('adopted') }).then((value) => seen.push(value));
    binding('engine').runJobs();
    return seen;
  });
  expect(seen).toEqual([2, 0, 1, 'adopted']);
});

test('the creation, settling and derivation of promises are reported', () => {
  const events = openGuest().call((binding) => {
    const seen = [];
    binding('engine').setHook('promiseEvent', (event, promise) => void seen.push([event, promise]));
    const first = Promise.resolve();
    const second = first.then();
    binding('engine').runJobs();
    return seen.map(
      ([event, promise]) => `${['created', 'settled', 'deriving'][event]} ${[first, second].indexOf(promise)}`,
    );
  });
  expect(events).toEqual(['created 0', 'settled 0', 'deriving 0', 'created 1', 'settled 1']);
});

test.each([
  [
    'a long chain of prototypes',
    'let o = {}; for (let i = 0; i < 1e4; i++) o = Object.create(o); for (let i = 0; i < 500; i++) o.x',
  ],
  ['a loop with a huge body', `let n = 0; for (let i = 0; i < 500; i++) { ${'n ^= 1;'.repeat(1e4)} }`],
  ['a huge body that ends in a test', `let n = 0, i = 0; do { ${'n ^= 1;'.repeat(1e4)} } while (++i < 500)`],
  [
    'calls of a huge function',
    `let n = 0; const f = () => { ${'n ^= 1;'.repeat(1e4)} }; for (let i = 0; i < 500; i++) f()`,
  ],
])('the engine looks at the clock during %s, though it has few jumps', (_, body) => {
  const { env, call } = openGuest();
  call((_, body) => void Reflect.set(globalThis, 'work', Function(body)), body);
  const checkTime = vi.spyOn(env, 'checkTime');
  call(() => globalThis.work());
  expect(checkTime.mock.calls.length).toBeGreaterThan(15);
});
