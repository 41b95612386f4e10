const { stripTypeScriptTypes } = require('node:module');

process.removeAllListeners('warning');
for (const code of [
  'const x = 3; x as number ** 2',
  '1 + (2 satisfies number ** 3 ** 2)',
  'let n = 0; type: for (;;) module: for (;;) { if (n++) break type; continue module; } n',
  'declare: { break declare; } 1',
  'let n = 0; for (;;) { n++; break\nn++ } n',
]) {
  console.log(require('node:vm').runInNewContext(stripTypeScriptTypes(code)));
}
console.log(stripTypeScriptTypes('import { type "a b" as c, d } from "x"'));
