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

test('a string grows at either end in linear time', async () => {
  await sameAsHost(() => {
    let text = '';
    for (let count = 0; count < 150_000; count++) text = `${count % 7}${text}${count % 3}`;
    return [text.length, text[100_000], text.slice(0, 50), text.slice(149_980, 150_020), text.slice(-50)];
  });
});

test('objects that are filled side by side grow in linear time', async () => {
  const sizes = await inGuest(() => {
    const [counts, totals] = [{}, {}];
    for (let key = 0; key < 150_000; key++) [counts[key], totals[key]] = [1, key];
    return [Object.keys(counts).length, totals[149_999]];
  });
  expect(sizes).toEqual([150_000, 149_999]);
});

test('an array stays quick after several elements are inserted', async () => {
  const list = await inGuest(() => {
    const list = [];
    for (let count = 0; count < 20_000; count++) list.unshift(count, -count);
    return list.slice(0, 3);
  });
  expect(list).toEqual([19_999, -19_999, 19_998]);
});

test('elements that are moved keep their places and their lives', async () => {
  await sameAsHost(() => {
    const log = [];
    const make = () => Array.from({ length: 6 }, (_, index) => ({ index }));
    for (let a = 0; a < 7; a++) {
      for (let b = 0; b < 7; b++) {
        for (let c = 0; c < 7; c++) {
          const [spliced, holed] = [make(), make()];
          holed.length = 7;
          const results = [spliced.splice(a, b, ...make().slice(c)), holed.splice(a, b, ...make().slice(c))];
          log.push(JSON.stringify([results, make().copyWithin(a, b, c), spliced, Object.entries(holed)]));
        }
      }
    }
    return log;
  });
});

test('reading a number does not read the text after it', async () => {
  const sum = await inGuest(() => {
    let sum = 0;
    for (let rest = '1.5 '.repeat(200_000); rest.length > 4; rest = rest.slice(4))
      sum += Number.parseFloat(rest) + Number.parseInt(rest, 10) + (Number(rest) || 0);
    return sum;
  });
  expect(sum).toBe(199_999 * 2.5);
  const padding = ' \u3000\ufeff'.repeat(30);
  const texts = ['-1e3', '0x1f', 'Infinity', '1 2', '1,', '1Ж', '', '7'.repeat(80)].flatMap((text) => [
    padding + text,
    text + padding,
  ]);
  await sameAsHost((texts) => texts.map((text) => [+text, Number.parseFloat(text), Number.parseInt(text, 10)]), texts);
});

test("a proxy's keys are listed in linear time", async () => {
  const outcomes = await inGuest(() => {
    const keys = Array.from({ length: 250_000 }, (_, index) => `${index}`);
    const list = (keys) => Reflect.ownKeys(new Proxy({}, { ownKeys: () => keys })).length;
    try {
      return list([...keys.slice(0, 200), '7']);
    } catch (error) {
      return [list(keys), error.name];
    }
  });
  expect(outcomes).toEqual([250_000, 'TypeError']);
});
