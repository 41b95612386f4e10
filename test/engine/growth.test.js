// Each job here takes a fraction of a second, and minutes if its cost is quadratic, which the time limit then ends.
import { expect, test } from 'vitest';
import { inGuest, inGuestWith, sameAsHost } from '../support/engine.js';

test('consuming a text by slices copies it only a few times', async () => {
  const counts = await inGuest(() =>
    ['abcdefghi ', 'абвгдежзи '].flatMap((word) => {
      const text = word.repeat(100_000 / (word < 'z' ? 0.25 : 0.5));
      const counts = [0, 0, 0];
      for (let rest = text; rest; rest = rest.slice(35)) counts[0]++;
      for (let rest = text; rest; rest = rest.substring(0, rest.length - 40)) counts[1]++;
      for (let at = 0; at < text.length / 4; at += 10) counts[2] += text.slice(at).startsWith(word);
      return counts;
    }),
  );
  expect(counts).toEqual([114_286, 100_000, 100_000, 57_143, 50_000, 50_000]);
});

test('slices that are kept, joined or used as keys never change', async () => {
  await sameAsHost(() => {
    let seed = 1;
    const below = (limit) => {
      seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
      return (seed >>> 8) % limit;
    };
    const texts = ['', 'é', 'Ж'].map((mark) => Array.from({ length: 6000 }, (_, index) => mark + index).join(''));
    const slots = Array.from({ length: 6 }, (_, index) => texts[index % 3]);
    const keys = {};
    const log = [];
    for (let round = 0; round < 30_000; round++) {
      const from = below(6);
      const to = below(30) === 0 ? below(6) : from;
      const text = slots[from].length < 1500 ? texts[below(3)] : slots[from];
      slots[to] = text.slice(below(40), below(3) === 0 ? -1 - below(9) : undefined);
      if (below(200) === 0) slots[to] += round;
      if (below(200) === 0) keys[slots[to]] = Symbol(slots[from]).description.length;
      if (below(100) === 0)
        log.push(JSON.parse(`"${slots[from]}"`).slice(-9), Buffer.from(slots[to]).length, slots[to].slice(0, 9));
      // Garbage that needs the collector.
      if (round % 200 === 0) {
        const ring = [new ArrayBuffer(500_000)];
        ring.push(ring);
      }
    }
    return [log, slots, keys];
  });
});

test('spare copies of a text do not use up the memory limit', async () => {
  const length = await inGuestWith({ limits: { memoryMb: 32 } })(() => {
    let rest = '';
    for (const size of [8e6, 1e6, 1e6, 1e6, 1e6, 1e6, 1e6]) {
      rest = 'x'.repeat(size);
      for (let count = 0; count < 20; count++) rest = rest.slice(1);
    }
    return rest.length;
  });
  expect(length).toBe(1e6 - 20);
});

test('integer keys a power of two apart do not collide', async () => {
  const found = await inGuest(() => {
    const table = {};
    const keys = Array.from({ length: 30_000 }, (_, index) => index * 65_536);
    for (const key of keys) table[key] = 0;
    for (let round = 0; round < 20; round++) for (const key of keys) table[key]++;
    for (const key of keys.slice(2)) delete table[key];
    const { 65536: second } = table;
    return [table, second, 131_072 in table];
  });
  expect(found).toEqual([{ 0: 20, 65536: 20 }, 20, false]);
});
