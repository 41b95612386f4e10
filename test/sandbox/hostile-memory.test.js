// The engine has faults that let a guest write to its own memory. These tests do that for it, from the host's side.
import { expect, test } from 'vitest';
import { MB } from '../../runtime/core/limits.ts';
import { slotOf } from '../../runtime/engine/heap.ts';
import { Address, BigInteger, JSObject, MapData, Runtime, Shape, Text } from '../../runtime/engine/layout.ts';
import { WatchedGuest } from '../fuzz/watched-guest.js';
import { engineWithMemory, library, restoredEngine } from '../support/engines.js';

const HUGE = 0x7ffffff0;

function openExposed(limits) {
  const { engine, memory } = engineWithMemory();
  const env = new WatchedGuest(engine, library, { limits, onIdle() {} });
  const word = (address) => new Int32Array(memory.buffer)[address >> 2];
  const setWord = (address, value) => {
    new Int32Array(memory.buffer)[address >> 2] = value;
  };
  const evaluate = (code) => engine.compiler.evaluate(engine.compiler.compile(code, { filename: 'test' }));
  return { engine, env, memory, word, setWord, evaluate };
}

test.each([0, 1])('the next guest finds nothing of the last, wherever it wrote, after %i growths', (growths) => {
  const { engine, memory, evaluate, setWord } = openExposed();
  if (growths > 0) evaluate('new Uint8Array(5e6)');
  const bytes = Buffer.from(memory.buffer);
  for (let at = 1; at < bytes.length; at += 40_009) bytes[at] = 1;
  bytes[bytes.length - 1] = 1;
  setWord(Address.heapEnd, Address.heap);
  setWord(Address.runtime, 0);
  expect(engine.hasGrown).toBe(false);
  restoredEngine(engine);
  const fresh = Buffer.alloc(bytes.length);
  fresh.set(new Uint8Array(engineWithMemory().memory.buffer));
  expect(bytes.equals(fresh)).toBe(true);
});

test.each([0, -HUGE])('memory stays under its cap when the count of it keeps being set to %i', (lie) => {
  const { env, memory, evaluate, word, setWord } = openExposed({ memoryMb: 32 });
  for (let round = 0; round < 200 && env.ending === undefined; round++) {
    setWord(word(Address.runtime) + Runtime.mallocSize, lie);
    setWord(word(Address.runtime) + Runtime.mallocLimit, -1);
    env.runTurn(() => {
      if (round < 44) evaluate(`globalThis.kept${round} = new Uint8Array(1 << 20)`);
      else env.fs.writeFile(`/tmp/${round}`, new Uint8Array(1 << 20), 0o101, 0o600);
    });
  }
  expect(env.ending.code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  expect(memory.buffer.byteLength + env.budget.heldBytes).toBeLessThan((16 + 32 * 2.25) * MB);
});

test.each([HUGE, -1, 0])('an image is no larger than the memory when the heap claims to end at %i', (end) => {
  const { engine, memory, setWord } = openExposed();
  setWord(Address.heapEnd, end);
  expect(engine.save().length).toBeLessThan(memory.buffer.byteLength);
});

test.each([
  ['a string', '"text".repeat(3)', (_, string) => string + Text.length],
  ['a BigInt', '2n ** 100n', (_, big) => big + BigInteger.length],
  ['an array', '[1, 2]', (_, array) => array + JSObject.elementCount],
  ['an object', '({ unlike: 1, others: 2 })', (word, object) => word(object + JSObject.shape) + Shape.count],
  ['a buffer', 'new ArrayBuffer(8)', (word, buffer) => word(buffer + JSObject.payload)],
])('%s with a false length ends its guest before the host makes room for it', (_, code, placeOfLength) => {
  for (const length of [HUGE, 100 * MB]) {
    const { engine, env, word, setWord, evaluate } = openExposed();
    env.runTurn(() => {
      const value = evaluate(code);
      setWord(placeOfLength(word, word(slotOf(value))), length);
      engine.read(value, 'value');
    });
    expect(env.ending).toMatchObject({ code: 'ERR_MINIRT_ENGINE_FAILURE', message: "The guest's memory is damaged" });
  }
});

test('an array that holds itself and claims one owner is too deep', () => {
  const { engine, env, word, setWord, evaluate } = openExposed();
  env.runTurn(() => {
    const value = evaluate('const list = []; list.push(list); list');
    setWord(word(slotOf(value)), 0);
    expect(() => engine.read(value)).toThrow('levels deep');
  });
  expect(env.ending).toBeUndefined();
});

test('a ring in the stack of frames runs into the time limit', () => {
  const { engine, env, word, setWord, evaluate } = openExposed({ timeMs: 50 });
  env.runTurn(() => {
    const absent = evaluate('() => {}');
    const ring = Address.scratchEnd - 64;
    setWord(ring, ring);
    setWord(word(Address.runtime) + Runtime.frame, ring);
    engine.reflection.excerpt(absent);
  });
  expect(env.ending.code).toBe('ERR_MINIRT_TIME_LIMIT');
});

test("a ring of a collection's dead records runs into the time limit", () => {
  const { engine, env, word, setWord, evaluate } = openExposed({ timeMs: 50 });
  env.runTurn(() => {
    const set = evaluate('new WeakSet()');
    const ring = Address.scratchEnd - 64;
    setWord(ring - 4, 1);
    setWord(ring + 4, ring);
    setWord(word(word(slotOf(set)) + JSObject.payload) + MapData.records + 4, ring);
    engine.reflection.previewEntries(set, 10);
  });
  expect(env.ending.code).toBe('ERR_MINIRT_TIME_LIMIT');
});
