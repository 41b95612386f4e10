import { requireInTree, resolveInTree, show, write } from './fixtures/tree.js';

write({
  'node_modules/@s/p/package.json': {
    exports: { './*': './all/*.js', './x/*': './x/*/*.js', './x/*.css': './css/*.js', './x/private/*': null },
  },
  'node_modules/@s/p/all/a/b.js': '',
  'node_modules/@s/p/all/a b.js': '',
  'node_modules/@s/p/x/k/k.js': '',
  'node_modules/@s/p/css/k.js': '',
});
for (const subpath of ['a/b', 'a b', 'a%20b', 'x/k', 'x/k.css', 'x/private/k', 'a/../a/b', 'a%2fb', 'node_modules/q']) {
  await show(`require ${subpath}`, () => requireInTree.resolve(`@s/p/${subpath}`));
  await show(`import ${subpath}`, () => resolveInTree(`@s/p/${subpath}`));
}
