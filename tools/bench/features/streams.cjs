const { EventEmitter, once } = require('node:events');
const { Readable, Transform, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');

function* count(size) {
  for (let index = 0; index < size; index++) yield index;
}

/** Text that compresses about as well as a log file does. */
function logText(bytes) {
  let seed = 1;
  const line = () => {
    seed = (seed * 48271) % 2147483647;
    return `${seed} GET /items/${seed % 977} ${200 + (seed % 3)} ${seed % 10007} ms\n`;
  };
  return Buffer.alloc(bytes, Array.from({ length: 4000 }, line).join(''));
}

module.exports = {
  'events: emit and dispatch': {
    size: 10_000,
    run(size) {
      let total = 0;
      const add = () => void total++;
      const emitter = new EventEmitter().on('one', add).on('two', add).on('two', add);
      const target = new EventTarget();
      target.addEventListener('ping', add);
      for (let index = 0; index < size; index++) {
        emitter.once('once', add).emit('once');
        emitter.emit('one', index);
        emitter.emit('two', index, index);
        target.dispatchEvent(new Event('ping'));
      }
      return total;
    },
  },
  'stream: objects through a pipeline': {
    size: 5000,
    run: (size) =>
      pipeline(
        Readable.from(count(size)),
        new Transform({ objectMode: true, transform: (value, _encoding, done) => done(null, { value }) }),
        new Writable({ objectMode: true, write: (_item, _encoding, done) => done() }),
      ),
  },
  'web streams: objects through a pipe': {
    size: 1000,
    run: (size) =>
      ReadableStream.from(count(size))
        .pipeThrough(new TransformStream({ transform: (value, controller) => controller.enqueue({ value }) }))
        .pipeTo(new WritableStream()),
  },
  'structuredClone: records': {
    size: 5000,
    setUp: (size) =>
      Array.from(count(size), (id) => ({
        id,
        name: `user ${id}`,
        tags: ['a', 'b'],
        home: { zip: id },
        at: new Date(id),
      })),
    run: (_size, records) => structuredClone(records),
  },
  'zlib: gzip and gunzip': {
    size: 1_000_000,
    setUp: (size) => ({ zlib: require('node:zlib'), text: logText(size) }),
    run: (_size, { zlib, text }) => zlib.gunzipSync(zlib.gzipSync(text)),
  },
  'fetch: JSON from a loopback server': {
    size: 50,
    async setUp() {
      const server = require('node:http').createServer((request, response) => response.end(`{"url":"${request.url}"}`));
      await once(server.listen(0, '127.0.0.1'), 'listening');
      return server;
    },
    async run(size, server) {
      const origin = `http://127.0.0.1:${server.address().port}`;
      for (let index = 0; index < size; index++) await (await fetch(`${origin}/${index}`)).json();
      server.close();
      server.closeAllConnections();
    },
  },
};
