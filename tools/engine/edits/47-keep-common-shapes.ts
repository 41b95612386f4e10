/**
 * A shape lives only while an object has it, so each short-lived closure, promise or iterator built its shape anew, and
 * a function then added its properties one by one.
 *
 * In C: the main context keeps the first shape of some built-in classes, and those of new functions and of an
 * iterator's results. `js_closure`, `js_create_resolving_functions` and `js_create_iterator_result` make their objects
 * from these, and an ordinary promise is made without its constructor and an executor.
 */
import {
  Bytecode,
  BytecodeFlag,
  ClassId,
  Context,
  JSObject,
  ObjectBit,
  PromiseData,
  Shape,
  Tag,
} from '../../../runtime/engine/layout.ts';
import {
  ANY_CONTEXT,
  add,
  count,
  isOneOf,
  masked,
  payloadOf,
  propertiesOf,
  prototypeOf,
  RT,
  shapeOf,
  tagging,
  times8,
} from '../objects.ts';
import { EXCEPTION, hasHook, isObject, UNDEFINED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const CLASSES = 64;
/** A new object of these has nothing but a shape. */
const PLAIN_CLASSES = [
  ClassId.error,
  ClassId.nativeClosure,
  ClassId.forInIterator,
  ClassId.map,
  ClassId.set,
  ClassId.mapIterator,
  ClassId.setIterator,
  ClassId.arrayIterator,
  ClassId.generator,
  ClassId.promise,
  ClassId.asyncFunction + 1,
  ClassId.asyncFunction + 2,
];
const PROMISE_SIZE = 32;
const PROMISE_REACTIONS = [4, 12];
/** A resolving function has its promise, and a count and a flag that it shares with the other. */
const Resolver = { promise: 0, shared: 8, size: 16 };

export const test = ['test/engine/shape.test.js', 'closures and promises are made from kept shapes'];

const isMain = `(i32.eq %ctx ${ANY_CONTEXT})`;
const isPlainClass = isOneOf('%class', PLAIN_CLASSES);
const isFirstPrototypeOf = (classId: string) =>
  `(i64.eq %prototype (i64.load ${add(`(i32.load offset=${Context.prototypes} %ctx)`, times8(classId))}))`;
const allocate = (size: number) => `(call $js_def_malloc ${add(RT, 16)} (i32.const ${size}))`;
const keep = (place: string, object: string) => `(i32.store ${place} ${shapeOf(object)}) ${count(shapeOf(object))}`;
const make = (classId: string, bits = `(i32.const ${ObjectBit.extensible})`) =>
  `(call $allocateObject %shape (i32.or (i32.shl ${classId} (i32.const 16)) ${bits}) (i32.load offset=${Shape.capacity} %shape))`;
const nameAndLength = (object: string, name: string, length: string) => `
  (i64.store ${propertiesOf(object)} (i64.extend_i32_u ${length}))
  (i64.store offset=8 ${propertiesOf(object)} (call $JS_AtomToString %ctx ${name}))`;

function keepFirstShapes(module: WatModule): void {
  const kept = module.addData(new Uint8Array(CLASSES * 4));
  const place = add('(i32.shl %class (i32.const 2))', kept);
  module.replace(
    'JS_NewObjectProtoClass',
    `(param $ctx i32) (param $prototype i64) (param $class i32) (result i64) (local $object i64) (local $shape i32)
    (if (i32.eqz (i32.and ${isPlainClass} ${isObject('%prototype')}))
      (then (return (call $JS_NewObjectProtoClass.original %ctx %prototype %class))))
    (if (local.tee $shape (i32.load ${place})) (then (if (i32.eq ${prototypeOf('%shape')} ${payloadOf('%prototype')}) (then
      (call $collectIfDue)
      (return ${tagging(make('%class'))})))))
    (local.set $object (call $JS_NewObjectProtoClass.original %ctx %prototype %class))
    (if (i32.and (i32.and (i32.eqz (i32.load ${place})) ${isMain}) (i32.or ${isFirstPrototypeOf('%class')} ${isFirstPrototypeOf(`(i32.const ${ClassId.function})`)}))
      (then ${keep(place, payloadOf('%object'))}))
    %object`,
  );
}

function makeClosures(module: WatModule): void {
  const kept = module.addData(new Uint8Array(3 * 4));
  const flag = (bit: number) => masked(`(i32.load8_u offset=${Bytecode.flags} %b)`, bit);
  const isAsync = `(i32.ne ${flag(BytecodeFlag.async)} (i32.const 0))`;
  module.replace(
    'js_closure',
    `(param $ctx i32) (param $code i64) (param $references i32) (param $sf i32) (param $isEval i32) (result i64)
      (local $b i32) (local $place i32) (local $shape i32) (local $object i32) (local $name i32) (local $result i64)
    (local.set $b ${payloadOf('%code')})
    (if (i32.or (i32.or %isEval ${flag(BytecodeFlag.generator)}) (i32.eqz ${isMain}))
      (then (return (call $js_closure.original %ctx %code %references %sf %isEval))))
    (local.set $place ${add(`(i32.shl (select (i32.const 2) ${flag(BytecodeFlag.hasPrototype)} ${isAsync}) (i32.const 2))`, kept)})
    (if (i32.eqz (local.tee $shape (i32.load %place))) (then
      (local.set $result (call $js_closure.original %ctx %code %references %sf %isEval))
      (if ${isObject('%result')} (then ${keep('%place', payloadOf('%result'))}))
      (return %result)))
    (call $collectIfDue)
    (local.set $object ${make(
      `(select (i32.const ${ClassId.asyncFunction}) (i32.const ${ClassId.function}) ${isAsync})`,
      `(select (i32.const ${ObjectBit.extensible | ObjectBit.constructor}) (i32.const ${ObjectBit.extensible}) ${flag(BytecodeFlag.hasPrototype)})`,
    )})
    ${nameAndLength(
      '%object',
      `(select (local.tee $name (i32.load offset=${Bytecode.name} %b)) (i32.const ${module.stock.atoms.indexOf('', 1)}) %name)`,
      `(i32.load16_u offset=${Bytecode.length} %b)`,
    )}
    ;; The prototype is made on first use, in this realm.
    (if ${flag(BytecodeFlag.hasPrototype)} (then (i64.store offset=16 ${propertiesOf('%object')} (i64.extend_i32_u %ctx)) ${count('%ctx')}))
    (call $js_closure2 %ctx ${tagging('%object')} %b %references %sf (i32.const 0))`,
  );
}

function makePromises(module: WatModule): void {
  const kept = `(i32.const ${module.addData(new Uint8Array(4))})`;
  const isPlain = (type: string) => `(i32.and (i32.eqz ${hasHook('promiseEvent')}) ${type})`;
  const isPromise = (value: string) => `(i64.eq ${value} (i64.load offset=${Context.promise} %ctx))`;
  module.add(`
    (func $newPromise (param $ctx i32) (result i64) (local $promise i64) (local $data i32)
      (local.set $promise (call $JS_NewObjectProtoClass %ctx
        (i64.load offset=${ClassId.promise * 8} (i32.load offset=${Context.prototypes} %ctx)) (i32.const ${ClassId.promise})))
      (i32.store offset=${JSObject.payload} ${payloadOf('%promise')} (local.tee $data ${allocate(PROMISE_SIZE)}))
      (i32.store offset=${PromiseData.state} %data (i32.const 0))
      ${PROMISE_REACTIONS.flatMap((list) => [0, 4].map((link) => `(i32.store offset=${list + link} %data ${add('%data', list)})`)).join(' ')}
      (i32.store offset=${PromiseData.handled} %data (i32.const 0))
      (i64.store offset=${PromiseData.result} %data ${UNDEFINED})
      %promise)`);
  const resolver = (index: number) => `
    (local.set $object ${make(`(i32.const ${ClassId.promiseResolver + index})`)})
    ${nameAndLength('%object', `(i32.const ${module.stock.atoms.indexOf('', 1)})`, '(i32.const 1)')}
    (i32.store offset=${JSObject.payload} %object (local.tee $data ${allocate(Resolver.size)}))
    (i64.store offset=${Resolver.promise} %data %promise)
    (i32.store offset=${Resolver.shared} %data %shared)
    (i64.store offset=${index * 8} %out ${tagging('%object')})`;
  module.replace(
    'js_create_resolving_functions',
    `(param $ctx i32) (param $out i32) (param $promise i64) (result i32) (local $shape i32) (local $shared i32) (local $object i32) (local $data i32)
    (if (i32.eqz (i32.and ${isMain} (i32.ne (local.tee $shape (i32.load ${kept})) (i32.const 0)))) (then
      (if (call $js_create_resolving_functions.original %ctx %out %promise) (then (return (i32.const -1))))
      (if ${isMain} (then ${keep(kept, '(i32.load %out)')}))
      (return (i32.const 0))))
    (i64.store (local.tee $shared ${allocate(8)}) (i64.const 2))
    ${count(payloadOf('%promise'), 2)}
    ${resolver(0)} ${resolver(1)}
    (i32.const 0)`,
  );
  module.replace(
    'js_new_promise_capability',
    `(param $ctx i32) (param $out i32) (param $type i64) (result i64) (local $promise i64)
    (if (i32.eqz ${isPlain(`(i32.or (i64.eq %type ${UNDEFINED}) ${isPromise('%type')})`)})
      (then (return (call $js_new_promise_capability.original %ctx %out %type))))
    (local.set $promise (call $newPromise %ctx))
    (select ${EXCEPTION} %promise (call $js_create_resolving_functions %ctx %out %promise))`,
  );
  module.replace(
    'js_promise_resolve',
    `(param $ctx i32) (param $type i64) (param $argc i32) (param $argv i32) (param $isRejecting i32) (result i64) (local $promise i64)
    (if (i32.or (i32.or %isRejecting ${isObject('(i64.load %argv)')}) (i32.eqz ${isPlain(isPromise('%type'))}))
      (then (return (call $js_promise_resolve.original %ctx %type %argc %argv %isRejecting))))
    (call $fulfill_or_reject_promise %ctx (local.tee $promise (call $newPromise %ctx)) (i64.load %argv) (i32.const 0))
    %promise`,
  );
}

function makeIteratorResults(module: WatModule): void {
  const kept = `(i32.const ${module.addData(new Uint8Array(4))})`;
  module.replace(
    'js_create_iterator_result',
    `(param $ctx i32) (param $value i64) (param $isDone i32) (result i64) (local $shape i32) (local $object i32)
    (if (i32.eqz (i32.and ${isMain} (i32.ne (local.tee $shape (i32.load ${kept})) (i32.const 0)))) (then
      (local.set $value (call $js_create_iterator_result.original %ctx %value %isDone))
      (if (i32.and ${isMain} ${isObject('%value')}) (then ${keep(kept, payloadOf('%value'))}))
      (return %value)))
    (call $collectIfDue)
    (local.set $object ${make(`(i32.const ${ClassId.object})`)})
    (i64.store ${propertiesOf('%object')} %value)
    (i64.store offset=8 ${propertiesOf('%object')} ${tagging('(i32.ne %isDone (i32.const 0))', Tag.boolean)})
    ${tagging('%object')}`,
  );
}

export function apply(module: WatModule): void {
  keepFirstShapes(module);
  makeClosures(module);
  makePromises(module);
  makeIteratorResults(module);
}
