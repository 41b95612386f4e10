const assert = require('node:assert');
const attempt = require('../util/fixtures/attempt');

const fail = () => {
  throw Object.assign(new RangeError('too far'), { code: 'FAR' });
};
for (const expected of [
  RangeError,
  TypeError,
  /far/,
  /near/,
  { code: 'FAR', message: /too/ },
  { code: 'NEAR' },
  () => 1,
])
  attempt(() => assert.throws(fail, expected));
attempt(() => assert.throws(() => {}, TypeError));
attempt(() => assert.doesNotThrow(fail));
assert.rejects(async () => {}).catch((error) => console.log(error.message));
