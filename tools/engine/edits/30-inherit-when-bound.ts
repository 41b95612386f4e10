/**
 * A bound function always inherited from `Function.prototype`, so a bound class lost its parent's static members, and a
 * bound async function no longer looked like one.
 *
 * In C: `js_function_bind` gives it the prototype of its target.
 */
import { EXCEPTION, free } from '../snippets.ts';
import { failed } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/functions.test.js', 'a bound function has the prototype of its target'];

export function apply(module: WatModule): void {
  module.surround(
    'js_function_bind',
    '(local $prototype i64)',
    `(if ${failed('%result')} (then (return %result)))
    (if ${failed('(local.tee $prototype (call $JS_GetPrototype %ctx %this_val))')} (then ${free('%result')} (return ${EXCEPTION})))
    (drop (call $JS_SetPrototypeInternal %ctx %result %prototype (i32.const 0)))
    ${free('%prototype')}`,
  );
}
