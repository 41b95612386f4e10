import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';

test("no value takes more of V8's heap than its price", () => {
  const entryPoints = [fileURLToPath(new URL('fixtures/weigh-values.js', import.meta.url))];
  const [{ text }] = buildSync({ entryPoints, bundle: true, platform: 'node', write: false }).outputFiles;
  const shares = JSON.parse(
    execFileSync(process.execPath, ['--expose-gc', '--single-threaded', '--no-flush-bytecode', '-'], { input: text }),
  );
  expect(Object.entries(shares).filter(([, share]) => share > 1)).toEqual([]);
  // Or the scales would be measuring nothing.
  expect(shares.records).toBeGreaterThan(0.3);
});

inBothModes('what a copy costs', ({ resultOf, failureOf }) => {
  const limits = { memoryMb: 16 };

  test('small integer keys and holes arrive, at no great cost', async () => {
    const rows = await resultOf('Array.from({ length: 1e4 }, () => [{ 1000: 1 }, new Array(1000)])', { limits });
    expect([rows.length, rows[9999]]).toEqual([1e4, [{ 1000: 1 }, new Array(1000)]]);
  });

  test.each([
    ['functions', 'Array(2e4).fill(() => {})'],
    ['errors', 'const e = new Error(); e.stack = ""; Array.from({ length: 12_000 }, () => Object.create(e))'],
    ['empty buffers', 'Array.from({ length: 5e4 }, () => new ArrayBuffer(0))'],
    ['long keys', 'new Set(["x".repeat(5e6)])'],
    ['boxed texts', 'Object("x".repeat(5e6))'],
    ['patterns', 'Array.from({ length: 1000 }, () => /\\p{L}/u)'],
    [
      'copies inside copies',
      'const text = "x".repeat(4e6); const nest = (n) => [text, { get a() { return n && take(nest(n - 1)); } }]; nest(9)',
    ],
  ])('%s that are small in the guest and large on the host reach the memory limit', async (_, code) => {
    expect((await failureOf(code, { limits, globals: { take() {} } })).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  test('a pattern that would take the host long to parse is refused', async () => {
    const code = 'new RegExp("[\\\\W]".repeat(2000), "iu")';
    expect((await failureOf(code)).code).toBe('ERR_MINIRT_VALUE_TOO_LARGE');
  });

  test('a pattern crosses as it is, whatever it claims to be', async () => {
    const code = 'Object.defineProperty(/a/u, "source", { value: "\\\\p{L}".repeat(2e5) })';
    expect(await resultOf(code)).toEqual(/a/u);
  });

  test.each([
    ['an object with no way to be text', 'fail({ toString: 1 })'],
    ['lists that would join for ever', 'let a = [1]; for (let i = 0; i < 50; i++) a = [a, a]; fail({ message: a })'],
    [
      'an error from a callback',
      'await within(() => { throw Object.assign(new Error(), { message: undefined, toString: 1 }) })',
    ],
  ])('a host function that throws %s fails the call and no more', async (_, code) => {
    const globals = {
      within: async (work) => await work(),
      fail(reason) {
        throw reason;
      },
    };
    const error = await failureOf(code, { globals });
    expect([error instanceof Error, error.code]).toEqual([true, undefined]);
  });
});
