/**
 * `map`, `filter`, `concat`, `slice`, `split`, spreads and the like read and define each element as they would any
 * property, at about 40 ns apiece.
 *
 * In C: `JS_TryGetPropertyInt64` reads a dense array, `JS_DefinePropertyValueValue` appends to one, and
 * `JS_ArraySpeciesCreate` makes an array without a call when the species is `Array`.
 */

import {
  ClassId,
  EXTENSIBLE_FLAG,
  FAST_ARRAY_FLAG,
  JSObject,
  Property,
  Shape,
  Tag,
} from '../../../runtime/engine/layout.ts';
import { add, tagging } from '../objects.ts';
import { all, int } from '../regexp-snippets.ts';
import { free, isObject, UNDEFINED } from '../snippets.ts';
import { classOf, retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

const WRITABLE = 2;
const ARRAY_CONSTRUCTOR = 80;
/** An array whose length is ahead of its elements, as `map`'s is, gets room for at most this many more at once. */
const MAX_FORESIGHT = 1024;

export const test = ['test/engine/short-cuts.test.js', 'map gives its result just the room that it needs'];

const count = (array: string): string => `(i32.load offset=${JSObject.elementCount} ${array})`;
const element = (array: string, index: string): string =>
  `(i32.add (i32.load offset=${JSObject.elements} ${array}) (i32.shl ${index} (i32.const 3)))`;
const length = (array: string): string => `(i32.load offset=${JSObject.properties} ${array})`;
const isArray = (value: string, flags: number): string[] => [
  isObject(value),
  `(i32.eq ${classOf(value)} ${int(ClassId.array)})`,
  `(i32.eq (i32.and (i32.load8_u offset=${JSObject.flags} (i32.wrap_i64 ${value})) ${int(flags)}) ${int(flags)})`,
];

export function apply(module: WatModule): void {
  // It takes the value, and gives 1, or -1 if memory ran out. The array's length is an integer that can be written.
  module.add(`
    (func $addLastElement (param $ctx i32) (param $array i32) (param $value i64) (result i32) (local $count i32) (local $room i32)
      (if (i32.ge_u (local.tee $count ${count('%array')}) (i32.load offset=${JSObject.payload} %array)) (then
        (local.set $room (i32.sub (i32.load ${length('%array')}) %count))
        (local.set $room (select %room ${int(MAX_FORESIGHT)} (i32.lt_u %room ${int(MAX_FORESIGHT)})))
        (if (call $expand_fast_array %ctx %array (i32.add %count (select %room (i32.const 2) %room)))
          (then ${free('%value')} (return (i32.const -1))))))
      (i64.store ${element('%array', '%count')} %value)
      (i32.store offset=${JSObject.elementCount} %array (local.tee $count ${add('%count', 1)}))
      (if (i32.gt_u %count (i32.load ${length('%array')})) (then (i32.store ${length('%array')} %count)))
      (i32.const 1))`);

  const target = '(i32.wrap_i64 %this_obj)';
  const lengthFlags = `(i32.load offset=${Shape.properties} (i32.load offset=${JSObject.shape} ${target}))`;
  module.prepend(
    'JS_DefinePropertyValueValue',
    `(if ${all(
      ...isArray('%this_obj', FAST_ARRAY_FLAG | EXTENSIBLE_FLAG),
      `(i64.eq %prop (i64.extend_i32_u ${count(target)}))`,
      `(i32.eq (i32.and %flags ${int(Property.all)}) ${int(Property.all)})`,
      `(i32.and ${lengthFlags} ${int(WRITABLE << Property.flagShift)})`,
      `(i64.lt_u (i64.load ${length(target)}) (i64.const 0x7fffffff))`,
    )} (then (return (call $addLastElement %ctx ${target} %val))))`,
  );

  const source = '(i32.wrap_i64 %obj)';
  module.prepend(
    'JS_TryGetPropertyInt64',
    `(local $value i64)
    (if ${all(...isArray('%obj', FAST_ARRAY_FLAG), `(i64.lt_u %idx (i64.extend_i32_u ${count(source)}))`)} (then
      (local.set $value (i64.load ${element(source, '(i32.wrap_i64 %idx)')}))
      (i64.store %pval ${retained('value')})
      (return (i32.const 1))))`,
  );

  module.patch(
    'JS_ArraySpeciesCreate',
    '(call ? %?ctx %?species (i32.const 1) *length)',
    `(if (result i64) (i64.eq %?species ${tagging(`(i32.load offset=${ARRAY_CONSTRUCTOR} %?ctx)`, Tag.object)})
      (then (call $js_array_constructor %?ctx ${UNDEFINED} (i32.const 1) *length))
      (else &))`,
  );
}
