/**
 * `BigInt.asUintN` gave a negative result whenever the top bit of its last limb was set.
 *
 * In C: for the unsigned case, `js_bigint_asUintN` copies the low bits, extending the sign as far as it must, into a
 * number that has one bit more.
 */

import { BigInteger, Tag } from '../../../runtime/engine/layout.ts';
import { tagging } from '../objects.ts';
import { EXCEPTION, free, withRoom } from '../snippets.ts';
import { failed, hasTag, increase, retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/numbers.test.js', 'BigInt.asUintN and asIntN wrap as V8 does'];

export function apply(module: WatModule): void {
  const limb = (number: string, index: string) =>
    `offset=${BigInteger.limbs} (i32.add ${number} (i32.shl ${index} (i32.const 2)))`;
  module.add(`
    (func $lowBits (param $ctx i32) (param $value i64) (param $bits i64) (result i64)
      (local $count i32) (local $top i32) (local $last i32) (local $mask i32) (local $index i32) (local $result i32)
      (local.set $count (i32.const 1))
      (local.set $top (i32.wrap_i64 %value))
      (local.set $mask (i32.sub (i32.shl (i32.const 1) (i32.wrap_i64 %bits)) (i32.const 1)))
      (if ${hasTag('%value', Tag.bigInt)}
        (then
          (local.set $count (i32.load offset=${BigInteger.length} %top))
          (local.set $top (i32.load ${limb('%top', '(i32.sub %count (i32.const 1))')})))
        (else (if (i64.lt_u %bits (i64.const 32)) (then (return ${tagging('(i32.and %top %mask)', Tag.shortBigInt)})))))
      (local.set $bits (i64.shr_u %bits (i64.const 5)))
      (if (i32.and (i32.ge_s %top (i32.const 0)) (i64.ge_u %bits (i64.extend_i32_u %count)))
        (then (return ${retained('value')})))
      (local.set $last (select (i32.wrap_i64 %bits) (i32.const 0x10000000) (i64.lt_u %bits (i64.const 0x10000000))))
      (if (i32.eqz (local.tee $result (call $js_bigint_new %ctx (i32.add %last (i32.const 1))))) (then (return ${EXCEPTION})))
      (loop $next
        (i32.store ${limb('%result', '%index')}
          (if (result i32) (i32.lt_u (i32.add %index (i32.const 1)) %count)
            (then (i32.load ${limb('(i32.wrap_i64 %value)', '%index')}))
            (else (select %top (i32.shr_s %top (i32.const 31)) (i32.lt_u %index %count)))))
        ${increase('index', 1)}
        (br_if $next (i32.le_u %index %last)))
      (i32.store ${limb('%result', '%last')} (i32.and (i32.load ${limb('%result', '%last')}) %mask))
      (call $JS_CompactBigInt %ctx (call $js_bigint_normalize %ctx %result)))`);
  module.replace(
    'js_bigint_asUintN',
    `(param $ctx i32) (param $this i64) (param $argc i32) (param $argv i32) (param $signed i32) (result i64)
    (local $frame i32) (local $value i64) (local $result i64)
    (if %signed (then (return (call $js_bigint_asUintN.original %ctx %this %argc %argv %signed))))
    (local.set $result ${EXCEPTION})
    ${withRoom(
      'frame',
      16,
      `(block $done
        (br_if $done (call $JS_ToIndex %ctx %frame (i64.load %argv)))
        (local.set $value (i64.load offset=8 %argv))
        (br_if $done ${failed(`(local.tee $value (call $JS_ToBigIntFree %ctx ${retained('value')}))`)})
        (local.set $result (call $lowBits %ctx %value (i64.load %frame)))
        ${free('%value')})`,
    )}
    %result`,
  );
}
