import { expect, test, vi } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const TIME_LIMIT = { code: 'ERR_MINIRT_TIME_LIMIT', origin: 'limit' };
const BURN = 'const burn = (ms) => { for (const end = performance.now() + ms; performance.now() < end; ); };';

function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return Object.assign(async () => opened, { open });
}

inBothModes('box.call', ({ open }) => {
  test('gives the value, output and usage of that call alone', async () => {
    const wait = gate();
    const heard = { a: '', b: '', all: '' };
    const box = await open({ globals: { wait, ping: () => 1 }, onStdout: (text) => (heard.all += text) });
    const handle = await box.eval(`async (name, count) => {
      console.log(name);
      await wait();
      for (let i = 0; i < count; i++) ping();
      await require('fs/promises').writeFile(name, 'x'.repeat(count));
      console.error(name);
      return name + count;
    }`);
    const start = (name, count) => box.call(handle, [name, count], { onStdout: (text) => (heard[name] += text) });
    const calls = Promise.all([start('a', 3), start('b', 7)]);
    wait.open();
    expect(await calls).toMatchObject([
      { value: 'a3', stdout: 'a\n', stderr: 'a\n', exitCode: 0, usage: { hostCalls: 4, writtenBytes: 3 } },
      { value: 'b7', stdout: 'b\n', stderr: 'b\n', exitCode: 0, usage: { hostCalls: 8, writtenBytes: 7 } },
    ]);
    expect(heard).toEqual({ a: 'a\n', b: 'b\n', all: 'a\nb\n' });
    expect(await box.usage()).toMatchObject({ hostCalls: 12, writtenBytes: 10, networkBytes: 0 });
  });

  test('its listeners hear what it causes after it has finished', async () => {
    const box = await open();
    const heard = gate();
    const later = await box.eval('() => void setTimeout(console.log, 1, "late")');
    expect((await box.call(later, [], { onStdout: heard.open })).stdout).toBe('');
    expect(await heard()).toBe('late\n');
  });

  test('one that is only waiting fails alone, also while a neighbour computes', async () => {
    const wait = gate();
    const box = await open({ globals: { wait } });
    const { hang, serve, busy } = await box.eval(`${BURN} ({
      hang: () => (console.log('hanging'), setInterval(() => {}, 1), new Promise(() => {})),
      serve: async () => (await wait(), 'served'),
      busy: () => (burn(400), 'done'),
    })`);
    const neighbour = serve();
    const limits = { timeMs: 200 };
    const error = await rejectionOf(box.call(hang, [], { limits }));
    expect(error).toMatchObject({ ...TIME_LIMIT, stdout: 'hanging\n', message: expect.stringContaining('200 ms') });
    const [second, computed] = await Promise.all([rejectionOf(box.call(hang, [], { limits })), box.call(busy)]);
    expect(second).toMatchObject(TIME_LIMIT);
    expect(computed.usage.cpuMs).toBeGreaterThan(second.usage.cpuMs);
    wait.open();
    expect(await neighbour).toBe('served');
  });

  test.each([
    ['timeMs', 'ERR_MINIRT_TIME_LIMIT'],
    ['cpuMs', 'ERR_MINIRT_CPU_LIMIT'],
    ['outputMb', 'ERR_MINIRT_OUTPUT_LIMIT'],
  ])('one that goes on computing past %s ends the sandbox', async (limit, code) => {
    const box = await open({ limits: { timeMs: Infinity } });
    const spin = await box.eval('() => { console.log("x"); for (;;); }');
    const error = await rejectionOf(box.call(spin, [], { limits: { [limit]: limit === 'outputMb' ? 0 : 30 } }));
    expect(error).toMatchObject({ code, origin: 'limit' });
    expect(error.usage.cpuMs).toBeGreaterThan(0);
    expect(await box.closed).toMatchObject({ code, origin: 'limit' });
  });

  test('one that prints too much fails alone', async () => {
    const box = await open();
    const print = await box.eval('console.log(); (count) => process.stdout.write("x".repeat(count))');
    await print(1);
    const error = await rejectionOf(box.call(print, [2000], { limits: { outputMb: 1 / 1024 } }));
    expect(error).toMatchObject({ code: 'ERR_MINIRT_OUTPUT_LIMIT', origin: 'limit', stdout: 'x'.repeat(1024) });
    expect(await box.eval('1')).toBe(1);
  });

  test("it may take longer than the sandbox's own limit", async () => {
    const box = await open({ limits: { timeMs: 500 } });
    const slow = await box.eval(`${BURN} () => (burn(600), 'done')`);
    expect((await box.call(slow, [], { limits: { timeMs: 60_000 } })).value).toBe('done');
    expect(await rejectionOf(slow())).toMatchObject(TIME_LIMIT);
  });

  test('what a failed call has left running cannot compute for ever', async () => {
    const box = await open({ limits: { timeMs: 500 } });
    const churn = await box.eval(
      `${BURN} async () => { for (;;) await new Promise(setImmediate).then(() => burn(1)); }`,
    );
    expect(await rejectionOf(box.call(churn, [], { limits: { timeMs: 20 } }))).toMatchObject(TIME_LIMIT);
    expect(await box.closed).toMatchObject(TIME_LIMIT);
  });

  test('a signal fails its own call and no other', async () => {
    const [started, wait] = [gate(), gate()];
    const box = await open({ globals: { started: started.open, wait } });
    const serve = await box.eval('async (name) => (console.log(name), started(), await wait(), name)');
    const controller = new AbortController();
    const aborted = rejectionOf(box.call(serve, ['a'], { signal: controller.signal }));
    const neighbour = box.call(serve, ['b']);
    await started();
    controller.abort('why');
    expect(await aborted).toMatchObject({ name: 'AbortError', cause: 'why', origin: 'host' });
    expect((await rejectionOf(box.call(serve, ['c'], { signal: controller.signal }))).name).toBe('AbortError');
    wait.open();
    expect((await neighbour).value).toBe('b');
  });

  test('a signal keeps no listener, and a listener that throws fails only its call', async () => {
    const box = await open();
    const print = await box.eval('() => console.log(1)');
    const { signal } = new AbortController();
    const remove = vi.spyOn(signal, 'removeEventListener');
    const onStdout = () => JSON.parse('{');
    expect((await rejectionOf(box.call(print, [], { signal, onStdout }))).name).toBe('SyntaxError');
    expect((await box.call(print, [], { signal })).stdout).toBe('1\n');
    expect(remove).toHaveBeenCalledTimes(2);
  });

  test('wrong arguments are named', async () => {
    const [box, other] = [await open(), await open()];
    const one = await box.eval('() => 1');
    for (const [call, name] of [
      [box.call(() => 1), 'guestFunction'],
      [other.call(one), 'guestFunction'],
      [box.call(one, 1), 'args'],
      [box.call(one, [], { limits: { memoryMb: 1 } }), 'limits.memoryMb'],
    ].map(([call, name]) => [rejectionOf(call), name]))
      expect((await call).message).toContain(name);
  });
});

