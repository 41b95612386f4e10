/**
 * The compiler specialises a function on what it has met. Before each instruction of a warm function, the interpreter
 * notes the kinds of its operands, and for some instructions more. `runtime/engine/compiler/records.ts` has the format.
 *
 * In C: a new function, `takeNote`, which `enter-compiled-code` calls.
 */
import {
  CalleeNote,
  FIRST_TAG,
  Kind,
  MANY_CLASSES,
  MAX_CACHED_PROPERTIES,
  MAX_TRACKED_VARIABLES,
  Note,
  NUMBER,
  PATIENCE_PER_INSTRUCTION,
  POINTER_BITS,
  Profile,
  Root,
  Seen,
  TAG_KINDS,
  TEXT,
} from '../../../runtime/engine/compiler/records.ts';
import {
  Bytecode,
  ClassId,
  FLOAT_TAG_BIAS,
  Frame,
  JSObject,
  NativeFunction,
  Property,
  Shape,
  Text,
  VALUE_SIZE,
} from '../../../runtime/engine/layout.ts';
import { OPCODES, type OpcodeName } from '../../../runtime/engine/opcodes.ts';
import {
  add,
  classOf,
  equals,
  isCounted,
  masked,
  payloadOf,
  propertiesOf,
  shapeOf,
  tagOf,
  times8,
  word,
} from '../objects.ts';
import { isObject } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/compiler.test.js', 'a hot function is compiled, and a cold one is not'];

const MAX_INDEX = 1000;
const operand = (depth: number | string) =>
  `(i64.load (i32.sub %sp ${typeof depth === 'number' ? `(i32.const ${(depth + 1) * VALUE_SIZE})` : times8(add(depth, 1))}))`;
const kindOf = (value: string) => `(call $kindOf ${value})`;
const flags = `(i32.load16_u offset=${Note.flags} %note)`;
const setFlags = (value: string) => `(i32.store16 offset=${Note.flags} %note ${value})`;
const flag = (bits: number) => setFlags(`(i32.or ${flags} (i32.const ${bits}))`);
const flagAndStop = (bits: number) => `${flag(bits)} (return)`;
const addKinds = (field: number, kinds: string) =>
  `(i32.store8 offset=${field} %note (i32.or (i32.load8_u offset=${field} %note) ${kinds}))`;
/** The first that was seen, or `many` once another has been. */
const merged = (old: string, seen: string, many: number) =>
  `(select ${seen} (i32.const ${many}) (i32.or (i32.eqz ${old}) (i32.eq ${old} ${seen})))`;
const noteOld = (place: string) => `(if ${isCounted(`(i64.load ${place})`)} (then ${flag(Seen.freed)}))`;
const ATOM = '(i32.load offset=1 align=1 %pc)';
const COUNT = '(i32.load16_u offset=1 align=1 %pc)';

