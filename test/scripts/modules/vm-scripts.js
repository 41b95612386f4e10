const vm = require('node:vm');

const local = 1;
console.log(vm.runInThisContext('var shared = typeof local; shared'), globalThis.shared, local);
const add = vm.compileFunction('return a + b + extra', ['a', 'b'], { contextExtensions: [{ extra: 10 }] });
console.log(add(1, 2), `${add}`);
const where = vm.runInThisContext('\nconst made = new Error();\nmade.stack', {
  filename: 'virtual.js',
  lineOffset: 10,
});
console.log(where.split('\n')[1], vm.runInNewContext('new Error().stack').split('\n')[1]);
try {
  vm.runInNewContext('for (;;);', {}, { timeout: 20 });
} catch (error) {
  console.log(error.code, error.message);
}
try {
  vm.runInContext('eval("1")', vm.createContext({}, { codeGeneration: { strings: false } }));
} catch (error) {
  console.log(error.name);
}
const ordered = { seen: [] };
vm.runInNewContext('Promise.resolve().then(() => seen.push(1))', ordered, { microtaskMode: 'afterEvaluate' });
console.log(ordered.seen);
vm.runInThisContext('import("node:os")').catch((error) => console.log(error.code));
