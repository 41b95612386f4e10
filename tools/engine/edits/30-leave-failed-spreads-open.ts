/**
 * `[...iterator]` and `new AggregateError(iterator)` called `return` on an iterator whose `next` had thrown, so its
 * cleanup ran twice.
 *
 * In C: `js_append_enumerate` and `iterator_to_array` do not close the iterator when they fail.
 */
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/built-ins.test.js', 'an iterator is closed just when V8 closes it'];

export function apply(module: WatModule): void {
  module.patch('JS_CallInternal', '(drop (call $JS_IteratorClose %ctx %ret_val (i32.const 1)))', '');
  module.patch('js_error_constructor', '(drop (call $JS_IteratorClose ...))', '');
}
