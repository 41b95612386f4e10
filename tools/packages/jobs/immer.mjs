import { applyPatches, enableMapSet, enablePatches, produceWithPatches } from 'immer';

enableMapSet();
enablePatches();
const base = { todos: [{ done: false }], tags: new Map([['a', new Set([1])]]), other: {} };
const [next, patches, inverse] = produceWithPatches(base, (draft) => {
  draft.todos[0].done = true;
  draft.todos.push({ done: false });
  draft.tags.get('a').add(2);
});
console.log(next, patches, applyPatches(next, inverse), next.other === base.other, Object.isFrozen(next.todos));
