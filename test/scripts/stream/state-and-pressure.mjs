import { AsyncLocalStorage } from 'node:async_hooks';
import { Duplex, finished, Readable, Writable } from 'node:stream';
import { setImmediate as turn } from 'node:timers/promises';

const source = (options) => new Readable({ read() {}, ...options });
const sink = (options) => new Writable({ write: (_chunk, _encoding, done) => done(), ...options });

const bytes = source();
for (const text of ['abc', 'def', 'gh']) bytes.push(text);
console.log(bytes.readableBuffer, `${bytes.read(4)}`, `${bytes.read(1)}`);
bytes.unshift('X');
console.log(bytes.setEncoding('utf8').read(2), bytes.read(), bytes.readableBuffer);

const numbers = source({ objectMode: true });
for (let number = 0; number < 5000; number++) numbers.push(number);
let sum = 0;
for (let number = numbers.read(); number !== null; number = numbers.read()) sum += number;
console.log(sum, numbers.readableLength);

const quick = sink();
console.log(quick.write(Buffer.alloc(1e5)), quick.writableNeedDrain, sink({ highWaterMark: 0 }).write('a'));
console.log(source().destroy().resume().readableFlowing, source().destroy().pause().readableFlowing);

const storage = new AsyncLocalStorage();
const watched = source();
storage.run('watcher', () => finished(watched, () => console.log(storage.getStore())));
watched.destroy();
await turn();

const relay = Duplex.from(async function* (chunks) {
  try {
    yield* chunks;
  } finally {
    console.log('cleaned up');
  }
});
relay.on('error', () => {}).resume();
relay.write('a');
await turn();
relay.destroy();
await turn();
console.log(relay.closed);

const reader = Readable.toWeb(Readable.from([Buffer.from('ab')], { objectMode: false }), { type: 'bytes' }).getReader({
  mode: 'byob',
});
console.log((await reader.read(new Uint8Array(4))).value, (await reader.read(new Uint8Array(4))).done);
