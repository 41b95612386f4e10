/**
 * Rest parameters, spreads and `apply` make and copy small lists all the time.
 *
 * In C: `js_create_array` allocates a small array at its size, and `js_function_apply` copies a short dense array to the
 * stack, not to the heap.
 */
import { ClassId, JSObject } from '../../../runtime/engine/layout.ts';
import { add, classOf, payloadOf, propertiesOf, retained, tagging, times8 } from '../objects.ts';
import { free, isObject, SP } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const SHORT_LIST = 12;
const CONSTRUCTING = 1;

export const test = ['test/engine/shape.test.js', 'short lists are passed on the stack'];

const each = (label: string, body: string) => `
  (local.set $at (i32.const 0))
  (loop ${label} (if (i32.lt_u %at ${times8('%count')}) (then ${body} (local.set $at ${add('%at', 8)}) (br ${label}))))`;
const copy = (to: string, from: string) =>
  each(
    '$copy',
    `(local.set $value (i64.load (i32.add ${from} %at))) (i64.store (i32.add ${to} %at) ${retained('%value')})`,
  );
const elementsOf = (array: string) => `(i32.load offset=${JSObject.elements} ${array})`;

export function apply(module: WatModule): void {
  module.replace(
    'js_create_array',
    `(param $ctx i32) (param $count i32) (param $values i32) (result i64) (local $array i32) (local $at i32) (local $value i64)
    (if (i32.gt_u %count (i32.const ${SHORT_LIST})) (then (return (call $js_create_array.original %ctx %count %values))))
    (local.set $array (call $newArray %ctx %count))
    ${copy(elementsOf('%array'), '%values')}
    ${tagging('%array')}`,
  );
  module.replace(
    'js_function_apply',
    `(param $ctx i32) (param $callee i64) (param $argc i32) (param $argv i32) (param $magic i32) (result i64)
      (local $array i32) (local $count i32) (local $list i32) (local $at i32) (local $value i64)
    (block $slowly
      (br_if $slowly (i32.or (i32.and %magic (i32.const ${CONSTRUCTING})) (i32.eqz (i32.and ${isObject('%callee')} ${isObject('(i64.load offset=8 %argv)')}))))
      (local.set $array (i32.load offset=8 %argv))
      (br_if $slowly (i32.or (i32.ne ${classOf('%array')} (i32.const ${ClassId.array})) (i32.ne ${classOf(payloadOf('%callee'))} (i32.const ${ClassId.function}))))
      (br_if $slowly (i32.gt_u (local.tee $count (i32.load offset=${JSObject.elementCount} %array)) (i32.const ${SHORT_LIST})))
      (br_if $slowly (i64.ne (i64.load ${propertiesOf('%array')}) (i64.extend_i32_u %count)))
      (global.set ${SP} (local.tee $list ${add(`(global.get ${SP})`, -SHORT_LIST * 8)}))
      ${copy('%list', elementsOf('%array'))}
      (local.set $value (call $callBytecode ${payloadOf('%callee')} (i64.load %argv) %count %list (i32.const 0)))
      ${each('$release', free('(i64.load (i32.add %list %at))'))}
      (global.set ${SP} ${add('%list', SHORT_LIST * 8)})
      (return %value))
    (call $js_function_apply.original %ctx %callee %argc %argv %magic)`,
  );
}
