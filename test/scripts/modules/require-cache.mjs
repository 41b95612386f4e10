import { print, requireInTree, root, show, write } from './fixtures/tree.js';

write({
  'a.js': 'exports.early = 1; exports.b = require("./b"); exports.late = 2;',
  'b.js': 'exports.sawOfA = Object.keys(require("./a"));',
  'count.js': 'module.exports = globalThis.count = (globalThis.count ?? 0) + 1; return; module.exports = 0;',
  'notes.txt': 'text',
});
await show('cycle', () => requireInTree('./a'));
const { id, loaded, children } = requireInTree.cache[`${root}/a.js`];
print(
  id,
  loaded,
  children.map((child) => child.filename),
);
print(requireInTree('./count'), requireInTree('./count'));
delete requireInTree.cache[`${root}/count.js`];
print(requireInTree('./count'));
requireInTree.extensions['.txt'] = (module, file) => module._compile('module.exports = __filename;', file);
print(requireInTree('./notes'));
