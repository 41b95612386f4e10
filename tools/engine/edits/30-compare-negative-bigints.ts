/**
 * A negative BigInt and a negative double compared the wrong way round unless they had as many bits: `-2.5 < -8n`.
 *
 * In C: where `js_bigint_float64_cmp` finds that the exponents differ, it heeds the sign.
 */
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/numbers.test.js', 'operators agree with V8 on the edges of every type'];

export function apply(module: WatModule): void {
  module.patch(
    'js_bigint_float64_cmp',
    '(select (i32.const -1) (i32.const 1) *isSmaller)',
    '(select (i32.const -1) (i32.const 1) (i32.xor *isSmaller (f64.lt %b (f64.const 0))))',
  );
}
