/**
 * A string that is built by concatenation is a tree, which is balanced whenever it gets too deep. That walked every
 * leaf, so building a long string took quadratic time.
 *
 * In C: `js_rebalancee_string_rope_rec` takes a part that is balanced already as it takes a leaf, as Boehm, Atkinson and
 * Plass do. A tree is balanced if it is at least as long as the Fibonacci number that goes with its depth.
 */
import { Tag, Text } from '../../../runtime/engine/layout.ts';
import type { WatModule } from '../wat.ts';

const DEPTH = 9;
const FIBONACCI_NUMBERS = 44;

export const test = ['test/engine/growth.test.js', 'a string grows at either end in linear time'];

export function apply(module: WatModule): void {
  const name = 'js_rebalancee_string_rope_rec';
  const { numbers } = module.find(name, '(i32.load offset=?numbers (i32.shl (local.tee');
  module.add(`
    (func $isBalanced (param $rope i32) (result i32) (local $depth i32)
      (if (result i32) (i32.lt_u (local.tee $depth (i32.load8_u offset=${DEPTH} %rope)) (i32.const ${FIBONACCI_NUMBERS}))
        (then (i32.ge_u (i32.load offset=${Text.length} %rope) (i32.load offset=${numbers} (i32.shl %depth (i32.const 2)))))
        (else (i32.const 0))))`);
  module.patch(
    name,
    `(i64.eq (i64.and %val *) (i64.const ${BigInt(Tag.string) << 32n}))`,
    '(if (result i32) & (then (i32.const 1)) (else (call $isBalanced (i32.wrap_i64 %val))))',
  );
}
