import { expect, test } from 'vitest';
import { clearUsedParts } from '../../runtime/platform/node/memory.ts';

const BLOCK = 1 << 16;

test('a wipe finds a lone byte at any edge, and a pattern that repeats', () => {
  for (const length of [1, 64, 65, BLOCK, 2 * BLOCK + 64, 2 * BLOCK + 100]) {
    const whole = new Uint8Array(length + 2).fill(7);
    const memory = whole.subarray(1, -1);
    const isClear = () => Buffer.alloc(length).equals(memory);
    clearUsedParts(memory);
    expect(isClear()).toBe(true);
    for (const at of [0, 63, 64, BLOCK - 1, BLOCK, BLOCK + 63, BLOCK + 64, length - 1]) {
      memory[at] = 1;
      clearUsedParts(memory);
      expect(isClear(), `${at} of ${length}`).toBe(true);
    }
    expect([whole[0], whole.at(-1)]).toEqual([7, 7]);
  }
});
