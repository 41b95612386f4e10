const { runInNewContext } = require('node:vm');

const sources = [
  '/(a)/.test("a") && RegExp.$1',
  '(1234.5).toLocaleString("de")',
  'Date.parse("May 1, 2020 UTC")',
  'typeof Symbol.dispose',
  'a = [1]; a.push(a); a.join()',
];
for (const source of sources) console.log(runInNewContext(source));