const FIELDS = `
  (func $noteShape (param $note i32) (param $object i32) (param $place i32) (local $shape i32) (local $index i32)
    (local.set $shape ${shapeOf('%object')})
    (if (i32.eqz (i32.and (i32.load8_u offset=${Shape.isHashed} %shape) (i32.lt_u (i32.load offset=${Shape.count} %shape) (i32.const ${MAX_CACHED_PROPERTIES}))))
      (then ${flag(Seen.twoShapes | Seen.manyShapes)}))
    (block $known
      (br_if $known ${masked(flags, Seen.manyShapes)})
      ;; A shape is known by its hash, since one that nothing holds is made again elsewhere.
      (local.set $shape (i32.or (i32.load offset=${Shape.hash} %shape) (i32.const 1)))
      (if (i32.eqz (i32.load offset=${Note.shape} %note)) (then (i32.store offset=${Note.shape} %note %shape)))
      (br_if $known (i32.eq (i32.load offset=${Note.shape} %note) %shape))
      ${flag(Seen.twoShapes)}
      (if (i32.eqz (i32.load offset=${Note.otherShape} %note)) (then (i32.store offset=${Note.otherShape} %note %shape)))
      (br_if $known (i32.eq (i32.load offset=${Note.otherShape} %note) %shape))
      ${flag(Seen.manyShapes)})
    (if (i32.eqz %place) (then (return)))
    (local.set $index ${add(`(i32.shr_u (i32.sub %place ${propertiesOf('%object')}) (i32.const 3))`, 1)})
    (if (i32.gt_u %index (i32.const ${MAX_INDEX})) (then ${flagAndStop(Seen.manyIndexes)}))
    (if (i32.eqz (i32.load offset=${Note.index} %note)) (then (i32.store offset=${Note.index} %note %index)))
    (if (i32.ne (i32.load offset=${Note.index} %note) %index) (then ${flag(Seen.manyIndexes)})))

  (func $noteRead (param $note i32) (param $ctx i32) (param $value i64) (param $atom i32) (param $hasRoom i32)
    (local $object i32) (local $place i32) (local $isOwn i32)
    (local.set $object ${payloadOf('%value')})
    (if ${masked(kindOf('%value'), TEXT)} (then (local.set $object (call $stringPrototype %ctx)) (local.set $hasRoom (i32.const 0)))
      (else (if (i32.eqz ${isObject('%value')}) (then (return)))))
    (if (i32.lt_s %atom (i32.const 0)) (then (return)))
    (if (i32.eqz (local.tee $place (call $findFieldUncached %object %atom))) (then
      ;; A property that is made on first use will be plain from then on.
      (if (i32.ne (global.get $found.kind) (i32.const ${Property.lazy})) (then ${flag(Seen.effect)}))
      (return)))
    (if (local.tee $isOwn (i32.eq (global.get $found.holder) %object)) (then ${flag(Seen.own)}) (else ${flag(Seen.inherited)}))
    (if %hasRoom (then (call $noteShape %note %object (select %place (i32.const 0) %isOwn)))))

  (func $noteWrite (param $note i32) (param $value i64) (param $atom i32) (local $place i32)
    (if (i32.or (i32.eqz ${isObject('%value')}) (i32.lt_s %atom (i32.const 0))) (then (return)))
    (if (local.tee $place (call $findWritableUncached ${payloadOf('%value')} %atom))
      (then (call $noteShape %note ${payloadOf('%value')} %place) ${noteOld('%place')} ${flagAndStop(Seen.own)}))
    (if (call $canAddField ${payloadOf('%value')} %atom) (then ${flag(Seen.added)}) (else ${flag(Seen.effect)})))`;

