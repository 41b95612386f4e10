/**
 * The engine frees an object by moving it to a list and working through that, so that a long chain needs no stack. Most
 * objects hold little, and the list costs more than the freeing. It also goes breadth first, which scatters the blocks
 * that the next objects will get. Depth first, it reads memory in the order in which a structure was made.
 *
 * In C: `__JS_FreeValueRT` frees strings and the commonest kinds of object itself, down to a small depth, also while
 * the list is being worked through.
 */
import { ClassId, JSObject, Property, Runtime, Shape, Tag, Text, VALUE_SIZE } from '../../../runtime/engine/layout.ts';
import {
  add,
  classOf,
  count,
  equals,
  isCounted,
  isOneOf,
  masked,
  payloadOf,
  propertiesOf,
  shapeOf,
  tagging,
  tagOf,
  times8,
  word,
} from '../objects.ts';
import { isObject } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const MAX_DEPTH = 16;
const REMOVING_CYCLES = 2;
const CLASS_SIZE = 24;
const FINALIZER = 8;
/** Their finalizers only let go of what they hold. */
const SIMPLE_CLASSES = [
  ClassId.object,
  ClassId.array,
  ClassId.arguments,
  ClassId.function,
  ClassId.nativeClosure,
  ClassId.regexp,
  ClassId.arrayIterator,
  ClassId.promise,
  ClassId.promiseResolver,
  ClassId.promiseResolver + 1,
  ClassId.asyncFunction,
  ClassId.asyncFunction + 1,
  ClassId.asyncFunction + 2,
];

export const test = ['test/engine/shape.test.js', 'plain objects are freed without the list'];

const freeBlock = (pointer: string, name = 'js_def_free') => `(call $${name} ${add('%rt', 16)} ${pointer})`;
const RELEASE = `
  (if ${isCounted('(local.tee $value (i64.load %at))')} (then
    (i32.store (local.tee $held ${payloadOf('%value')}) (local.tee $count ${add('(i32.load %held)', -1)}))
    (if (i32.le_s %count (i32.const 0)) (then (call $__JS_FreeValueRT %rt %value)))))`;

export function apply(module: WatModule): void {
  const depth = module.addData(new Uint8Array(4));
  module.copy('__JS_FreeValueRT', 'freeThroughList');
  module.add(`
    (func $freeObject (param $rt i32) (param $object i32)
      (local $shape i32) (local $at i32) (local $end i32) (local $entry i32) (local $value i64) (local $held i32) (local $count i32)
      (if (i32.or
          (i32.or (i32.eq (i32.load8_u offset=${Runtime.collectorPhase} %rt) (i32.const ${REMOVING_CYCLES})) (i32.load offset=${JSObject.weakCount} %object))
          (i32.or (i32.ge_u ${word(depth)} (i32.const ${MAX_DEPTH}))
            (i32.eqz ${isOneOf(classOf('%object'), SIMPLE_CLASSES)})))
        (then (return_call $freeThroughList %rt ${tagging('%object')})))
      ${count(`(i32.const ${depth})`)}
      (i32.store offset=4 (local.tee $at (i32.load offset=${JSObject.link} %object)) (local.tee $end (i32.load offset=${JSObject.link + 4} %object)))
      (i32.store %end %at)
      (local.set $entry (local.tee $shape ${shapeOf('%object')}))
      (local.set $end ${add(`(local.tee $at ${propertiesOf('%object')})`, times8(`(i32.load offset=${Shape.count} %shape)`))})
      (loop $property (if (i32.lt_u %at %end) (then
        (if ${masked(`(local.tee $count (i32.shr_u (i32.load offset=${Shape.properties} %entry) (i32.const ${Property.flagShift})))`, Property.kindMask)}
          (then (call $free_property %rt %at %count)) (else ${RELEASE}))
        (local.set $at ${add('%at', VALUE_SIZE)})
        (local.set $entry ${add('%entry', 8)})
        (br $property))))
      ${freeBlock(propertiesOf('%object'), 'free.properties')}
      (if (i32.gt_s (local.tee $count (i32.load %shape)) (i32.const 1))
        (then (i32.store %shape ${add('%count', -1)})) (else (call $js_free_shape %rt %shape)))
      (block $finalized
        (br_if $finalized ${equals(classOf('%object'), ClassId.object)})
        (if ${equals(classOf('%object'), ClassId.array)} (then
          (local.set $end ${add(`(local.tee $at (i32.load offset=${JSObject.elements} %object))`, times8(`(i32.load offset=${JSObject.elementCount} %object)`))})
          (loop $element (if (i32.lt_u %at %end) (then ${RELEASE} (local.set $at ${add('%at', VALUE_SIZE)}) (br $element))))
          ${freeBlock(`(i32.load offset=${JSObject.elements} %object)`, 'free.elements')}
          (br $finalized)))
        (call_indirect (type $vij) %rt ${tagging('%object')} (i32.load offset=${FINALIZER}
          ${add(`(i32.load offset=${Runtime.classes} %rt)`, `(i32.mul ${classOf('%object')} (i32.const ${CLASS_SIZE}))`)})))
      ${freeBlock('%object', 'free.object')}
      ${count(`(i32.const ${depth})`, -1)})`);
  module.replace(
    '__JS_FreeValueRT',
    `(param $rt i32) (param $value i64)
    (if ${isObject('%value')} (then (return_call $freeObject %rt ${payloadOf('%value')})))
    (if ${equals(tagOf('%value'), Tag.string)} (then
      (if (i32.eqz (i32.shr_u (i32.load offset=${Text.hash} ${payloadOf('%value')}) (i32.const 30)))
        (then ${freeBlock(payloadOf('%value'))} (return)))))
    (return_call $freeThroughList %rt %value)`,
  );
  module.outOfLine.push('freeThroughList', 'freeObject', '__JS_FreeValueRT');
}
