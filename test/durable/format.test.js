import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createSandbox, pause, resume, run } from '../../dist/index.js';
import { rejectionOf } from '../support/sandbox.js';
import { generator } from './programs.js';
import { finishSample } from './samples.js';
import { answer } from './support.js';

const SAMPLES = new URL('samples/', import.meta.url);

describe.each(readdirSync(SAMPLES).filter((name) => name.endsWith('.state')))('the stored %s', (name) => {
  test.each([{ thread: 'worker' }, { thread: 'inline', jit: false }])('comes to what it did (%o)', async (options) => {
    const state = readFileSync(new URL(name, SAMPLES));
    const expected = readFileSync(new URL(name.replace(/state$/, 'txt'), SAMPLES), 'utf8');
    expect(`${await finishSample(name, state, options)}\n`).toBe(expected);
  });
});

test('seeded values come back from a state as they cross without one', async () => {
  const below = generator(1);
  const made = [];
  const leaves = [
    undefined,
    null,
    true,
    -0,
    0,
    -1,
    2 ** 53,
    -(2 ** 40),
    0.1,
    Number.NaN,
    -Infinity,
    '',
    'é',
    '€\ud800',
  ];
  const some = (depth) => Array.from({ length: below(4) }, () => anyValue(depth - 1));
  const makers = [
    () => leaves[below(leaves.length)],
    () => BigInt(below(1e9) - 5e8) ** 3n,
    () => made[below(made.length + 1)],
    () =>
      [Buffer.from('ab'), new Float64Array([1.5]).subarray(below(2)), new Date(below(1e9)), /a./gu, Object('s')][
        below(5)
      ],
    () => new URL(`https://a.test/${below(9)}`),
    some,
    (depth) => Object.assign(some(depth), { 7: 1, name: 2 }),
    (depth) => Object.fromEntries(some(depth).map((value) => [['a', 'b', '0', '__proto__', 'ü'][below(5)], value])),
    (depth) => new Map(some(depth).map((value, index) => [index, value])),
    (depth) => new Set(some(depth)),
    (depth) => new RangeError('wrong', { cause: anyValue(depth - 1) }),
  ];
  function anyValue(depth) {
    const value = makers[below(depth > 0 ? makers.length : 5)](depth);
    if (value instanceof Object) made.push(value);
    return value;
  }
  const values = Array.from({ length: 400 }, () => anyValue(3));
  values.push(values);
  const options = { globals: { give: () => values, pause } };
  const show =
    "require('util').inspect(values, { depth: 6, maxArrayLength: null }).replace(/\\n +(at|... \\d+ lines) .*/g, '')";
  const { value } = await run(`const values = give(); ${show}`, options);
  const first = await run(`const values = give(); await pause(); ${show}`, { ...options, durable: true });
  expect((await answer(first, 1)).value).toBe(value);
});

describe('a state that cannot be used', async () => {
  const effects = [];
  const globals = { pause, effect: (n) => void effects.push(n) };
  const code =
    'effect([Date.now(), crypto.randomUUID()]); await new Promise((r) => setTimeout(r)); effect(await pause({ a: 1 }))';
  const { state } = await run(code, { durable: true, globals, env: { A: 'a' } });
  const failureOf = (bytes) => rejectionOf(resume(bytes, { globals, thread: 'inline' }));
  const sealed = (body) => Buffer.concat([body, createHash('sha256').update(body).digest().subarray(0, 8)]);

  test('is refused wherever it is cut or changed', async () => {
    effects.length = 0;
    for (let at = 0; at < state.length; at++) {
      for (const bytes of [state.subarray(0, at), state.with(at, state[at] ^ (1 << (at % 8)))])
        expect(await failureOf(bytes)).toMatchObject({ code: 'ERR_MINIRT_BAD_STATE', origin: 'host' });
    }
    expect(effects).toEqual([]);
  });

  test('says why', async () => {
    expect((await failureOf(state.subarray(0, -1))).message).toBe('The state cannot be used: it is damaged');
    expect((await failureOf(Buffer.from(JSON.stringify(state)))).message).toMatch(/not a state of minirt/);
    const later = sealed(state.with(6, 99).subarray(0, -8));
    expect((await rejectionOf(createSandbox({ state: later }))).message).toMatch(
      /has version 99, and this minirt reads/,
    );
    expect((await rejectionOf(resume('text'))).message).toBe('The "state" argument must be a Uint8Array');
  });

  test('cannot harm the host even with its checksum made good', async () => {
    const below = generator(2);
    for (let round = 0; round < 150; round++) {
      const bytes = sealed(state.subarray(0, -8).with(7 + below(state.length - 15), below(256)));
      const outcome = await resume(bytes, { globals, thread: 'inline', limits: { timeMs: 200 } }).catch(
        (error) => error,
      );
      if (outcome instanceof Error)
        expect(outcome.code, outcome.stack).toMatch(/^ERR_MINIRT_(BAD_STATE|REPLAY_DIVERGED|TIME_LIMIT)$/);
    }
  });
});

test("`lib` leaves `Math.random` to the program, whose values would otherwise depend on `lib`'s version", () => {
  const folder = new URL('../../lib/', import.meta.url);
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.js'));
  expect(files.filter((name) => /Math\.random/.test(readFileSync(new URL(name, folder), 'utf8')))).toEqual([]);
});
