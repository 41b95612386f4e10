import { importInTree, print, requireInTree, show, write } from './fixtures/tree.js';

write({
  'named.mjs': 'export const a = 1;',
  'default.mjs': 'export default 1; export let live = 1; export const bump = () => live++;',
  'replace.mjs': 'const f = () => 1; export { f as "module.exports" };',
  'await.mjs': 'await 0;',
  'above-await.mjs': 'import "./await.mjs";',
  'cycle.mjs': 'import "./cycle.cjs";',
  'cycle.cjs': 'require("./cycle.mjs");',
  'outer.mjs': 'export { default } from "./middle.cjs";',
  'middle.cjs': 'module.exports = require("./inner.mjs").v;',
  'inner.mjs': 'export { a as v } from "./named.mjs";',
  'siblings.mjs': 'import first from "./first.cjs"; import { n } from "./second.mjs"; export const sum = first + n;',
  'first.cjs': 'module.exports = require("./second.mjs").n;',
  'second.mjs': 'export const n = 21;',
});
for (const name of ['named', 'default', 'replace', 'outer', 'siblings'])
  await show(name, () => requireInTree(`./${name}.mjs`));
for (const name of ['await', 'above-await', 'cycle']) {
  await show(name, () => {
    try {
      requireInTree(`./${name}.mjs`);
    } catch (error) {
      return error.code;
    }
  });
}
const loaded = requireInTree('./default.mjs');
loaded.bump();
print(loaded.live, requireInTree('./named.mjs') === (await importInTree('./named.mjs')));
await show('import after require failed', () => importInTree('./above-await.mjs'));
