require('./fixtures/steady');
const { after, afterEach, before, beforeEach, describe, it } = require('node:test');

const order = [];
const note = (label) => (t) => void order.push(`${label} ${t.name}`);
before(note('before'));
after(note('after'));
beforeEach(note('outer beforeEach'));
afterEach(note('outer afterEach'));
describe('suite', () => {
  before(note('before'));
  after(note('after'));
  beforeEach(note('beforeEach'));
  afterEach(note('afterEach'));
  it('one', (t) => {
    t.after(note('own after'));
    order.push(t.fullName);
  });
  it('two', note('body'));
});
process.on('exit', () => console.log(order));
