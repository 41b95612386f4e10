const assert = require('node:assert');
const attempt = require('../util/fixtures/attempt');

attempt(() => assert.ok(1 > 2));
attempt(() => assert.strictEqual(1, '1'));
attempt(() => assert.strictEqual('the quick brown fox', 'the quick brawn fox'));
attempt(() => assert.deepStrictEqual({ a: [1, 2, 3], b: new Set([1]) }, { a: [1, 4, 3], b: new Set([1]), c: null }));
attempt(() => assert.notDeepStrictEqual([1], [1]));
attempt(() => assert.deepEqual({ a: 1 }, { a: 2 }));
attempt(() => assert.match('abc', /x/));
attempt(() => assert.ifError(new Error('passed on')));
attempt(() => assert.partialDeepStrictEqual({ a: 1, b: 2 }, { b: 3 }));
attempt(() => assert.deepStrictEqual(new URL('http://a'), new URL('http://b')));
