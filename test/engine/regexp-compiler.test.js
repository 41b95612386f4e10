import { expect, test } from 'vitest';
import { createSandbox, run } from '../../dist/index.js';
import { compilePattern } from '../../runtime/engine/regexp/compile.ts';
import { Header, OP_NAMES, SIZES } from '../../runtime/engine/regexp/format.ts';
import { Random } from '../../tools/generator/random.ts';
import { observe, trialOf } from '../../tools/generator/regexp-trials.ts';
import { openGuest } from '../support/guest.js';

const FIRST_SEED = Number(process.env.REGEXP_SEED ?? 0);
const COUNT = Number(process.env.REGEXP_COUNT ?? 400);
/** Fewer than one guest may have compiled. */
const BATCH = 200;

/** Node 20 gets repeated classes wrong under the `v` flag. */
const forHost = (trial) =>
  /^v20\./.test(process.version) ? { ...trial, flags: trial.flags.replace('v', 'u') } : trial;

/** A guest, and how many patterns have been compiled for it. */
function openCounting(flags = {}, limits = {}) {
  const guest = openGuest(limits);
  guest.engine.linker.start(flags, guest.env.budget);
  const isPattern = ({ exports }) => exports[0] === 'match';
  return { ...guest, compiled: () => guest.engine.linker.units.filter(isPattern).length };
}

test.each([false, 'eager'])('random patterns match as in V8, with jit: %s', { timeout: 600_000 }, async (jit) => {
  for (let first = FIRST_SEED; first < FIRST_SEED + COUNT; first += BATCH) {
    const trials = Array.from({ length: BATCH }, (_, index) => forHost(trialOf(first + index)));
    const { value } = await run(`trials.map(${observe})`, {
      thread: 'inline',
      jit,
      globals: { trials },
      limits: { timeMs: 60_000 },
    });
    for (const [index, trial] of trials.entries()) expect(value[index], JSON.stringify(trial)).toBe(observe(trial));
  }
});

test('a pattern is compiled once it is hot, and not before', () => {
  const use = (_, rounds, text) => {
    let count = 0;
    for (let round = 0; round < rounds; round++) count += /b+c/.test(text);
    return count;
  };
  const { call, compiled } = openCounting();
  expect([call(use, 100, 'abbc'), compiled()]).toEqual([100, 0]);
  expect([call(use, 20_000, 'abbc'), compiled()]).toEqual([20_000, 1]);
  expect([call(use, 20_000, '€bbc'), compiled()]).toEqual([20_000, 2]);
  const off = openCounting({ jitless: true });
  expect([off.call(use, 20_000, 'abbc'), off.compiled()]).toEqual([20_000, 0]);
});

test.each(['/^a+$/', '/b|c/'])('one long match of %s starts again compiled', (pattern) => {
  const { call, compiled } = openCounting();
  expect([call(`() => 'a'.repeat(1e6).replace(${pattern}, '').length > 0`), compiled()]).toEqual([
    pattern === '/b|c/',
    1,
  ]);
});

test('a deep stack of choices grows, and is given back', () => {
  const { call, compiled } = openCounting({ 'jit-stress': 'eager' });
  const [groups, kept] = call((binding) => {
    const text = `-${'ab'.repeat(200_000)}c`;
    const before = binding('engine').heapUsage().used;
    const match = /(?:(a)|(b))*(ab)c/.exec(text);
    return [[match.index, ...match.slice(1)], binding('engine').heapUsage().used - before];
  });
  expect(groups).toEqual([1, undefined, 'b', 'ab']);
  expect(kept).toBeLessThan(1e6);
  expect(compiled()).toBe(1);
});

test.each([
  ['/(a+)+b/.test("a".repeat(60))', 'ERR_MINIRT_TIME_LIMIT'],
  ['/a*b/.test("a".repeat(3e6))', 'ERR_MINIRT_TIME_LIMIT'],
  ['/(a*)\\1b/.test("a".repeat(3e6))', 'ERR_MINIRT_TIME_LIMIT'],
  ['/(?:(?:(?:){99999}){99999}){99999}x/.test("x")', 'ERR_MINIRT_MEMORY_LIMIT'],
  ['/(?:(a)|b)*[ab]c/.test("ab".repeat(3e6))', 'ERR_MINIRT_MEMORY_LIMIT'],
])('limits hold in compiled code: %s', async (code, reason) => {
  const limits = { memoryMb: 16, timeMs: reason === 'ERR_MINIRT_TIME_LIMIT' ? 150 : 30_000 };
  await expect(run(code, { thread: 'inline', jit: 'eager', limits })).rejects.toMatchObject({ code: reason });
});

test('a guest that makes patterns without end has a bounded number compiled', () => {
  const { call, compiled } = openCounting({ 'jit-stress': 'eager' }, { timeMs: 60_000 });
  const count = call(
    () => Array.from({ length: 700 }, (_, n) => new RegExp(`a${n}`).test(`a${n}`)).filter(Boolean).length,
  );
  expect([count, compiled()]).toEqual([700, 500]);
});

test('a pattern that the host would take long to optimise is interpreted', () => {
  const { call, compiled } = openCounting({ 'jit-stress': 'eager' });
  expect([call(() => new RegExp('a*b'.repeat(1000)).test('ab'.repeat(1000))), compiled()]).toEqual([true, 0]);
});

test.each(['eager', false])('compiled patterns survive a snapshot that is started with jit: %s', async (jit) => {
  const box = await createSandbox({ thread: 'inline', jit: 'eager' });
  await box.eval('globalThis.swap = (text) => text.replace(/(\\w)(\\d)/g, "$2$1"); swap("a1")');
  const snapshot = await box.snapshot();
  await box.dispose();
  for (const thread of ['inline', 'worker']) {
    // Another guest first puts other code in the same places.
    await run('/(\\d)(\\w)/.test("1a")', { thread, jit: 'eager' });
    const { value } = await run('[RegExp.$1, /x+/.exec("axx")[0], swap("b2 c3"), swap("€d4")]', {
      thread,
      snapshot,
      jit,
    });
    expect(value).toEqual(['a', 'xx', '2b 3c', '€4d']);
  }
});

test('damaged bytecode is refused, or gives a valid module', () => {
  const random = new Random(1);
  const operand = (size) => Array.from({ length: size }, (_, index) => (index % 4 === 0 ? random.below(8) : 0));
  let compiled = 0;
  for (let round = 0; round < 1500; round++) {
    const body = random.several(0, 6, () => {
      const op = random.pick(OP_NAMES);
      const bytes = [OP_NAMES.indexOf(op), ...operand(SIZES[op] - 1)];
      return random.oneIn(6) ? bytes.with(random.below(bytes.length), random.below(256)) : bytes;
    });
    const header = Array(Header.size)
      .fill(0)
      .with(Header.flags, 32 | random.below(32));
    const module = compilePattern(
      Uint8Array.from([...header, ...body.flat(), OP_NAMES.indexOf('match')]),
      random.oneIn(2),
    );
    if (module === undefined) continue;
    expect(WebAssembly.validate(module)).toBe(true);
    compiled++;
  }
  expect(compiled).toBeGreaterThan(250);
});
