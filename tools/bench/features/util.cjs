const assert = require('node:assert');
const { inspect } = require('node:util');

const recordsOf = (count) =>
  Array.from({ length: count }, (_, id) => ({ id, name: `item ${id}`, tags: ['a', 'b'], place: { x: id / 2, y: 1 } }));

module.exports = {
  'UTF-8 and base64, both ways (MB)': {
    size: 10,
    setUp: (megabytes) => 'plain words, é € '.repeat((megabytes << 20) / 20),
    run: (_, text) => Buffer.from(Buffer.from(text).toString('base64'), 'base64').toString(),
  },
  'small Buffers': {
    size: 10_000,
    run(count) {
      for (let index = 0; index < count; index++) {
        const header = Buffer.alloc(4);
        header.writeUInt32BE(index);
        Buffer.concat([header, Buffer.from(`message ${index}`)]).toString('utf8', 4);
      }
    },
  },
  'inspect records': { size: 1500, setUp: recordsOf, run: (_, records) => records.map((record) => inspect(record)) },
  'deepStrictEqual of records': {
    size: 5000,
    setUp: (count) => [recordsOf(count), recordsOf(count)],
    run: (_, [actual, expected]) => assert.deepStrictEqual(actual, expected),
  },
  'URLs with queries': {
    size: 5000,
    run(count) {
      for (let index = 0; index < count; index++) {
        const url = new URL(`/items/${index}?sort=name&q=a+b`, 'https://example.com');
        url.searchParams.set('page', url.searchParams.get('q'));
        url.toString();
      }
    },
  },
  'Intl: format and sort': {
    size: 5000,
    run(count) {
      const { format } = new Intl.NumberFormat('de');
      Array.from({ length: count }, (_, index) => format((index * 7919) % count)).sort((a, b) =>
        a.localeCompare(b, 'de'),
      );
    },
  },
};
