// Each error is on the line that Node gives. An innocent statement comes before each.
const vm = require('node:vm');

const SETUP = `const none = undefined, nil = null, frozen = Object.freeze({ a: 1 }), rows = [], key = 'total', id = (x) => x;
String(1);
`;
function failure(code) {
  try {
    vm.runInThisContext(`(() => {'use strict';\n${SETUP}\n${code}\n})()`, {
      filename: 'input.js',
      lineOffset: -4,
      displayErrors: false,
    });
  } catch ({ stack, message }) {
    return {
      lines: stack
        .match(/(?<=input\.js:)\d+/g)
        .slice(0, -1)
        .join(),
      message,
    };
  }
}

for (const code of [
  'const { name } = none;',
  'const { name } = nil;',
  'const {\n  a,\n  b,\n} = nil;',
  'const {} = none;',
  'const { a: { b } } = {};',
  'const { a: { b } } = { a: null };',
  'const { [key]: a } = none;',
  'const { ...rest } = nil;',
  "const { 'a-b': c } = none;",
  'const { a = 1 } = id();',
  'let a;\n({ a } = nil);',
  'const { a } = frozen.b;',
  'function f({ a }) {}\nf();',
  'function f(x,\n  { a }) {}\nf(1, null);',
  '[1].map((x, y, z, { a }) => a);',
  'const [first] = none;',
  'const [first] = nil;',
  'const [first] = frozen;',
  'const [first] = id(1);',
  'let a;\n[a] = none;',
  'function f([a]) {}\nf();',
  'const { a: { b } = nil } = {};',
  'for (const a of none);',
  'for (const a of\n  frozen);',
  'for (const a of 5);',
  'for (const a of id(1));',
  '[...none];',
  '[1,\n  ...frozen];',
  'rows[1][key];',
  'rows[1][0];',
  'nil[key]();',
  'nil[Symbol.iterator];',
  'rows[1][key] = 1;',
  'rows[1][key]++;',
  'rows[1][key] += 1;',
  'nil[{}];',
  'nil[1.5];',
  'delete nil[key];',
  'delete nil.a;',
  'none.a = 1;',
  'none.a =\n  id(1);',
  'none[key] =\n  id(1);',
  'frozen.a =\n  id(1);',
  'frozen.b = id(\n1);',
  'key =\n  id(1);',
  'key++;',
  'missing =\n  id(1);',
  'frozen.a +=\n  id(1);',
  'frozen.a &&=\n  id(1);',
  'const a = missing;',
  'const a = b;\nlet b;',
  'const o = {\n  a: missing,\n};',
  'const o = {\n  missing,\n};',
  'const a = `${\n  Symbol()}`;',
  'const a = 1n +\n  id(1);',
  'const a = +1n;',
  'const a = -Symbol.iterator;',
  'class A extends Object {\n  constructor() {\n    id(1);\n    const a = this;\n  }\n}\nnew A();',
  'const a = new rows;',
  'const a = nil`x`;',
  'const o = { [Object.create(null)]: 1 };',
  'for (let i = 0; i < 2; i = nil.a) {\n  id(1);\n}',
  'let n = 0;\nfor (const a of { [Symbol.iterator]: () => ({ next() { if (n++) throw new Error("x"); return {} } }) }) {\n  id(1);\n}',
  'const a = nil\n  .b\n  .c;',
  'const a = frozen\n  .b()\n  .c;',
  'switch (1) {\n  case missing:\n}',
  'return id(\n  1,\n).a.b;',
  'const a = () =>\n  nil.a;\na();',
  'throw new Error("x");',
])
  console.log(JSON.stringify(code), ...Object.values(failure(code)));

// The words of these differ.
for (const code of [
  'for (const { a } of [nil]);',
  'try { throw nil } catch ({ a }) {}',
  'const [[a]] = [1];',
  'for (const [a] of [1]);',
  'const { a: [b] } = {};',
  'id(...none);',
  '[...5];',
  'const a = key in\n  5;',
  'class A extends frozen {}',
  'class A extends\n  rows.length {}',
  'function* g() {\n  id(1);\n  yield* 5;\n}\ng().next();',
  'for (const a of { [Symbol.iterator]: () => ({ next: () => 1 }) }) {\n  id(1);\n}',
])
  console.log(JSON.stringify(code), failure(code).lines);
