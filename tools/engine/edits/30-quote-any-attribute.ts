/**
 * `'text'.link()` and its kin threw if the attribute was `undefined` or `null`.
 *
 * In C: `js_string_CreateHTML` converts it as it would any other value.
 */
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/built-ins.test.js', 'the HTML methods of strings take any attribute'];

export function apply(module: WatModule): void {
  module.patch(
    'js_string_CreateHTML',
    '(call $JS_ToStringCheckObject %?ctx (i64.load',
    '(call $JS_ToString %?ctx (i64.load',
  );
}
