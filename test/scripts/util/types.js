const { types } = require('node:util');

const values = [
  new Date(),
  /a/,
  new Map().keys(),
  new Proxy({}, {}),
  Promise.resolve(),
  Object(1n),
  async () => {},
  function* () {},
  new Uint8Array(),
];
values.push(
  new DataView(new ArrayBuffer(0)),
  new SharedArrayBuffer(0),
  new RangeError(),
  Object.create(Map.prototype),
  new WeakSet(),
);
for (const value of values)
  console.log(
    Object.keys(types)
      .filter((name) => types[name](value))
      .sort()
      .join(' '),
  );
