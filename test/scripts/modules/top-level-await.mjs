import { importInTree, print, write } from './fixtures/tree.js';

write({
  'slow.mjs': 'console.log("slow starts"); await new Promise((go) => setTimeout(go, 5)); console.log("slow ends");',
  'quick.mjs': 'console.log("quick starts"); await 0; console.log("quick ends");',
  'sync.cjs': 'console.log("sync");',
  'both.mjs': 'import "./slow.mjs"; import "./quick.mjs"; import "./sync.cjs"; console.log("both");',
});
const [first, second] = await Promise.all([importInTree('./both.mjs'), importInTree('./both.mjs')]);
print(first === second);
await new Promise(() => {});
