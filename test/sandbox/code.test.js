import { expect, test } from 'vitest';
import { createSandbox, run as runAnywhere } from '../../dist/index.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

inBothModes('code', ({ run, resultOf, failureOf, open }) => {
  test.each([
    ['the last expression', 'const a = 6; a * 7', 42],
    ['require', 'require("node:path").join("a", "b")', 'a/b'],
    ['top-level await', 'const a = await Promise.resolve(1); a + 1', 2],
    ['await with parentheses', 'await (Promise.resolve(3))', 3],
    ['await as a name', 'var await = 4; await', 4],
    ['top-level return', 'if (true) return 5; 6', 5],
    ['a last expression after an early return', 'if (false) return 5\nawait 6', 6],
    ['a promise', 'new Promise((resolve) => setTimeout(resolve, 5, 7))', 7],
    ['a thenable', '({ then: (resolve) => resolve(8) })', 8],
    ['an ES module', 'import { sep } from "node:path"; export default await sep', '/'],
    ['import()', '(await import("node:path")).sep', '/'],
    ['a BOM, a hashbang and CRLF', '#!/usr/bin/env node\r\n\uFEFF9\r\n', 9],
    ['nothing', '', undefined],
    ['an import and a last expression', 'import { sep } from "node:path"; sep', '/'],
    ['an import and a return', 'import { sep } from "node:path"; if (sep) return await sep; 1', '/'],
    ['an import, a return and a last expression', 'import "node:os"; if (!require) return; try { 6 } finally {}', 6],
    ['a main guard', 'require.main === module', true],
    ['the main guard of a module', 'import.meta.main && import.meta.url === `file://${process.argv[1]}`', true],
    ['a strict body', '"use strict"; return (function () { return this; })()', undefined],
    ['a handle as the last expression', 'require("fs").createReadStream("/dev/null").on("end", () => {})', undefined],
    ['a block at the end', 'let a = 1\n{ a++; a }', 2],
  ])('takes %s', async (_, code, value) => expect(await resultOf(code)).toBe(value));

  test.each([
    ['an object with no parentheses', 'const a = 1, b = 2\n\n{ a, b } // both\n', { a: 1, b: 2 }],
    ['such an object after an import', 'import { sep } from "node:path"; { sep: sep };', { sep: '/' }],
    ['a list of promises', '[1, 2].map(async (n) => await new Promise((done) => setTimeout(done, 3 - n, n)))', [1, 2]],
    [
      'promises at any depth',
      '({ a: [{ b: Promise.resolve({ c: Promise.resolve(1) }) }], d: new Map([[1, Promise.resolve(2)]]) })',
      { a: [{ b: { c: 1 } }], d: new Map([[1, 2]]) },
    ],
  ])('gives %s as data', async (_, code, value) => {
    expect(await resultOf(code)).toEqual(value);
    expect((await (await open()).run(code)).value).toEqual(value);
  });

  test('keeps cycles round a promise, and fails with one that rejects', async () => {
    const ring = await resultOf('const ring = { value: Promise.resolve(1) }; ring.self = ring');
    expect([ring.value, ring.self === ring]).toEqual([1, true]);
    expect((await failureOf('[1, Promise.reject(new Error("boom"))]')).message).toBe('boom');
  });

  test.each(['return', 'import "node:os";'])(
    'run keeps the declarations of code with %s from its packages',
    async (part) => {
      const files = { 'probe.js': 'module.exports = [typeof setTimeout, typeof fetch, typeof mine]' };
      const code = `const setTimeout = 1; var mine = 2; var fetch = 3; ${part} require('./probe.js')`;
      expect(await resultOf(code, { files })).toEqual(['function', 'function', 'undefined']);
    },
  );

  test('a module sees its imports change', async () => {
    const files = { 'count.mjs': 'export let count = 0; export const step = () => count++' };
    expect(await resultOf('import { count, step } from "./count.mjs"; step(); count', { files })).toBe(1);
  });

  test.each(['', 'import "node:os";'])('an early return disposes of what is in use: %s', async (start) => {
    const code = `${start} using a = { [Symbol.dispose]: () => console.log('gone') }; if (!a) return 0; if (a) return 1; 2`;
    for (const result of [await run(code), await (await open()).run(code)])
      expect(result).toMatchObject({ value: 1, stdout: 'gone\n' });
  });

  test('thousands of calls of the host wait their turn, in order, and leave handles for files', async () => {
    const seen = [];
    let [running, most] = [0, 0];
    const tool = (n) => {
      seen.push(n);
      most = Math.max(most, ++running);
      return new Promise((resolve) => setTimeout(() => resolve(running-- && n)));
    };
    const code = `const calls = Array.from({ length: 2000 }, (_, n) => tool(n));
      require('fs').openSync('/tmp'); Promise.all(calls)`;
    const numbers = Array.from({ length: 2000 }, (_, n) => n);
    expect(await resultOf(code, { globals: { tool }, limits: { handles: 256 } })).toEqual(numbers);
    expect(seen).toEqual(numbers);
    expect(most).toBeLessThanOrEqual(256);
  });

  test('a `process.emit` that has been replaced hears of the end, though nothing listens', async () => {
    expect((await run('process.emit = (name) => console.log(name); 0')).stdout).toBe('beforeExit\nexit\n');
  });

  test('run collects the files that it made, also as it exits', async () => {
    const code = 'require("fs").writeFileSync("out/a.bin", Buffer.of(1, 2));';
    for (const ending of ['', 'process.exit(1)']) {
      const { files } = await run(code + ending, { collect: 'out' });
      expect(Object.entries(files).map(([path, bytes]) => [path, [...bytes]])).toEqual([['/app/out/a.bin', [1, 2]]]);
    }
    const links = `const fs = require('fs'); fs.writeFileSync('0', Buffer.alloc(2e6));
      for (let n = 1; n < 20; n++) fs.linkSync('0', \`\${n}\`);`;
    for (const ending of ['', 'process.exit(1)']) {
      const error = await failureOf(links + ending, { collect: '.', limits: { memoryMb: 16 } });
      expect([error.code, error.origin]).toEqual(['ERR_MINIRT_MEMORY_LIMIT', 'limit']);
    }
  });

  test('eval and a run from a snapshot may declare a name again', async () => {
    const box = await open();
    await box.eval('const a = 1');
    await box.eval('const a = 2');
    await box.eval('import { sep } from "node:path"');
    expect(await box.eval('a + sep')).toBe('2/');
    expect(await resultOf('const a = await 3; a', { snapshot: await box.snapshot() })).toBe(3);
  });

  test('eval goes on after a declaration that failed, an import and a return', async () => {
    const box = await open();
    const turns = [
      ['const fs = require("fs"); 1', 1],
      ['const fs = require("fs"); 2', 2],
      ['const data = JSON.parse("{oops")', 'SyntaxError'],
      ['const data = JSON.parse("{}")', undefined],
      ['data = {}', {}],
      ['import os from "os"; const z = 5', undefined],
      ['z', 5],
      ['import os from "os"; return 1', 1],
      ['import os from "os"; 1 + 1', 2],
    ];
    for (const [code, value] of turns) expect(await box.eval(code).catch(({ name }) => name), code).toEqual(value);
  });

  test('a last expression that happens to hold promises does not cut their work off', async () => {
    const db = new (class Db {
      async query(n) {
        return n;
      }
    })();
    const result = await run('[1, 2].map(async (n) => console.log(await db.query(n)));', { globals: { db } });
    expect(result).toMatchObject({ value: [undefined, undefined], stdout: '1\n2\n' });
  });

  test('calls of eval share no variable by chance', async () => {
    const box = await open();
    const wait = 'await new Promise((resolve) => setTimeout(resolve, 20))';
    const all = (code) => Promise.all([1, 2].map((n) => box.eval(code(n)).catch(({ name }) => name)));
    expect(await all((n) => `const a = ${n}; ${wait}; return a`)).toEqual([1, 2]);
    const readers = await all((n) => `import 'node:os'; const b = ${n}, setTimeout = 0; () => b`);
    expect([await readers[0](), await readers[1](), await box.eval('typeof setTimeout')]).toEqual([1, 2, 'function']);
    const first = box.eval('const c = 1; await new Promise((resolve) => { globalThis.go = resolve; }); c');
    expect(await rejectionOf(box.eval('const c = 2'))).toBeInstanceOf(SyntaxError);
    await box.eval('go()');
    expect(await first).toBe(1);
  });

  test('strips types on request', async () => {
    expect(await resultOf('const n: number = 2; n as number', { typescript: true })).toBe(2);
    expect(await (await open()).eval('let n: number = await 3; return n', { typescript: true })).toBe(3);
  });

  test('run ends when the loop is idle', async () => {
    const code = `setTimeout(() => { console.error('late'); process.exitCode = 4; }, 5);
      process.on('exit', (code) => console.log('exit', code)); 1`;
    expect(await run(code)).toMatchObject({ value: 1, stdout: 'exit 4\n', stderr: 'late\n', exitCode: 4 });
  });

  test('run reports process.exit and an await that can never finish', async () => {
    expect(await run('console.log(1); process.exit(3); 2')).toMatchObject({
      value: undefined,
      stdout: '1\n',
      stderr: '',
      exitCode: 3,
    });
    expect(await run('await new Promise(() => {})')).toMatchObject({
      exitCode: 13,
      stderr: expect.stringContaining('unsettled'),
    });
  });

  test('eval keeps state, and ends when its value is known', async () => {
    const box = await open();
    await box.eval('let count = 1; const step = await 2; setInterval(() => {}, 1000); 0');
    expect(await box.eval('count += step')).toBe(3);
  });

  test('an uncaught error carries its details and the output so far', async () => {
    const error = await failureOf(`console.log('out'); console.error('err');
      function fail() { throw Object.assign(new TypeError('bad', { cause: new Error('why') }), { code: 'E_BAD' }); }
      fail()`);
    expect(error).toBeInstanceOf(TypeError);
    expect(error).toMatchObject({
      message: 'bad',
      code: 'E_BAD',
      cause: { message: 'why' },
      stdout: 'out\n',
      stderr: 'err\n',
    });
    expect(error.stack).toMatch(/^TypeError: bad\n {4}at fail \(\[eval\]:2:/);
  });

  test.each([
    ['in a timer', 'setTimeout(() => { throw new Error("boom"); })'],
    ['as a rejection', 'Promise.reject(new Error("boom")); 1'],
    ['that is a string', 'throw "boom"'],
    ['with a field that cannot be copied', 'throw Object.assign(new Error("boom"), { held: new WeakMap() })'],
  ])('an error %s rejects', async (_, code) => expect((await failureOf(code)).message).toBe('boom'));

  test('a syntax error is that of the reading that got furthest', async () => {
    expect(await failureOf('let x = ;')).toBeInstanceOf(SyntaxError);
    expect((await failureOf('return 1;\nlet x = ;')).message).not.toMatch(/return/i);
  });

  test('a sandbox survives an error, and shows one that no call can take', async () => {
    const shown = {};
    shown.promise = new Promise((resolve) => Object.assign(shown, { resolve }));
    const box = await open({ onStderr: (text) => shown.resolve(text) });
    await rejectionOf(box.eval('globalThis.kept = 1; null.x'));
    await box.eval('void setTimeout(() => { throw new Error("background"); }, 20)');
    expect(await shown.promise).toContain('Error: background');
    expect(await box.eval('kept')).toBe(1);
  });

  test('import gives exports as async functions', async () => {
    const files = {
      'plugin.js': 'module.exports = { factor: 2, scale(n) { return n * this.factor; } }',
      'counter.mjs': 'let n = 0; export const next = () => ++n; export default "name"',
    };
    const box = await open({ files });
    expect(await (await box.import('/app/plugin.js')).scale(4)).toBe(8);
    const counter = await box.import('./counter.mjs');
    expect([await counter.next(), await counter.next(), counter.default]).toEqual([1, 2, 'name']);
    expect((await rejectionOf(box.import('./missing.js'))).code).toBe('ERR_MODULE_NOT_FOUND');
  });

  test('runFile reports as a process would, and files outlast the process', async () => {
    const files = {
      'ok.js': 'console.log(require.main === module, process.argv.slice(1)); process.exitCode = 2',
      'crash.js': 'require("fs").writeFileSync("/tmp/report", "é"); throw new Error("crash")',
    };
    const box = await open({ files, argv: ['--fast'] });
    const ok = { exitCode: 2, stdout: "true [ '/app/ok.js', '--fast' ]\n", stderr: '' };
    expect([await box.runFile('ok.js'), await box.runFile('ok.js')]).toEqual([ok, ok]);
    expect(await box.runFile('crash.js')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Error: crash'),
    });
    expect(await box.fs.readFile('/tmp/report', 'utf8')).toBe('é');
    expect((await box.runFile('missing.js')).exitCode).toBe(1);
  });

  test('the host can use the files', async () => {
    const { fs, ...box } = await open();
    await fs.writeFile('/data/deep/a.txt', '\uFEFFone');
    await fs.mkdir('/data/other');
    expect(await box.eval('require("fs").readFileSync("/data/deep/a.txt", "utf8")')).toBe('\uFEFFone');
    expect(await fs.readdir('/data')).toEqual(['deep', 'other']);
    expect(await fs.readFile('/data/deep/a.txt')).toEqual(
      globalThis.Buffer?.from('\uFEFFone') ?? new TextEncoder().encode('\uFEFFone'),
    );
    const stats = await fs.stat('/data/deep/a.txt');
    expect(stats).toMatchObject({ type: 'file', size: 6 });
    expect(new Date(stats.mtimeMs).getFullYear()).toBe(new Date().getFullYear());
    await fs.rm('/data');
    expect((await rejectionOf(fs.stat('/data'))).code).toBe('ENOENT');
  });

  test('gets its env, folder, input and time zone', async () => {
    const code = '[{ ...process.env }, process.cwd(), require("fs").readFileSync(0, "utf8"), new Date(0).getHours()]';
    const options = { env: { MODE: 'test' }, cwd: '/work', stdin: 'text', timeZone: 'Asia/Tokyo' };
    expect(await resultOf(code, options)).toEqual([{ MODE: 'test' }, '/work', 'text', 9]);
    expect(await resultOf(code)).toEqual([{}, '/app', '', 0]);
  });

  test('output streams in order, and a character may span two writes', async () => {
    const seen = [];
    const code = `for (const byte of Buffer.from('€')) process.stdout.write(Buffer.of(byte)); console.error('e'); mark()`;
    const note = (name) => (text) => void seen.push([name, text]);
    await run(code, { onStdout: note('out'), onStderr: note('err'), globals: { mark: note('call') } });
    expect(seen).toEqual([
      ['out', '€'],
      ['err', 'e\n'],
      ['call', undefined],
    ]);
  });

  test('dispose rejects calls under way and later ones', async () => {
    const box = await open();
    const guestFunction = await box.eval('() => 1');
    const waiting = rejectionOf(box.eval('new Promise(() => {})'));
    await box[Symbol.asyncDispose]();
    const errors = await Promise.all([
      waiting,
      ...[box.eval('1'), guestFunction(), box.fs.readdir('/')].map(rejectionOf),
    ]);
    expect(errors.map(({ code }) => code)).toEqual(Array(4).fill('ERR_MINIRT_DISPOSED'));
  });
});

test.each([
  [{ timeout: 5 }, 'timeout'],
  [{ limits: { timeMS: 5 } }, 'limits.timeMS'],
  [{ limits: { memoryMb: -1 } }, 'limits.memoryMb'],
  [{ limits: { timeMs: NaN } }, 'limits.timeMs'],
  [{ mounts: { '/a': { from: '.', writable: true } } }, "mounts['/a'].writable"],
  [{ mounts: { '/a': {} } }, "mounts['/a'].from"],
  [{ files: { a: 1 } }, "files['a']"],
  [{ env: { A: 1 } }, "env['A']"],
  [{ cwd: 'relative' }, 'cwd'],
  [{ net: 'example.com' }, 'net'],
  [{ thread: 'main' }, 'thread'],
  [{ timeZone: 'Mars/Olympus' }, 'timeZone'],
  [{ snapshot: {} }, 'snapshot'],
])('the wrong option %j is a TypeError that names it', async (options, name) => {
  for (const error of await Promise.all([runAnywhere('1', options), createSandbox(options)].map(rejectionOf))) {
    expect(error).toBeInstanceOf(TypeError);
    expect(error.message).toContain(`"${name}"`);
  }
});
