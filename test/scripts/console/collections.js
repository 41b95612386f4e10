const map = new Map([
  ['a', { b: 1 }],
  [{ c: 2 }, [3]],
]);
const set = new Set([1, 'two', [3]]);
console.log(map, set, new Map(), new WeakSet(), new WeakMap());
console.log(map.keys(), map.entries(), set.values(), set.entries());
console.log(
  new Uint8Array(3),
  new Float64Array([0.5, -0]),
  new BigInt64Array(1),
  new ArrayBuffer(2),
  new DataView(new ArrayBuffer(1)),
);
console.log(
  Object.assign(new Array(5), { 1: 'x', extra: true }),
  Array.from({ length: 120 }, (_, index) => index * 7),
);
console.log(
  'abcdefghijklmnopqrstuvwxyz'.split(''),
  Array.from({ length: 9 }, (_, index) => '語'.repeat(index)),
);
console.log(
  { a: { b: { c: { d: 1 }, e: [1], f: new Map([[1, 2]]) } } },
  ['line one\n'.repeat(12)],
  Buffer.alloc(60, 1),
);
