import { registerHooks } from 'node:module';
import { importInTree, requireInTree, show, write } from './fixtures/tree.js';

write({ 'a.mjs': 'export default "PLACE";', 'b.cjs': 'exports.v = "PLACE";', 'c.cjs': 'exports.v = "PLACE";' });
const hooks = registerHooks({
  resolve: (specifier, context, next) =>
    specifier === 'virtual' ? { url: 'virtual:x', shortCircuit: true } : next(specifier, context),
  load(url, context, next) {
    if (url === 'virtual:x') return { format: 'module', source: 'export default 7', shortCircuit: true };
    const result = next(url, context);
    return result.source ? { ...result, source: `${result.source}`.replace('PLACE', 'changed') } : result;
  },
});
await show('virtual', () => importInTree('virtual'));
await show('import', () => importInTree('./a.mjs'));
await show('require', () => requireInTree('./b.cjs'));
await show('builtin', async () => (await importInTree('node:path')).sep + requireInTree('path').sep);
hooks.deregister();
await show('afterwards', () => requireInTree('./c.cjs'));
