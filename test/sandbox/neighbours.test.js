// A spinner here has no time limit and stops only when the test says so. So a neighbour that it held up would never finish.
import { createServer } from 'node:http';
import { availableParallelism } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../../dist/index.js';
import { folderOf } from '../fs/folders.js';
import { inNewHost } from '../support/host.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const WORKERS = Math.min(Math.max(2, availableParallelism()), 4);

/** Lasting sandboxes are spread evenly, so each of these shares a worker with one of each other batch. */
async function openBatch(options, code) {
  const boxes = [];
  while (boxes.length < WORKERS) boxes.push(await createSandbox({ limits: { timeMs: Infinity }, ...options }));
  onTestFinished(() => Promise.all(boxes.map((box) => box.dispose())));
  await Promise.all(boxes.map((box) => box.eval(code ?? '')));
  return boxes;
}

const spin = (boxes, code = 'for (;;);') => boxes.map((box) => rejectionOf(box.eval(code)));
const evalInEach = (boxes, code) => Promise.all(boxes.map((box) => box.eval(code)));
const times = (value) => Array(WORKERS).fill(value);

test('a sandbox goes on beside a spinner, with all that it had', async () => {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const setUp = `const fs = require('fs'); fs.mkdirSync('/tmp/here'); process.chdir('/tmp/here'); fs.writeFileSync('file', 'kept');
    const { ino } = fs.statSync('file'); process.umask(0o77); fs.readSync(0, Buffer.alloc(2)); const before = performance.now(); 0`;
  const options = { stdin: 'input', globals: { slow: async () => answered, double: (n) => n * 2 } };
  const boxes = await openBatch(options, setUp);
  const counters = await evalInEach(boxes, 'let count = 0; () => ++count');
  const waiting = boxes.map((box) => rejectionOf(box.eval('console.log("before"); throw new Error(await slow())')));
  spin(await openBatch());
  const check = `await new Promise((resolve) => setTimeout(resolve, 30));
    [fs.readFileSync('file', 'utf8'), fs.statSync('file').ino === ino, process.umask(), fs.readFileSync(0, 'utf8'), double(2),
      performance.now() > before]`;
  expect(await evalInEach(boxes, check)).toEqual(times(['kept', true, 0o77, 'put', 4, true]));
  expect(await Promise.all(counters.map((count) => count()))).toEqual(times(1));
  answer('after');
  expect((await Promise.all(waiting)).map(({ message, stdout }) => stdout + message)).toEqual(times('before\nafter'));
});

test('so do its edits to an overlay', async () => {
  const mounts = { '/app': { from: folderOf({ 'old/a': 'one', gone: '' }), write: 'overlay' } };
  const edit = `const fs = require('fs'); fs.renameSync('old', 'new'); fs.appendFileSync('new/a', '!'); fs.rmSync('gone')`;
  const boxes = await openBatch({ mounts }, edit);
  const changes = await boxes[0].fs.changes();
  spin(await openBatch());
  const check = `await new Promise((resolve) => setTimeout(resolve, 30)); [fs.readdirSync('.'), fs.readFileSync('new/a', 'utf8')]`;
  expect(await evalInEach(boxes, check)).toEqual(times([['new'], 'one!']));
  expect(await Promise.all(boxes.map((box) => box.fs.changes()))).toEqual(times(changes));
});

test('so do its timers, its time limit and its disposal, beside a spinner in the background', async () => {
  let ticks = 0;
  let onTick = () => {};
  const tickers = await openBatch({ globals: { tick: () => onTick(++ticks) } });
  const limited = await openBatch({ limits: { timeMs: 300 } });
  const idle = await openBatch();
  const spinners = await openBatch({ globals: { started() {} } });
  await evalInEach(tickers, 'void setTimeout(() => { for (let i = 0; i < 3; i++) setTimeout(tick, i * 20); }, 100)');
  const overdue = limited.map((box) => rejectionOf(box.eval('new Promise(() => {})')));
  const ticked = new Promise((resolve) => (onTick = (count) => count === 3 * WORKERS && resolve()));
  for (const box of spinners) box.eval('void setImmediate(() => { for (;;); })').catch(() => {});
  await ticked;
  expect((await Promise.all(overdue)).map(({ code }) => code)).toEqual(times('ERR_MINIRT_TIME_LIMIT'));
  await Promise.all(idle.map((box) => box.dispose()));
});

test('so do its timers beside a flood of short calls', async () => {
  const [sleepers, busy] = [await openBatch(), await openBatch()];
  const sleeps = await evalInEach(sleepers, '() => new Promise((resolve) => setTimeout(() => resolve(Date.now())))');
  const works = await evalInEach(
    busy,
    '() => { const start = Date.now(); while (Date.now() < start + 2); return start; }',
  );
  const woken = Promise.all(sleeps.map((sleep) => sleep()));
  const starts = await Promise.all(works.map((work) => Promise.all(Array.from({ length: 300 }, () => work()))));
  expect(Math.max(...(await woken))).toBeLessThan(Math.max(...starts.map((each) => each.at(-1))));
});

