import { deepStrictEqual } from 'node:assert';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { encode, isQuick, pack, priceOf, priceOfPacked, unpack, unpackInSlices } from '../../runtime/values/packed.ts';
import { NO_REFERENCES } from '../../runtime/values/references.ts';
import { openGuest } from '../support/guest.js';
import { randomValue, seeded } from '../support/values.js';

const shown = (value) => inspect(value, { depth: 12, maxStringLength: null });
const packed = (value) => encode(value, NO_REFERENCES);

/** Sends bytes into a guest's heap and takes bytes out again, as a worker does. */
function relay() {
  const { engine, env } = openGuest();
  Object.defineProperty(env, 'references', { value: undefined });
  return (bytes) =>
    env.runTurn(() =>
      engine.scope(() => {
        const identity = engine.compiler.evaluate(engine.compiler.compile('(value) => [value]', { filename: 'test' }));
        return engine.read(engine.call(identity, [bytes], 'crossing'), 'crossing');
      }),
    );
}

test('random values pass as bytes through a guest, and come out as structuredClone copies them', async () => {
  const throughGuest = relay();
  const random = seeded(2);
  for (let round = 0; round < 200; round++) {
    const value = randomValue(random);
    const expected = shown([structuredClone(value)]);
    const bytes = throughGuest(packed(value));
    expect(shown(unpack(bytes, NO_REFERENCES))).toBe(expected);
    expect(shown(await unpackInSlices(bytes, NO_REFERENCES))).toBe(expected);
  }
});

test('large text and bytes are unpacked in pieces, wherever they stand', async () => {
  const bytes = new Uint8Array(9e6).fill(7, 1e6).fill(9, 8e6);
  const text = `${'é'.repeat(5e6)}!`;
  const value = [text, `${'\ud83d\ude00'.repeat(2e6)}\ud800`, bytes, bytes.buffer, Buffer.from(bytes), new Error(text)];
  const copy = await unpackInSlices(packed(value), NO_REFERENCES);
  deepStrictEqual(copy.slice(0, -1), value.slice(0, -1));
  expect(copy.at(-1).message === text).toBe(true);
  expect(copy[2].buffer).toBe(copy[3]);
});

test('unpacking in slices lets the loop turn, and can be given up', async () => {
  const bytes = packed(Array.from({ length: 20_000 }, () => /\p{L}/u));
  expect(isQuick(bytes)).toBe(false);
  const giveUp = () => {
    throw new Error('given up');
  };
  await expect(unpackInSlices(bytes, NO_REFERENCES, giveUp)).rejects.toThrow('given up');
});

test('a value is refused as soon as it passes the price allowed', () => {
  const expanding = Array(1e5).fill('x'.repeat(1e6));
  expect(() => pack(expanding, NO_REFERENCES, 5e6)).toThrow(
    expect.objectContaining({ code: 'ERR_MINIRT_VALUE_TOO_LARGE' }),
  );
  expect(priceOf(expanding, 5e6)).toBeGreaterThan(5e6);
  expect(priceOf(expanding, 5e6)).toBeLessThan(7e6);
});

test('a value has one price, packed or not', () => {
  const value = { rows: [{ id: 1.5, name: 'a' }], bytes: Buffer.alloc(1e5), when: new Date(0) };
  expect(priceOfPacked(packed(value))).toBe(priceOf(value));
  expect(priceOfPacked(relay()(packed(value)))).toBeGreaterThan(priceOf(value));
});
