/**
 * `toReversed`, `toSorted`, `toSpliced` and `with` read the old array while the new one holds garbage, and a getter
 * that started a collection had the collector follow it. Upstream fixed this in 4c722ce.
 *
 * In C: `js_allocate_fast_array` fills the elements with `undefined`.
 */
import { JSObject, VALUE_SIZE } from '../../../runtime/engine/layout.ts';
import { isObject, UNDEFINED } from '../snippets.ts';
import { increase } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = [
  'test/engine/built-ins.test.js',
  'a collection while an array is half made finds no garbage in it',
];

export function apply(module: WatModule): void {
  module.surround(
    'js_allocate_fast_array',
    '(local $at i32) (local $left i32)',
    `(if ${isObject('%result')} (then
      (local.set $at (i32.load offset=${JSObject.elements} (i32.wrap_i64 %result)))
      (local.set $left (i32.load offset=${JSObject.elementCount} (i32.wrap_i64 %result)))
      (loop $next (if %left (then
        (i64.store %at ${UNDEFINED}) ${increase('at', VALUE_SIZE)} ${increase('left', -1)} (br $next))))))`,
  );
}
