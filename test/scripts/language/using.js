const resource = (name, fails) => ({
  [Symbol.dispose]() {
    console.log('dispose', name);
    if (fails) throw new Error(name);
  },
});
using outermost = resource('the module');

function returns() {
  'use strict';
  using a = resource('a'),
    nothing = null,
    b = resource('b');
  return [hoisted(), this];
  function hoisted() {
    return typeof a;
  }
}
console.log(returns());

try {
  using a = resource('first', true);
  using b = resource('second', true);
  throw new Error('body');
} catch (error) {
  console.log(error.name, error.error.message, error.suppressed.error.message, error.suppressed.suppressed.message);
}

for (const value of [1, {}, { [Symbol.dispose]: 1 }]) {
  try {
    using before = resource('before');
    using bad = value;
  } catch (error) {
    console.log(error.name, error.message);
  }
}

outer: for (using item of [resource(1), resource(2), resource(3)]) for (;;) continue outer;
let turns = 0;
again: for (using held = resource('loop'); turns < 2; turns++) {
  console.log('turn', turns);
  continue again;
}

function* generate() {
  using held = resource('generator');
  yield 1;
}
for (const _ of generate()) break;

class Holder {
  static {
    using held = resource('static');
  }
}

{
  Function.prototype[Symbol.dispose] = function () {
    console.log('dispose', this.name);
  };
  using named = () => {};
  try {
    named = 1;
  } catch (error) {
    console.log(error.name);
  }
}

const using = [5];
console.log(using[0], /:(\d+:\d+)\)?$/m.exec(new Error().stack)[1]);
const vm = require('node:vm');
console.log(vm.runInNewContext('{ using a = resource("context"); 7 }', { resource }));
for (const code of [
  '{ using a = null; let a; }',
  '{ using a; }',
  '{ using a = null;\n1 +* 2 }',
  'if (1) using a = null',
]) {
  try {
    vm.runInThisContext(code);
  } catch (error) {
    console.log(error.name);
  }
}
