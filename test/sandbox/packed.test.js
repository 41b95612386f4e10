import { deepStrictEqual } from 'node:assert';
import { inspect } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../../dist/index.js';
import { HostReader } from '../../runtime/values/host-reader.ts';
import { encode, isQuick, pack, priceOf, priceOfPacked, unpack, unpackInSlices } from '../../runtime/values/packed.ts';
import { PackedBuilder } from '../../runtime/values/packed-builder.ts';
import { Meter } from '../../runtime/values/prices.ts';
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

test('a value gives the same bytes wherever its packing pauses', () => {
  const random = seeded(3);
  const [builder, meter] = [new PackedBuilder(), new Meter(() => {})];
  const value = Array.from({ length: 5000 }, () => randomValue(random));
  const reader = new HostReader(builder, NO_REFERENCES, meter, () => true);
  let pauses = 0;
  for (reader.read(value); !reader.isDone; pauses++) reader.advance();
  expect(pauses).toBeGreaterThan(50);
  expect(Buffer.compare(builder.finish(meter.spent), packed(value))).toBe(0);
});

/** Its first item takes longer to read than the host's loop may be held. */
function slowResult(last) {
  let hasTurned = false;
  const first = {
    get slow() {
      setImmediate(() => (hasTurned = true));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
      return 1;
    },
  };
  return [
    first,
    ...Array(50_000).fill(0),
    Object.defineProperty({}, 'last', { enumerable: true, get: () => last(hasTurned) }),
  ];
}

test.each([
  ['returns', (make) => make],
  ['resolves to', (make) => async () => make()],
])('the loop turns while a long value that a host function %s is packed', async (_, wrap) => {
  const globals = { good: wrap(() => slowResult(Boolean)), bad: wrap(() => slowResult(Symbol)) };
  const box = await createSandbox({ globals });
  onTestFinished(() => box.dispose());
  expect(await box.eval('const list = await good(); [list.length, list.at(-1)]')).toEqual([50_002, { last: true }]);
  expect(await box.eval('(async () => bad())().catch((error) => error.code)')).toBe('ERR_MINIRT_NOT_CLONEABLE');
});

test('results that are still being packed count as memory', async () => {
  const list = Array(500_000).fill(0);
  let made = 0;
  const get = async () => [
    {
      get count() {
        return ++made;
      },
    },
    list,
  ];
  const box = await createSandbox({ globals: { get }, limits: { memoryMb: 32 } });
  await expect(box.eval('for (let i = 0; i < 500; i++) get(); for (;;);')).rejects.toMatchObject({
    code: 'ERR_MINIRT_MEMORY_LIMIT',
  });
  expect(made).toBeLessThan(10);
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
