/**
 * `toLowerCase` and `toUpperCase` take each character through Unicode's tables and a buffer, at 10 ns apiece.
 *
 * In C: `js_string_toLowerCase` first tries the text as ASCII, eight bytes at a time.
 */
import { Tag } from '../../../runtime/engine/layout.ts';
import { charactersOf, int, isWide, lengthOf, stringValue } from '../regexp-snippets.ts';
import { EXCEPTION, free } from '../snippets.ts';
import { hasTag, increase } from '../values.ts';
import type { WatModule } from '../wat.ts';
import { everyByte, WORD_BYTES, wordAt } from '../words.ts';

export const test = ['test/engine/short-cuts.test.js', '%s takes few steps'];

/** Adding this carries into the top bit of each byte of ASCII that is at least the letter. */
const atLeast = (upper: string, lower: string): string =>
  `(i64.add %word (select ${everyByte(0x80 - upper.charCodeAt(0))} ${everyByte(0x80 - lower.charCodeAt(0))} %to_lower))`;

export function apply(module: WatModule): void {
  const [source, target] = ['%text', '%copy'].map((string) => `(i32.add ${charactersOf(string)} %at)`) as [
    string,
    string,
  ];
  const changed = `(i64.xor %word (i64.shr_u
    (i64.and (i64.xor ${atLeast('A', 'a')} ${atLeast('[', '{')}) ${everyByte(0x80)}) (i64.const 2)))`;
  const pass = (name: string, bytes: number, load: string, store: string) => `
    (loop $${name} (if (i32.le_u (i32.add %at ${int(bytes)}) %length) (then
      (local.set $seen (i64.or %seen (local.tee $word ${load})))
      (${store} align=1 ${target} ${changed})
      ${increase('at', bytes)}
      (br $${name}))))`;
  module.prepend(
    'js_string_toLowerCase',
    `(local $text i32) (local $copy i32) (local $length i32) (local $at i32) (local $word i64) (local $seen i64)
    (block $general
      (br_if $general (i32.eqz ${hasTag('%this_val', Tag.string)}))
      (local.set $text (i32.wrap_i64 %this_val))
      (br_if $general (i32.or ${isWide('%text')} (i32.eqz (local.tee $length ${lengthOf('%text')}))))
      (if (i32.eqz (local.tee $copy (call $js_alloc_string %ctx %length (i32.const 0)))) (then (return ${EXCEPTION})))
      ${pass('words', WORD_BYTES, wordAt(source), 'i64.store')}
      ${pass('bytes', 1, `(i64.load8_u ${source})`, 'i64.store8')}
      (i32.store8 ${target} (i32.const 0))
      (if (i64.eqz (i64.and %seen ${everyByte(0x80)})) (then (return ${stringValue('%copy')})))
      ${free(stringValue('%copy'))})`,
  );
}
