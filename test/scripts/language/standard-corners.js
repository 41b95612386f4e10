// Corners of the built-ins that `lib` adds to the language.
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};

const reads = [];
const options = new Proxy(
  { maximumFractionDigits: { valueOf: () => 1 } },
  { get: (target, name) => (reads.push(name), target[name]) },
);
console.log(new Intl.NumberFormat('en', options).format(new Number(1.25)), reads.slice(0, 4));
console.log(new Intl.DateTimeFormat('en', Object.create({ year: 'numeric', timeZone: 'UTC' })).format(0));
const heir = Intl.NumberFormat.call(Object.create(Intl.NumberFormat.prototype), 'de');
console.log(
  heir.format(1234.5),
  heir.format.length,
  attempt(() => new Intl.ListFormat('en', 'long')),
);

const shrinking = new Int32Array(new ArrayBuffer(8, { maxByteLength: 8 }), 0, 2);
console.log(
  Atomics.add.name,
  attempt(() => Atomics.store(shrinking, 1, { valueOf: () => shrinking.buffer.resize(0) })),
);
console.log(
  attempt(() => shrinking.toLocaleString()),
  Uint16Array.of(1000, 2).toLocaleString('en'),
  [1000, 2].toLocaleString('en', {}, 0),
);

const outer = [];
console.log(
  attempt(() => {
    for (using outer of outer);
  }),
);

class Frozen {
  constructor() {
    Object.freeze(this);
  }
}
function* endless() {
  try {
    for (;;) yield 1;
  } finally {
    console.log('closed');
  }
}
Array.fromAsync.call(Frozen, endless()).catch((error) => console.log(error.name));
