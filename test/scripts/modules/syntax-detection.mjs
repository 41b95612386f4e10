import { importInTree, print, show, write } from './fixtures/tree.js';

// The warning names the folder, which differs in each run.
process.removeAllListeners('warning').on('warning', ({ message }) => process.on('exit', () => print(message)));

write({
  'export.js': 'export const kind = typeof require;',
  'meta.js': 'globalThis.seen = typeof import.meta;',
  'await.js': 'await 0; globalThis.seen = typeof module;',
  'redeclare.js': 'const require = 1; globalThis.seen = typeof module;',
  'dynamic.js': 'import("node:os"); globalThis.seen = typeof module;',
  bare: 'export default "no extension";',
  'cjs/package.json': { type: 'commonjs' },
  'cjs/a.js': 'export default 1;',
  'esm/package.json': { type: 'module' },
  'esm/a.js': 'module.exports = 1;',
  'esm/a.cjs': 'module.exports = 1;',
  'closes-wrapper.cjs': '}); (function () { globalThis.seen = "escaped";',
});
for (const name of [
  'export.js',
  'meta.js',
  'await.js',
  'redeclare.js',
  'dynamic.js',
  'bare',
  'cjs/a.js',
  'esm/a.js',
  'esm/a.cjs',
  'closes-wrapper.cjs',
]) {
  globalThis.seen = undefined;
  await show(name, async () => [Object.keys(await importInTree(`./${name}`)), seen]);
}
await importInTree('./esm/a.js').catch((error) => print(error.message));
