import { expect, test } from 'vitest';
import { Budget } from '../../runtime/core/budget.ts';
import { DEFAULT_LIMITS } from '../../runtime/core/limits.ts';
import { ModuleBuilder } from '../../runtime/engine/wasm/builder.ts';
import { readBuilt, restoredEngine } from '../support/engines.js';

function started(image = readBuilt('image.bin'), restored = restoredEngine(), flags = {}, memoryMb = 64) {
  restored.restore(image);
  const budget = new Budget({ ...DEFAULT_LIMITS, memoryMb }, restored, (reason) => {
    throw reason;
  });
  restored.linker.start(flags, budget);
  return [restored, budget];
}

function returning(...values) {
  const builder = new ModuleBuilder();
  builder.importMemory('engine', 'memory');
  builder.importTable('engine', 'code');
  builder.importGlobal('engine', 'fuel', 'i32', true);
  for (const value of values)
    builder.export(
      `f${value}`,
      builder.function([], ['i32'], (code) => code.i32(value)),
    );
  return builder.finish();
}

test('linked functions get places in the table', () => {
  const [{ linker }, budget] = started();
  const first = linker.link(returning(1, 2));
  expect(first).toBeGreaterThan(0);
  expect(linker.link(returning(3))).toBe(first + 2);
  expect(budget.heldBytes).toBeGreaterThan(0);
});

test('an image carries its modules to any engine, and the next guest has none of them', () => {
  const [engine] = started();
  const first = engine.linker.link(returning(1, 2));
  const image = engine.save().slice();
  const [other, budget] = started(image);
  expect(other.linker.units).toEqual(engine.linker.units);
  expect(budget.heldBytes).toBeGreaterThan(0);
  expect(other.linker.link(returning(3))).toBe(first + 2);
  started(undefined, other);
  expect(other.linker.units).toEqual([]);
  expect(other.linker.link(returning(4))).toBe(first);
});

test('nothing is linked when compiling is off, or past a quarter of the memory limit', () => {
  expect(started(undefined, undefined, { jitless: true })[0].linker.link(returning(1))).toBe(0);
  const [{ linker }, budget] = started(undefined, undefined, {}, 4);
  while (linker.link(returning(1)) !== 0);
  expect(budget.heldBytes).toBeLessThanOrEqual(2 ** 20);
});