const OTHERS = `
  (func $classOrMany (param $value i64) (result i32)
    (if (result i32) ${isObject('%value')} (then ${classOf(payloadOf('%value'))}) (else (i32.const ${MANY_CLASSES}))))

  (func $noteElement (param $note i32) (param $value i64) (param $key i64)
    (local $object i32) (local $index i32) (local $class i32) (local $old i32)
    (local.set $object ${payloadOf('%value')})
    (local.set $class (call $classOrMany %value))
    (local.set $old (i32.load8_u offset=${Note.flags} %note))
    (i32.store8 offset=${Note.flags} %note ${merged('%old', '%class', MANY_CLASSES)})
    (local.set $index (if (result i32) ${tagOf('%key')}
      (then (i32.trunc_sat_f64_s (f64.reinterpret_i64 (i64.add %key (i64.const ${BigInt(FLOAT_TAG_BIAS) << 32n})))))
      (else ${payloadOf('%key')})))
    (if ${equals(kindOf('%value'), Kind.string)} (then
      (if (i32.ge_u %index ${masked(`(i32.load offset=${Text.length} %object)`, 0x7fffffff)}) (then ${flag(Seen.outside)}))))
    (if (i32.or (i32.eqz ${isObject('%value')}) (i32.eqz ${masked(kindOf('%key'), NUMBER)})) (then (return)))
    (if ${equals('%class', ClassId.array)} (then (call $closeHoles %object)))
    (if (i32.ge_u %index (i32.load offset=${JSObject.elementCount} %object)) (then ${flagAndStop(Seen.outside)}))
    (if ${equals('%class', ClassId.array)} (then ${noteOld(add(`(i32.load offset=${JSObject.elements} %object)`, times8('%index')))})))

  (func $noteBytecode (param $pc i32) (param $b i32) (local $note i32)
    (local.set $note ${add(add(word(Root.log), CalleeNote.table), times8(`(i32.rem_u %pc (i32.const ${CalleeNote.count}))`))})
    (if (i32.eq (i32.load offset=${CalleeNote.call} %note) %pc) (then
      (if (i32.ne (i32.load offset=${CalleeNote.bytecode} %note) %b) (then (local.set $b (i32.const 0))))))
    (i32.store offset=${CalleeNote.call} %note %pc)
    (i32.store offset=${CalleeNote.bytecode} %note %b))

  (func $noteCallee (param $note i32) (param $pc i32) (param $callee i64) (local $key i32) (local $old i32) (local $magic i32)
    (if ${equals('(call $classOrMany %callee)', ClassId.function)}
      (then (call $noteBytecode %pc (i32.load offset=${JSObject.payload} ${payloadOf('%callee')}))))
    (local.set $key (select (i32.const ${Seen.bytecode}) (i32.const ${Seen.manyCallees}) ${equals('(call $classOrMany %callee)', ClassId.function)}))
    (local.set $old ${masked(flags, Seen.calleeMask)})
    (if ${equals('(call $classOrMany %callee)', ClassId.nativeFunction)} (then
      (local.set $magic (i32.load16_u offset=${NativeFunction.magic} ${payloadOf('%callee')}))
      (local.set $key (i32.or (i32.load offset=${NativeFunction.pointer} ${payloadOf('%callee')}) (i32.shl %magic (i32.const ${POINTER_BITS}))))
      (if (i32.or (i32.gt_u %key (i32.const ${Seen.calleeMask})) (i32.and (i32.gt_u %old (i32.const ${Seen.manyCallees})) (i32.ne %old %key)))
        (then (local.set $key (local.tee $old (select (i32.const ${Seen.manyNatives}) (i32.const ${Seen.manyCallees})
          (i32.or (i32.eqz %old) (i32.gt_u %old (i32.const ${Seen.manyCallees}))))))))))
    ${setFlags(`(i32.or ${masked(flags, ~Seen.calleeMask)} ${merged('%old', '%key', Seen.manyCallees)})`)})

  (func $noteVariable (param $note i32) (param $value i64) (param $change i64) (local $sum i64)
    ${addKinds(Note.second, kindOf('%value'))}
    (local.set $sum (i64.add (i64.extend32_s %value) (i64.extend32_s %change)))
    (if (i32.and (i32.eqz ${tagOf('(i64.or %value %change)')}) (i64.ne %sum (i64.extend32_s %sum))) (then ${flag(Seen.overflowed)})))

  (func $noteLoop (param $profile i32) (param $sf i32) (param $b i32) (param $entry i32)
    (local $row i32) (local $count i32) (local $arguments i32) (local $index i32)
    (local.set $arguments (i32.load16_u offset=${Bytecode.argumentCount} %b))
    (local.set $count ${add('%arguments', `(i32.load16_u offset=${Bytecode.variableCount} %b)`)})
    (if (i32.gt_u %count (i32.const ${MAX_TRACKED_VARIABLES})) (then (local.set $count (i32.const ${MAX_TRACKED_VARIABLES}))))
    (local.set $row ${add(`(i32.load offset=${Profile.loops} %profile)`, `(i32.shl (i32.mul ${add('%entry', -1)} %count) (i32.const 1))`)})
    (loop $next (if (i32.lt_u %index %count) (then
      (i32.store16 %row (i32.or (i32.load16_u %row) ${kindOf(`(i64.load (select
        ${add(`(i32.load offset=${Frame.arguments} %sf)`, times8('%index'))}
        ${add(`(i32.load offset=${Frame.variables} %sf)`, times8('(i32.sub %index %arguments)'))}
        (i32.lt_u %index %arguments)))`)}))
      (local.set $row ${add('%row', 2)})
      (local.set $index ${add('%index', 1)})
      (br $next)))))`;

const VARIABLE = `(i64.load ${add(`(i32.load offset=${Frame.variables} %sf)`, times8('(i32.load8_u offset=1 %pc)'))})`;
const REALM = `(i32.load offset=${Bytecode.realm} %b)`;
const callee = (count: string | number) => `(call $noteCallee %note %pc ${operand(count)})`;
const reading = `(call $noteRead %note ${REALM} ${operand(0)} ${ATOM} (i32.const 1))`;
const keyed = (find: string, depth: number) => `(call $noteElement %note ${operand(depth)} ${operand(depth - 1)})
  (if (i32.eqz (call $${find} ${operand(depth)} ${operand(depth - 1)})) (then ${flag(Seen.otherKey)}))`;
const element = keyed('findKeyed', 1);

