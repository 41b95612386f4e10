import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const never = () => new Promise(() => {});
const valuesOf = async (box, cells) => {
  const values = [];
  for (const code of cells)
    values.push(
      await box.run(code).then(
        ({ value }) => value,
        (error) => error.name,
      ),
    );
  return values;
};

/** A host function, and a promise of its first argument. */
function gate(result = never) {
  let reached;
  const called = new Promise((resolve) => {
    reached = resolve;
  });
  const tool = async (argument) => {
    reached(argument);
    return result();
  };
  return { tool, called };
}

inBothModes('a cell', ({ open }) => {
  test('runs until its work is done, and gives a result', async () => {
    const box = await open();
    const code = 'setTimeout(() => { console.log("late"); process.exitCode = 2; }, 5); console.error("e"); 1';
    const usage = expect.objectContaining({ hostCalls: 0 });
    expect(await box.run(code)).toEqual({ value: 1, stdout: 'late\n', stderr: 'e\n', exitCode: 2, usage });
    expect(await box.run('')).toEqual({ value: undefined, stdout: '', stderr: '', exitCode: 0, usage });
    expect(await box.run('await new Promise(() => {})')).toMatchObject({ exitCode: 13, stderr: /unsettled/ });
    expect(await box.run('2')).toMatchObject({ value: 2, exitCode: 0, stderr: '' });
  });

  test('does not wait for the work of other calls', async () => {
    const box = await open({ globals: { never } });
    await box.eval('setInterval(() => {}, 1); never(); 0');
    await box.eval('(async () => { for (;;) await require("fs").promises.stat("."); })(); 0');
    const code = 'setTimeout(() => require("fs").promises.stat(".").then(() => setImmediate(console.log, "own")), 5)';
    expect((await box.run(code)).stdout).toBe('own\n');
  });

  test('waits its turn, and may be aborted while it does', async () => {
    const box = await open();
    const controller = new AbortController();
    const cells = [
      box.run('const order = []; await new Promise((resolve) => setTimeout(resolve, 10)); order.push(1)'),
      rejectionOf(box.run('order.push(2)', { signal: controller.signal })),
      rejectionOf(box.run('order.push(3); null.x')),
      box.run('order'),
    ];
    controller.abort();
    const [, aborted, , last] = await Promise.all(cells);
    expect([aborted.name, last.value]).toEqual(['AbortError', [1, 3]]);
  });

  const DECLARATIONS = [
    (n) => `const x = () => ${n}`,
    (n) => `let x = () => ${n}`,
    (n) => `var x = () => ${n}`,
    (n) => `function x() { return ${n}; }`,
    (n) => `const { x } = await { x: () => ${n} }; if (x) return`,
    (n) => `import 'node:os'; const x = () => ${n}`,
    (n) => `import 'node:os'; var x = () => ${n}`,
    (n) => `export function x() { return ${n}; }`,
    (n) => `import x from 'data:text/javascript,export default () => ${n}'`,
    (n) => `const x = () => ${n}; null.y`,
  ];

  test('may declare a name again, in any way after any other, and earlier functions see that', async () => {
    const box = await open();
    let n = 0;
    for (const [first, declareFirst] of DECLARATIONS.entries()) {
      const named = (code) => code.replace(/\bx\b/g, `x${first}`);
      await box.run(named('function use() { return x(); }'));
      for (const declare of [declareFirst, ...DECLARATIONS.flatMap((other) => [other, declareFirst])]) {
        const code = named(declare(++n));
        const [, value] = await valuesOf(box, [code, named('[x(), use()]')]);
        expect(value, code).toEqual([n, n]);
      }
    }
  });

  test('keeps imports and classes, and may use the old value in the new', async () => {
    const box = await open();
    const cells = [
      'function name() { return path.basename("/a/b"); }',
      'import path, { sep as slash } from "node:path"; import * as os from "node:os"; name()',
      'class A { static n = 1 }; const rows = [1, 2, 3]; [slash, os.EOL]',
      'class A { static n = 2 }; const rows = rows.filter((row) => row > A.n); rows',
      'const path = require("path"); import * as os from "os"; return path.sep',
    ];
    expect(await valuesOf(box, cells)).toEqual([undefined, 'b', ['/', '\n'], [3], '/']);
  });

  test('that throws leaves what it had done, and no name unusable', async () => {
    const box = await open();
    const cells = [
      'const kept = 1; const data = JSON.parse("{oops"); const URL = 1',
      '[kept, typeof data, typeof URL]',
      'data',
      'const data = JSON.parse("{}")',
      'const data = JSON.parse("{oops")',
      'data',
      'data = 2',
      'const fixed = 1; fixed = 2',
      'early; let early',
    ];
    expect(await valuesOf(box, cells)).toEqual([
      ...['SyntaxError', [1, 'undefined', 'function'], 'ReferenceError', undefined, 'SyntaxError', {}, 2],
      ...['TypeError', 'ReferenceError'],
    ]);
  });

  test('that throws has its timers and its calls of the host stopped', async () => {
    let made = 0;
    const box = await open({ globals: { tool: async () => never(made++) }, limits: { handles: 4 } });
    const code = `let ticks = 0; setInterval(() => ticks++, 1);
      for (let i = 0; i < 50; i++) tool(); throw new Error('stop')`;
    expect((await rejectionOf(box.run(code))).message).toBe('stop');
    expect((await box.run('await new Promise((resolve) => setTimeout(resolve, 10)); ticks')).value).toBe(0);
    expect(made).toBe(4);
    await box.snapshot();
  });

  test('that throws leaves no queue, stream or port of an earlier cell waiting for it', async () => {
    let made = 0;
    const box = await open({ globals: { tool: async () => never(made++) } });
    await box.run(`let last = Promise.resolve(); const inTurn = (work) => (last = last.then(work, work));
      const log = require('fs').createWriteStream('log'); const { port1, port2 } = new MessageChannel();
      const got = []; port2.on('message', (n) => got.push(n)).unref()`);
    const failing = `for (let i = 0; i < 99; i++) inTurn(() => tool().catch(console.log)); await 0;
      log.write('a'); log.write('b'); port1.postMessage(1); throw new Error('stop')`;
    expect(await rejectionOf(box.run(failing))).toMatchObject({ message: 'stop', stdout: '' });
    const next = `port1.postMessage(2); await inTurn(() => new Promise((resolve) => log.end('c', resolve)));
      await new Promise(setImmediate); got`;
    expect([(await box.run(next)).value, await box.fs.readFile('log', 'utf8'), made]).toEqual([[1, 2], 'abc', 1]);
  });

  test.each(['await stat("."); process.exit()', 'for (;;) await stat(".")', 'for (;;) await tool().catch(() => {})'])(
    'that throws is undone if its work goes on with %s',
    async (work) => {
      const box = await open({ globals: { tool: async () => never() } });
      await box.run('let n = 1; const { stat } = require("fs").promises');
      const failing = box.run(`n = 2; (async () => { ${work} })(); throw new Error('stop')`, {
        limits: { timeMs: 300 },
      });
      expect([(await rejectionOf(failing)).message, (await box.run('n')).value]).toEqual(['stop', 1]);
    },
  );

  const CHANGE = `rows.push(2); count = 2; const added = 1; fs.appendFileSync('a.txt', 'b'); fs.writeFileSync('b.txt', '');
    fs.readFileSync(0); process.env.MODE = 'changed'; process.chdir('/tmp'); console.log('so far');`;
  const STATE = `[rows, count, typeof added, fs.readFileSync('a.txt', 'utf8'), fs.readdirSync('.'), process.env.MODE,
    process.cwd(), fs.readFileSync(0, 'utf8')]`;
  const BEFORE = [[1], 1, 'undefined', 'a', ['a.txt'], undefined, '/app', 'input'];
  const openNotebook = async (options) => {
    const box = await open({ stdin: 'input', limits: { memoryMb: 16 }, ...options });
    await box.run(`const fs = require('fs'); const rows = [1]; let count = 1; fs.writeFileSync('a.txt', 'a')`);
    // The host compiles the engine as it goes, which would count against the short limits.
    await box.run(`${CHANGE} process.exit()`);
    return box;
  };

  test.each([
    ['TIME', 'for (;;);', { timeMs: 300 }],
    ['TIME', 'setInterval(() => {}, 5)', { timeMs: 300 }],
    ['CPU', 'for (;;) await 0;', { cpuMs: 300 }],
    ['MEMORY', 'for (;;) rows.push(new Array(1e4).fill(0));', {}],
    ['MEMORY', 'for (;;) fs.appendFileSync("big", "x".repeat(1e6));', {}],
  ])('is undone after a %s limit in %s', async (name, code, limits) => {
    const box = await openNotebook();
    const error = await rejectionOf(box.run(CHANGE + code, { limits }));
    expect(error).toMatchObject({ code: `ERR_MINIRT_${name}_LIMIT`, origin: 'limit', stdout: 'so far\n' });
    expect(await box.fs.readdir('.')).toEqual(['a.txt']);
    expect((await box.run(STATE)).value).toEqual(BEFORE);
    expect((await box.usage()).cpuMs).toBeGreaterThanOrEqual(error.usage.cpuMs);
  });

  test('is undone after process.exit, which gives its code and its files', async () => {
    const box = await openNotebook();
    const result = await box.run(`${CHANGE} process.exit(3)`, { collect: '.' });
    expect(result).toMatchObject({ exitCode: 3, stdout: 'so far\n' });
    expect(Object.keys(result.files)).toEqual(['/app/a.txt', '/app/b.txt']);
    expect((await box.run(STATE)).value).toEqual(BEFORE);
  });

  test.each(['await tool()', 'tool(); const end = Date.now() + 300; while (Date.now() < end);'])(
    'is undone after an abort in %s',
    async (code) => {
      const controller = new AbortController();
      const box = await openNotebook({ globals: { tool: async () => controller.abort() } });
      const error = await rejectionOf(box.run(CHANGE + code, { signal: controller.signal }));
      expect(error).toMatchObject({ name: 'AbortError', origin: 'host' });
      expect((await box.run(STATE)).value).toEqual(BEFORE);
    },
  );

  test('goes back to just before itself, whatever ran since the last cell', async () => {
    const box = await open();
    await box.run('let n = 1');
    await new Promise((resolve) => setTimeout(resolve, 20));
    await box.eval('n = 2');
    await box.fs.writeFile('a.txt', 'a');
    for (let round = 0; round < 3; round++) await box.run('n = 3; process.exit()');
    expect((await box.run('[n, require("fs").readdirSync(".")]')).value).toEqual([2, ['a.txt']]);
  });

  test('goes back to the files as the last cell left them, whatever that did', async () => {
    const box = await open({ files: { a: 'abc' } });
    await box.run(`const fs = require('fs');
      const tree = () => [process.cwd(), fs.readdirSync('/app').map((name) => fs.lstatSync('/app/' + name))]`);
    const edits = ['truncateSync("a", 2)', 'writeFileSync("a", "x", { flag: "r+" })', 'chmodSync("a", 0o600)'];
    edits.push('utimesSync("a", 1, 2)', 'renameSync("a", "b")', 'linkSync("b", "c")', 'rmSync("b")', 'mkdirSync("d")');
    for (const edit of [...edits.map((call) => `fs.${call}`), 'process.chdir("d")']) {
      const { value } = await box.run(`${edit}; tree()`);
      await box.run('process.exit()');
      expect((await box.run('tree()')).value, edit).toEqual(value);
    }
  });

  test('that is undone leaves earlier files open where they were', async () => {
    const box = await open({ files: { 'a.txt': 'abcdef' } });
    await box.run(`const fs = require('fs'); const input = fs.openSync('a.txt'); const log = fs.openSync('log', 'w');
      function step() { const byte = Buffer.alloc(1); fs.readSync(input, byte); fs.writeSync(log, byte); }
      step()`);
    for (let round = 0; round < 2; round++) {
      await box.run('step(); step(); fs.closeSync(input); process.exit()');
      await box.run('step()');
    }
    expect(await box.fs.readFile('log', 'utf8')).toBe('abc');
  });

  test('that is undone leaves earlier functions working both ways, and its own refused', async () => {
    const { tool, called } = gate();
    const box = await open({ globals: { tool, double: async (n) => n * 2 } });
    const { value: earlier } = await box.run('(n) => double(n)');
    const controller = new AbortController();
    const failing = rejectionOf(box.run('double = null; await tool(() => "undone")', { signal: controller.signal }));
    const lost = await called;
    controller.abort();
    await failing;
    const { value: later } = await box.run('() => "later"');
    expect([await earlier(2), await later()]).toEqual([4, 'later']);
    expect((await rejectionOf(lost())).code).toBe('ERR_MINIRT_CELL_UNDONE');
  });

  test('that is undone lets a call that was waiting go on', async () => {
    let answer;
    const { tool, called } = gate(() => new Promise((resolve) => (answer = resolve)));
    const box = await open({ globals: { tool } });
    const waiting = box.eval('tool().then((n) => n + 1)');
    await called;
    const failing = rejectionOf(box.run('for (;;);', { limits: { timeMs: 100 } }));
    answer(1);
    await failing;
    expect(await waiting).toBe(2);
  });

  test('cannot outlast the CPU time of its sandbox', async () => {
    const box = await open({ limits: { cpuMs: 300 }, files: { 'a.txt': 'a' } });
    const error = await rejectionOf(box.run('require("fs").rmSync("a.txt"); for (;;);'));
    expect([error.code, (await box.closed).code]).toEqual(Array(2).fill('ERR_MINIRT_CPU_LIMIT'));
    expect(await box.fs.readFile('a.txt', 'utf8')).toBe('a');
  });

  test('that prints too much is cut short with a mark', async () => {
    const box = await open({ limits: { outputMb: 10 / 2 ** 20 } });
    const mark = /\n\[Output cut short at [\d.]+ MB \(limits\.outputMb\)\]\n$/;
    const result = await box.run(
      'for (let i = 0; i < 99; i++) process.stdout.write(Buffer.from("€")); console.error(1); 7',
    );
    expect(result.stdout.replace(mark, '!')).toBe('€€€!');
    expect([result.stderr.replace(mark, '!'), result.value]).toEqual(['!', 7]);
    expect((await box.run('console.log("next")')).stdout).toBe('next\n');
  });

  test('collects the files that it made or changed', async () => {
    const box = await open({ collect: 'out', files: { 'out/old.txt': 'old' } });
    const collected = async (code, options) =>
      Object.entries((await box.run(code, options)).files).map(([path, bytes]) => [
        path,
        new TextDecoder().decode(bytes),
      ]);
    const write = 'fs.mkdirSync("out/a", { recursive: true }); fs.writeFileSync("out/a/é.txt", "1")';
    expect(await collected('const fs = require("fs"); fs.symlinkSync("/app", "out/link")')).toEqual([]);
    for (let round = 0; round < 5; round++) expect(await collected(write)).toEqual([['/app/out/a/é.txt', '1']]);
    expect(await collected('fs.writeFileSync("/new/b", "2")', { collect: '/new' })).toEqual([['/new/b', '2']]);
    expect((await rejectionOf(box.run('1', { collect: 'out/old.txt' }))).code).toBe('EEXIST');
    expect(await collected('')).toEqual([]);
  });

  test('checks its options, and is refused once the sandbox has ended', async () => {
    const box = await open();
    expect((await rejectionOf(box.run('1', { limits: { memoryMb: 1 } }))).message).toContain('"limits.memoryMb"');
    const cells = [box.run('setInterval(() => {}, 5)'), box.run('1')].map(rejectionOf);
    await box.dispose();
    expect((await Promise.all(cells)).map(({ code }) => code)).toEqual(Array(2).fill('ERR_MINIRT_DISPOSED'));
  });
});
