/**
 * Two messages left out what V8's tell: the key in `undefined[key]`, and whether it was `null` that could not be taken
 * apart.
 *
 * In C: `JS_GetPropertyValue` leaves the error to `JS_GetPropertyInternal`, unless the key is an object, which must not
 * be converted first. `JS_ToObject` has a second message for `null`.
 */
import { Tag } from '../../../runtime/engine/layout.ts';
import { isObject } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/error-places.js'];

export function apply(module: WatModule): void {
  module.patch(
    'JS_GetPropertyValue',
    '(block ?convert (local.set ?name (if (result i32) *isNull (then (i32.const "null")) *otherwise)) (call $JS_FreeValue *ctx *key)',
    `(block ?convert (br_if ?convert (i32.eqz ${isObject('*key')}))
      (local.set ?name (if (result i32) *isNull (then (i32.const "null")) *otherwise)) (call $JS_FreeValue *ctx *key)`,
  );
  const { value } = module.find('JS_ToObject', '(param ?value i64)');
  module.patch(
    'JS_ToObject',
    '(i32.const "cannot convert to object")',
    `(select (i32.const "cannot convert null to object") &
      (i64.eq (i64.shr_u (local.get ${value}) (i64.const 32)) (i64.const ${Tag.null})))`,
  );
}
