import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';
import { folderWith } from './folder.js';

inBothModes('modules in a sandbox', ({ open, resultOf, failureOf }) => {
  test('import reaches TypeScript, JSON and the modules of the host', async () => {
    const files = {
      '/app/main.ts': 'import { add } from "tools"; export const twice = (n: number): number => add(n, n);',
      '/app/data.json': '{ "a": 1 }',
    };
    const box = await open({ files, cwd: '/app', modules: { tools: { add: (a, b) => a + b } } });
    expect(await (await box.import('./main.ts')).twice(4)).toBe(8);
    expect(await box.import('/app/data.json')).toEqual({ default: { a: 1 } });
  });

  test('runFile runs an ES module anew each time, and reports an await that never ends', async () => {
    const files = {
      '/a.mjs': 'console.log(import.meta.main)',
      '/b.js': 'export {}; console.log(2)',
      '/c.mjs': 'await { then() {} }',
    };
    const box = await open({ files });
    const outcomes = [];
    for (const file of ['/a.mjs', '/b.js', '/c.mjs', '/a.mjs', '/b.js']) {
      const { stdout, exitCode } = await box.runFile(file);
      outcomes.push(`${stdout}${exitCode}`);
    }
    expect(outcomes).toEqual(['true\n0', '2\n0', '13', 'true\n0', '2\n0']);
  });

  test('a syntax error says where it is', async () => {
    const box = await open({ files: { '/bad.mjs': 'let a;\nlet b = ;' } });
    expect((await rejectionOf(box.import('/bad.mjs'))).stack).toMatch(/\n {4}at file:\/\/\/bad\.mjs:2:9$/);
  });

  test('no specifier leads out of a mount or into lib', async () => {
    const root = folderWith({ 'secret.cjs': '', 'app/package.json': '{ "main": "../secret.cjs" }' });
    const specifiers = ['/app', '/app/../secret.cjs', `${root}/secret.cjs`, 'internal/errors', 'node:internal/errors'];
    const code = `const codes = [];
      for (const name of ${JSON.stringify(specifiers)}) {
        await import(name).catch((error) => codes.push(error.code));
        try { require(name); } catch (error) { codes.push(error.code); }
      }
      codes`;
    const codes = await resultOf(code, { mounts: { '/app': { from: `${root}/app` } } });
    expect(codes).toEqual(Array(10).fill(expect.stringMatching(/NOT_FOUND|DIR_IMPORT|UNKNOWN_BUILTIN/)));
  });

  test('evaluated modules are freed, and their functions go on working', async () => {
    const box = await open({ limits: { memoryMb: 16 } });
    const first = await box.eval('import { sep } from "path"; let calls = 0; export default () => sep + ++calls;');
    for (let count = 0; count < 40; count++) await box.eval('export const held = new Uint8Array(1e6);');
    expect([await first(), await first()]).toEqual(['/1', '/2']);
  });

  test('vm contexts are freed', async () => {
    const code = `const script = new (require('vm').Script)('a + 1');
      let a = 0;
      while (a < 150) a = script.runInNewContext({ a });`;
    expect(await resultOf(code, { limits: { memoryMb: 8, timeMs: 50_000 } })).toBe(150);
  });

  test.each(['(async () => { for (;;); })()', 'new Promise(() => { for (;;); })'])(
    'a vm timeout stops %s',
    async (loop) => {
      const code = `try { require('vm').runInNewContext(${JSON.stringify(loop)}, {}, { timeout: 5 }); } catch (error) { error.code }`;
      expect(await resultOf(code)).toBe('ERR_SCRIPT_EXECUTION_TIMEOUT');
    },
  );

  test('TypeScript that is too deep or too large is refused', async () => {
    const deep = `${'('.repeat(100_000)}1${')'.repeat(100_000)}`;
    expect(await failureOf(deep, { typescript: true })).toMatchObject({ code: 'ERR_INVALID_TYPESCRIPT_SYNTAX' });
    const large = await failureOf('1;'.repeat(500_000), { typescript: true, limits: { memoryMb: 16 } });
    expect(large.code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });
});
