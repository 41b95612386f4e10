// Every name of Node 24's API is there, or throws the unsupported-API error, or is excused below.
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { inBothModes } from '../support/sandbox.js';

const EXCUSED = {
  "they describe Node's own build": /^(process\.(versions|release)|async_hooks\.asyncWrapProviders)\./,
  '`inspect` supplies these defaults': /^repl\.writer\.options\./,
  'the host may lack zstd': /^zlib\.(constants\.)?ZSTD_/,
  'each state has them as its own': /\.(Readable|Writable)State\.prototype\./,
  "they are Node's undocumented workings":
    /\.(k[A-Z]\w+|withoutStackTrace|context|members|processReadResult|readSyncRecursive|attribute)$/,
};

test("no name of Node's API is silently missing", async () => {
  const { stdout, status } = await minirt([fileURLToPath(new URL('find-gaps.cjs', import.meta.url))]);
  const gaps = stdout.trim().split('\n');
  expect(status).toBe(0);
  expect(gaps).toContain('process.versions.ares');
  expect(gaps.filter((name) => !Object.values(EXCUSED).some((pattern) => pattern.test(name)))).toEqual([]);
});

inBothModes('an API that minirt lacks', ({ resultOf }) => {
  test.each([
    ['new WebSocket("ws://localhost", { dispatcher: {} })', "WebSocket's dispatcher option"],
    ['process.report.reportOnFatalError = true', 'process.report.reportOnFatalError'],
    ['new (require("net").Socket)().setTypeOfService(1)', 'socket.setTypeOfService()'],
    ['new PerformanceObserver(() => {}).observe({ type: "gc" })', "Observing performance entries of type 'gc'"],
    [
      'new PerformanceObserver(() => {}).observe({ entryTypes: ["mark", "http2"] })',
      "Observing performance entries of type 'http2'",
    ],
  ])('%s names itself', async (code, api) => {
    const failure = await resultOf(`try { ${code} } catch (error) { [error.code, error.api] }`);
    expect(failure).toEqual(['ERR_MINIRT_UNSUPPORTED', api]);
  });

  test('can be tested for, loaded and copied', async () => {
    const code = `for (const id of ['http2', 'v8', 'cluster', 'inspector']) ({ ...require(id) });
      typeof require('cluster').fork`;
    expect(await resultOf(code)).toBe('function');
  });
});
