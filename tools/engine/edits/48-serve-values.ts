/**
 * What compiled code needs for strings and comparisons.
 *
 * In C: new functions. `runtime/engine/compiler/helpers.ts` lists them.
 */
import { FIRST_TAG, TAG_KINDS } from '../../../runtime/engine/compiler/records.ts';
import { Rope, Tag, Text } from '../../../runtime/engine/layout.ts';
import { ANY_CONTEXT, add, equals, masked, payloadOf, RT, refuseIf, retained, tagging, tagOf } from '../objects.ts';
import { EXCEPTION, UNDEFINED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/compiler.test.js', '%s gives what V8 gives'];

const isString = (value: string) => equals(tagOf(value), Tag.string);
const sizeOf = (string: string) => `(i32.load offset=${Text.length} ${string})`;
/** A bit for each tag whose values may be equal though their bits differ. */
const EQUAL_BY_CONTENT = [Tag.bigInt, Tag.string, Tag.rope, Tag.shortBigInt].reduce(
  (bits, tag) => bits | (1 << (tag - FIRST_TAG)),
  0,
);
const isFloat = (value: string) => `(i32.ge_u ${add(tagOf(value), -FIRST_TAG)} (i32.const ${TAG_KINDS.length}))`;
const hasContent = (value: string) =>
  masked(`(i32.shr_u (i32.const ${EQUAL_BY_CONTENT}) ${add(tagOf(value), -FIRST_TAG)})`, 1);

const STRINGS = `
  (func $flatPart (param $rope i32) (result i32)
    ${refuseIf(`(i32.eqz (i32.and ${isString(`(i64.load offset=${Rope.left} %rope)`)} ${isString(`(i64.load offset=${Rope.right} %rope)`)}))`)}
    (select (i32.const 0) (i32.load offset=${Rope.left} %rope) ${masked(sizeOf(`(i32.load offset=${Rope.right} %rope)`), 0x7fffffff)}))

  (func $flatten (param $ctx i32) (param $rope i64) (result i32) (local $flat i32)
    (if (local.tee $flat (call $flatPart ${payloadOf('%rope')})) (then (return %flat)))
    (call $JS_FreeValue %ctx (call $JS_ToString %ctx %rope))
    (call $flatPart ${payloadOf('%rope')}))

  (func $appendText (param $ctx i32) (param $place i32) (param $text i64) (result i64) (local $old i64)
    (local.set $old (i64.load %place))
    (if (i32.and ${isString('%old')} ${isString('%text')})
      (then (if (call $JS_ConcatStringInPlace %ctx ${payloadOf('%old')} %text) (then (return ${UNDEFINED})))))
    (local.set $text (call $JS_ConcatString %ctx ${retained('%old')} ${retained('%text')}))
    (if (i64.eq %text ${EXCEPTION}) (then (return %text)))
    (i64.store %place %text)
    (call $JS_FreeValue %ctx %old)
    ${UNDEFINED})

  (func $equalsSlowly (param $left i64) (param $right i64) (result i32)
    (call $js_strict_eq2 ${ANY_CONTEXT} ${retained('%left')} ${retained('%right')} (i32.const 0)))

  (func $stringEquals (param $left i32) (param $right i32) (result i32) (local $size i32) (local $at i32)
    (if (i32.ne (local.tee $size ${sizeOf('%left')}) ${sizeOf('%right')}) (then
      ${refuseIf(`(i32.shl (i32.xor %size ${sizeOf('%right')}) (i32.const 1))`)}
      (return (call $equalsSlowly ${tagging('%left', Tag.string)} ${tagging('%right', Tag.string)}))))
    (local.set $size (select (i32.shl %size (i32.const 1)) %size (i32.lt_s %size (i32.const 0))))
    (loop $next (if (i32.lt_u %at %size) (then
      ${refuseIf(`(i32.ne (i32.load8_u offset=${Text.characters} (i32.add %left %at)) (i32.load8_u offset=${Text.characters} (i32.add %right %at)))`)}
      (local.set $at ${add('%at', 1)})
      (br $next))))
    (i32.const 1))

  (func $strictEquals (param $left i64) (param $right i64) (result i32)
    (if (i32.and ${isString('%left')} ${isString('%right')}) (then
      (if (i64.eq %left %right) (then (return (i32.const 1))))
      (return (call $stringEquals ${payloadOf('%left')} ${payloadOf('%right')}))))
    (if (i32.or (i32.or ${isFloat('%left')} ${isFloat('%right')}) (i32.and ${hasContent('%left')} ${hasContent('%right')}))
      (then (return (call $equalsSlowly %left %right))))
    (i64.eq %left %right))

  (func $isTruthy (param $value i64) (result i32)
    (if ${isString('%value')} (then (return ${masked(sizeOf(payloadOf('%value')), 0x7fffffff)})))
    (call $JS_ToBoolFree ${ANY_CONTEXT} ${retained('%value')}))

  (func $typeOf (param $value i64) (result i32) (call $js_operator_typeof ${ANY_CONTEXT} %value))

  ;; The C library works bit by bit, and most operands are whole numbers.
  (func $remainder (param $left f64) (param $right f64) (result f64) (local $dividend i64) (local $divisor i64)
    (local.set $dividend (i64.trunc_sat_f64_s %left))
    (local.set $divisor (i64.trunc_sat_f64_s %right))
    (if (i32.and
        (i32.and (f64.eq (f64.convert_i64_s %dividend) %left) (f64.lt (f64.abs %left) (f64.const 0x1p62)))
        (i32.and (f64.eq (f64.convert_i64_s %divisor) %right) (i64.lt_u (i64.sub %divisor (i64.const 1)) (i64.const 0x4000000000000000))))
      (then (return (f64.copysign (f64.convert_i64_s (i64.rem_s %dividend %divisor)) %left))))
    (call $fmod %left %right))

  ;; As an atom where it can be one, so that it compares at once with a literal. A digit's atom is a number.
  (func (export "newCharacter") (param $code i32) (result i32) (local $string i32)
    (local.set $string (call $js_alloc_string_rt ${RT} (i32.const 1) (i32.const 0)))
    (i32.store16 offset=${Text.characters} %string %code)
    (if (i32.lt_u ${add('%code', -0x30)} (i32.const 10)) (then (return %string)))
    ${payloadOf(`(call $JS_AtomToString ${ANY_CONTEXT} (call $__JS_NewAtom ${RT} %string (i32.const 1)))`)})`;

export function apply(module: WatModule): void {
  module.add(STRINGS);
  module.outOfLine.push('equalsSlowly');
}
