/**
 * What compiled code needs to make calls and objects.
 *
 * In C: new functions. `runtime/engine/compiler/helpers.ts` lists them.
 */
import { Cache, LITERAL_FIELDS } from '../../../runtime/engine/compiler/records.ts';
import {
  Bytecode,
  BytecodeFlag,
  ClassId,
  Context,
  Frame,
  JSObject,
  NativeFunction,
  ObjectBit,
  Property,
  Runtime,
  Shape,
  VALUE_SIZE,
} from '../../../runtime/engine/layout.ts';
import {
  ANY_CONTEXT,
  add,
  bitsOf,
  classOf,
  count,
  equals,
  INNER_BLOCK,
  isNative,
  isOneOf,
  LARGEST_BLOCK,
  masked,
  PROBE_LOCALS,
  payloadOf,
  probe,
  propertiesOf,
  prototypeOf,
  RT,
  refuseIf,
  shapeOf,
  tagging,
  times8,
} from '../objects.ts';
import { EXCEPTION, isObject, SP, UNDEFINED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const COPY_ARGUMENTS = '(i32.const 2)';
const MAX_PRESIZED_PROPERTIES = 48;
const BYTECODE_CLASSES = [
  ClassId.function,
  ClassId.generatorFunction,
  ClassId.asyncFunction,
  ClassId.asyncGeneratorFunction,
];
const NATIVE_FRAME = 112;
const NATIVE_ARGUMENTS = `(i32.load offset=${JSObject.payload} %callee) %this %argc %argv`;
const NATIVE_POINTER = `(i32.load offset=${NativeFunction.pointer} %callee)`;
const CANNOT_TELL = '(return (i32.const 2))';

export const test = ['test/engine/compiler.test.js', '%s gives what V8 gives'];

const CALL = '(param $callee i32) (param $this i64) (param $argc i32) (param $argv i32)';
const bytecodeOf = (callee: string) => `(i32.load offset=${JSObject.payload} ${callee})`;
/** A call that has no frame yet is in the realm of the last one that has. */
const CALLS = `
  (type $compiled (func (param i32 i64 i32 i32 i32) (result i64)))

  (func $realmOfFrame (param $sf i32) (result i32) (local $callee i32)
    (if (i32.eqz %sf) (then (return ${ANY_CONTEXT})))
    (local.set $callee (i32.load offset=${Frame.function} %sf))
    (if ${equals(classOf('%callee'), ClassId.nativeFunction)} (then (return (i32.load offset=${JSObject.payload} %callee))))
    (if (i32.eqz ${isOneOf(classOf('%callee'), BYTECODE_CLASSES)}) (then (return ${ANY_CONTEXT})))
    (i32.load offset=${Bytecode.realm} ${bytecodeOf('%callee')}))

  (func $callingRealm (result i32) (call $realmOfFrame (i32.load offset=${Runtime.frame} ${RT})))

  (func $callSlowly ${CALL} (param $newTarget i32) (result i64)
    (if ${equals(classOf('%callee'), ClassId.nativeFunction)} (then
      (return_call $js_call_c_function (i32.load offset=${JSObject.payload} %callee) ${tagging('%callee')} %this %argc %argv (i32.const 0))))
    (return_call $JS_CallInternal (call $callingRealm) ${tagging('%callee')} %this
      (select ${tagging('%newTarget')} ${UNDEFINED} %newTarget) %argc %argv ${COPY_ARGUMENTS}))

  ;; The two commonest kinds of C function, with the frame that \`js_call_c_function\` would make.
  (func $callNative ${CALL} (result i64) (local $rt i32) (local $sf i32) (local $length i32) (local $result i64)
    (local.set $sf ${add(`(global.get ${SP})`, -NATIVE_FRAME)})
    (local.set $length (i32.load8_u offset=${NativeFunction.length} %callee))
    (if (i32.or
        (i32.or (i32.ne ${classOf('%callee')} (i32.const ${ClassId.nativeFunction})) (i32.gt_u (i32.load8_u offset=${NativeFunction.kind} %callee) (i32.const 1)))
        (i32.or (i32.gt_u %length (i32.const ${(NATIVE_FRAME - Frame.size) / VALUE_SIZE})) (i32.lt_s %sf (i32.load offset=${Runtime.stackLimit} (local.tee $rt ${RT})))))
      (then (return_call $callSlowly %callee %this %argc %argv (i32.const 0))))
    (global.set ${SP} %sf)
    (i32.store offset=${Frame.previous} %sf (i32.load offset=${Runtime.frame} %rt))
    (i32.store offset=${Frame.receiver} %sf (select ${payloadOf('%this')} (i32.const 0) ${isObject('%this')}))
    (i64.store offset=${Frame.function} %sf ${tagging('%callee')})
    (i32.store offset=${Frame.mode} %sf (i32.const 0))
    (i32.store offset=${Frame.newTarget} %sf (i32.const 0))
    (i32.store offset=${Runtime.frame} %rt %sf)
    (if (i32.lt_u %argc %length) (then (local.set $argv (call $padArguments ${add('%sf', Frame.size)} %argv %argc %length))))
    (i32.store offset=${Frame.arguments} %sf %argv)
    (i32.store offset=${Frame.site} %sf (select %length %argc (i32.lt_u %argc %length)))
    (local.set $result (if (result i64) (i32.load8_u offset=${NativeFunction.kind} %callee)
      (then (call_indirect (type $jijiii) ${NATIVE_ARGUMENTS} (i32.load16_s offset=${NativeFunction.magic} %callee) ${NATIVE_POINTER}))
      (else (call_indirect (type $jijii) ${NATIVE_ARGUMENTS} ${NATIVE_POINTER}))))
    (i32.store offset=${Runtime.frame} %rt (i32.load offset=${Frame.previous} %sf))
    (global.set ${SP} ${add('%sf', NATIVE_FRAME)})
    %result)

  (func $callBytecode ${CALL} (param $newTarget i32) (result i64) (local $code i32)
    (if (result i64) (local.tee $code (i32.load16_u offset=${Bytecode.compiled} ${bytecodeOf('%callee')}))
      (then (call_indirect (type $compiled) %callee %this %argc %argv %newTarget %code))
      (else (call $callSlowly %callee %this %argc %argv %newTarget))))

  (func $checkEntry (param $ctx i32) (param $frame i32) (param $callee i32) (result i32)
    (if (i32.lt_s %frame (i32.load offset=${Runtime.stackLimit} ${RT}))
      (then (call $JS_ThrowStackOverflow (call $callingRealm)) (return (i32.const 1))))
    (call $js_poll_interrupts %ctx))

  (func $padArguments (param $to i32) (param $argv i32) (param $argc i32) (param $count i32) (result i32) (local $at i32)
    (loop $next
      (i64.store ${add('%to', times8('%at'))} 
        (if (result i64) (i32.lt_u %at %argc) (then (i64.load ${add('%argv', times8('%at'))})) (else ${UNDEFINED})))
      (br_if $next (i32.lt_u (local.tee $at ${add('%at', 1)}) %count)))
    %to)

  (func $closeVariables (param $sf i32)
    (call $close_var_refs ${RT} ${bytecodeOf(`(i32.load offset=${Frame.function} %sf)`)} %sf))

  (func $destroy (param $value i64) (i32.store ${payloadOf('%value')} (i32.const 0)) (call $__JS_FreeValueRT ${RT} %value))
  (func $destroyObject (param $object i32) (i32.store %object (i32.const 0)) (return_call $freeObject ${RT} %object))`;

const MAX_INNER_VALUES = (LARGEST_BLOCK - JSObject.size) / VALUE_SIZE - 1;

/** Makes a block of some bytes of another. The word before them, which is padding, gets the size. */
const innerBlock = (outer: string, offset: number, bytes: string): string =>
  `(i32.store offset=${offset - 4} ${outer} ${add(bytes, VALUE_SIZE + INNER_BLOCK)}) ${add(outer, offset)}`;

/** A small allocation never fails: the host ends the guest instead. */
const OBJECTS = `
  ;; It empties the caches, so it comes before one is read.
  (func $collectIfDue (local $rt i32)
    (if (i32.gt_u (i32.load offset=${Runtime.mallocSize} (local.tee $rt ${RT})) (i32.load offset=${Runtime.gcThreshold} %rt)) (then
      (call $JS_RunGCInternal %rt (i32.const 1))
      (i32.store offset=${Runtime.gcThreshold} %rt (call $nextCollection ${add('%rt', 16)})))))

  ;; The header has the class and the bits. The properties are left for the caller to fill.
  (func $allocateObject (param $shape i32) (param $header i32) (param $capacity i32) (result i32)
    (call $allocateWithRoom %shape %header %capacity (i32.const 0)))

  ;; A few properties lie in the object's own block, and after them so many bytes more.
  (func $allocateWithRoom (param $shape i32) (param $header i32) (param $capacity i32) (param $room i32) (result i32)
    (local $rt i32) (local $object i32) (local $last i32) (local $inside i32)
    (local.set $inside (select ${times8('%capacity')} (i32.const 0) (i32.le_u %capacity (i32.const ${MAX_INNER_VALUES}))))
    (local.set $object (call $allocate.object ${add(`(local.tee $rt ${RT})`, 16)} ${add(add('%inside', '%room'), JSObject.size)}))
    (i32.store offset=${JSObject.properties} %object (if (result i32) %inside
      (then ${innerBlock('%object', JSObject.size, '%inside')})
      (else (call $js_def_malloc ${add('%rt', 16)} ${times8('%capacity')}))))
    (i32.store %object (i32.const 1))
    (i32.store offset=${JSObject.bits} %object %header)
    (i32.store offset=${JSObject.weakCount} %object (i32.const 0))
    (i32.store offset=${JSObject.shape} %object %shape) ${count('%shape')}
    (i64.store offset=${JSObject.payload} %object (i64.const 0))
    (i32.store offset=${JSObject.link} %object (local.tee $last (i32.load offset=${Runtime.objects} %rt)))
    (i32.store offset=${JSObject.link + 4} %object ${add('%rt', Runtime.objects)})
    (i32.store offset=4 %last ${add('%object', JSObject.link)})
    (i32.store offset=${Runtime.objects} %rt ${add('%object', JSObject.link)})
    %object)

  (func $rememberShape (param $cache i32) (param $object i32)
    (if (call $wantsShape %cache) (then
      (call $holdShape %cache ${shapeOf('%object')})
      (i32.store %cache ${shapeOf('%object')})
      (i32.store offset=${Cache.pair} %cache ${shapeOf('%object')}))))

  (func $newLiteral (param $ctx i32) (param $cache i32) (result i32) (local $shape i32) (local $object i32) (local $at i32)
    (call $collectIfDue)
    (if (i32.eqz (local.tee $shape (i32.load %cache))) (then (return (call $buildLiteral %ctx %cache))))
    (local.set $object (call $allocateObject %shape (i32.const ${(ClassId.object << 16) | ObjectBit.extensible}) (i32.load offset=${Shape.capacity} %shape)))
    (local.set $at ${add(propertiesOf('%object'), times8(`(i32.load offset=${Shape.count} %shape)`))})
    (loop $next (if (i32.gt_u %at ${propertiesOf('%object')}) (then
      (i64.store (local.tee $at ${add('%at', -VALUE_SIZE)}) ${UNDEFINED}) (br $next))))
    %object)

  (func $buildLiteral (param $ctx i32) (param $cache i32) (result i32) (local $object i32) (local $index i32)
    (local.set $object ${payloadOf('(call $JS_NewObject %ctx)')})
    (loop $next (if (i32.lt_u %index (i32.load offset=${LITERAL_FIELDS} %cache)) (then
      (local.set $index ${add('%index', 1)})
      (i64.store (call $add_property %ctx %object (i32.load offset=${LITERAL_FIELDS} ${add('%cache', '(i32.shl %index (i32.const 2))')})
        (i32.const ${Property.all})) ${UNDEFINED})
      (br $next))))
    (call $rememberShape %cache %object)
    %object)

  (func $newArray (param $ctx i32) (param $count i32) (result i32) (local $array i32) (local $room i32)
    (call $collectIfDue)
    (local.set $room (select ${times8(add('%count', 1))} (i32.const 0) (i32.lt_u ${add('%count', -1)} (i32.const ${MAX_INNER_VALUES - 2}))))
    ;; The shape of a new array has room for its length alone.
    (local.set $array (call $allocateWithRoom (i32.load offset=${Context.arrayShape} %ctx)
      (i32.const ${(ClassId.array << 16) | ObjectBit.extensible | ObjectBit.exotic | ObjectBit.fastArray}) (i32.const 1) %room))
    (i64.store ${propertiesOf('%array')} (i64.extend_i32_u %count))
    (i32.store offset=${JSObject.elementCount} %array %count)
    (if %count (then
      (i32.store offset=${JSObject.elementCapacity} %array %count)
      (i32.store offset=${JSObject.elements} %array (if (result i32) %room
        (then ${innerBlock('%array', JSObject.size + 2 * VALUE_SIZE, times8('%count'))})
        (else (call $js_def_malloc ${add(RT, 16)} ${times8('%count')}))))))
    %array)

  ;; 0 unless it is an own data property that holds an object.
  (func $prototypeProperty (param $object i32) (result i32) ${PROBE_LOCALS}
    ${probe(
      '%object',
      '(i32.const atom:prototype)',
      `${refuseIf(masked('%flags', Property.kindMask))} (return (select (i32.load %place) (i32.const 0) ${isObject('(i64.load %place)')}))`,
    )}
    (i32.const 0))

  ;; The cache has the shape that instances start with, and how many properties they have come to need.
  (func $construct (param $ctx i32) (param $callee i32) (param $newTarget i32) (param $argc i32) (param $argv i32) (param $cache i32)
    (result i64) (local $prototype i32) (local $shape i32) (local $object i32) (local $result i64) (local $capacity i32)
    (block $slowly
      (br_if $slowly (i32.ne ${classOf('%callee')} (i32.const ${ClassId.function})))
      (br_if $slowly (i32.eqz ${masked(bitsOf('%callee'), ObjectBit.constructor)}))
      (if ${masked(`(i32.load8_u offset=${Bytecode.flags} ${bytecodeOf('%callee')})`, BytecodeFlag.derived)}
        (then (return (call $callBytecode %callee ${UNDEFINED} %argc %argv %newTarget))))
      (call $collectIfDue)
      (br_if $slowly (i32.eqz (local.tee $prototype (call $prototypeProperty %newTarget))))
      (block $made
        (if (local.tee $shape (i32.load %cache)) (then (if (i32.eq ${prototypeOf('%shape')} %prototype) (then
          (local.set $capacity (i32.load offset=${Shape.capacity} %shape))
          (local.set $object (call $allocateObject %shape (i32.const ${(ClassId.object << 16) | ObjectBit.extensible})
            (select %capacity (i32.load offset=4 %cache) (i32.gt_u %capacity (i32.load offset=4 %cache)))))
          (br $made)))))
        (local.set $object ${payloadOf(`(call $JS_NewObjectProtoClass %ctx ${tagging('%prototype')} (i32.const ${ClassId.object}))`)})
        (call $rememberShape %cache %object))
      (local.set $result (call $callBytecode %callee ${tagging('%object')} %argc %argv %newTarget))
      (if (i32.le_u (local.tee $capacity (i32.load offset=${Shape.capacity} ${shapeOf('%object')})) (i32.const ${MAX_PRESIZED_PROPERTIES}))
        (then (i32.store offset=4 %cache %capacity)))
      (if (i64.eq %result ${UNDEFINED}) (then (return ${tagging('%object')})))
      (if (i32.or ${isObject('%result')} (i64.eq %result ${EXCEPTION}))
        (then (call $JS_FreeValue %ctx ${tagging('%object')}) (return %result)))
      (call $JS_FreeValue %ctx %result)
      (return ${tagging('%object')}))
    (return_call $JS_CallConstructorInternal %ctx ${tagging('%callee')} ${tagging('%newTarget')} %argc %argv ${COPY_ARGUMENTS}))`;

export function apply(module: WatModule): void {
  module.add(CALLS + OBJECTS);
  module.outOfLine.push('buildLiteral');
  module.add(`
    (func $isInstance (param $value i64) (param $type i32) (result i32) (local $object i32) (local $prototype i32)
      (if (i32.and (i32.ne ${classOf('%type')} (i32.const ${ClassId.function})) (i32.ne ${classOf('%type')} (i32.const ${ClassId.nativeFunction})))
        (then ${CANNOT_TELL}))
      (if (i32.eqz (local.tee $object (call $findFieldUncached %type (i32.const ${module.stock.atoms.indexOf('Symbol.hasInstance')})))) (then ${CANNOT_TELL}))
      (if (i32.eqz ${isObject('(i64.load %object)')}) (then ${CANNOT_TELL}))
      (if (i32.eqz ${isNative('(i32.load %object)', module.pointerTo('js_function_hasInstance'))}) (then ${CANNOT_TELL}))
      ${refuseIf(`(i32.eqz ${isObject('%value')})`)}
      (if (i32.eqz (local.tee $prototype (call $prototypeProperty %type))) (then ${CANNOT_TELL}))
      (local.set $object ${payloadOf('%value')})
      (loop $inherit (if (local.tee $type ${prototypeOf(shapeOf('%object'))}) (then
        (br_if $inherit (i32.ne (local.tee $object %type) %prototype))
        (return (i32.const 1)))))
      (i32.shl ${equals(classOf('%object'), ClassId.proxy)} (i32.const 1)))`);
}
