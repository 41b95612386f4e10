const vm = require('node:vm');

const context = vm.createContext({ count: 1, log: console.log });
vm.runInContext('count++; var added = [1]; let lexical = 2; function twice(n) { return n * 2; } implicit = 3', context);
console.log(context, vm.isContext(context), context.added instanceof Array, Array.isArray(context.added));
console.log(vm.runInContext('[twice(lexical), typeof process, typeof missing, this === globalThis].join()', context));
context.count = 10;
console.log(new vm.Script('count += 1').runInContext(context), context.twice(4));
for (const code of ['missing', '"use strict"; undeclared = 1', 'let lexical', 'null.a']) {
  try {
    vm.runInContext(code, context);
  } catch (error) {
    console.log(error.name, error instanceof Error);
  }
}
vm.runInContext('Array.prototype.extra = 1; Promise.resolve().then(() => log("job", count))', context);
console.log([].extra, vm.runInNewContext('[].extra'));
