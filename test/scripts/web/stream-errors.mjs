async function attempt(action) {
  try {
    await action();
  } catch (error) {
    console.log(error.name, error.code);
  }
}

const locked = new ReadableStream();
const reader = locked.getReader();
await attempt(() => locked.getReader());
await attempt(() => locked.cancel());
await attempt(() => locked.tee());
reader.releaseLock();
await attempt(() => reader.read());
await attempt(() => new ReadableStream({ type: 'other' }));
await attempt(() => new ReadableStream({}, { highWaterMark: -1 }));
await attempt(() => ReadableStream.from({}));
await attempt(() => locked.getReader({ mode: 'byob' }));
await attempt(() => locked.pipeTo({}));
await attempt(() => new ReadableStream({ start: (controller) => controller.close() ?? controller.enqueue(1) }));

const writer = new WritableStream().getWriter();
await writer.close();
await attempt(() => writer.write(1));
await attempt(() => writer.close());