test('so does one beside a native call that cannot be interrupted', async () => {
  const source = `const boxes = [];
    for (let i = 0; i < 5; i++) boxes.push(await createSandbox({ limits: { timeMs: Infinity }, globals: { started: () => start() } }));
    let start;
    const started = new Promise((resolve) => (start = resolve));
    boxes[0].eval('const { pbkdf2Sync } = require("crypto"); started(); pbkdf2Sync("", "", 2e9, 64, "sha512")');
    await started;
    console.log(await Promise.all(boxes.slice(1).map((box) => box.eval('new Promise((resolve) => setTimeout(resolve, 50, 1))'))));
    process.kill(process.pid);`;
  expect((await rejectionOf(inNewHost(source))).stdout).toBe('[ 1, 1, 1, 1 ]\n');
});

test('so does one that waits on a socket', async () => {
  const responses = [];
  let onRequest;
  const requested = new Promise((resolve) => (onRequest = resolve));
  const server = createServer((_, response) => responses.push(response) === WORKERS && onRequest());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const address = `127.0.0.1:${server.address().port}`;
  const boxes = await openBatch({ net: [address] });
  let spinning = 0;
  const started = () => ++spinning === WORKERS && responses.map((response) => response.end('answer'));
  const spinners = await openBatch({ globals: { started } });
  const texts = evalInEach(boxes, `(await fetch('http://${address}/')).text()`);
  await requested;
  spin(spinners, 'started(); for (;;);');
  expect(await texts).toEqual(times('answer'));
});

test('so do the sockets of several that all opened theirs at once', async () => {
  const source = `(await import('node:os')).default.availableParallelism = () => 2;
    const server = (await import('node:net')).createServer((socket) => socket.pipe(socket).unref()).unref();
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const { port } = server.address();
    const boxes = [];
    let start;
    const options = { net: ['127.0.0.1:' + port], limits: { timeMs: Infinity }, globals: { port, started: () => start() } };
    for (let i = 0; i < 10; i++) boxes.push(await createSandbox(options));
    await Promise.all(boxes.map((box) => box.eval('const socket = require("net").connect(port, "127.0.0.1")')));
    for (const box of boxes.slice(-2)) await new Promise((resolve) => box.eval('started(); for (;;);').catch((start = resolve)));
    const echo = 'socket.write("a"); String(await require("events").once(socket, "data"))';
    console.log((await Promise.all(boxes.slice(0, -2).map((box) => box.eval(echo)))).join(''));
    await Promise.all(boxes.map((box) => box.dispose()));`;
  expect(await inNewHost(source)).toBe('aaaaaaaa\n');
});

test('so does one that cannot move, beside spinners that cannot either, though its last turn was long', async () => {
  // Only a few can make way at once, so most of these are anchored on the two workers that they start on.
  const source = `(await import('node:os')).default.availableParallelism = () => 2;
    const boxes = [];
    let start;
    const options = { limits: { timeMs: Infinity }, globals: { started: () => start() } };
    for (let i = 0; i < 16; i++) boxes.push(await createSandbox(options));
    await Promise.all(boxes.map((box) => box.eval('const fd = require("fs").openSync("/tmp/a", "w")')));
    const [spinners, others] = [boxes.slice(-8), boxes.slice(0, -8)];
    await Promise.all(others.map((box) => box.eval('for (const end = Date.now() + 25; Date.now() < end; );')));
    for (const box of spinners) await new Promise((resolve) => box.eval('started(); for (;;);').catch((start = resolve)));
    const write = 'await new Promise((resolve) => setTimeout(resolve, 50)); require("fs").writeSync(fd, "a")';
    console.log((await Promise.all(others.map((box) => box.eval(write)))).join(''));
    await Promise.all(boxes.map((box) => box.dispose()));`;
  expect(await inNewHost(source)).toBe('11111111\n');
});

inBothModes('waiting for a neighbour', ({ open }) => {
  test('does not count against a guest, however short its turns', async () => {
    const box = await open({ limits: { timeMs: 600 } });
    for (let count = 0; count < WORKERS; count++) {
      const busy = await open();
      await busy.eval('void setInterval(() => { for (const end = Date.now() + 12; Date.now() < end; ); }, 0)');
    }
    expect(await box.eval('for (let i = 0; i < 60; i++) await new Promise((r) => setTimeout(r, 1)); "done"')).toBe(
      'done',
    );
  });
});