const DETAILS: Partial<Record<OpcodeName, string>> = {
  get_field: reading,
  get_field2: reading,
  put_field: `(call $noteWrite %note ${operand(1)} ${ATOM})`,
  get_array_el: element,
  get_array_el2: element,
  get_array_el3: element,
  put_array_el: keyed('findWritableKeyed', 2),
  call: callee(COUNT),
  tail_call: callee(COUNT),
  call_method: callee(COUNT),
  tail_call_method: callee(COUNT),
  for_of_next: `(local.set $sp (i32.sub %sp ${times8(add('(i32.load8_u offset=1 %pc)', 3))}))
    (if (i32.and (i32.eqz (call $arrayIteration %sp)) ${isObject('(i64.load %sp)')}) (then ${flag(Seen.effect)}))`,
  call0: callee(0),
  call1: callee(1),
  call2: callee(2),
  call3: callee(3),
  instanceof: `(if ${isObject(operand(0))} (then
    (if ${equals(`(call $isInstance ${operand(1)} ${payloadOf(operand(0))})`, 2)} (then ${flag(Seen.effect)}))))`,
};
/** These use the note's second byte for something else. */
const SPECIAL: Partial<Record<OpcodeName, string>> = {
  get_length: `(local.set $depth (call $classOrMany ${operand(0)}))
    (i32.store8 offset=${Note.second} %note ${merged(`(i32.load8_u offset=${Note.second} %note)`, '%depth', MANY_CLASSES)})
    (call $noteRead %note ${REALM} ${operand(0)} (i32.const atom:length) (i32.const 0))`,
  inc_loc: `(call $noteVariable %note ${VARIABLE} (i64.const 1))`,
  dec_loc: `(call $noteVariable %note ${VARIABLE} (i64.const 0xffffffff))`,
  add_loc: `(call $noteVariable %note ${VARIABLE} ${operand(0)})`,
};

function byOpcode(cases: Partial<Record<OpcodeName, string>>, prefix: string): string {
  const bodies = [...new Set(Object.values(cases))];
  const labels = OPCODES.map(({ name }) => `$${prefix}.${bodies.indexOf(cases[name] as string) + 1}`);
  const dispatch = `(br_table ${labels.join(' ')} $${prefix}.0 (i32.load8_u %pc))`;
  return `(block $${prefix}.0 ${bodies.reduce((inner, body, index) => `(block $${prefix}.${index + 1} ${inner}) ${body} (return)`, dispatch)})`;
}

export function apply(module: WatModule): void {
  const kinds = module.addData(new Uint8Array(Uint16Array.from(TAG_KINDS).buffer));
  module.add(`${FIELDS} ${OTHERS}
    (func $kindOf (param $value i64) (result i32) (local $index i32)
      (if (result i32) (i32.lt_u (local.tee $index ${add(tagOf('%value'), -FIRST_TAG)}) (i32.const ${TAG_KINDS.length}))
        (then (i32.load16_u offset=${kinds} (i32.shl %index (i32.const 1)))) (else (i32.const ${Kind.float}))))

    (func $takeNote (param $profile i32) (param $sf i32) (param $b i32) (param $pc i32) (param $sp i32) (local $note i32) (local $depth i32)
      (local.set $note ${add(`(i32.load offset=${Profile.notes} %profile)`, `(i32.shl (i32.sub %pc (i32.load offset=${Bytecode.code} %b)) (i32.const 2))`)})
      (if (i32.eqz ${masked(flags, Seen.ran)}) (then
        ${flag(Seen.ran)}
        ${[Profile.patience, Profile.joinsBelow]
          .map(
            (field, index) =>
              `(i32.store offset=${field} %profile ${add(`(i32.load offset=${field} %profile)`, PATIENCE_PER_INSTRUCTION >> index)})`,
          )
          .join(' ')}))
      (local.set $depth (i32.sub (i32.shr_u (i32.sub %sp (i32.load offset=${Frame.variables} %sf)) (i32.const 3))
        (i32.load16_u offset=${Bytecode.variableCount} %b)))
      (if %depth (then ${addKinds(Note.top, kindOf(operand(0)))}))
      ${byOpcode(SPECIAL, 'special')}
      (if (i32.gt_u %depth (i32.const 1)) (then ${addKinds(Note.second, kindOf(operand(1)))}))
      ${byOpcode(DETAILS, 'detail')})`);
  module.outOfLine.push('takeNote');
}
