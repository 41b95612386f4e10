import { importInTree, print, requireInTree, show, write } from './fixtures/tree.js';

const store = 'node_modules/.pnpm';
write({
  [`${store}/a@1/node_modules/a/index.js`]: 'exports.b = require("b"); exports.file = __filename;',
  [`${store}/a@1/node_modules/b`]: '->../../b@2/node_modules/b',
  [`${store}/b@2/node_modules/b/package.json`]: { type: 'module', exports: './b.js' },
  [`${store}/b@2/node_modules/b/b.js`]: 'export const file = import.meta.filename;',
  'node_modules/a': '->.pnpm/a@1/node_modules/a',
  'link.js': '->node_modules/a/index.js',
  'loop.js': '->loop.js',
});
await show('require', () => requireInTree('a'));
print((await importInTree('a')).default === requireInTree('./link.js'));
await show('not a direct dependency', () => importInTree('b'));
await show('loop', () => requireInTree('./loop.js'));