inBothModes('usage', ({ open, run, failureOf }) => {
  test('is on results and errors, and is not the word of the guest', async () => {
    const code = `ping(); require('fs').writeFileSync('a', 'abc'); require('fs').copyFileSync('a', 'b');
      require('fs').writeSync(1, 'no file'); new ArrayBuffer(30 << 20).byteLength;`;
    const options = { globals: { ping() {} } };
    const usage = { hostCalls: 1, writtenBytes: 6, networkBytes: 0 };
    for (const outcome of [
      await run(code, options),
      await failureOf(`${code} throw Object.assign(new Error(), { usage: 0 })`, options),
      await failureOf(`${code} new ArrayBuffer(1e9)`, options),
    ]) {
      expect(outcome.usage).toMatchObject(usage);
      expect(outcome.usage.cpuMs).toBeGreaterThan(0);
      expect(outcome.usage.peakMemoryMb).toBeGreaterThan(30);
      expect(outcome.usage.peakMemoryMb).toBeLessThan(40);
    }
  });

  test('counts what fetch sends and receives', async () => {
    const options = { net: ['a.test:443'], fetch: () => new Response('x'.repeat(5000)) };
    const { usage } = await run(
      '(await fetch("https://a.test/", { method: "PUT", body: "y".repeat(3000) })).text()',
      options,
    );
    expect(usage.networkBytes).toBeGreaterThan(8000);
    expect(usage.networkBytes).toBeLessThan(9000);
  });

  test("a sandbox's adds up over its processes, and stays after its end", async () => {
    const box = await open({ globals: { ping() {} }, files: { 'exit.js': 'ping(); process.exit(1)' } });
    await box.runFile('exit.js');
    await box.fs.writeFile('not-the-guests', 'abc');
    expect((await rejectionOf(box.eval('ping(); ping(); null.x'))).usage.hostCalls).toBe(2);
    const before = await box.usage();
    expect(before).toMatchObject({ hostCalls: 3, writtenBytes: 0 });
    await box.dispose();
    const usage = await box.usage();
    // Its loop may have taken one more turn.
    expect({ ...usage, cpuMs: Math.min(usage.cpuMs, before.cpuMs) }).toEqual(before);
    expect(await box.closed).toMatchObject({ code: 'ERR_MINIRT_DISPOSED', origin: 'host', usage });
  });

  test('closed tells of an end in the background', async () => {
    const box = await open();
    await box.eval('void setTimeout(process.exit, 1, 3)');
    expect(await box.closed).toMatchObject({ code: 'ERR_MINIRT_EXIT', origin: 'guest', exitCode: 3 });
  });
});
