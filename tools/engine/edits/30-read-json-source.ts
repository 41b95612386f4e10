/**
 * The engine has no `JSON.rawJSON`, and does not show a reviver the source of a value. `lib` has both. Upstream added
 * them in d7ae12a.
 *
 * In C: `js_json_parse` leaves the reviving to `lib`, unless the reviver has no way to see a third argument.
 * `js_json_to_str` asks `lib` about a frozen object with no prototype, which may be raw JSON.
 */
import { Bytecode, ClassId, EXTENSIBLE_FLAG, JSObject, Shape, Tag } from '../../../runtime/engine/layout.ts';
import { Op } from '../../../runtime/engine/opcodes.ts';
import { free, isObject, withRoom } from '../snippets.ts';
import { askLib, classOf, failed, hasTag, increase, loadPayload } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** In a function's bytecode record. The first counts all its parameters, and the second those before `=` or `...`. */
const [PARAMETERS, PLAIN_PARAMETERS] = [40, 44];
/** A function that has `arguments` makes it within this many bytes of its start. */
const PROLOGUE = 32;
/** In `JSONStringifyContext`. */
const OUTPUT = 40;

export const test = ['test/engine/built-ins.test.js', 'JSON has raw values, and shows a reviver the source'];

export function apply(module: WatModule): void {
  const yesIf = (condition: string) => `(if ${condition} (then (return (i32.const 1))))`;
  module.add(`
    (func $seesThirdArgument (param $function i64) (result i32) (local $code i32) (local $at i32)
      ${yesIf(`(i32.ne ${classOf('%function')} (i32.const ${ClassId.function}))`)}
      (local.set $code ${loadPayload('%function')})
      ${yesIf(`(i32.gt_u (i32.load16_u offset=${PARAMETERS} %code) (i32.const 2))`)}
      ${yesIf(`(i32.ne (i32.load16_u offset=${PARAMETERS} %code) (i32.load16_u offset=${PLAIN_PARAMETERS} %code))`)}
      (loop $next
        ;; The two kinds of arguments object are special objects 0 and 1.
        ${yesIf(`(i32.eq (i32.const ${Op.special_object})
          (i32.and (i32.load16_u align=1 (i32.add (i32.load offset=${Bytecode.code} %code) %at)) (i32.const 0xfeff)))`)}
        ${increase('at', 1)}
        (br_if $next (i32.and (i32.lt_u %at (i32.const ${PROLOGUE})) (i32.lt_u %at (i32.load offset=${Bytecode.codeLength} %code)))))
      (i32.const 0))`);
  module.replace(
    'js_json_parse',
    `(param $ctx i32) (param $this i64) (param $argc i32) (param $argv i32) (result i64)
    (local $frame i32) (local $args i32) (local $reviver i64) (local $text i64) (local $value i64) (local $answer i64)
    (block $plain
      (br_if $plain (i32.eqz (call $JS_IsFunction %ctx (local.tee $reviver (i64.load offset=8 %argv)))))
      (br_if $plain (i32.eqz (call $seesThirdArgument %reviver)))
      (if ${failed('(local.tee $text (call $JS_ToString %ctx (i64.load %argv)))')} (then (return %text)))
      ${withRoom('frame', 16, '(i64.store %frame %text) (local.set $value (call $js_json_parse.original %ctx %this (i32.const 1) %frame))')}
      (if ${failed('(local.tee $answer %value)')} (then) (else ${askLib('reviveWithSource', ['%text', '%value', '%reviver'])}))
      ${free('%text')} ${free('%value')}
      (return %answer))
    (call $js_json_parse.original %ctx %this %argc %argv)`,
  );
  const object = '(i32.wrap_i64 %val)';
  module.prepend(
    'js_json_to_str',
    `(local $args i32) (local $answer i64)
    (block $ordinary
      (br_if $ordinary (i32.eqz ${isObject('%val')}))
      (br_if $ordinary (i32.and (i32.load8_u offset=${JSObject.flags} ${object}) (i32.const ${EXTENSIBLE_FLAG})))
      (br_if $ordinary (i32.load offset=${Shape.prototype} (i32.load offset=${JSObject.shape} ${object})))
      ${askLib('rawText', ['%val'])}
      (br_if $ordinary ${hasTag('%answer', Tag.undefined)})
      ${free('%val')}
      (if ${failed('%answer')} (then (return (i32.const -1))))
      (return (call $string_buffer_concat_value_free (i32.load offset=${OUTPUT} %jsc) %answer)))`,
  );
}
