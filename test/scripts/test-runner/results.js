require('./fixtures/steady');
const { describe, it, test } = require('node:test');

test('passes', (t) => t.diagnostic('a note'));
test('with a callback', (_, done) => setImmediate(done));
test('parent', async (t) => {
  await t.test('child passes');
  await t.test('child fails', () => Promise.reject(new Error('no')));
});
describe('suite', () => {
  it.skip('skipped');
  it('later', { todo: 'some day' });
  it('planned', (t) => {
    t.plan(2);
    t.assert.ok(true);
  });
});
test('slow', { timeout: 1 }, () => new Promise((resolve) => setTimeout(resolve, 30)));
test('throws later', () =>
  new Promise((resolve) =>
    setTimeout(() => {
      setImmediate(resolve);
      throw new Error('stray');
    }, 1),
  ));
