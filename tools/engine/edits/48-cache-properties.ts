/**
 * Compiled code finds a property by comparing an object's shape with those in a cache. These functions serve its misses.
 *
 * A shape that is in a cache must not change or be freed, so a log holds a reference to it until the next collection.
 * An inherited property is cached by its address, so each prototype on the way to it is marked as watched, and any
 * change to the layout of a watched object empties every cache.
 *
 * In C: new functions. `add_property`, `js_shape_prepare_update` and `JS_DefineProperty` look at the mark first, and
 * `JS_RunGCInternal` lets go of the shapes.
 */
import {
  Cache,
  LOG_BYTES,
  MAX_CACHED_PROPERTIES,
  Root,
  ShapeCheck,
  STRING_KEY,
} from '../../../runtime/engine/compiler/records.ts';
import {
  ClassId,
  Context,
  JSObject,
  ObjectBit,
  Property,
  Shape,
  Tag,
  Text,
  VariableReference,
} from '../../../runtime/engine/layout.ts';
import {
  ANY_CONTEXT,
  add,
  bitsOf,
  capacityOf,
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
  setWord,
  shapeOf,
  tagging,
  tagOf,
  times8,
  word,
} from '../objects.ts';
import { isObject, UNDEFINED, UNINITIALIZED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

/** A full cache takes a new shape once in this many misses, so that it follows a change but does not thrash. */
const MISSES_PER_REPLACEMENT = 64;
const LOG_ENTRY = 8;
const WRITE_MASK = Property.kindMask | Property.writable | Property.length;

export const test = ['test/engine/compiler.test.js', '%s gives what V8 gives'];

const isCacheable = (shape: string) =>
  `(i32.and (i32.load8_u offset=${Shape.isHashed} ${shape}) (i32.lt_u (i32.load offset=${Shape.count} ${shape}) (i32.const ${MAX_CACHED_PROPERTIES})))`;
const isProxy = (object: string) => equals(classOf(object), ClassId.proxy);
const isWritable = equals(masked('%flags', WRITE_MASK), Property.writable);
const PARAMETERS = '(param $object i32) (param $atom i32) (param $cache i32) (result i32)';

const LOG = `
  (func $emptyCaches (local $at i32) (local $cache i32)
    (local.set $at ${word(Root.logCleared)})
    (loop $next (if (i32.lt_u %at ${word(Root.logSize)}) (then
      (local.set $cache (i32.load ${add(word(Root.log), '%at')}))
      ${[0, 1, 2, 3].map((pair) => `(i32.store offset=${pair * Cache.pair} %cache (i32.const 0))`).join(' ')}
      (local.set $at ${add('%at', LOG_ENTRY)})
      (br $next))))
    ${setWord(Root.logCleared, '%at')})

  (func $releaseShapes (local $at i32)
    (call $emptyCaches)
    (loop $next (if (local.tee $at ${word(Root.logSize)}) (then
      ${setWord(Root.logSize, `(local.tee $at ${add('%at', -LOG_ENTRY)})`)} ${setWord(Root.logCleared, '%at')}
      (call $js_free_shape ${RT} (i32.load offset=4 ${add(word(Root.log), '%at')}))
      (br $next)))))

  ;; Whether to fill one of the two pairs at this address. If so, the log has room for two more shapes.
  (func $wantsShape (param $pairs i32) (result i32)
    (if (i32.and (i32.ne (i32.load %pairs) (i32.const 0)) (i32.ne (i32.load offset=${Cache.pair} %pairs) (i32.const 0))) (then
      ${setWord(Root.misses, add(word(Root.misses), 1))}
      ${refuseIf(masked(word(Root.misses), MISSES_PER_REPLACEMENT - 1))}))
    (if (i32.gt_u ${word(Root.logSize)} (i32.const ${LOG_BYTES - 2 * LOG_ENTRY})) (then (call $releaseShapes)))
    (i32.const 1))

  (func $holdShape (param $cache i32) (param $shape i32) (local $at i32)
    (local.set $at ${add(word(Root.log), word(Root.logSize))})
    (i32.store %at %cache) (i32.store offset=4 %at %shape) ${count('%shape')}
    ${setWord(Root.logSize, add(word(Root.logSize), LOG_ENTRY))})

  (func $fillPair (param $pairs i32) (param $key i32) (param $value i32)
    (if (i32.load %pairs) (then
      (if (i32.load offset=${Cache.pair} %pairs)
        (then (i64.store offset=${Cache.pair} %pairs (i64.load %pairs)))
        (else (local.set $pairs ${add('%pairs', Cache.pair)})))))
    (i32.store %pairs %key) (i32.store offset=4 %pairs %value))

  ;; From a prototype up to the holder, or to the end.
  (func $watchChain (param $object i32) (param $holder i32)
    (loop $next (if %object (then
      ${setBits('%object', `(i32.or ${bitsOf('%object')} (i32.const ${ObjectBit.watched}))`)}
      (if (i32.ne %object %holder) (then (local.set $object ${prototypeOf(shapeOf('%object'))}) (br $next)))))))

  (func $beforeReshaping (param $object i32)
    (if ${masked(bitsOf('%object'), ObjectBit.watched)} (then
      ${setBits('%object', masked(bitsOf('%object'), ~ObjectBit.watched))}
      (call $emptyCaches))))`;

/** The globals tell of the last search: what has the property, and its kind and place where that is not plain. */
const READING = `
  (global $found.holder (mut i32) (i32.const 0))
  (global $found.kind (mut i32) (i32.const 0))
  (global $found.place (mut i32) (i32.const 0))

  (func $findSpecial (param $flags i32) (param $place i32) (result i32)
    (global.set $found.kind ${masked('%flags', Property.kindMask)})
    (global.set $found.place %place)
    ${refuseIf(`(i32.ne (global.get $found.kind) (i32.const ${Property.variable}))`)}
    (local.set $place (i32.load offset=${VariableReference.place} (i32.load %place)))
    (select (i32.const 0) %place (i64.eq (i64.load %place) ${UNINITIALIZED})))

  (func $findFieldUncached (param $object i32) (param $atom i32) (result i32) ${PROBE_LOCALS}
    (loop $inherit
      ${probe(
        '%object',
        '%atom',
        `(global.set $found.holder %object)
        (if ${masked('%flags', Property.kindMask)} (then (return (call $findSpecial %flags %place))))
        (return %place)`,
      )}
      (if (local.tee $entry ${prototypeOf('%shape')}) (then (local.set $object %entry) (br $inherit))))
    (global.set $found.holder (i32.const 0))
    (global.set $found.kind (i32.const 0))
    (select (i32.const 0) (i32.const ${Root.absent}) ${isProxy('%object')}))

  (func $rememberOwn (param $object i32) (param $cache i32) (param $place i32)
    (if ${isCacheable(shapeOf('%object'))} (then (if (call $wantsShape %cache) (then
      (call $holdShape %cache ${shapeOf('%object')})
      (call $fillPair %cache ${shapeOf('%object')} (i32.sub %place ${propertiesOf('%object')})))))))

  (func $checkShape (param $object i32) (param $record i32) (result i32)
    (local $shape i32) (local $field i32) (local $atom i32) (local $index i32) (local $entry i32) (local $flags i32)
    (if (i32.eq (local.tee $shape ${shapeOf('%object')}) (i32.load offset=${Cache.pair} %record)) (then (return (i32.const 1))))
    (local.set $field (i32.load offset=${ShapeCheck.fields} %record))
    (loop $next (if (local.tee $atom (i32.load %field)) (then
      ${refuseIf(`(i32.ge_u (local.tee $index (i32.shr_u (i32.load offset=4 %field) (i32.const 1))) (i32.load offset=${Shape.count} %shape))`)}
      (local.set $entry ${add('%shape', times8('%index'))})
      ${refuseIf(`(i32.ne (i32.load offset=${Shape.properties + 4} %entry) %atom)`)}
      (local.set $flags (i32.shr_u (i32.load offset=${Shape.properties} %entry) (i32.const ${Property.flagShift})))
      ${refuseIf(`(select (i32.eqz ${isWritable}) ${masked('%flags', Property.kindMask)} ${masked('(i32.load offset=4 %field)', 1)})`)}
      (local.set $field ${add('%field', 8)})
      (br $next))))
    (call $rememberOwn %object %record ${propertiesOf('%object')})
    (i32.const 1))

  (func $rememberInherited (param $shape i32) (param $first i32) (param $key i32) (param $cache i32) (param $place i32)
    (if (call $wantsShape ${add('%cache', Cache.inherited)}) (then
      (call $holdShape %cache %shape)
      (call $watchChain %first (global.get $found.holder))
      (call $fillPair ${add('%cache', Cache.inherited)} %key %place))))

  (func $findField ${PARAMETERS} (local $shape i32) (local $place i32)
    (local.set $shape ${shapeOf('%object')})
    ${[Cache.inherited, Cache.inherited + Cache.pair]
      .map(
        (pair) =>
          `(if (i32.eq (i32.load offset=${pair} %cache) %shape) (then (return (i32.load offset=${pair + 4} %cache))))`,
      )
      .join(' ')}
    (global.set $found.kind (i32.const 0))
    (local.set $place (call $findFieldUncached %object %atom))
    (if (i32.or (i32.eqz %place) (global.get $found.kind)) (then (return %place)))
    (if (i32.eq (global.get $found.holder) %object) (then (call $rememberOwn %object %cache %place) (return %place)))
    ;; A proxy has the shape of an object with no prototype.
    (if (i32.and ${isCacheable('%shape')} (i32.ne ${prototypeOf('%shape')} (i32.const 0)))
      (then (call $rememberInherited %shape ${prototypeOf('%shape')} %shape %cache %place)))
    %place)

  (func $stringPrototype (param $ctx i32) (result i32)
    (i32.load offset=${ClassId.string * 8} (i32.load offset=${Context.prototypes} %ctx)))

  (func $findStringField (param $ctx i32) (param $atom i32) (param $cache i32) (result i32) (local $place i32)
    (global.set $found.kind (i32.const 0))
    (local.set $place (call $findFieldUncached (call $stringPrototype %ctx) %atom))
    (if (i32.or (i32.eqz %place) (global.get $found.kind)) (then (return %place)))
    ;; The log needs a shape to hold, and this one lives as long as the context.
    (call $rememberInherited (i32.load offset=${Context.arrayShape} %ctx) (call $stringPrototype %ctx) (i32.const ${STRING_KEY}) %cache %place)
    %place)

  (func $foundGetter (result i32)
    (if (result i32) ${equals('(global.get $found.kind)', Property.accessor)} (then (i32.load (global.get $found.place))) (else (i32.const 0))))

  ;; The place of an inherited accessor is cached under the shape plus two.
  (func $getField (param $ctx i32) (param $value i64) (param $atom i32) (param $cache i32) (result i64)
    (local $place i32) (local $getter i32) (local $shape i32)
    (if (i32.and ${isObject('%value')} (i32.ne %cache (i32.const 0))) (then
      (local.set $shape ${shapeOf(payloadOf('%value'))})
      (block $found
        ${[Cache.inherited, Cache.inherited + Cache.pair]
          .map(
            (pair) => `(if (i32.eq (i32.load offset=${pair} %cache) ${add('%shape', 2)})
              (then (local.set $getter (i32.load (i32.load offset=${pair + 4} %cache))) (br $found)))`,
          )
          .join(' ')}
        (local.set $place (if (result i32) (i32.eq (i32.load %cache) %shape)
          (then ${add(propertiesOf(payloadOf('%value')), '(i32.load offset=4 %cache)')})
          (else (call $findField ${payloadOf('%value')} %atom %cache))))
        (if %place (then (local.set $value (i64.load %place)) (return ${retained('%value')})))
        (br_if $found (i32.eqz (local.tee $getter (call $foundGetter))))
        (if (i32.and ${isCacheable('%shape')} (i32.ne (global.get $found.holder) ${payloadOf('%value')}))
          (then (call $rememberInherited %shape ${prototypeOf('%shape')} ${add('%shape', 2)} %cache (global.get $found.place)))))
      (if %getter (then
        ${count('%getter')}
        (return (call $JS_CallFree %ctx ${tagging('%getter')} %value (i32.const 0) (i32.const 0)))))))
    (call $JS_GetPropertyInternal %ctx %value %atom %value (i32.const 0)))

  (func $findPrivateField (param $object i32) (param $name i64) (result i32) (local $atom i32) ${PROBE_LOCALS}
    ${refuseIf(`(i32.ne ${tagOf('%name')} (i32.const ${Tag.symbol}))`)}
    (local.set $atom (i32.load offset=${Text.symbolAtom} ${payloadOf('%name')}))
    ${probe('%object', '%atom', '(return %place)')}
    (i32.const 0))`;

const adding = (name: string, isAllowed: string) => `
  (func $${name} ${PARAMETERS} (local $shape i32) (local $next i32)
    (local.set $shape ${shapeOf('%object')})
    (block $slowly
      (br_if $slowly (i32.ne ${masked(bitsOf('%object'), ObjectBit.watched | ObjectBit.extensible | ObjectBit.exotic)} (i32.const ${ObjectBit.extensible})))
      (if (i32.eq (i32.load offset=${Cache.inherited} %cache) %shape)
        (then (local.set $next (i32.load offset=${Cache.inherited + 4} %cache)))
        (else
          (br_if $slowly (i32.ne (i32.load offset=${Cache.inherited + Cache.pair} %cache) %shape))
          (local.set $next (i32.load offset=${Cache.inherited + Cache.pair + 4} %cache))))
      (if (i32.gt_u ${times8(`(i32.load offset=${Shape.capacity} %next)`)} ${capacityOf(propertiesOf('%object'))})
        (then (i32.store offset=${JSObject.properties} %object
          (call $js_def_realloc ${add(RT, 16)} ${propertiesOf('%object')} ${times8(`(i32.load offset=${Shape.capacity} %next)`)}))))
      (i32.store offset=${JSObject.shape} %object %next) ${count('%next')} ${count('%shape', -1)}
      (return ${add(propertiesOf('%object'), times8(`(i32.load offset=${Shape.count} %shape)`))}))
    ${refuseIf(`(i32.eqz (call $${isAllowed} %object %atom))`)}
    (call $addAndRemember %object %atom %cache))`;

const WRITING = `
  (func $canDefineField (param $object i32) (param $atom i32) (result i32) ${PROBE_LOCALS}
    ${refuseIf(`(i32.ne ${masked(bitsOf('%object'), ObjectBit.extensible | ObjectBit.exotic)} (i32.const ${ObjectBit.extensible}))`)}
    ${probe('%object', '%atom', '(return (i32.const 0))')}
    (i32.ne ${classOf('%object')} (i32.const ${ClassId.global})))

  (func $canAddField (param $object i32) (param $atom i32) (result i32) ${PROBE_LOCALS}
    ${refuseIf('(i32.eqz (call $canDefineField %object %atom))')}
    (loop $inherit (if (local.tee $object ${prototypeOf(shapeOf('%object'))}) (then
      ${refuseIf(isProxy('%object'))}
      ${probe('%object', '%atom', `(return ${isWritable})`)}
      (br $inherit))))
    (i32.const 1))

  (func $addAndRemember ${PARAMETERS} (local $shape i32) (local $place i32) (local $isWanted i32)
    (call $beforeReshaping %object)
    (local.set $shape ${shapeOf('%object')})
    (if ${isCacheable('%shape')} (then (local.set $isWanted (call $wantsShape ${add('%cache', Cache.inherited)}))))
    ;; Held first, or the engine would make the new shape out of the old.
    (if %isWanted (then (call $holdShape %cache %shape)))
    (local.set $place (call $add_property ${ANY_CONTEXT} %object %atom (i32.const ${Property.all})))
    (if (i32.and (i32.and %isWanted (i32.ne %place (i32.const 0))) ${isCacheable(shapeOf('%object'))}) (then
      (call $holdShape %cache ${shapeOf('%object')})
      (call $watchChain ${prototypeOf('%shape')} (i32.const 0))
      (call $fillPair ${add('%cache', Cache.inherited)} %shape ${shapeOf('%object')})))
    %place)

  ${adding('addField', 'canAddField')}
  ${adding('defineField', 'canDefineField')}

  (func $findWritableUncached (param $object i32) (param $atom i32) (result i32) ${PROBE_LOCALS}
    ${probe('%object', '%atom', `(return (select %place (i32.const 0) ${isWritable}))`)}
    (i32.const 0))

  (func $findWritableField ${PARAMETERS} (local $place i32)
    (if (local.tee $place (call $findWritableUncached %object %atom)) (then (call $rememberOwn %object %cache %place)))
    %place)

  (func $placeField ${PARAMETERS} (local $place i32)
    (if (local.tee $place (call $findWritableField %object %atom %cache)) (then (return %place)))
    (if (local.tee $place (call $addField %object %atom %cache)) (then (i64.store %place ${UNDEFINED})))
    %place)`;

export function apply(module: WatModule): void {
  module.write(Root.absent, new Uint8Array(Int32Array.of(0, Tag.undefined).buffer));
  module.add(LOG + READING + WRITING);
  // The key is the shape plus one, since what is cached is no place.
  module.add(`
    (func $hasTypedLength (param $object i32) (param $cache i32) (result i32) (local $getter i32)
      ${refuseIf('(call $findFieldUncached %object (i32.const atom:length))')}
      ${refuseIf('(i32.eqz (local.tee $getter (call $foundGetter)))')}
      ${refuseIf(`(i32.eqz ${isNative('%getter', module.pointerTo('js_typed_array_get_length'))})`)}
      (if (i32.and ${isCacheable(shapeOf('%object'))} (i32.ne (global.get $found.holder) %object)) (then
        (call $rememberInherited ${shapeOf('%object')} ${prototypeOf(shapeOf('%object'))} ${add(shapeOf('%object'), 1)} %cache (i32.const 0))))
      (i32.const 1))`);
  module.outOfLine.push('emptyCaches', 'findSpecial', 'addAndRemember');
  module.prepend('add_property', '(call $beforeReshaping %p)');
  module.prepend('js_shape_prepare_update', '(call $beforeReshaping %p)');
  module.prepend(
    'JS_DefineProperty',
    `(if ${isObject('%this_obj')} (then (call $beforeReshaping ${payloadOf('%this_obj')})))`,
  );
  module.prepend('JS_RunGCInternal', '(call $releaseShapes)');
  // A new object starts with what was in its memory, but for the bits that the engine knows of.
  module.patch(
    'JS_NewObjectFromShape',
    '(i32.const 127)',
    `(i32.const ${127 & ~ObjectBit.watched & ~ObjectBit.staysSparse})`,
  );
}
