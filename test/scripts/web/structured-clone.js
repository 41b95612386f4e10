const buffer = new ArrayBuffer(4);
const shared = { at: new Date(0), pattern: /a/giu };
const original = {
  map: new Map([[shared, new Set([shared, 1n])]]),
  views: [new Uint8Array(buffer, 1), new DataView(buffer)],
  sparse: Object.assign(new Array(3), { 1: -0, extra: true }),
  instance: new (class Point {
    x = 1;
  })(),
  parsed: JSON.parse('{"__proto__": 1}'),
  boxed: Object('text'),
};
original.self = original;
const copy = structuredClone(original);
console.dir(copy, { depth: 4 });
console.log(copy.views[0].buffer === copy.views[1].buffer, copy.views[0].buffer === buffer);

const error = structuredClone(Object.assign(new RangeError('far', { cause: 1 }), { dropped: true }));
console.log(error instanceof RangeError, error.message, error.cause, error.dropped);
console.log(structuredClone(buffer, { transfer: [buffer] }).byteLength, buffer.byteLength);

for (const value of [() => 1, Symbol('s'), new WeakMap(), Promise.resolve(), buffer, new URL('a:b'), new Headers()]) {
  try {
    console.log(structuredClone(value));
  } catch (failure) {
    console.log(failure.name, failure.message);
  }
}
