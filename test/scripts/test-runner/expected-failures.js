require('./fixtures/steady');
const { before, describe, it } = require('node:test');

it('fails as expected', { expectFailure: /known/ }, () => {
  throw new Error('known fault');
});
it.expectFailure('passes after all', () => {});
describe('concurrent', { concurrency: 2 }, () => {
  const { promise, resolve } = Promise.withResolvers();
  it('waits for the next', () => promise);
  it('releases it', () => resolve());
});
describe('broken hook', () => {
  before(() => Promise.reject(new Error('no set-up')));
  it('cannot run');
});
