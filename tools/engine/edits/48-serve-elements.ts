/**
 * What compiled code needs for elements, computed keys and iteration.
 *
 * In C: new functions. `runtime/engine/compiler/helpers.ts` lists them.
 */
import { Root } from '../../../runtime/engine/compiler/records.ts';
import {
  ArrayIterator,
  ClassId,
  Context,
  INDEX_ATOM_FLAG,
  JSObject,
  ObjectBit,
  Property,
  Shape,
  Tag,
  Text,
} from '../../../runtime/engine/layout.ts';
import {
  ANY_CONTEXT,
  add,
  bitsOf,
  classOf,
  count,
  equals,
  isNative,
  masked,
  PROBE_LOCALS,
  payloadOf,
  probe,
  propertiesOf,
  prototypeOf,
  RT,
  refuseIf,
  retained,
  setBits,
  shapeOf,
  tagging,
  tagOf,
  times8,
} from '../objects.ts';
import { EXCEPTION, isObject, UNDEFINED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const THROW_IF_STRICT = 1 << 15;
const VALUES = 1;
const UNIQUE_SYMBOL = 3;
const SMALL_ARRAY = 256;

export const test = ['test/engine/compiler.test.js', '%s gives what V8 gives'];

const countOf = (array: string) => `(i32.load offset=${JSObject.elementCount} ${array})`;
const elementAt = (array: string, index: string) =>
  add(`(i32.load offset=${JSObject.elements} ${array})`, times8(index));
const lengthOf = (array: string) => `(i64.load ${propertiesOf(array)})`;
const hasFixedLength = (array: string) =>
  `(i32.eqz ${masked(`(i32.load offset=${Shape.properties} ${shapeOf(array)})`, Property.writable << Property.flagShift)})`;
const isNoDenseArray = (array: string) => `(i32.or (i32.ne ${classOf(array)} (i32.const ${ClassId.array}))
  (i64.ne ${lengthOf(array)} (i64.extend_i32_u ${countOf(array)})))`;
const isFast = (array: string) => masked(bitsOf(array), ObjectBit.fastArray);

const STACKS = `
  ;; Whether an element can be added to an array without running any code or failing.
  (func $canGrow (param $array i32) (result i32) (local $prototype i32)
    ${refuseIf(`(i32.eqz ${masked(bitsOf('%array'), ObjectBit.extensible)})`)}
    ${refuseIf(`(i32.or ${tagOf(lengthOf('%array'))} ${hasFixedLength('%array')})`)}
    ${refuseIf(`(i32.eqz (local.tee $prototype ${prototypeOf(shapeOf('%array'))}))`)}
    ${masked(bitsOf('%prototype'), ObjectBit.plainArrayPrototype)})

  (func $growArray (param $array i32) (result i32) (local $count i32)
    ${refuseIf(`(i32.eqz (select (call $canGrow %array) (i32.const 0) ${isFast('%array')}))`)}
    (local.set $count ${add(countOf('%array'), 1)})
    (if (i32.gt_u %count (i32.load offset=${JSObject.elementCapacity} %array)) (then
      ${refuseIf(`(call $expand_fast_array ${ANY_CONTEXT} %array (select %count (i32.const 4) (i32.gt_u %count (i32.const 4))))`)}))
    (i32.store offset=${JSObject.elementCount} %array %count)
    (if (i32.gt_u %count (i32.load ${propertiesOf('%array')})) (then (i64.store ${propertiesOf('%array')} (i64.extend_i32_u %count))))
    (i64.store (local.tee $count ${elementAt('%array', add('%count', -1))}) ${UNDEFINED})
    %count)

  (func $pushElement (param $array i32) (result i32)
    ${refuseIf(isNoDenseArray('%array'))}
    (call $growArray %array))

  (func $popElement (param $array i32) (result i32) (local $count i32)
    ${refuseIf(isNoDenseArray('%array'))}
    ${refuseIf(hasFixedLength('%array'))}
    (if (i32.eqz (local.tee $count ${countOf('%array')})) (then (return (i32.const ${Root.absent}))))
    (i32.store offset=${JSObject.elementCount} %array (local.tee $count ${add('%count', -1)}))
    (i64.store ${propertiesOf('%array')} (i64.extend_i32_u %count))
    ${elementAt('%array', '%count')})`;

/** An array that gets a hole keeps its elements as properties from then on, though many are only being filled backwards. */
const HOLES = `
  (func $closeHoles (param $array i32) (local $shape i32) (local $length i32) (local $index i32) (local $entry i32) (local $elements i32)
    (local.set $shape ${shapeOf('%array')})
    (local.set $length ${add(`(i32.load offset=${Shape.count} %shape)`, -1)})
    (if (i32.or (i64.ne ${lengthOf('%array')} (i64.extend_i32_u %length)) (i32.eqz %length)) (then (return)))
    (if (i32.or ${masked(bitsOf('%array'), ObjectBit.fastArray | ObjectBit.staysSparse)} (i32.eqz (call $canGrow %array))) (then (return)))
    (local.set $elements (i32.load offset=${Context.arrayShape} ${ANY_CONTEXT}))
    (if (i32.ne ${prototypeOf('%shape')} ${prototypeOf('%elements')}) (then (return)))
    ;; A large array gets one try, so that the time stays in proportion.
    ${setBits('%array', `(i32.or ${bitsOf('%array')} (i32.const ${ObjectBit.staysSparse}))`)}
    (loop $check
      (local.set $entry ${add('%shape', times8(`(local.tee $index ${add('%index', 1)})`))})
      (if (i32.or (i32.ne (i32.shr_u (i32.load offset=${Shape.properties} %entry) (i32.const ${Property.flagShift})) (i32.const ${Property.all}))
          (i32.ge_u (i32.xor (i32.load offset=${Shape.properties + 4} %entry) (i32.const ${INDEX_ATOM_FLAG})) %length))
        (then (return)))
      (br_if $check (i32.lt_u %index %length)))
    (if (i32.eqz (local.tee $entry (call $js_def_malloc ${add(RT, 16)} ${times8('%length')}))) (then (return)))
    (call $beforeReshaping %array)
    (i32.store offset=${JSObject.shape} %array %elements) ${count('%elements')}
    (i32.store offset=${JSObject.elements} %array %entry)
    (i32.store offset=${JSObject.elementCount} %array %length)
    (i32.store offset=${JSObject.elementCapacity} %array %length)
    ${setBits('%array', `(i32.or ${bitsOf('%array')} (i32.const ${ObjectBit.fastArray}))`)}
    (if (i32.le_u %length (i32.const ${SMALL_ARRAY})) (then ${setBits('%array', masked(bitsOf('%array'), ~ObjectBit.staysSparse))}))
    (loop $move
      (i64.store ${add('%entry', times8(`(i32.load offset=${Shape.properties + 4} ${add('%shape', times8('%index'))})`))}
        (i64.load ${add(propertiesOf('%array'), times8('%index'))}))
      (br_if $move (local.tee $index ${add('%index', -1)})))
    (i32.store offset=${JSObject.properties} %array (call $js_def_realloc ${add(RT, 16)} ${propertiesOf('%array')}
      ${times8(`(i32.load offset=${Shape.capacity} %elements)`)}))
    (call $js_free_shape ${RT} %shape))

  ;; The place of an array's own element, 0 if it is special, or -1.
  (func $findOwnElement (param $array i32) (param $index i32) (param $mask i32) (result i32) (local $atom i32) ${PROBE_LOCALS}
    (if (i32.lt_u %index ${countOf('%array')}) (then (return ${elementAt('%array', '%index')})))
    (if ${isFast('%array')} (then (return (i32.const -1))))
    (local.set $atom (i32.or %index (i32.const ${INDEX_ATOM_FLAG})))
    ${probe('%array', '%atom', `(return (select %place (i32.const 0) (i32.eq (i32.and %flags %mask) ${masked('%mask', Property.writable)})))`, true)}
    (i32.const -1))

  (func $findElement (param $array i32) (param $index i32) (result i32) (local $place i32)
    (if (i32.eqz ${isFast('%array')}) (then (call $closeHoles %array)))
    (if (i32.ge_s %index (i32.const 0)) (then
      (if (i32.ne (local.tee $place (call $findOwnElement %array %index (i32.const ${Property.kindMask}))) (i32.const -1)) (then (return %place)))
      ${refuseIf(`(i32.eqz (local.tee $place ${prototypeOf(shapeOf('%array'))}))`)}
      (return (select (i32.const ${Root.absent}) (i32.const 0)
        (i32.and (i32.ne ${masked(bitsOf('%place'), ObjectBit.plainArrayPrototype)} (i32.const 0)) (i32.eqz ${countOf('%place')}))))))
    (i32.const 0))

  (func $placeElement (param $array i32) (param $index i32) (result i32) (local $place i32)
    ${refuseIf('(i32.lt_s %index (i32.const 0))')}
    (if (i32.and (i32.eq %index ${countOf('%array')}) (i32.ne ${isFast('%array')} (i32.const 0))) (then (return (call $growArray %array))))
    (if (i32.ne (local.tee $place (call $findOwnElement %array %index (i32.const ${Property.kindMask | Property.writable}))) (i32.const -1))
      (then (return %place)))
    ${refuseIf('(i32.eqz (call $canGrow %array))')}
    ${refuseIf(`(i32.lt_s (call $JS_SetPropertyValue ${ANY_CONTEXT} ${tagging('%array')} (i64.extend_i32_u %index) ${UNDEFINED} (i32.const 0)) (i32.const 0))`)}
    (call $closeHoles %array)
    (select (local.tee $place (call $findOwnElement %array %index (i32.const 0))) (i32.const 0) (i32.ne %place (i32.const -1))))`;

const KEYS = `
  ;; The atom of a symbol, or of a string that is one already. A digit or a sign may start a typed array's index.
  (func $atomOfKey (param $object i64) (param $key i64) (result i32)
    ${refuseIf(`(i32.eqz ${isObject('%object')})`)}
    (if (i32.eqz ${equals(tagOf('%key'), Tag.symbol)}) (then
      ${refuseIf(`(i32.ne ${tagOf('%key')} (i32.const ${Tag.string}))`)}
      ${refuseIf(`(i32.ne (i32.shr_u (i32.load offset=${Text.hash} ${payloadOf('%key')}) (i32.const 30)) (i32.const 1))`)}
      ${refuseIf(`(i32.lt_u ${add(classOf(payloadOf('%object')), -ClassId.firstTypedArray)} (i32.const ${ClassId.dataView - ClassId.firstTypedArray}))`)}))
    (if (result i32) ${equals(`(i32.shr_u (i32.load offset=${Text.hash} ${payloadOf('%key')}) (i32.const 30))`, UNIQUE_SYMBOL)}
      (then (i32.load offset=${Text.symbolAtom} ${payloadOf('%key')})) (else (call $js_get_atom_index ${RT} ${payloadOf('%key')}))))

  ${[
    ['findKeyed', 'findFieldUncached'],
    ['findWritableKeyed', 'findWritableUncached'],
  ]
    .map(
      ([name, find]) => `(func $${name} (param $object i64) (param $key i64) (result i32) (local $atom i32)
        ${refuseIf('(i32.eqz (local.tee $atom (call $atomOfKey %object %key)))')}
        (call $${find} ${payloadOf('%object')} %atom))`,
    )
    .join(' ')}

  (func $getElement (param $ctx i32) (param $object i64) (param $key i64) (result i64) (local $place i32)
    (if (local.tee $place (call $findKeyed %object %key)) (then (local.set $key (i64.load %place)) (return ${retained('%key')})))
    (call $JS_GetPropertyValue %ctx %object ${retained('%key')}))

  (func $putElement (param $ctx i32) (param $object i64) (param $key i64) (param $value i64) (result i64) (local $atom i32) (local $place i32)
    (drop ${retained('%value')})
    (if (local.tee $atom (call $atomOfKey %object %key)) (then
      (if (local.tee $place (call $findWritableUncached ${payloadOf('%object')} %atom)) (then
        (local.set $key (i64.load %place))
        (i64.store %place %value)
        (call $JS_FreeValue %ctx %key)
        (return ${UNDEFINED})))
      (return (select ${EXCEPTION} ${UNDEFINED}
        (i32.lt_s (call $JS_SetPropertyInternal %ctx %object %atom %value %object (i32.const ${THROW_IF_STRICT})) (i32.const 0))))))
    (select ${EXCEPTION} ${UNDEFINED}
      (i32.lt_s (call $JS_SetPropertyValue %ctx %object ${retained('%key')} %value (i32.const ${THROW_IF_STRICT})) (i32.const 0))))`;

const iteration = (next: number) => `
  ;; The record of an iterator over the values of a dense array, if its next is the built-in one.
  (func $arrayIteration (param $slots i32) (result i32) (local $record i32)
    ${refuseIf(`(i32.eqz (i32.and ${isObject('(i64.load %slots)')} ${isObject('(i64.load offset=8 %slots)')}))`)}
    ${refuseIf(`(i32.eqz (i32.and ${equals(classOf('(i32.load %slots)'), ClassId.arrayIterator)} ${isNative('(i32.load offset=8 %slots)', next)}))`)}
    (local.set $record (i32.load offset=${JSObject.payload} (i32.load %slots)))
    ${refuseIf(`(i32.eqz (i32.and ${equals(`(i32.load offset=${ArrayIterator.kind} %record)`, VALUES)} ${isObject('(i64.load %record)')}))`)}
    ${refuseIf(isNoDenseArray('(i32.load %record)'))}
    %record)

  (func $nextElement (param $slots i32) (result i32) (local $record i32) (local $index i32) (local $old i64)
    (if (i32.eqz (local.tee $record (call $arrayIteration %slots)))
      (then (return (select (i32.const ${Root.absent}) (i32.const 0) (i64.eq (i64.load %slots) ${UNDEFINED})))))
    (if (i32.lt_u (local.tee $index (i32.load offset=${ArrayIterator.index} %record)) ${countOf('(i32.load %record)')}) (then
      (i32.store offset=${ArrayIterator.index} %record ${add('%index', 1)})
      (return ${elementAt('(i32.load %record)', '%index')})))
    ${['%record', '%slots']
      .map(
        (place) =>
          `(local.set $old (i64.load ${place})) (i64.store ${place} ${UNDEFINED}) (call $JS_FreeValueRT ${RT} %old)`,
      )
      .join(' ')}
    (i32.const ${Root.absent}))

  (func $closesQuietly (param $iterator i64) (result i32)
    (if (i32.eqz ${isObject('%iterator')}) (then (return (i64.eq %iterator ${UNDEFINED}))))
    ${equals(`(call $findFieldUncached ${payloadOf('%iterator')} (i32.const atom:return))`, Root.absent)})

  (func $closeIterator (param $ctx i32) (param $iterator i64) (result i64)
    (if (i64.eq %iterator ${UNDEFINED}) (then (return ${UNDEFINED})))
    (select ${EXCEPTION} ${UNDEFINED} (call $JS_IteratorClose %ctx %iterator (i32.const 0))))`;

export function apply(module: WatModule): void {
  module.add(STACKS + HOLES + KEYS + iteration(module.pointerTo('js_array_iterator_next')));
  module.outOfLine.push('closeHoles');
}
