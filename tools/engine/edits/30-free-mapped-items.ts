/**
 * `Iterator.prototype.map` leaked every item that it mapped. Upstream fixed this in f1b63fc.
 *
 * In C: `js_iterator_helper_next` frees the item once the function has returned.
 */
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/built-ins.test.js', 'an iterator helper frees the items that it has mapped'];

export function apply(module: WatModule): void {
  // Of the helpers that call a function, only this one goes on to its end with nothing more to free.
  module.patch(
    'js_iterator_helper_next',
    '(local.set ?result (call $JS_Call %?ctx *function *this *count %?args)) *freeIndex (br_if ?fail *threw) (br ?done)',
    `(local.set ?result (call $JS_Call %?ctx *function *this *count %?args)) *freeIndex
    (call $JS_FreeValue %?ctx (i64.load %?args)) (br_if ?fail *threw) (br ?done)`,
  );
}
