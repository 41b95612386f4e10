/**
 * `parseInt`, `parseFloat` and `Number` encoded the whole of a text before they looked at its start, so a parser that
 * calls `parseFloat(rest)` took quadratic time.
 *
 * In C: they encode a long text only up to the first character that cannot be part of a number with spaces around it.
 */
import { Tag, Text } from '../../../runtime/engine/layout.ts';
import { free } from '../snippets.ts';
import { failed, hasTag, increase } from '../values.ts';
import type { WatModule } from '../wat.ts';

const SHORTEST_CUT = 64;
/** These ranges have a few more characters than are needed, which only makes the prefix longer. */
const SPACES = [
  [0, 0x20],
  [0xa0, 0xa0],
  [0x1680, 0x1680],
  [0x2000, 0x205f],
  [0x3000, 0x3000],
  [0xfeff, 0xfeff],
];
const NUMERALS = [
  [0x2b, 0x2b],
  [0x2d, 0x7a],
];

export const test = ['test/engine/growth.test.js', 'reading a number does not read the text after it'];

export function apply(module: WatModule): void {
  const character = `(select (i32.load16_u offset=${Text.characters} (i32.add %text (i32.shl %end %wide)))
    (i32.load8_u offset=${Text.characters} (i32.add %text %end)) %wide)`;
  const skip = (ranges: number[][]) => `
    (loop $next (if (i32.lt_u (i32.add %end (i32.const 1)) %length) (then
      (local.set $code ${character})
      (if ${ranges
        .map(([first = 0, last = 0]) => `(i32.le_u (i32.sub %code (i32.const ${first})) (i32.const ${last - first}))`)
        .reduce((either, or) => `(i32.or ${either} ${or})`)}
        (then ${increase('end', 1)} (br $next))))))`;
  module.add(`
    (func $numberToCString (param $ctx i32) (param $size i32) (param $value i64) (result i32)
      (local $text i32) (local $length i32) (local $wide i32) (local $end i32) (local $code i32) (local $prefix i64)
      (if ${hasTag('%value', Tag.string)} (then
        (if (i32.lt_u (i32.load offset=${Text.length} (i32.wrap_i64 %value)) (i32.const ${SHORTEST_CUT}))
          (then (return (call $JS_ToCStringLen %ctx %size %value))))))
      (if ${failed('(local.tee $value (call $JS_ToString %ctx %value))')} (then (return (i32.const 0))))
      (local.set $length (i32.load offset=${Text.length} (local.tee $text (i32.wrap_i64 %value))))
      (local.set $wide (i32.shr_u %length (i32.const 31)))
      (if (i32.ge_u (local.tee $length (i32.and %length (i32.const 0x7fffffff))) (i32.const ${SHORTEST_CUT})) (then
        ${skip(SPACES)} ${skip(NUMERALS)} ${skip(SPACES)}
        (local.set $prefix (call $js_sub_string %ctx %text (i32.const 0) (i32.add %end (i32.const 1))))
        ${free('%value')}
        (local.set $value %prefix)))
      (local.set $text (call $JS_ToCStringLen %ctx %size %value))
      ${free('%value')}
      %text)`);
  module.patch('JS_ToNumberHintFree', '(call $JS_ToCStringLen', '(call $numberToCString');
  for (const name of ['js_global_parseInt', 'js_global_parseFloat'])
    module.patch(name, '(call $JS_ToCString *ctx', '(call $numberToCString *ctx (i32.const 0)');
}
