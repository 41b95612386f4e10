const assert = require('node:assert');
const Mocha = require('mocha');

const mocha = new Mocha({ reporter: function Quiet() {}, timeout: 10_000 });
const suite = Mocha.Suite.create(mocha.suite, 'sums');
const tests = {
  adds: () => assert.equal(1 + 1, 2),
  waits: (done) => setTimeout(done, 1),
  differs: async () => assert.deepStrictEqual({ a: 1 }, { a: 2 }),
  'throws later': (_done) => setImmediate(() => assert.fail('uncaught')),
};
for (const [title, body] of Object.entries(tests)) suite.addTest(new Mocha.Test(title, body));
mocha
  .run(console.log)
  .on('test end', (test) => console.log(test.fullTitle(), test.state))
  .on('fail', (_, error) => console.log(error.message));
