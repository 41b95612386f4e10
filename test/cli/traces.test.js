import { spawn } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { Tracer } from '../../runtime/core/trace.ts';
import { COMMAND, minirt } from '../support/cli.js';
import { projectWith } from '../support/project.js';
import { inBothModes } from '../support/sandbox.js';

const withoutTimes = (text) => text.replace(/^\[\w+\]( +\d+\.\d\d ms)+ {2}/gm, '');

describe.concurrent('the command line', () => {
  test('--trace-boot shows the steps and what loads', async ({ expect }) => {
    const { stdout, stderr } = await minirt(['--trace-boot', '-p', 'require("os").EOL.length']);
    expect(stdout).toBe('1\n');
    expect(withoutTimes(stderr)).toMatch(/^restore the heap image$.*^module os$.*^ +binding os$/ms);
    expect(stderr).not.toMatch(/node\.js|\[loop\]/);
  });

  test('with --no-snapshot it shows the bootstrap running', async ({ expect }) => {
    const { stderr } = await minirt(['--trace-boot', '--no-snapshot', '-e', '0']);
    expect(withoutTimes(stderr)).toMatch(/^run loaders\.js$.*^run node\.js$.*^ +module events$/ms);
  });

  test('--trace-loop shows each callback, its place, and what keeps the process alive', async (context) => {
    const script = `setTimeout(() => {}, 1e6).unref();
setInterval(() => {}, 1e6);
require('net').createServer().listen(0, '127.0.0.1');
setImmediate(() => {
  Promise.resolve().then(() => {});
  process.nextTick(() => {});
});`;
    const cwd = projectWith(context, { 'a.js': script });
    const child = spawn(process.execPath, [...COMMAND, '--trace-loop', 'a.js'], { cwd });
    context.onTestFinished(() => child.kill());
    const waiting = 'wait, kept alive by\n  setInterval 1000000 ms, from a.js:2\n  I/O handle in net, from a.js:3\n';
    let [stderr, trace] = ['', ''];
    for await (const text of child.stderr) {
      stderr += text;
      trace = withoutTimes(stderr).replace(/:\d+$/gm, '');
      if (trace.includes(waiting)) break;
    }
    context.expect(trace).toContain(waiting);
    context.expect(trace).toContain(`check phase
  setImmediate, from a.js:4
  nextTick, from a.js:6
  promise reaction, from a.js:5
`);
    context.expect(trace).not.toContain('a.js:1');
  });
});

inBothModes('onTrace', ({ run, open, failureOf }) => {
  const collect = (events) => ({ onTrace: (event) => events.push(event) });

  test('gives nested events, each within its parent', async () => {
    const events = [];
    await run('void setTimeout(() => require("os"), 1)', collect(events));
    const find = (kind, name) => events.find((event) => event.kind === kind && event.name === name);
    expect(events[0]).toMatchObject({ kind: 'boot', name: 'restore the heap image', depth: 0 });
    const chain = [find('phase', 'timers'), find('callback', 'setTimeout 1 ms'), find('module', 'os')];
    expect(chain).toMatchObject([{ depth: 0 }, { depth: 1, place: '[eval]:1:6' }, { depth: 2 }]);
    expect(chain.map(({ start }) => start)).toEqual(chain.map(({ start }) => start).sort((a, b) => a - b));
    expect(chain[0].duration).toBeGreaterThanOrEqual(chain[2].duration);
  });

  test('leaves asynchronous context and hooks working', async () => {
    const code = `const { AsyncLocalStorage, createHook } = require('async_hooks');
      const types = new Set();
      createHook({ init: (id, type) => types.add(type) }).enable();
      const storage = new AsyncLocalStorage();
      await storage.run(5, async () => {
        await null;
        return new Promise((resolve) => setTimeout(() => resolve([storage.getStore(), types.has('Timeout')])));
      })`;
    const events = [];
    expect((await run(code, collect(events))).value).toEqual([5, true]);
    expect(events.map(({ name }) => name)).toEqual(expect.arrayContaining(['promise reaction', 'setTimeout 1 ms']));
  });

  test('each await has a row at its own line', async () => {
    const main = `async function three() {
  await null;
  const pair = [1,
    await 2];
  return await Promise.resolve(
    3);
}
async function* values() {
  await 4;
}
await three();
for await (const value of values());
await import('node:stream/consumers').then(({ text }) => text([]), () => {});`;
    const events = [];
    const box = await open({ ...collect(events), files: { 'main.mjs': main } });
    await box.runFile('main.mjs');
    const places = events.flatMap(({ place }) => /main\.mjs:(.*)/.exec(place)?.[1] ?? []);
    expect(places).toEqual(['2:3', '4:5', '5:10', '11:1', '9:3', '12:18', '13:39', '13:1']);
  });

  test('reports the callback that a limit cut short', async () => {
    const events = [];
    const code = 'void setImmediate(() => { for (;;) console.log("x".repeat(1e5)) })';
    expect((await failureOf(code, collect(events))).code).toBe('ERR_MINIRT_OUTPUT_LIMIT');
    expect(events.slice(-2).map(({ name }) => name)).toEqual(['setImmediate', 'check']);
  });

  test('a snapshot of a traced sandbox starts an untraced one', async () => {
    const box = await open(collect([]));
    await box.eval('globalThis.timer = setTimeout(() => {}, 1e6); 0');
    const code = 'clearTimeout(timer); await new Promise((resolve) => setTimeout(resolve, 1, 8))';
    expect((await run(code, { snapshot: await box.snapshot() })).value).toBe(8);
  });
});

test('a tracer stops at its limit, and says so once', () => {
  const kinds = [];
  const tracer = new Tracer({ onEnd: ({ kind }) => kinds.push(kind) }, { origin: 0, maxEvents: 2 });
  for (let count = 0; count < 5; count++) tracer.begin('callback', 'x');
  for (let count = 0; count < 9; count++) tracer.end();
  expect(kinds).toEqual(['limit', 'callback', 'callback']);
});
