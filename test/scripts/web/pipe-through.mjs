const halves = ReadableStream.from(['one\ud83d', '\ude00two']);
const [left, right] = halves.pipeThrough(new TextEncoderStream()).tee();
console.log(await Array.fromAsync(left));
console.log(await Array.fromAsync(right.pipeThrough(new TextDecoderStream())));

const source = new ReadableStream({
  pull: (controller) => controller.enqueue(1),
  cancel: (reason) => console.log('canceled:', reason.message),
});
const sink = new WritableStream({ write: () => Promise.reject(new Error('full')) });
await source.pipeTo(sink).catch((error) => console.log('rejected:', error.message));
console.log(source, sink);
