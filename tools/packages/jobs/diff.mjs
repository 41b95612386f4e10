import { applyPatch, createPatch, diffWords } from 'diff';

const before = Array.from({ length: 3000 }, (_, line) => `line ${line}\n`).join('');
const after = before.replace(/line \d*77\n/g, 'changed\n');
const patch = createPatch('file', before, after);
console.log(patch.slice(0, 300), applyPatch(before, patch) === after, diffWords('a quick fox', 'a slow fox'));
