import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { fromUtf8, toUtf8 } from '../../builtins/text.ts';
import { run } from '../../dist/index.js';
import { t } from '../../runtime/core/codecs.ts';
import { errorData } from '../../runtime/core/errors.ts';
import { Warming } from '../../runtime/guest/warming.ts';
import { stripTypes } from '../../runtime/syntax/typescript.ts';
import { CLI } from '../support/cli.js';
import { folderWith } from '../support/folder.js';
import { openGuest } from '../support/guest.js';
import { rejectionOf } from '../support/sandbox.js';

describe('long work on the host', () => {
  test.each([
    ['buffer', 'atob', 'a '.repeat(4e5)],
    ['url', 'parse', `http://a/${'a\t'.repeat(4e5)}`],
    ['url', 'parseQuery', 'a=%20&'.repeat(2e4)],
    ['syntax', 'decodeMappings', 'C,D,'.repeat(5e4)],
  ])('%s.%s looks at the clock as it goes', (binding, op, text) => {
    const { env, call } = openGuest();
    const pollsFor = (input) => {
      let polls = 0;
      env.budget.supervisor = { poll: () => void polls++, beforeBlocking() {} };
      call((internalBinding, binding, op, input) => void internalBinding(binding)[op](input), binding, op, input);
      return polls;
    };
    expect(pollsFor(text) - pollsFor('')).toBeGreaterThan(10);
  });

  test('UTF-8 comes out the same in slices, wherever a character or a fault lies', () => {
    let checks = 0;
    const budget = { checkTime: () => checks++, requireCopy() {} };
    for (const odd of ['f09f9880', 'e282ac', 'f09f98', '8080808080', 'efbbbf', 'f09f988080']) {
      for (let back = 0; back < 5; back++) {
        const bytes = Buffer.concat([Buffer.alloc(2 ** 20 - back, 'a'), Buffer.from(`${odd}6161616161`, 'hex')]);
        const text = bytes.toString();
        expect(fromUtf8(budget, bytes) === text).toBe(true);
        expect(Buffer.from(text).equals(toUtf8(budget, text))).toBe(true);
      }
    }
    expect(checks).toBeGreaterThan(100);
  });

  test('warming a snapshot does one slice at each start', () => {
    let steps = 0;
    function* teach() {
      while (++steps < 4) yield Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 17);
    }
    const restore = ({ id }) => ({
      id,
      usedBytes: 0,
      setLimit() {},
      save: () => new Uint8Array(),
      linker: { start() {} },
      tiering: { start() {}, learn: () => true, teach },
    });
    const warming = new Warming({ restore, release() {} });
    const snapshot = { image: new Uint8Array(), id: 'cold' };
    warming.release(warming.restore(snapshot), snapshot);
    const starts = Array.from({ length: 4 }, () => `${warming.restore(snapshot).id === 'cold'} ${steps}`);
    expect(starts).toEqual(['true 1', 'true 2', 'true 3', 'false 4']);
  });

  test('stripping types looks at the clock after each long token', () => {
    let checks = 0;
    const source = `'${'a'.repeat(70_000)}';`.repeat(5);
    expect(stripTypes(source, () => checks++).code).toBe(source);
    expect(checks).toBeGreaterThanOrEqual(5);
  });

  test('a comparison is not begun without the time to finish', async () => {
    const code = 'text.repeat(6).localeCompare("b")';
    const limits = { timeMs: 600, memoryMb: 512 };
    const error = await rejectionOf(run(`const text = Buffer.alloc(6e6, 'a').toString(); void ${code}`, { limits }));
    expect(error.code).toBe('ERR_MINIRT_TIME_LIMIT');
  });

  test('a certificate with more names than a handshake can carry is refused', async () => {
    const code = `require('tls').checkServerIdentity('b', { subject: {}, subjectaltname: 'DNS:a, '.repeat(1e5) })`;
    expect((await rejectionOf(run(code))).code).toBe('ERR_OUT_OF_RANGE');
  });
});

