/**
 * The text of a built-in function took three lines where V8's takes one, and that of a bound function had two words for
 * a name, so that it did not parse.
 *
 * In C: `js_function_toString` uses V8's text, in which bound functions and proxies have no name.
 */
import { ClassId } from '../../../runtime/engine/layout.ts';
import { classOf } from '../values.ts';
import type { WatModule } from '../wat.ts';

const BOUND_FUNCTION = 14;
const BODY = '() { [native code] }';

export const test = ['test/engine/functions.test.js', 'built-in and bound functions print as they do in V8'];

export function apply(module: WatModule): void {
  module.patch('js_function_toString', '(i32.const "() {\\n    [native code]\\n}")', `(i32.const "${BODY}")`);
  const is = (id: number) => `(i32.eq ${classOf('%this_val')} (i32.const ${id}))`;
  module.prepend(
    'js_function_toString',
    `(if (call $JS_IsFunction %ctx %this_val) (then
      (if (i32.or ${is(BOUND_FUNCTION)} ${is(ClassId.proxy)}) (then (return (call $JS_NewString %ctx (i32.const "function ${BODY}")))))))`,
  );
}
