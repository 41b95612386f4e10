/**
 * `JSON.parse` and `JSON.stringify` move the text of a string through several calls for each character.
 *
 * In C: each of those loops first copies the run of ASCII that needs no escape, which it finds eight bytes at a time.
 */
import { charactersOf, int, isWide, lengthOf } from '../regexp-snippets.ts';
import { increase } from '../values.ts';
import type { WatModule } from '../wat.ts';
import { bytesBefore, everyByte, firstBelow, WORD_BYTES, wordAt } from '../words.ts';

const [QUOTE, BACKSLASH, SPACE] = [0x22, 0x5c, 0x20];

export const test = ['test/engine/short-cuts.test.js', '%s takes few steps'];

export function apply(module: WatModule): void {
  const first = (byte: number) => firstBelow(`(i64.xor %word ${everyByte(byte)})`, everyByte(1));
  module.add(`
    (func $copyPlainRun (param $buffer i32) (param $start i32) (param $end i32) (result i32)
      (local $at i32) (local $word i64)
      (local.set $at %start)
      (loop $words (if (i32.lt_u %at %end) (then
        (local.set $word ${wordAt('%at')})
        (local.set $word (i64.or (i64.or ${first(QUOTE)} ${first(BACKSLASH)})
          (i64.or ${firstBelow('%word', everyByte(SPACE))} (i64.and %word ${everyByte(0x80)}))))
        (if (i64.eqz %word) (then ${increase('at', WORD_BYTES)} (br $words)))
        ${increase('at', bytesBefore('%word'))})))
      (local.set $at (select %at %end (i32.lt_u %at %end)))
      ;; A buffer that has failed to grow fails again at its next use.
      (if (i32.gt_u %at %start) (then (drop (call $string_buffer_write8 %buffer %start (i32.sub %at %start)))))
      %at)`);

  const { buffer } = module.find('json_next_token', '(i64.store offset=16 %? (call $string_buffer_end *buffer');
  const atEnd = '(br_if ?out (i32.ge_u (local.tee ?place %?p) (local.tee ?end *limit)))';
  module.patch(
    'json_next_token',
    `${atEnd} (local.set ?next (i32.add %?p (i32.const 1))) (if (i32.ne (local.tee ?c (i32.load8_u %?p)) %?quote)`,
    `(if (i32.eq %?quote ${int(QUOTE)}) (then (local.set ?p (call $copyPlainRun ${buffer} %?p *limit)))) &`,
  );

  const characters = charactersOf('%?p');
  module.patch(
    'JS_ToQuotedString',
    '(i32.store offset=44 %?frame (i32.const 0)) (loop ?next (if (i32.gt_s (i32.and (i32.load offset=4 %?p) *mask) %?i)',
    `(i32.store offset=44 %?frame (i32.const 0))
    (loop ?next
      (if (i32.eqz ${isWide('%?p')}) (then
        (local.set ?i (call $copyPlainRun %b (i32.add ${characters} %?i) (i32.add ${characters} ${lengthOf('%?p')})))
        (i32.store offset=44 %?frame (local.tee ?i (i32.sub %?i ${characters})))))
      (if (i32.gt_s ${lengthOf('%?p')} %?i)`,
  );
}
