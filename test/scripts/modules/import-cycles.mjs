import { importInTree, show, write } from './fixtures/tree.js';

write({
  'a.mjs':
    'import { b, peek } from "./b.mjs"; export let a = 1; export function hoisted() { return "up"; } a++; export const seen = [b, peek()];',
  'b.mjs':
    'import { a, hoisted } from "./a.mjs"; export const b = hoisted(); export const peek = () => a; try { a; } catch (error) { console.log(error.name); }',
  'x.mjs': 'export const same = 1, onlyX = 1; export default 1;',
  'y.mjs': 'export const same = 2; const v = 3; export { v as "a name" };',
  'stars.mjs':
    'export * from "./x.mjs"; export * from "./y.mjs"; export * as ns from "./x.mjs"; export * from "./stars.mjs";',
  'self.mjs': 'export const again = import("./self.mjs"); export const v = 1;',
});
await show('cycle', async () => (await importInTree('./a.mjs')).seen);
await show('stars', () => importInTree('./stars.mjs'));
await show('self', async () => (await (await importInTree('./self.mjs')).again).v);
