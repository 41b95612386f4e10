import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const PRELUDE = `const { Worker, MessageChannel } = require('worker_threads');
  const { once } = require('events');
  const start = (code, options) =>
    new Worker("const { parentPort, workerData, Worker } = require('worker_threads');" + code, { eval: true, ...options });
  const answerOf = async (...args) => (await once(start(...args), 'message'))[0];`;

inBothModes('workers in a sandbox', ({ open, resultOf, failureOf }) => {
  const outcomeOf = (code, options) => resultOf(`${PRELUDE}\n${code}`, options);
  const codeOf = async (code, options) => (await failureOf(`${PRELUDE}\n${code}`, options)).code;

  test("have their parent's files and folder, and no grant that it lacks", async () => {
    const inWorker = `const fs = require('fs');
      fs.writeFileSync('out.txt', fs.readFileSync('in.txt', 'utf8') + '!');
      try { require('child_process').execSync('true'); } catch (error) { parentPort.postMessage(error.code); }`;
    const code = `process.chdir('/data');
      [await answerOf(${JSON.stringify(inWorker)}, { execArgv: ['--allow-child-process'] }), require('fs').readFileSync('/data/out.txt', 'utf8')]`;
    expect(await outcomeOf(code, { files: { '/data/in.txt': 'hi' } })).toEqual(['ERR_ACCESS_DENIED', 'hi!']);
  });

  test.each([
    ['timeMs', 200, 'ERR_MINIRT_TIME_LIMIT', `start('for (;;);')`],
    ['cpuMs', 300, 'ERR_MINIRT_CPU_LIMIT', `start('setInterval(() => { for (let i = 0; i < 1e6; i++); })')`],
    ['outputMb', 0.01, 'ERR_MINIRT_OUTPUT_LIMIT', `start('for (;;) console.log("x".repeat(100))')`],
    ['outputMb', 0.01, 'ERR_MINIRT_OUTPUT_LIMIT', `start('for (;;) require("fs").writeSync(1, "x".repeat(100))')`],
    ['memoryMb', 32, 'ERR_MINIRT_MEMORY_LIMIT', `start('for (;;) parentPort.postMessage(new Uint8Array(1e5))')`],
    [
      'memoryMb',
      32,
      'ERR_MINIRT_MEMORY_LIMIT',
      `start('for (let i = 0; ; i++) require("fs").writeFileSync("/tmp/" + i, Buffer.alloc(1e6))')`,
    ],
  ])('share %s', async (limit, value, expected, code) => {
    expect(await codeOf(`${code}; 0`, { limits: { [limit]: value } })).toBe(expected);
  });

  test('share memory that each alone would fit in', async () => {
    const keep = `answerOf('globalThis.kept = new Uint8Array(20e6); parentPort.postMessage(1)')`;
    const hold = keep.replace('postMessage(1)', 'postMessage(1); setInterval(() => {}, 1000)');
    const limits = { memoryMb: 40 };
    const inTurn = `for (let i = 0; i < 4; i++) await once(start('globalThis.kept = new Uint8Array(20e6)'), 'exit'); 'fits'`;
    expect(await outcomeOf(inTurn, { limits })).toBe('fits');
    expect(await codeOf(`await ${hold}; await ${hold}`, { limits })).toBe('ERR_MINIRT_MEMORY_LIMIT');
    expect(await codeOf(`await ${hold}; new Uint8Array(20e6).length`, { limits })).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  test('cannot multiply past the limits', async () => {
    const files = { '/bomb.js': `for (let i = 0; i < 2; i++) new (require('worker_threads').Worker)(__filename);` };
    expect(await codeOf(`new Worker('/bomb.js'); 0`, { files, limits: { memoryMb: 32 } })).toBe(
      'ERR_MINIRT_MEMORY_LIMIT',
    );
    expect(await codeOf(`new Worker('/bomb.js'); 0`, { files, limits: { handles: 4 } })).toBe('EMFILE');
  });

  test('share handles, and give them back', async () => {
    const opens = `let n = 0; try { for (;; n++) require('fs').openSync('/f'); } catch { parentPort.postMessage(n); }`;
    const code = `for (let i = 0; i < 3; i++) require('fs').openSync('/f');
      const counts = [];
      for (let i = 0; i < 2; i++) await once(start(${JSON.stringify(opens)}).on('message', (n) => counts.push(n)), 'exit');
      counts`;
    expect(await outcomeOf(code, { files: { '/f': '' }, limits: { handles: 10 } })).toEqual([6, 6]);
  });

  test('reach a cap of their own without ending their parent', async () => {
    const code = `const resourceLimits = { maxOldGenerationSizeMb: 8, maxYoungGenerationSizeMb: 1 };
      (await once(start('for (const all = []; ; ) all.push([])', { resourceLimits }), 'error'))[0].code`;
    expect(await outcomeOf(code)).toBe('ERR_WORKER_OUT_OF_MEMORY');
  });

  test('end with their parent, and so do their own', async () => {
    const ticker = `setInterval(() => require('fs').appendFileSync('/tmp/ticks', '.'), 1); require('worker_threads').parentPort.postMessage(0)`;
    const middle = `new Worker(${JSON.stringify(ticker)}, { eval: true }).on('message', () => parentPort.postMessage(0))`;
    const count = `require('fs').writeFileSync('/tmp/ticks', ''); await require('timers/promises').setTimeout(30);
      require('fs').readFileSync('/tmp/ticks', 'utf8')`;
    const nested = `const worker = start(${JSON.stringify(middle)}); await once(worker, 'message'); await worker.terminate();`;
    expect(await outcomeOf(`${nested}\n${count}`)).toBe('');

    const box = await open({
      files: { '/main.js': `${PRELUDE} start(${JSON.stringify(middle)}).on('message', () => process.exit(3))` },
    });
    expect((await box.runFile('/main.js')).exitCode).toBe(3);
    expect(await box.eval(count)).toBe('');
  });

  test('stop when their sandbox is disposed, and keep it from being frozen', async () => {
    const box = await open();
    await box.eval(`${PRELUDE} await answerOf('parentPort.on("message", () => {}).postMessage(0)')`);
    expect((await rejectionOf(box.snapshot())).code).toBe('ERR_MINIRT_SNAPSHOT_BUSY');
    const waiting = rejectionOf(box.eval('await new Promise(() => {})'));
    await box.dispose();
    expect((await waiting).code).toBe('ERR_MINIRT_DISPOSED');
  });

  test('refuse by name a wait that taking turns cannot end', async () => {
    const inWorker = 'Atomics.store(workerData, 0, 1); Atomics.notify(workerData, 0); Atomics.wait(workerData, 1, 0)';
    const code = `const cells = new Int32Array(new SharedArrayBuffer(8));
      const worker = start('${inWorker}', { workerData: cells });
      Atomics.wait(cells, 0, 0);
      const [error] = await once(worker, 'error');
      [error.code, error.message]`;
    expect(await outcomeOf(code)).toEqual(['ERR_MINIRT_UNSUPPORTED', expect.stringContaining('Atomics.wait()')]);
  });

  test('let go of shared memory that is dropped', async () => {
    const code = `const worker = start('parentPort.on("message", (cells) => parentPort.postMessage(++cells[0]))');
      let sum = 0;
      for (let i = 0; i < 40; i++) {
        const cells = new Uint8Array(new SharedArrayBuffer(1e6));
        worker.postMessage(cells);
        await once(worker, 'message');
        sum += cells[0];
      }
      await worker.terminate();
      sum`;
    expect(await outcomeOf(code, { limits: { memoryMb: 32 } })).toBe(40);
  });
});
