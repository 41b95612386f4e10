import { importInTree, print, requireInTree, show, write } from './fixtures/tree.js';

write({
  'plain.cjs': 'exports.a = 1; module.exports.b = 2; exports["c d"] = 3; setImmediate(() => { exports.a = 9; });',
  'literal.cjs': 'const a = 1; module.exports = { a, b: a, ...require("./plain.cjs") };',
  'again.cjs': 'module.exports = require("./plain.cjs");',
  'compiled.cjs': 'Object.defineProperty(exports, "__esModule", { value: true }); exports.default = "inner";',
  'null.cjs': 'module.exports = null;',
  'proto.cjs': 'exports.__proto__ = { x: 1 }; exports.toString = 1;',
  'parent.cjs': 'exports.facts = [module.parent, require.main, this === exports];',
});
for (const name of ['plain', 'literal', 'again', 'compiled', 'null', 'proto', 'parent']) {
  await show(name, async () => JSON.stringify(await importInTree(`./${name}.cjs`)));
}
print((await importInTree('./plain.cjs')).default === requireInTree('./plain.cjs'));
