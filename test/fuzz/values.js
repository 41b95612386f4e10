/** An episode sends values of every shape both ways through the public API, on a worker or inline. */
import { inspect } from 'node:util';
import { textOf } from '../../runtime/core/errors.ts';
import { createSandbox } from '../../runtime/index.ts';
import { randomValue } from '../support/values.js';
import { contentOf, liveValue, tryToRead } from './live-values.js';
import { oddValue } from './odd-values.js';

const CASES = 200;
const MAY_END_WITH = /^ERR_MINIRT_(TIME|MEMORY|STACK)_LIMIT$/;
const shown = (value) => inspect(value, { depth: 12, maxStringLength: null });

const globals = {
  give: (value) => value,
  giveLater: async (value) => value,
  fail(value) {
    throw value;
  },
  failLater: (value) => Promise.reject(value),
  // Every way out is taken with a guest's callback too.
  relay: async (callback) => callback(),
};

/** Each takes an odd value out of the guest in its own way. */
const WAYS = [
  'value',
  '{ throw value }',
  'Promise.reject(value)',
  '[give(value)]',
  'give(value, value, 1)',
  'giveLater([value])',
  'fail(value)',
  'failLater(value)',
  'relay(() => { throw value })',
  'relay(() => [value])',
];

export async function valuesEpisode({ number, random, counts, find, beginCase }) {
  const { below, pick } = random;
  const thread = number % 16 < 8 ? 'worker' : 'inline';
  const box = await createSandbox({ thread, globals, limits: { timeMs: 60_000, memoryMb: 48 } });
  const [echo, ...ways] = await box.eval(`const oddValue = ${oddValue};
    [(value) => [give(value)], ...[${WAYS.map((way) => `(value) => ${way}`)}].map((way) => (seed) => {
      const value = oddValue(seed);
      // A thenable that never answers is only a call that runs out of time.
      return way(Object(value) === value && 'then' in value ? [value] : value);
    })]`);
  try {
    for (let round = 0; round < CASES; round++) {
      if (round % 8 === 0) {
        const make = liveValue(random);
        beginCase(() => `${thread}: ${make}`);
        const [wanted, got] = [shown(await contentOf([make()])), shown(await contentOf(await echo(make())))];
        if (got !== wanted) find(`${wanted.slice(0, 500)} came back as ${got.slice(0, 500)}`);
      } else if (round % 2 === 0) {
        const value = randomValue(random);
        beginCase(() => `${thread}: ${shown(value)}`);
        const [copy] = await echo(value);
        if (shown(copy) !== shown(structuredClone(value))) find(`${shown(value)} came back as ${shown(copy)}`);
      } else {
        const [way, seed] = [pick(ways), below(2 ** 31)];
        beginCase(() => `${thread}: (value) => ${WAYS[ways.indexOf(way)]} with oddValue(${seed})`);
        await way(seed).then(tryToRead, (error) => {
          if (!(error instanceof Error)) find(`a call failed with no Error: ${shown(error)}`);
          if (error.code === 'ERR_MINIRT_ENGINE_FAILURE' || MAY_END_WITH.test(textOf(error.code))) throw error;
        });
      }
    }
    if (Object.keys(Object.prototype).length > 0) find('Object.prototype was changed');
  } catch (error) {
    const name = String(error.code).replace('ERR_MINIRT_', '');
    counts.endings[name] = (counts.endings[name] ?? 0) + 1;
    if (!MAY_END_WITH.test(error.code)) find(`${thread}: ${error.stack}`);
  }
  await box.dispose();
}
