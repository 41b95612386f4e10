/**
 * `unshift`, `splice` and `copyWithin` moved elements one at a time, twenty times as slowly as V8. And inserting two or
 * more wrote past the end first, which turned the array into a table for good.
 *
 * In C: for a plain array with no holes, `JS_CopySubArray` first appends what is missing, and then moves the memory.
 * Only the elements at the two ends of the move gain or lose a reference.
 */
import {
  ClassId,
  EXTENSIBLE_FLAG,
  FAST_ARRAY_FLAG,
  JSObject,
  Shape,
  VALUE_SIZE,
} from '../../../runtime/engine/layout.ts';
import { free, isObject, UNDEFINED } from '../snippets.ts';
import { classOf, increase, retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** The second, in the byte before the flags, marks `Array.prototype` while it has no elements, and so no setters. */
const STANDARD_PROTOTYPE_FLAG = 128;

export const test = ['test/engine/growth.test.js', 'an array stays quick after several elements are inserted'];

export function apply(module: WatModule): void {
  const array = '(i32.wrap_i64 %obj)';
  const flag = (bit: number) => `(i32.and (i32.load8_u offset=${JSObject.flags} ${array}) (i32.const ${bit}))`;
  const count = `(i64.load32_u offset=${JSObject.elementCount} ${array})`;
  const bytes = (index: string) => `(i32.mul (i32.wrap_i64 ${index}) (i32.const ${VALUE_SIZE}))`;
  const place = (index: string) => `(i32.add (i32.load offset=${JSObject.elements} ${array}) ${bytes(index)})`;
  const eachValue = (start: string, body: string) => `
    (local.set $end (i32.add (local.tee $at ${start}) %apart))
    (loop $next (if (i32.lt_u %at %end) (then (local.set $value (i64.load %at)) ${body} ${increase('at', VALUE_SIZE)} (br $next))))`;
  module.add(`
    (func $moveValues (param $ctx i32) (param $to i32) (param $from i32) (param $size i32)
      (local $apart i32) (local $rest i32) (local $isUp i32) (local $at i32) (local $end i32) (local $value i64)
      (local.set $apart (select (i32.sub %to %from) (i32.sub %from %to) (local.tee $isUp (i32.gt_u %to %from))))
      (local.set $apart (select %apart %size (i32.lt_u %apart %size)))
      (local.set $rest (i32.sub %size %apart))
      ${eachValue('(select %from (i32.add %from %rest) %isUp)', `(drop ${retained('value')})`)}
      ${eachValue('(select (i32.add %to %rest) %to %isUp)', free('%value'))}
      (memory.copy %to %from %size))`);
  module.prepend(
    'JS_CopySubArray',
    `(local $prototype i32)
    (block $general
      (br_if $general (i32.or (i64.le_s %count (i64.const 0)) (i32.eqz ${isObject('%obj')})))
      (br_if $general (i32.or (i32.ne ${classOf('%obj')} (i32.const ${ClassId.array})) (i32.eqz ${flag(FAST_ARRAY_FLAG)})))
      (br_if $general (i64.gt_s (i64.add %from_pos %count) ${count}))
      (loop $append (if (i64.gt_s (i64.add %to_pos %count) ${count}) (then
        (br_if $general (i32.eqz ${flag(EXTENSIBLE_FLAG)}))
        ;; Only an insertion in front of the last element fills all that is appended.
        (br_if $general (i32.and (i32.eqz %prototype) (i64.ne (i64.add %from_pos %count) ${count})))
        (br_if $general (i32.eqz (local.tee $prototype (i32.load offset=${Shape.prototype} (i32.load offset=${JSObject.shape} ${array})))))
        (br_if $general (i32.eqz (i32.and (i32.load8_u offset=${JSObject.flags - 1} %prototype) (i32.const ${STANDARD_PROTOTYPE_FLAG}))))
        (if (i32.lt_s (call $JS_SetPropertyUint32 %ctx %obj (i32.wrap_i64 ${count}) ${UNDEFINED}) (i32.const 0))
          (then (return (i32.const -1))))
        (br $append))))
      (call $moveValues %ctx ${place('%to_pos')} ${place('%from_pos')} ${bytes('%count')})
      (return (i32.const 0)))`,
  );
}
