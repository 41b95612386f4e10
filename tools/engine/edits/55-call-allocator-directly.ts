/**
 * The engine calls its allocator through pointers that never change, and in wasm such a call is checked each time.
 *
 * In C: `rt->mf.js_malloc(&rt->malloc_state, …)` is `js_def_malloc(…)`, and likewise for the other two.
 */
import { endOfExpression } from '../pattern.ts';
import type { WatModule } from '../wat.ts';

/** By the type of the call, and the offset in the runtime that its pointer is loaded from. */
const ALLOCATOR: Record<string, string> = {
  '$iii ': 'js_def_malloc',
  '$vii offset=4 ': 'js_def_free',
  '$iiii offset=8 ': 'js_def_realloc',
};

export const test = ['test/engine/shape.test.js', 'the allocator is called directly'];

export function apply(module: WatModule): void {
  module.editAll((body) => {
    let result = body;
    for (const { 0: opening, 1: type, index } of [...body.matchAll(/\(call_indirect \(type (\S+)\) /g)].reverse()) {
      const end = endOfExpression(result, index);
      const call = result.slice(index + opening.length, end - 1);
      const [, args, offset = '', runtime] = /^(.*) \(i32\.load (offset=\d+ )?\(local\.get (\S+)\)\)$/.exec(call) ?? [];
      // Its first argument is its state, which is 16 bytes into the same runtime.
      const first = call.slice(0, endOfExpression(call, 0));
      const hasState =
        /^(?:\(local\.tee \S+ )?\(i32\.add \(local\.(?:get|tee) (\$\w+).* \(i32\.const 16\)\)+$/.exec(first)?.[1] ===
        runtime;
      const callee = ALLOCATOR[`${type} ${offset}`];
      if (runtime !== undefined && hasState && callee !== undefined) {
        result = `${result.slice(0, index)}(call $${callee} ${args})${result.slice(end)}`;
      }
    }
    return result;
  });
  module.outOfLine.push('js_def_free');
}
