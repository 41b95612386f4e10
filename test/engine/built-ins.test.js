import { expect, test } from 'vitest';
import { inGuest, inGuestWith, sameAsHost } from '../support/engine.js';

const inSmallGuest = inGuestWith({ limits: { memoryMb: 16 } });

test('a collection while an array is half made finds no garbage in it', async () => {
  const lengths = await inGuest(() => {
    const source = {
      length: 500,
      get 250() {
        for (let count = 0; count < 100; count++) {
          const garbage = [new ArrayBuffer(100_000)];
          garbage.push(garbage);
        }
        return 1;
      },
    };
    const { toReversed, toSorted, toSpliced, with: replace } = Array.prototype;
    const live = {};
    return [toReversed, toSorted, toSpliced, replace].map((method) => {
      // Leaves references to a live object in the memory that the new array will be given.
      for (let count = 0; count < 4; count++)
        Array.from({ length: 500 + count })
          .fill(live)
          .toReversed();
      return method.apply(source, method === toSorted ? [] : [0, 0]).length;
    });
  });
  expect(lengths).toEqual([500, 500, 500, 500]);
});

test('a view never reaches past a buffer that shrinks as it is made', async () => {
  const outcomes = await inGuest(() =>
    [[0, 64], [32], [4]].map((place) => {
      const buffer = new ArrayBuffer(64, { maxByteLength: 64 });
      const shrinking = new Proxy(Uint8Array, { get: () => buffer.resize(8) ?? Uint8Array.prototype });
      try {
        return Reflect.construct(Uint8Array, [buffer, ...place], shrinking).length;
      } catch (error) {
        return error.name;
      }
    }),
  );
  expect(outcomes).toEqual(['RangeError', 'RangeError', 4]);
});

test('with reads nothing past a buffer that shrinks under it', async () => {
  const copy = await inGuest(() => {
    const buffer = new ArrayBuffer(4096, { maxByteLength: 4096 });
    return new Uint8Array(buffer).fill(7).with(0, { valueOf: () => buffer.resize(2) ?? 9 });
  });
  expect([...copy]).toEqual([9, 7, ...Array(4094).fill(0)]);
});

test('a new error has its stack first', () =>
  sameAsHost(() => [new TypeError('a', { cause: 1 }), new AggregateError([], 'b')].map(Reflect.ownKeys)));

test('an iterator helper frees the items that it has mapped', async () => {
  const total = await inSmallGuest(() => {
    function* items() {
      for (let count = 0; count < 500; count++) yield new Uint8Array(100_000);
    }
    return items()
      .map((item) => item.length)
      .reduce((sum, length) => sum + length);
  });
  expect(total).toBe(5e7);
});

test('an async generator answers every request', async () => {
  await sameAsHost(async () => {
    const log = [];
    for (const ways of [
      'next next next next',
      'next return next throw return next',
      'throw next next',
      'return return next',
    ]) {
      const generator = (async function* () {
        yield await 1;
      })();
      const note = (result) => log.push([ways, result]);
      for (const way of ways.split(' ')) generator[way](way).then(note, note);
      await new Promise(setImmediate);
    }
    return log;
  });
});

test('an async generator can be resumed while it delivers a result', async () => {
  const values = await inGuest(async () => {
    const generator = (async function* () {
      for (const value of [1, 2, 3]) yield await value;
    })();
    const requests = [generator.next()];
    Object.defineProperty(Object.prototype, 'then', {
      configurable: true,
      get() {
        delete Object.prototype.then;
        requests.push(generator.next(), generator.next());
      },
    });
    await requests[0];
    return (await Promise.all(requests)).map(({ value }) => value);
  });
  expect(values).toEqual([1, 2, 3]);
});

test('a string spreads into an object', async () => {
  await sameAsHost((text) => {
    const { 0: first, ...rest } = text;
    return [
      { ...text },
      first,
      rest,
      { ...5, ...null },
      Object.keys({ ...(text.repeat(5000) + text.repeat(500)) }).length,
    ];
  }, 'abc');
});

