import { importInTree, print, requireInTree, show, write } from './fixtures/tree.js';

globalThis.runs = [];
write({
  'throws.mjs': 'runs.push("esm"); throw Object.assign(new Error("boom"), { code: "MINE" });',
  'throws.cjs': 'runs.push("cjs"); throw Object.assign(new Error("boom"), { code: "MINE" });',
  'user.mjs': 'import "./throws.mjs"; runs.push("user");',
  'late.mjs': 'await 0; throw Object.assign(new Error("late"), { code: "MINE" });',
  'lib.mjs': 'export const a = 1; runs.push("lib");',
  'lib.cjs': 'module.exports = Object.fromEntries([["a", 1]]);',
  'wrong.mjs': 'import { b } from "./lib.mjs";',
  'wrong-cjs.mjs': 'import { a } from "./lib.cjs";',
  'wrong-builtin.mjs': 'import { nope } from "node:path";',
  'wrong-again.mjs': 'export { b } from "./lib.mjs";',
  'rejects.mjs': 'const error = new Error("x"); Promise.reject(error).catch(() => {}); throw error;',
});
for (const name of ['throws.mjs', 'throws.mjs', 'user.mjs', 'throws.cjs', 'throws.cjs', 'late.mjs', 'rejects.mjs']) {
  await show(name, () => importInTree(`./${name}`));
}
for (const name of ['wrong', 'wrong', 'wrong-cjs', 'wrong-builtin', 'wrong-again']) {
  await importInTree(`./${name}.mjs`).catch((error) => print(error.name, error.message));
}
await show('still usable', () => importInTree('./lib.mjs'));
await show('require', () => requireInTree('./throws.mjs'));
print(runs);
