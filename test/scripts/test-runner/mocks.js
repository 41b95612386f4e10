const { mock } = require('node:test');

const add = mock.fn(
  (a, b) => a + b,
  (a, b) => a * b,
  { times: 2 },
);
add.mock.mockImplementationOnce(() => 'once', 1);
console.log(
  add(2, 5),
  add(2, 5),
  add(2, 5),
  add.mock.callCount(),
  add.mock.calls.map((call) => [call.arguments, call.result]),
);
const counter = {
  value: 1,
  next() {
    return ++this.value;
  },
  get double() {
    return this.value * 2;
  },
};
mock.method(counter, 'next');
mock.getter(counter, 'double', () => 0);
console.log(counter.next(), counter.next.mock.calls[0].this === counter, counter.double);
const value = mock.property(counter, 'value', 50);
console.log(counter.value, value.mock.accessCount());
mock.restoreAll();
console.log(counter.next.mock, counter.double);
