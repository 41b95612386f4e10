/** The compiler from bytecode to wasm, as `runtime/engine/tiering.ts` loads it. `docs/compiler.md` describes it. */
export { type Lessons, learn, teach } from './lessons.ts';
export { compileDue, compileTogether, type Workshop, warmUp } from './tiers.ts';
