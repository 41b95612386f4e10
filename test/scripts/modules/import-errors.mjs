import { importInTree, show, write } from './fixtures/tree.js';

write({
  'dir/index.js': '',
  'plain.js': '',
  'style.css': '',
  'data.json': '{}',
  'broken/package.json': '{ nope',
  'broken/a.js': '',
  'syntax.mjs': 'export const = 1;',
  'node_modules/nomain/package.json': {},
});
const specifiers = [
  './nope.js',
  './plain',
  './dir',
  'nope',
  '@scope',
  'nomain',
  'node:nope',
  './style.css',
  './data.json',
];
for (const specifier of [...specifiers, './broken/a.js', './syntax.mjs', 'https://localhost/a.js', './a%2Fb.js', '']) {
  await show(specifier, () => importInTree(specifier));
}
await show('not JSON', () => importInTree('./plain.js', { with: { type: 'json' } }));
await show('unknown type', () => importInTree('./plain.js', { with: { type: 'css' } }));
await show('unknown key', () => importInTree('./plain.js', { with: { mode: 'x' } }));
