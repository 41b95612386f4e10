import { expect, test } from 'vitest';
import { openGuest } from '../support/guest.js';

test('large heaps that are dropped in disorder are used again, and what stays is unharmed', () => {
  const { call } = openGuest({ memoryMb: 40, timeMs: 60_000, cpuMs: 60_000 });
  const damaged = call(() => {
    const make = (id) => ({ id, name: `item ${id}`.repeat(1 + (id % 9)), parts: [id, { id }] });
    const isWhole = ({ id, name, parts }) => name === make(id).name && parts[0] === id && parts[1].id === id;
    const kept = [];
    let damaged = 0;
    for (let round = 0; round < 5; round++) {
      const items = Array.from({ length: 50_000 }, (_, index) => make(round * 50_000 + index));
      kept.push(...items.filter(({ id }) => id % 997 === round));
      items.sort((a, b) => ((a.id * 7919) % 50_021) - ((b.id * 7919) % 50_021));
      damaged += [...kept, ...items].filter((item) => !isWhole(item)).length;
      items.length = 0;
    }
    return damaged;
  });
  expect(damaged).toBe(0);
});
