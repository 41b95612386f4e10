// The quick ways through common built-ins: that they give V8's results, and that they are taken.
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { Random } from '../../tools/generator/random.ts';
import { openGuest } from '../support/guest.js';

const guest = openGuest({ timeMs: 60_000 });
guest.engine.linker.start({ jitless: true }, guest.env.budget);

function expectSame(work, input) {
  const program = `() => JSON.stringify((${work})(${JSON.stringify(input)}))`;
  expect(guest.call(program)).toBe(runInNewContext(`(${program})()`));
}

/** The steps of the engine's loops, which is the fuel that they burn. */
function stepsOf(setUp, work) {
  let steps = 0;
  guest.call(`() => void (globalThis.input = ${setUp})`);
  const { checkTime } = guest.engine.host;
  guest.engine.host.checkTime = () => (steps += 100_000);
  guest.call(`() => { for (let round = 0; round < 100; round++) ${work}; }`);
  guest.engine.host.checkTime = checkTime;
  return steps / 100;
}

const random = new Random(1);
const ALPHABETS = ['ab', 'aA@Z[`z{ ', 'ab\x7f\x80é\xff', 'a\0\n"\\\x1f ', 'aaab€\u0161\u6100😀'].map((each) => [
  ...each,
]);
function text(longest, alphabet = random.pick(ALPHABETS)) {
  return random.several(0, longest, () => random.pick(alphabet)).join('');
}

test('searches and comparisons', () => {
  const cases = Array.from({ length: 3000 }, () => {
    const alphabet = random.pick(ALPHABETS);
    const whole = text(40, alphabet);
    const start = random.below(whole.length + 1);
    const sought = random.oneIn(2) ? whole.slice(start, start + random.below(20)) : text(3);
    return [whole, sought, random.below(45) - 2];
  });
  expectSame(
    (all) =>
      all.map(([whole, sought, from]) => [
        ...['indexOf', 'lastIndexOf', 'includes', 'startsWith', 'endsWith'].flatMap((name) => [
          whole[name](sought),
          whole[name](sought, from),
        ]),
        whole.split(sought),
        whole.replaceAll(sought, '-'),
      ]),
    cases,
  );
});

test('cases, slices and JSON text', () => {
  const texts = Array.from({ length: 1500 }, () => text(30) + text(random.oneIn(2) ? 0 : 20));
  expectSame(
    (all) =>
      all.map((each, index) => [
        each.toLowerCase(),
        each.toUpperCase(),
        `${each}€`.slice(index % 7, -(index % 5)),
        JSON.parse(JSON.stringify({ [each]: each })),
        [`"${each}"`, `"${each}`].map((source) => {
          try {
            return JSON.parse(source);
          } catch (error) {
            return error.name;
          }
        }),
      ]),
    texts,
  );
});

test('arrays that are not plain and dense', () => {
  expectSame(() => {
    const attempt = (work) => {
      try {
        return work();
      } catch (error) {
        return error.name;
      }
    };
    const into = (target) =>
      Object.assign([1, 2, 3], { constructor: { [Symbol.species]: new Proxy(Array, { construct: () => target }) } });
    const targets = [
      () => Object.preventExtensions([]),
      () => Object.defineProperty([], 'length', { writable: false }),
      () => Object.defineProperty(Array(2), 'length', { writable: false }),
      () => Array(5),
      () => [9],
      () => ({}),
    ];
    const shrinking = [1, 2, 3, 4];
    Array.prototype[1] = 'inherited';
    const holed = Object.assign([], { 0: 'a', 3: 'd' });
    const inherited = [holed.map(String), holed.concat([1]), [...holed], shrinking.map(() => shrinking.pop())];
    delete Array.prototype[1];
    return [
      targets.map((make) => attempt(() => into(make()).map((each) => each * 2))),
      inherited,
      Array.from(Array(3000), (_, index) => index).filter((each) => each % 1000 === 0),
      Object.assign([0], { length: 2 ** 31 }).slice(0, 2),
    ];
  });
});

test('keys of every kind, in order', () => {
  expectSame(() => {
    const symbol = Symbol('s');
    const gap = { a: 1, b: 2, c: 3 };
    delete gap.b;
    const objects = [
      {},
      gap,
      { z: 1, 2: 1, a: 1, 1: 1 },
      { z: 1, 4294967294: 1, 3000000000: 1, '1x': 1, '': 1, '\u0131': 1 },
      { [symbol]: 1, a: 1 },
      Object.create({ up: 1, hidden: 1 }, { hidden: { value: 1 }, own: { get: () => 2, enumerable: true } }),
      new (class {
        #secret = 1;
        open = this.#secret;
      })(),
      {
        get a() {
          return delete this.b;
        },
        b: 1,
      },
    ];
    return objects.map((object) => {
      const listed = [];
      for (const key in object) listed.push(key);
      return [listed, Object.keys(object), Reflect.ownKeys(object).map(String), Object.entries(object), { ...object }];
    });
  });
});

test.each([
  ['indexOf', "'a'.repeat(8e4)", "input.indexOf('ab')", 15_000],
  ['includes', "'€'.repeat(4e4)", "input.includes('b')", 15_000],
  ['toUpperCase', "'a'.repeat(8e4)", 'input.toUpperCase()', 15_000],
  ['a slice of wide text', "'€'.repeat(1e5)", 'input.slice(1, 4e4)', 5000],
  ['JSON.stringify', "'a'.repeat(8e4)", 'JSON.stringify(input)', 25_000],
  ['JSON.parse', "JSON.stringify('a'.repeat(8e3))", 'JSON.parse(input)', 13_000],
  [
    'for…in over a large prototype',
    "Object.create(Object.create(null, Object.fromEntries(Array.from({ length: 1e4 }, (_, n) => ['k' + n, {}]))))",
    'for (const key in input);',
    15_000,
  ],
])('%s takes few steps', (_, setUp, work, most) => {
  expect(stepsOf(setUp, work)).toBeLessThan(most);
});

test('map gives its result just the room that it needs', () => {
  const held = guest.call((binding) => {
    const source = Array(750).fill(1);
    const before = binding('engine').heapUsage().used;
    globalThis.copy = source.map(Number);
    return binding('engine').heapUsage().used - before;
  });
  expect(held).toBeLessThan(750 * 8 + 1000);
});
