const attempt = require('../util/fixtures/attempt');

const bytes = Buffer.from('one two one');
console.log(
  bytes.indexOf('one', 1),
  bytes.lastIndexOf('o'),
  bytes.indexOf('o', -Infinity),
  bytes.includes(Buffer.from('two')),
  bytes.compare(bytes, 0, 3, 8),
);
console.log(
  Buffer.alloc(5, 'ab'),
  Buffer.concat([bytes, bytes], 4),
  Buffer.from([1, 2, 3, 4]).swap16(),
  JSON.stringify(bytes.subarray(-2)),
);
const numbers = Buffer.alloc(8);
numbers.writeDoubleBE(-1.5);
console.log(
  numbers,
  numbers.readInt16BE(0),
  numbers.readUIntLE(0, 3),
  numbers.readBigInt64BE(),
  numbers.write('€€€'),
  numbers.readFloatLE(4),
);
attempt(() => numbers.readUInt32LE(6));
attempt(() => numbers.writeInt8(200));
attempt(() => Buffer.from(1));
attempt(() => bytes.toString('utf7'));
