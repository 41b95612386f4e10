/**
 * `indexOf` and `includes` call a comparison at every place, and that asks for each character whether its string is
 * wide. They took 30 to 300 times V8's time.
 *
 * In C: `string_indexof` looks for the first and last characters in eight bytes at once, the two methods use it, and
 * `string_cmp` passes over equal words.
 */
import { add } from '../objects.ts';
import { charactersOf, int, isWide, lengthOf } from '../regexp-snippets.ts';
import { increase } from '../values.ts';
import type { WatModule } from '../wat.ts';
import { bytesBefore, everyByte, firstBelow, WORD_BYTES, wordAt } from '../words.ts';

export const test = ['test/engine/short-cuts.test.js', '%s takes few steps'];

const addressIn = (string: string, index: string): string =>
  `(i32.add ${charactersOf(string)} (i32.shl ${index} ${isWide(string)}))`;
const unitIn = (string: string, index: string): string =>
  `(select (i32.load16_u ${addressIn(string, index)}) (i32.load8_u ${addressIn(string, index)}) ${isWide(string)})`;

export function apply(module: WatModule): void {
  module.prepend(
    'string_cmp',
    `(local $step i32)
    (if (i32.eq ${isWide('%p1')} ${isWide('%p2')}) (then
      (local.set $step (i32.shr_u ${int(WORD_BYTES)} ${isWide('%p1')}))
      (loop $words (if (i32.ge_s %len %step) (then
        (if (i64.eq ${wordAt(addressIn('%p1', '%x1'))} ${wordAt(addressIn('%p2', '%x2'))}) (then
          ${increase('x1', '%step')} ${increase('x2', '%step')}
          (local.set $len (i32.sub %len %step))
          (br $words))))))))`,
  );

  const inEveryLane = (unit: string) => `(i64.mul %ones (i64.extend_i32_u ${unit}))`;
  module.replace(
    'string_indexof',
    `(param $text i32) (param $sought i32) (param $from i32) (result i32)
    (local $length i32) (local $wide i32) (local $first i32) (local $last i32) (local $at i32) (local $end i32)
    (local $reach i32) (local $ones i64) (local $tops i64) (local $firsts i64) (local $lasts i64) (local $marks i64)
    (if (i32.eqz (local.tee $length ${lengthOf('%sought')})) (then (return %from)))
    (local.set $wide ${isWide('%text')})
    (local.set $first ${unitIn('%sought', int(0))})
    (local.set $last ${unitIn('%sought', add('%length', -1))})
    (if (i32.or (i32.gt_s %length (i32.sub ${lengthOf('%text')} %from))
        (i32.shr_u (i32.or %first %last) (i32.shl (i32.const 8) %wide)))
      (then (return (i32.const -1))))
    (local.set $ones (select (i64.const 0x0001000100010001) ${everyByte(1)} %wide))
    (local.set $tops (select (i64.const 0x8000800080008000) ${everyByte(0x80)} %wide))
    (local.set $firsts ${inEveryLane('%first')})
    (local.set $lasts ${inEveryLane('%last')})
    (local.set $reach (i32.shl ${add('%length', -1)} %wide))
    (local.set $at ${addressIn('%text', '%from')})
    (local.set $end (i32.sub ${addressIn('%text', lengthOf('%text'))} %reach))
    (loop $words (if (i32.lt_u %at %end) (then
      (local.set $marks (i64.or (i64.xor ${wordAt('%at')} %firsts) (i64.xor ${wordAt('(i32.add %at %reach)')} %lasts)))
      (if (i64.eqz (local.tee $marks ${firstBelow('%marks', '%ones', '%tops')})) (then ${increase('at', WORD_BYTES)} (br $words)))
      ${increase('at', `(i32.sub ${bytesBefore('%marks')} %wide)`)}
      (local.set $from (i32.shr_u (i32.sub %at ${charactersOf('%text')}) %wide))
      (if (i32.lt_u %at %end) (then
        (if (i32.le_u %length (i32.const 2)) (then (return %from)))
        (if (i32.eqz (call $string_cmp %text %sought %from (i32.const 0) %length)) (then (return %from)))))
      ${increase('at', add('%wide', 1))}
      (br $words))))
    (i32.const -1)`,
  );

  // Both compare at each place from `i` to `stop`. Where that is forwards, they go straight to the one that decides.
  for (const name of ['js_string_indexOf', 'js_string_includes']) {
    module.patch(
      name,
      '(call $string_cmp %p %p1 %i (i32.const 0) *)',
      `(block (result i32)
        (if (i32.lt_s %i %stop) (then
          (if (i32.lt_s (local.tee $i (call $string_indexof %p %p1 %i)) (i32.const 0)) (then (local.set $i %stop)))))
        &)`,
    );
  }
}
