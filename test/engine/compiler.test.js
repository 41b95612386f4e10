import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { createSandbox } from '../../dist/index.js';
import { findDifferences } from '../../tools/generator/compare.ts';
import { openGuest } from '../support/guest.js';
import { harness, PROGRAMS } from '../support/hot-programs.js';

const sourceOf = (name) => `(${harness})(Object.values({ ${PROGRAMS[name]} })[0])`;

async function evaluate(source, options) {
  const sandbox = await createSandbox({ thread: 'inline', limits: { timeMs: 120_000, memoryMb: 512 }, ...options });
  try {
    return await sandbox.eval(source);
  } finally {
    await sandbox.dispose();
  }
}

describe.each([true, 'failing'])('with jit: %s', (jit) => {
  test.each(Object.keys(PROGRAMS))(
    '%s gives what V8 gives',
    async (name) => {
      expect(await evaluate(sourceOf(name), { jit })).toEqual([...(await runInNewContext(sourceOf(name)))]);
    },
    120_000,
  );
});

test.each(['eager', 'failing'])(
  'generated programs give what V8 gives with jit: %s',
  async (jit) => {
    const round = { createSandbox: () => createSandbox({ thread: 'inline', jit }), firstSeed: 1, count: 40, runs: 3 };
    for await (const difference of findDifferences(round)) expect(difference).toBeUndefined();
  },
  60_000,
);

test('a hot function is compiled, and a cold one is not', () => {
  const { engine, call } = openGuest();
  const fibonacci = (_, count) => {
    const at = (n) => (n < 2 ? n : at(n - 1) + at(n - 2));
    return at(count);
  };
  expect([call(fibonacci, 15), engine.linker.units.length]).toEqual([610, 0]);
  expect([call(fibonacci, 27), engine.linker.units.length]).toEqual([196_418, 1]);
});

test('a long loop is entered while it runs', () => {
  const { engine, call } = openGuest();
  const sum = call(() => {
    let total = 0;
    for (let index = 0; index < 3e7; index++) total += index & 3;
    return total;
  });
  expect([sum, engine.linker.units.length]).toEqual([4.5e7, 1]);
});