test('an iterator is closed just when V8 closes it', async () => {
  await sameAsHost(async () => {
    const fail = () => {
      throw new Error();
    };
    const uses = [
      (items) => [...items],
      (items) => Math.max(...items),
      ([a, b]) => [a, b],
      ([...rest]) => rest,
      (items) => Array.from(items),
      (items) => Array.from(items, fail),
      (items) => Uint8Array.from(items),
      (items) => new Uint8Array(items),
      (items) => new Map(items),
      (items) => new Set(items),
      (items) => new WeakSet(items),
      (items) => new AggregateError(items),
      (items) => Promise.all(items),
      (items) => Promise.race(items),
      (items) => {
        for (const _ of items);
      },
    ];
    const steps = [
      fail,
      () => 0,
      () => Object.defineProperty({}, 'done', { get: fail }),
      () => Object.defineProperty({}, 'value', { get: fail }),
    ];
    const log = [];
    for (const use of uses) {
      for (const [index, step] of steps.entries()) {
        let count = 0;
        const iterator = {
          next: () => (count++ ? step() : { value: [1, 2] }),
          return: () => [log.push(`${use} ${index}`)],
        };
        await (async () => use({ [Symbol.iterator]: () => iterator }))().catch(() => {});
      }
    }
    return log;
  });
});

test('JSON has raw values, and shows a reviver the source', async () => {
  const results = await inGuest(() => {
    const text = ' { "id": 12345678901234567890, "a\\"]": [1.0, "x\\\\", {}], "id": -0e1, "z": null } ';
    const sources = (make) => {
      const seen = [];
      JSON.parse(
        text,
        make((context) => seen.push(context.source)),
      );
      return seen;
    };
    const raw = JSON.rawJSON('1e1000');
    return [
      sources((note) => (_key, _value, context) => note(context)),
      sources(
        (note) =>
          (...args) =>
            note(args[2]),
      ).length,
      sources((note) => Function('note', 'return function () { note(arguments[2]) }')(note)).length,
      JSON.stringify({ raw, list: [raw], fake: Object.freeze({ __proto__: null, ...raw }) }),
      [JSON.isRawJSON(raw), JSON.isRawJSON({ ...raw }), JSON.isRawJSON(1)],
    ];
  });
  expect(results).toEqual([
    ['-0e1', '1.0', '"x\\\\"', undefined, undefined, 'null', undefined],
    7,
    7,
    '{"raw":1e1000,"list":[1e1000],"fake":{"rawJSON":"1e1000"}}',
    [true, false, false],
  ]);
});

test('a built-in that loads on first use is a plain property', async () => {
  const seen = await inGuest(() => {
    Object.defineProperty(globalThis, 'Atomics', { get: () => process.exit(1) });
    return ['Intl', 'DisposableStack', 'Atomics'].map(
      (name) => Object.getOwnPropertyDescriptor(globalThis, name).writable,
    );
  });
  expect(seen).toEqual([true, true, undefined]);
});

test('a proxy cannot misreport a property that is fixed', async () => {
  await sameAsHost(() => {
    const descriptors = [
      { value: 1 },
      { value: NaN },
      { value: 2, writable: true },
      { get: Math.abs },
      { get: Math.max },
      { set: Math.abs },
    ];
    return descriptors.map((real) =>
      descriptors.map((reported) => {
        const proxy = new Proxy(Object.defineProperty({}, 'x', real), { getOwnPropertyDescriptor: () => reported });
        try {
          return Object.hasOwn(proxy, 'x');
        } catch (error) {
          return error.name;
        }
      }),
    );
  });
});

test('the HTML methods of strings take any attribute', async () => {
  await sameAsHost(() => ['a'.link(), 'a'.anchor(null), 'a'.fontsize('"')]);
});

test('Iterator.from passes results on unread', async () => {
  const results = await inGuest(() => {
    const result = { value: 1, extra: 2 };
    const wrapper = Iterator.from({ next: () => result });
    const closing = Iterator.from({ next: () => 5, return: () => result });
    return [wrapper.next() === result, wrapper.return(), [...wrapper.take(2)], closing.next(), closing.return()];
  });
  expect(results).toEqual([true, { value: undefined, done: true }, [1, 1], 5, { value: 1, extra: 2 }]);
});
