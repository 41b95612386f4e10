import { expect, test } from 'vitest';
import { inGuest, sameAsHost } from '../support/engine.js';
import { seeded } from '../support/values.js';

const { below } = seeded(5);

/** Runs that rise, fall or wander, over ranges that may overlap, so that merges gallop and stop galloping. */
function randomList(size) {
  const list = [];
  while (list.length < size) {
    const [slope, noise] = [below(7) - 2, [0, 0, 3, 500][below(4)]];
    for (let left = below(size / 4) + 1, at = below(500); left > 0; left--, at += slope) list.push(at + below(noise));
  }
  return list.slice(0, size);
}

function sortAll(lists, kind) {
  const comparators = [
    (a, b) => a - b,
    (a, b) => (a >> 3 > b >> 3 ? 1 : -1),
    (a, b) => (a >> 3 < b >> 3 ? -1 : 1),
    (a, b) => a > b,
    (a) => (a % 7 === 0 ? -1 : 0),
    (a, b) => (a % 11 === 0 ? NaN : `${a - b}`),
    (a, b) => ((a * 31 + b) % 23 === 0 ? b - a : a - b),
    () => -0.5,
  ];
  return lists.flatMap((list) =>
    comparators.map((compare) => {
      let pairs = 0;
      const sorted = globalThis[kind].from(list).sort((a, b) => {
        pairs = (Math.imul(pairs, 31) + a * 1009 + b) | 0;
        return compare(a, b);
      });
      return `${pairs}: ${sorted}`;
    }),
  );
}

// Node 26's V8 sorts in another way, and minirt follows Node 24.
test.skipIf(Number.parseInt(process.versions.node, 10) > 24)(
  'loose comparators see the pairs that V8 shows them',
  async () => {
    const sizes = [0, 1, 2, 3, 7, 63, 64, 65, 129, 3000, ...Array.from({ length: 30 }, () => below(700))];
    const lists = sizes.map(randomList);
    await sameAsHost(sortAll, lists, 'Array');
    await sameAsHost(sortAll, lists.slice(0, 14), 'Int32Array');
  },
);

test('holes and undefined go last, and a comparator that throws leaves the list as it was', async () => {
  await sameAsHost(() => {
    const sparse = Object.assign([3, undefined, 1], { 5: 2 }).sort((a, b) => a - b);
    const untouched = [[3n, 2n, 2n ** 62n], BigInt64Array.of(3n, 2n, 2n ** 62n)].map((list) => {
      try {
        return list.sort((a, b) => a - b);
      } catch (error) {
        return `${error.name} ${list}`;
      }
    });
    return [Object.entries(sparse), untouched];
  });
});

test('a typed array is sorted as a copy, whatever the comparator does to it', async () => {
  const sorted = await inGuest(() => {
    const buffer = new ArrayBuffer(4, { maxByteLength: 4 });
    const bytes = new Uint8Array(buffer);
    bytes.set([4, 3, 2, 1]);
    return bytes.sort((a, b) => buffer.resize(2) ?? a - b).join();
  });
  expect(sorted).toBe('1,2');
});
