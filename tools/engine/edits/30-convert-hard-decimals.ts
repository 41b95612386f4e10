/**
 * The engine reads only the first 38 digits of a decimal, which can decide a tie the wrong way. And it prints some
 * powers of two with 17 digits where 16 do, since the numbers that round to one reach twice as far above it as below.
 * V8 also has other digits for a large number in a radix that is no power of two.
 *
 * In C: in those cases `js_atod` and `js_dtoa2` have `lib` ask the host instead.
 */
import { Address } from '../../../runtime/engine/layout.ts';
import { free, hasHook, withRoom } from '../snippets.ts';
import { askLib, failed, floatValue } from '../values.ts';
import type { WatModule } from '../wat.ts';

const DIGITS_READ = 38;
/** The bits of `js_dtoa2`'s flags. Without the first two, it prints the fewest digits that it can. */
const [FIXED_FORMATS, ALWAYS_EXPONENT] = [3, 4];

export const test = ['test/engine/numbers.test.js', 'long decimals and powers of two convert exactly'];

export function apply(module: WatModule): void {
  const isDecimal = '(i32.eq %radix (i32.const 10))';
  module.replace(
    'js_atod',
    `(param $text i32) (param $next i32) (param $radix i32) (param $flags i32) (param $memory i32) (result f64)
    (local $frame i32) (local $args i32) (local $ctx i32) (local $length i32) (local $digits i64) (local $answer i64)
    (local $result f64)
    ${withRoom(
      'frame',
      16,
      `(local.set $result (call $js_atod.original %text %frame %radix %flags %memory))
      (if %next (then (i32.store %next (i32.load %frame))))
      (local.set $length (i32.sub (i32.load %frame) %text))
      (if (i32.and (i32.gt_u %length (i32.const ${DIGITS_READ})) (i32.and ${isDecimal} ${hasHook('language')})) (then
        (local.set $ctx (i32.load (i32.const ${Address.context})))
        (local.set $digits (call $js_new_string8_len %ctx %text %length))
        ${askLib('parseDecimal', ['%digits'])}
        ${free('%digits')}
        ;; With no stack left for the question, the engine's own result stands.
        (if (i32.eqz ${failed('%answer')}) (then
          (drop (call $JS_ToFloat64 %ctx %frame %answer))
          (local.set $result (f64.load %frame))))))`,
    )}
    %result`,
  );
  module.replace(
    'js_dtoa2',
    `(param $ctx i32) (param $number f64) (param $radix i32) (param $count i32) (param $flags i32) (result i64)
    (local $args i32) (local $answer i64)
    (block $own
      (br_if $own (i32.or (i32.and %flags (i32.const ${FIXED_FORMATS})) (i32.eqz ${hasHook('language')})))
      (br_if $own (i32.or (f64.ne %number %number) (i32.eq (i32.popcnt %radix) (i32.const 1))))
      (br_if $own (i32.and (f64.le (f64.abs %number) (f64.const ${2 ** 53}))
        (i32.or (f64.eq %number (f64.const 0)) (f64.gt (f64.abs %number) (f64.const ${2 ** -20})))))
      (if ${isDecimal} (then
        (br_if $own (i64.ne (i64.shl (i64.reinterpret_f64 %number) (i64.const 12)) (i64.const 0)))))
      ${askLib('printShortest', [
        floatValue('%number'),
        '(i64.extend_i32_u %radix)',
        `(i64.extend_i32_u (i32.and %flags (i32.const ${ALWAYS_EXPONENT})))`,
      ])}
      (return %answer))
    (call $js_dtoa2.original %ctx %number %radix %count %flags)`,
  );
}
