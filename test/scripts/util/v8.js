const v8 = require('node:v8');

const cyclic = { list: [] };
cyclic.list.push(cyclic);
const error = Object.assign(new RangeError('far', { cause: 1 }), { stack: 'here' });
const values = [
  [undefined, null, true, -1, 2 ** 31, -0, 0n, -(2n ** 70n), '', 'é', 'a€'],
  { b: 1, 7: 2, 4294967295: 3 },
  Object.assign(new Array(5), { 2: 'x', extra: true }),
  [new Date(0), /a/giu, Object(1.5), Object('s'), Object(false), Object(1n)].map((each) => ({ each })),
  new Map([[new Set([1]), cyclic]]),
  [Buffer.from('ab'), Float64Array.of(1), new ArrayBuffer(2, { maxByteLength: 4 })],
  error,
];
for (const value of values) console.dir(v8.deserialize(v8.serialize(value)), { depth: 4 });
for (const value of [values[1], values[4], error, 'a€', ['€']]) console.log(v8.serialize(value).toString('hex'));

const serializer = new v8.Serializer();
const buffer = new ArrayBuffer(8);
serializer.writeHeader();
serializer.writeUint64(1, 2);
serializer.writeValue({ a: new Uint16Array(buffer, 2, 1), b: new Uint8Array(buffer) });
const bytes = serializer.releaseBuffer();
const deserializer = new v8.Deserializer(bytes);
console.log(bytes.toString('hex'), deserializer.readHeader(), deserializer.readUint64());
const { a, b } = deserializer.readValue();
console.log(a.buffer === b.buffer, a.byteOffset);

for (const step of [
  () => v8.serialize(() => 1),
  () => v8.serialize(new WeakMap()),
  () => v8.deserialize(bytes.subarray(0, 4)),
  () => v8.deserialize(Buffer.of(255, 99)),
]) {
  try {
    step();
  } catch ({ message }) {
    console.log(message);
  }
}

const shrinking = new ArrayBuffer(8, { maxByteLength: 16 });
const views = [new Uint16Array(shrinking, 2), new Uint8Array(shrinking, 4, 4), new DataView(shrinking, 4)];
function copyByFormat(view) {
  const serializer = new v8.Serializer();
  serializer.writeHeader();
  serializer.writeValue(view);
  return v8.deserialize(serializer.releaseBuffer());
}
for (const size of [8, 2]) {
  shrinking.resize(size);
  for (const view of views)
    for (const copy of [copyByFormat, structuredClone]) {
      try {
        const made = copy(view);
        made.buffer.resize(16);
        console.log(made.byteLength);
      } catch (error) {
        console.log(error.name);
      }
    }
}
try {
  structuredClone(new Intl.Collator());
} catch (error) {
  console.log(error.name);
}

const heap = v8.getHeapStatistics();
console.log(
  heap.used_heap_size > 0,
  heap.heap_size_limit > heap.used_heap_size,
  v8.getHeapSpaceStatistics().length > 0,
);
v8.setFlagsFromString('--expose-gc');
console.log(typeof require('node:vm').runInNewContext('gc'));
