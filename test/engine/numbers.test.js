import { expect, test } from 'vitest';
import { inGuest, sameAsHost } from '../support/engine.js';
import { seeded } from '../support/values.js';

const { next: random, below } = seeded(13);
const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test('BigInt.asUintN and asIntN wrap as V8 does', async () => {
  const values = some(140, (power) => 2n ** BigInt(power)).flatMap((value) => [value, value - 1n, -value, -value - 5n]);
  await sameAsHost((values) => {
    const widths = [0, 1, 8, 31, 32, 33, 63, 64, 65, 96, 128, 256];
    return widths.map((bits) =>
      values.map((value) => [BigInt.asUintN(bits, value), BigInt.asIntN(bits, value)]).join(),
    );
  }, values);
  expect(await inGuest(() => BigInt.asUintN(2 ** 53 - 1, 5n))).toBe(5n);
  await expect(inGuest(() => BigInt.asUintN(2 ** 53 - 1, -5n))).rejects.toThrow(RangeError);
});

test("Math.hypot gives V8's bits", async () => {
  const edges = [[], [-0], [2, 3, 6], [NaN, Infinity], [NaN, 1], [0, NaN], [1e308, 1e308], [5e-324, 5e-324], ['3', 4]];
  const lists = some(2000, () => some(1 + below(6), () => (random() - 0.5) * 10 ** below(4)));
  await sameAsHost((lists) => lists.map((list) => Math.hypot(...list)), [...edges, ...lists]);
});

test("the other functions of Math give the host's bits", async () => {
  const names = Object.getOwnPropertyNames(Math).filter((name) => Math[name].length === 1 && name !== 'sumPrecise');
  const numbers = [0, -0, 1, 3, 1000, NaN, Infinity, ...some(600, () => (random() - 0.3) * 10 ** (below(7) - 3))];
  await sameAsHost((names, numbers) => names.map((name) => numbers.map((x) => Math[name](x))), names, numbers);
});

test('a power is the nearest double', async () => {
  const exact = (base, exponent) =>
    Number(
      exponent < 0 ? `${10n ** 1200n / BigInt(base) ** BigInt(-exponent)}e-1200` : BigInt(base) ** BigInt(exponent),
    );
  const cases = [
    ...some(640, (index) => [10, index - 330]),
    ...some(2110, (index) => [2, index - 1080]),
    ...some(1000, () => [3 + below(98), -below(160)]),
  ].filter(([base, exponent]) => base !== 10 || exponent !== 23);
  const powers = await inGuest((cases) => cases.map(([base, exponent]) => base ** exponent), cases);
  expect(powers).toEqual(cases.map(([base, exponent]) => exact(base, exponent)));
  expect(await inGuest(() => [8 ** (1 / 3), 1e-300 ** 0.25, 1.0000001 ** 1e9])).toEqual([
    2, 1e-75, 2.6881038582144647e43,
  ]);
});

test('powers of zero, infinity and negative numbers are as the standard says', async () => {
  const edges = [0, -0, 1, -1, 2, -2, 0.5, -0.5, 4, -3, 2 ** 53, 2 ** 64, 5e-324, Infinity, -Infinity, NaN];
  await sameAsHost(
    (edges) => edges.flatMap((x) => edges.map((y) => x ** y).map((z) => (z ? z.toPrecision(14) : z))),
    edges,
  );
});

test('long decimals and powers of two convert exactly', async () => {
  const ties = some(200, () => `${2n ** 53n + BigInt(2 * below(1e9) + 1)}.${'0'.repeat(below(60))}${below(2)}e-0`);
  await sameAsHost(
    (texts) =>
      texts.map((text) => [+text, -Number.parseFloat(`-${text}px`), JSON.parse(text), Function(`return ${text}`)()]),
    ties,
  );
  const powers = some(2098, (index) =>
    Number(index < 1074 ? `${5n ** BigInt(1074 - index)}e${index - 1074}` : 2n ** BigInt(index - 1074)),
  );
  await sameAsHost(
    (powers) => powers.map((x) => `${x} ${JSON.stringify(-x)} ${x.toExponential()} ${x.toPrecision(17)}`),
    powers,
  );
});

test('a number has the digits that V8 gives it in every radix', async () => {
  const wide = some(2000, () => (random() - 0.5) * 10 ** (below(40) - 15));
  const round = some(2000, () => below(1000) / (1 + below(100)));
  const cases = [...wide, ...round, ...round.map((x) => x - x / 2 ** 53)].map((x, index) => [x, 2 + (index % 35)]);
  await sameAsHost((cases) => cases.map(([x, radix]) => x.toString(radix)), [...cases, [NaN, 3], [-Infinity, 3]]);
});

test('operators agree with V8 on the edges of every type', async () => {
  const sizes = [0, 0.5, 1, 2.5, 2 ** 31, 2 ** 53, 1e21, Infinity, 0n, 1n, 8n, 2n ** 31n, 2n ** 53n + 1n, 2n ** 64n];
  const edges = [...sizes, ...sizes.map((size) => -size), NaN, '', '-3', '1e3', 'a', true, null, undefined];
  await sameAsHost((edges) => {
    const apply = (operator) => Function('a', 'b', `try { return a ${operator} b; } catch ({ name }) { return name; }`);
    const operators = '+ - * / % < <= > >= == & | ^ >>>'.split(' ').map(apply);
    return edges.map((a) => edges.map((b) => operators.map((operator) => operator(a, b))));
  }, edges);
});
