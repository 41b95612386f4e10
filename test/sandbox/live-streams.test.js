import { expect, test } from 'vitest';
import { callSignal } from '../../dist/index.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

async function itemsOf(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** Endless, and tells what was asked of it. */
function counting() {
  const cancelled = gate();
  const source = { pulls: 0, cancelled: cancelled.opened };
  const pull = (controller) => controller.enqueue(++source.pulls);
  source.stream = new ReadableStream({ pull, cancel: cancelled.open }, { highWaterMark: 0 });
  return source;
}

inBothModes('streams and iterators', ({ open, resultOf }) => {
  test('a stream moves only as it is read, and a cancel goes all the way back', async () => {
    const double = await (await open()).eval(`(stream) => stream.pipeThrough(
      new TransformStream({ transform: (chunk, controller) => controller.enqueue({ twice: chunk * 2 }) }))`);
    const source = counting();
    const reader = (await double(source.stream)).getReader();
    for (const twice of [2, 4, 6]) expect((await reader.read()).value).toEqual({ twice });
    await reader.cancel('enough');
    expect(await source.cancelled).toBe('enough');
    expect(source.pulls).toBeLessThan(7);
  });

  test('an error ends it on the other side', async () => {
    const box = await open();
    const failing = await box.eval('new ReadableStream({ pull() { throw new RangeError("guest"); } })');
    expect(await rejectionOf(itemsOf(failing))).toMatchObject({ name: 'RangeError', origin: 'guest' });
    const read = await box.eval('(stream) => stream.getReader().read().catch((error) => error.message)');
    expect(await read(new ReadableStream({ pull: () => Promise.reject(new Error('host')) }))).toBe('host');
  });

  test('a quiet stream is no call that overran, and its work stays that of its call', async () => {
    const box = await open({ limits: { timeMs: 400 } });
    const events = await box.eval(`new Response(new ReadableStream()); () => new Response(new ReadableStream({
      async pull(controller) {
        await new Promise((resolve) => setTimeout(resolve, 600));
        console.log('sending');
        controller.enqueue(Buffer.from('data: 1\\n\\n'));
        controller.close();
      },
    }, { highWaterMark: 0 }))`);
    const printed = [];
    const { value } = await box.call(events, [], { onStdout: (text) => printed.push(text) });
    expect([await value.text(), ...printed]).toEqual(['data: 1\n\n', 'sending\n']);
  });

  test('one that computes for ever still reaches the time limit', async () => {
    const box = await open({ limits: { timeMs: 400 } });
    const spinning = await box.eval('(async function* () { for (;;); })()');
    expect((await rejectionOf(spinning.next())).code).toBe('ERR_MINIRT_TIME_LIMIT');
  });

  test('far more than the memory limit can pass through, also from one chunk', async () => {
    const box = await open({ limits: { memoryMb: 12 } });
    const relay = await box.eval('(response) => new Response(response.body.pipeThrough(new TransformStream()))');
    const bytes = new Uint8Array(40 << 20).fill(7);
    const copy = new Uint8Array(await (await relay(new Response(bytes))).arrayBuffer());
    expect([copy.length, copy.at(-1)]).toEqual([bytes.length, 7]);
  });

  test('a chunk brings only its own bytes', async () => {
    const sizes = await (await open()).eval('(chunks) => Array.fromAsync(chunks, (chunk) => chunk.buffer.byteLength)');
    function start(controller) {
      controller.enqueue(new Uint8Array(100).subarray(1, 3));
      controller.close();
    }
    expect(await sizes(new ReadableStream({ start }))).toEqual([2]);
  });

  test('disposal fails the reader and cancels the source', async () => {
    const box = await open();
    const source = counting();
    const hold = await box.eval(
      'async (stream) => (await (globalThis.kept = stream.getReader()).read(), new ReadableStream())',
    );
    const reading = rejectionOf(itemsOf(await hold(source.stream)));
    await box.dispose();
    expect((await reading).code).toBe('ERR_MINIRT_DISPOSED');
    expect((await source.cancelled).code).toBe('ERR_MINIRT_DISPOSED');
  });

  test('one that the guest drops is cancelled, but for an upload that it never touched', async () => {
    const box = await open();
    const source = counting();
    const request = new Request('http://a.test/', { method: 'POST', body: 'kept' });
    await (await box.eval('() => {}'))(source.stream, request);
    await box.snapshot();
    await source.cancelled;
    expect(await request.text()).toBe('kept');
  });

  test("the sandboxes of a snapshot do not share the host's stream", async () => {
    const source = counting();
    const template = await open({ globals: { stream: source.stream, blob: new Blob(['kept']) } });
    const code = '[await stream.getReader().read().catch((error) => error.code), await blob.text()]';
    expect(await resultOf(code, { snapshot: await template.snapshot() })).toEqual([
      'ERR_MINIRT_UNKNOWN_FUNCTION',
      'kept',
    ]);
    expect(source.pulls).toBe(0);
  });

  test('writable streams and pairs cross both ways', async () => {
    const box = await open();
    const written = [];
    const copy = await box.eval('(pair, sink) => new Blob(["é"]).stream().pipeThrough(pair).pipeTo(sink)');
    await copy(
      new TextDecoderStream(),
      new WritableStream({ write: (text) => written.push(text), close: () => written.push('end') }),
    );
    expect(written).toEqual(['é', 'end']);
    const upper = await box.eval(
      'new TransformStream({ transform: (text, output) => output.enqueue(text.toUpperCase()) })',
    );
    const text = new Blob(['abc']).stream().pipeThrough(new TextDecoderStream());
    expect(await itemsOf(text.pipeThrough(upper))).toEqual(['ABC']);
  });

  test('a generator takes arguments, and runs its finally when it is left', async () => {
    const box = await open();
    const sums = await box.eval(`const log = [];
      (async function* () { try { for (let sum = 0; ; ) sum += yield sum; } finally { log.push('left'); } })()`);
    expect([await sums.next(), await sums.next(2), await sums.next(3)].map(({ value }) => value)).toEqual([0, 2, 5]);
    for await (const _ of sums) break;
    expect([await box.eval('log'), await sums.next()]).toEqual([['left'], { done: true, value: undefined }]);

    const left = gate();
    async function* tokens() {
      try {
        yield* ['a', 'b', 'c'];
      } finally {
        left.open();
      }
    }
    const code = 'let text = ""; for await (const token of await tokens()) if ((text += token) === "ab") break; text';
    expect(await resultOf(code, { globals: { tokens } })).toBe('ab');
    await left.opened;
  });

  test('an iterable can be read again, and keeps its plain fields', async () => {
    class Page {
      data = [1, 2];
      controller = new AbortController();
      async *[Symbol.asyncIterator]() {
        yield* this.data;
      }
    }
    const box = await open();
    const twice = await box.eval(
      'async (page) => [Object.keys(page), await Array.fromAsync(page), await Array.fromAsync(page)]',
    );
    expect(await twice(new Page())).toEqual([['data'], [1, 2], [1, 2]]);
    const literal = await box.eval(
      '({ size: 1, twice() { return this.size * 2; }, async *[Symbol.asyncIterator]() { yield "a"; } })',
    );
    expect([await literal.twice(), await itemsOf(literal), await itemsOf(literal)]).toEqual([2, ['a'], ['a']]);
    expect(await itemsOf(await box.eval('require("stream").Readable.from(["a", "b"])'))).toEqual(['a', 'b']);
  });

  test('an object that answers to every name is not taken for one', async () => {
    const router = '[{ __proto__: new Proxy({}, { get: () => () => {} }), routes: new Map() }]';
    expect(await resultOf(router)).toEqual([{ routes: new Map() }]);
  });

  test('those in the value of a run are read to their end before it is over', async () => {
    const { stream, items, endless } = await resultOf(`({
      stream: ReadableStream.from([new Response('inner')]),
      items: (async function* () { yield await new Promise((resolve) => setTimeout(resolve, 1, 'late')); })(),
      endless: new ReadableStream(),
    })`);
    expect([await (await itemsOf(stream))[0].text(), await itemsOf(items)]).toEqual(['inner', ['late']]);
    expect((await rejectionOf(itemsOf(endless))).code).toBe('ERR_MINIRT_DISPOSED');
  });
});

inBothModes('callSignal', ({ open }) => {
  function waiter() {
    const [started, stopped] = [gate(), gate()];
    const wait = async () => {
      const signal = callSignal();
      started.open(signal);
      signal.onabort = () => stopped.open(signal.reason);
      await stopped.opened;
    };
    return { wait, started: started.opened, stopped: stopped.opened };
  }

  test('tells a host function that its own call was given up, or that the sandbox ended', async () => {
    const box = await open();
    const use = await box.eval('(wait) => wait()');
    const [aborted, late, disposed] = [waiter(), waiter(), waiter()];
    const controller = new AbortController();
    use(disposed.wait);
    rejectionOf(box.call(use, [aborted.wait], { signal: controller.signal }));
    rejectionOf(box.call(use, [late.wait], { limits: { timeMs: 200 } }));
    await aborted.started;
    controller.abort();
    expect([(await aborted.stopped).name, (await late.stopped).code]).toEqual(['AbortError', 'ERR_MINIRT_TIME_LIMIT']);
    expect((await disposed.started).aborted).toBe(false);
    await box.dispose();
    expect((await disposed.stopped).code).toBe('ERR_MINIRT_DISPOSED');
  });

  test('works only in a host function', () => {
    expect(callSignal).toThrow('only in a host function');
  });
});
