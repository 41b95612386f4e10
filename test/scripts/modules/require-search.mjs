import { print, requireInTree, root, show, write } from './fixtures/tree.js';

write({
  'a.js': '',
  'a.json': '1',
  'a/index.js': '',
  'b/index.json': '1',
  'c/package.json': { main: 'lib' },
  'c/lib/index.js': '',
  'd/package.json': { main: 'gone' },
  'e/package.json': '\ufeff{"main": "m"}',
  'e/m.js': '',
  'f/package.json': '',
  'f/index.js': '',
  'g/package.json': '[]',
  'g/index.js': '',
  'deep/node_modules/p.js': '',
});
for (const request of [
  './a',
  './a/',
  './a/.',
  './b',
  './c',
  './d',
  './e',
  './f',
  './g',
  './a.js/',
  'p',
  'node:fs',
  'fs',
]) {
  await show(request, () => requireInTree.resolve(request));
}
await show('paths', () => requireInTree.resolve('p', { paths: [`${root}/deep/er`] }));
print(requireInTree.resolve.paths('./a'), requireInTree.resolve.paths('fs'), requireInTree.resolve.paths('p')[0]);
await show('before it exists', () => requireInTree('./later'));
write({ 'later.js': 'module.exports = "here";' });
await show('after', () => requireInTree('./later'));
