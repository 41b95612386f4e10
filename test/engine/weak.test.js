import { expect, test } from 'vitest';
import { inGuestWith } from '../support/engine.js';

const inSmallGuest = inGuestWith({ limits: { memoryMb: 16 } });

test('a value that refers to its key is collected with it', async () => {
  const kept = await inSmallGuest(() => {
    const [first, second] = [new WeakMap(), new WeakMap()];
    const kept = [];
    for (let index = 0; index < 1000; index++) {
      const [key, partner] = [{ data: new Uint8Array(80_000) }, {}];
      first.set(key, { partner, index });
      second.set(partner, { key }).set(key, key);
      if (index % 250 === 0) kept.push(key);
    }
    return kept.map((key) => second.get(first.get(key).partner).key === key && first.get(key).index);
  });
  expect(kept).toEqual([0, 250, 500, 750]);
});

test('a chain of entries lives as long as its first key, in whichever order it was made', async () => {
  const lengths = await inSmallGuest(() =>
    [false, true].map((isBackwards) => {
      const next = new WeakMap();
      const head = {};
      const link = (keys) => {
        const pairs = keys.slice(1).map((key, index) => [keys[index], key]);
        for (const [key, value] of isBackwards ? pairs.reverse() : pairs) next.set(key, value);
      };
      link([head, ...Array.from({ length: 20_000 }, () => ({})), Symbol('end')]);
      for (let count = 0; count < 300; count++) {
        const garbage = [new ArrayBuffer(100_000)];
        garbage.push(garbage);
      }
      let length = 0;
      for (let key = head; next.has(key); key = next.get(key)) length++;
      return length;
    }),
  );
  expect(lengths).toEqual([20_001, 20_001]);
});

test('a WeakRef keeps its target to the end of the turn', async () => {
  const seen = await inSmallGuest(async () => {
    const nextTurn = () => new Promise(setImmediate);
    const fresh = new WeakRef({ n: 1 });
    const holder = { target: { n: 2 } };
    const older = new WeakRef(holder.target);
    await null;
    const seen = [fresh.deref()?.n];
    await nextTurn();
    older.deref();
    holder.target = undefined;
    seen.push(fresh.deref()?.n, older.deref()?.n);
    await nextTurn();
    return [...seen, older.deref()?.n];
  });
  expect(seen).toEqual([1, undefined, 2, undefined]);
});
