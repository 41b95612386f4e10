import { importInTree, requireInTree, show, write } from './fixtures/tree.js';

write({
  'node_modules/dual/package.json': {
    exports: {
      '.': { browser: './no.js', import: './esm.mjs', require: './cjs.js' },
      './nested': { node: { 'module-sync': './esm.mjs' }, default: './cjs.js' },
      './fallback': ['not-relative', { browser: './no.js' }, './cjs.js'],
      './closed': null,
      './browser': { browser: './cjs.js' },
      './gone': './gone.js',
      './out': '../other.js',
    },
  },
  'node_modules/dual/esm.mjs': 'export const kind = "esm";',
  'node_modules/dual/cjs.js': 'exports.kind = "cjs";',
  'node_modules/mixed/package.json': { exports: { '.': './a.js', node: './a.js' } },
});
const subpaths = ['', '/nested', '/fallback', '/closed', '/browser', '/gone', '/out', '/cjs.js', '/package.json'];
for (const name of [...subpaths.map((subpath) => `dual${subpath}`), 'mixed']) {
  await show(`require ${name}`, () => requireInTree(name).kind);
  await show(`import ${name}`, async () => (await importInTree(name)).kind);
}
