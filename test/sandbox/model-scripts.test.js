import lodash from 'lodash/lodash.js?raw';
import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';
import results from './model-scripts/results.json';
import text from './model-scripts/scripts.txt?raw';
import { files, makeTools } from './model-scripts/world.js';

const scripts = text
  .split(/^=== /m)
  .slice(1)
  .map((part) => [part.slice(0, part.indexOf('\n')), part.slice(part.indexOf('\n') + 1)]);

const world = () => ({
  files: { ...files, 'node_modules/lodash/index.js': lodash },
  globals: { tools: makeTools() },
  errorFields: ['status'],
});

function expectResult(name, { value, stdout, stderr, exitCode }) {
  const outcome = JSON.parse(JSON.stringify({ value, stdout, stderr, exitCode }));
  expect(outcome, name).toEqual({ ...results[name], stderr: '', exitCode: 0 });
}

test('there are forty scripts, each with a result', () => {
  expect(scripts.map(([name]) => name)).toEqual(Object.keys(results));
  expect(scripts).toHaveLength(40);
});

inBothModes("a model's script", ({ run, open }) => {
  test.each(scripts)('%s', async (name, code) =>
    expectResult(name, await run(code, { ...world(), typescript: name.startsWith('typed') })),
  );

  test('gives the same as one of the cells of a notebook', async () => {
    const box = await open(world());
    for (const [name, code] of scripts)
      expectResult(name, await box.run(code, { typescript: name.startsWith('typed') }));
  });
});