describe('-0, on which Node aborts', () => {
  test('is 0 to every codec of numbers', () => {
    for (const codec of [t.number, t.int32, t.uint32, t.integer, t.oneOf(0, 4)]) expect(codec.parse(-0)).toBe(0);
  });

  test('is a session timeout of 0', async () => {
    expect((await run('typeof require("tls").createSecureContext({ sessionTimeout: -0 })')).value).toBe('object');
  });
});

describe('objects with a half on the host', () => {
  const MAKERS = {
    ciphers: 'require("crypto").createCipheriv("aes-128-ctr", key, key)',
    decoders: 'new TextDecoder("utf-16le"); cycle.held.decode(key, { stream: true })',
    FileHandles: 'await require("fs").promises.open("/tmp/a", "w")',
  };
  const limits = { memoryMb: 6, handles: 100 };
  const loop = (make, then) => `const key = Buffer.alloc(16), kept = [];
    for (let count = 0; count < 2000; count++) { const cycle = {}; cycle.self = cycle; cycle.held = ${make}; ${then} }
    'done'`;

  test.each(Object.entries(MAKERS))('%s reach a limit only if they are kept', async (_, make) => {
    expect((await run(loop(make, ''), { limits })).value).toBe('done');
    expect((await rejectionOf(run(loop(make, 'kept.push(cycle)'), { limits }))).code).toMatch(/MEMORY_LIMIT|EMFILE/);
  });

  test('one that is kept outlives the collection of the rest', async () => {
    const code = `const first = await require('fs').promises.open('/tmp/b', 'w'); ${loop(MAKERS.FileHandles, '')};
      (await first.write('abc')).bytesWritten`;
    expect((await run(code, { limits })).value).toBe(3);
  });
});

test("the host's collector feels the formatters that its cache has dropped", async () => {
  const allocated = vi.spyOn(globalThis, 'ArrayBuffer');
  await run('for (let n = 0; n < 300; n++) new Intl.Collator(`en-x-${n}`); 0', { thread: 'inline' });
  const ballast = allocated.mock.calls.filter(([bytes]) => bytes === 256 * 1024);
  allocated.mockRestore();
  expect(ballast.length).toBeGreaterThanOrEqual(300 - 256);
});

test('the files of a sandbox do not outlive it', () => {
  const program = `const { run } = await import(${JSON.stringify(new URL('../../dist/index.js', import.meta.url))});
    await run('for (let n = 0; n < 50; n++) require("fs").writeFileSync("/tmp/" + n, Buffer.alloc(1e6, 1))', { thread: 'inline' });
    for (const _ of [1, 2]) await new Promise((resolve) => setTimeout(resolve, 1, gc()));
    console.log(process.memoryUsage().arrayBuffers < 25e6);`;
  const args = ['--expose-gc', '--no-concurrent-array-buffer-sweeping', '--input-type=module', '-e', program];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toBe('true\n');
});

describe('an error that no binding expected', () => {
  const folder = folderWith({ 'package.json': '{ "type": "module" }' });
  const absent = join(folder, 'absent');

  test.each([() => rmSync(absent), () => createRequire(absent)(absent)])('loses its host path: %s', (fail) => {
    expect.assertions(1);
    try {
      fail();
    } catch (error) {
      expect(JSON.stringify(errorData(error))).not.toContain('absent');
    }
  });

  test('names the file that a broken install lacks, and not its folder', async () => {
    cpSync(dirname(CLI), folder, { recursive: true });
    rmSync(join(folder, 'lib-source.bin'));
    writeFileSync(join(folder, 'chunk-typescript.cjs'), 'throw new Error(__filename)');
    const broken = await import(pathToFileURL(join(folder, 'index.js')));
    const code = `[() => require('module').stripTypeScriptTypes('a'), () => process.binding('natives').fs].map((use) => {
      try { use() } catch (error) { return error.message }
    })`;
    expect((await broken.run(code, { thread: 'inline' })).value).toEqual([
      'This copy of minirt cannot load its file chunk-typescript.cjs (Error)',
      'This copy of minirt cannot load its file lib-source.bin (ENOENT)',
    ]);
  });
});
