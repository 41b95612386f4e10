import { importInTree, print, show, write } from './fixtures/tree.js';

write({ 'a dir é/m#.mjs': 'export default import.meta;', 'node_modules/p/index.js': '' });
const { default: meta } = await importInTree('./a%20dir%20%C3%A9/m%23.mjs?x=1#y');
print(meta);
print(import.meta.main, Object.getPrototypeOf(meta));
for (const specifier of ['./missing.js', '../', 'p', 'fs', 'node:nope', 'https://localhost/a/../b', 'nope']) {
  await show(specifier, () => meta.resolve(specifier));
}
