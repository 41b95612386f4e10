import { deepStrictEqual } from 'node:assert';
import { deserialize, serialize } from 'node:v8';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { randomValue, seeded } from '../support/values.js';

const random = seeded(15);
const values = Array.from({ length: 300 }, () => randomValue(random));

test('V8 and minirt read what the other writes', async () => {
  const code = `const v8 = require('v8');
    [values.map(v8.serialize), written.map(v8.deserialize).map(v8.serialize)]`;
  const { value } = await run(code, { globals: { values, written: values.map(serialize) } });
  for (const written of value) deepStrictEqual(written.map(deserialize), values);
});

test('data that is cut short is an error', async () => {
  const code = `written.filter((bytes) => {
    try { return [require('v8').deserialize(bytes.subarray(0, -1))]; } catch (error) { return error.constructor !== Error; }
  })`;
  expect((await run(code, { globals: { written: values.map(serialize) } })).value).toEqual([]);
});
