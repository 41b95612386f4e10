const controllers = [];
const start = (controller) => void controllers.push(controller);
const values = [
  new ReadableStream({ start }),
  new ReadableStream({ type: 'bytes', start }).getReader({ mode: 'byob' }),
  new ReadableStream().getReader(),
  new WritableStream({ start }),
  new WritableStream().getWriter(),
  new TransformStream({ start }),
  new CountQueuingStrategy({ highWaterMark: 1 }),
  new TextDecoderStream(),
  new Response('text').body,
];
console.log(JSON.stringify([...values, ...controllers]));
console.log(await Array.fromAsync(ReadableStream.from('ab')));
console.log(typeof new ReadableStream().values()[Symbol.asyncDispose]);
