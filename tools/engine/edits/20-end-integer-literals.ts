/**
 * The dot in `0xff.toString()` was taken for the start of a fraction, and the literal refused.
 *
 * In C: `next_token` passes `ATOD_INT_ONLY` for a literal that is not decimal.
 */
import { isOneOf } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/valid-syntax.js'];

/** The flags with which the engine reads a literal. `ATOD_INT_ONLY` is 1. */
const LITERAL_FLAGS = 116;

export function apply(module: WatModule): void {
  const digit = '(i32.sub (i32.load8_u %at) (i32.const 48))';
  module.add(`
    (func $isNotDecimal (param $start i32) (result i32) (local $at i32)
      (if (i32.ne (i32.load8_u %start) (i32.const 48)) (then (return (i32.const 0))))
      (if ${isOneOf('(i32.load8_u offset=1 %start)', 'x X o O b B')} (then (return (i32.const 1))))
      ;; 017 is octal, but 018 is decimal.
      (local.set $at %start)
      (loop $digits
        (local.set $at (i32.add %at (i32.const 1)))
        (br_if $digits (i32.lt_u ${digit} (i32.const 8))))
      (i32.and (i32.gt_u (i32.sub %at %start) (i32.const 1)) (i32.gt_u ${digit} (i32.const 9))))`);
  module.patch(
    'next_token',
    `(call ?js_atof *ctx %?start *end (i32.const 0) (i32.const ${LITERAL_FLAGS}))`,
    `(call ?js_atof *ctx %?start *end (i32.const 0) (i32.or (i32.const ${LITERAL_FLAGS}) (call $isNotDecimal %?start)))`,
  );
}
