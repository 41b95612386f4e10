/**
 * `Math.hypot` took a root for each argument, so `Math.hypot(1, 2, 2)` was not 3, nor V8's answer in most other cases.
 *
 * In C: `js_math_hypot` divides each number by the largest, adds the squares with Kahan's compensation, and takes one
 * root.
 */
import { EXCEPTION } from '../snippets.ts';
import { floatValue, increase, release } from '../values.ts';
import type { WatModule } from '../wat.ts';

const NAN = '(i64.const -42949672960)';

export const test = ['test/engine/numbers.test.js', "Math.hypot gives V8's bits"];

export function apply(module: WatModule): void {
  const eachNumber = (body: string) => `
    (local.set $at (i32.const 0))
    (loop $next ${body} ${increase('at', 8)} (br_if $next (i32.lt_u %at %size)))`;
  const number = '(f64.abs (f64.load (i32.add %numbers %at)))';
  module.replace(
    'js_math_hypot',
    `(param $ctx i32) (param $this i64) (param $argc i32) (param $argv i32) (result i64)
    (local $numbers i32) (local $size i32) (local $at i32) (local $whole i32) (local $hasNaN i32)
    (local $largest f64) (local $term f64) (local $sum f64) (local $before f64) (local $lost f64)
    (if (i32.eqz (local.tee $size (i32.shl %argc (i32.const 3)))) (then (return (i64.const 0))))
    (if (i32.eqz (local.tee $numbers (call $js_malloc %ctx %size))) (then (return ${EXCEPTION})))
    ${eachNumber(`
      (if (call $JS_ToFloat64 %ctx (i32.add %numbers %at) (i64.load (i32.add %argv %at)))
        (then ${release('%numbers')} (return ${EXCEPTION})))
      (local.set $term ${number})
      (local.set $hasNaN (i32.or %hasNaN (f64.ne %term %term)))
      (local.set $largest (select %term %largest (f64.gt %term %largest)))`)}
    (if (i32.and (f64.gt %largest (f64.const 0)) (f64.lt %largest (f64.const inf))) (then
      ${eachNumber(`
        (local.set $term (f64.div ${number} %largest))
        (local.set $term (f64.sub (f64.mul %term %term) %lost))
        (local.set $sum (f64.add (local.tee $before %sum) %term))
        (local.set $lost (f64.sub (f64.sub %sum %before) %term))`)}
      (local.set $largest (f64.mul (f64.sqrt %sum) %largest))))
    ${release('%numbers')}
    (if (i32.and %hasNaN (f64.ne %largest (f64.const inf))) (then (return ${NAN})))
    (select (i64.extend_i32_u (local.tee $whole (i32.trunc_sat_f64_s %largest))) ${floatValue('%largest')}
      (f64.eq (f64.convert_i32_s %whole) %largest))`,
  );
}
