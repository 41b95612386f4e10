import { expect, test } from 'vitest';
import { createSandbox } from '../../dist/index.js';
import { describeDifference, findDifferences } from '../../tools/generator/compare.ts';

async function differencesOf(round) {
  const found = [];
  for await (const difference of findDifferences({ firstSeed: 1, ...round }))
    found.push(describeDifference(difference));
  return found;
}

test('generated programs log what they log in V8', async () => {
  expect(await differencesOf({ createSandbox, count: 600 })).toEqual([]);
});

test('a program that differs is found and shrunk', async () => {
  async function createFaultySandbox() {
    const sandbox = await createSandbox();
    await sandbox.eval('Math.sign = Math.abs = Math.max = () => 77; 0');
    return sandbox;
  }
  const [first] = await differencesOf({ createSandbox: createFaultySandbox, count: 40 });
  expect(first).toMatch(/Math\.(sign|abs|max)/);
  expect(first.length).toBeLessThan(400);
});
