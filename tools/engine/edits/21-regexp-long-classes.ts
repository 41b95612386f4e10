/**
 * Each member of a class is merged with all before it into a new list, so a table of characters takes quadratic time.
 *
 * In C: `cr_union_interval` appends an interval that lies beyond the last, as those of a sorted table do.
 */
import { add } from '../objects.ts';
import type { WatModule } from '../wat.ts';

const CharRange = { length: 0, points: 8 };

export const test = ['test/engine/regexp.test.js', 'ten times the %s is about ten times the work'];

export function apply(module: WatModule): void {
  const end = `(i32.add (i32.load offset=${CharRange.points} %cr) (i32.shl %length (i32.const 2)))`;
  module.prepend(
    'cr_union_interval',
    `(local $length i32)
    (if (if (result i32) (local.tee $length (i32.load offset=${CharRange.length} %cr))
        (then (i32.gt_u %c1 (i32.load ${add(end, -4)}))) (else (i32.const 1))) (then
      (if (call $cr_realloc %cr ${add('%length', 2)}) (then (return (i32.const -1))))
      (i32.store ${end} %c1)
      (i32.store offset=4 ${end} ${add('%c2', 1)})
      (i32.store offset=${CharRange.length} %cr ${add('%length', 2)})
      (return (i32.const 0))))`,
  );
}
