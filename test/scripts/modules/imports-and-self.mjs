import { importInTree, requireInTree, resolveInTree, show, write } from './fixtures/tree.js';

write({
  'package.json': {
    name: 'app',
    exports: { './util': './lib/util.js' },
    imports: { '#util': './lib/util.js', '#lib/*': './lib/*.js', '#dep': 'dep', '#bad': '../x.js', '#os': 'os' },
  },
  'lib/util.js': 'exports.name = "util";',
  'node_modules/dep/index.js': 'exports.name = "dep";',
});
for (const name of ['#util', '#lib/util', '#dep', '#bad', '#none', '#', '#/a', 'app/util', 'app/other']) {
  await show(`require ${name}`, () => requireInTree(name).name);
  await show(`import ${name}`, async () => (await importInTree(name)).name);
}
await show('builtin', () => resolveInTree('#os'));
