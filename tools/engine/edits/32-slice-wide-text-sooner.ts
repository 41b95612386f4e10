/**
 * A slice of a wide string is made narrow if it can be, and to find that out the engine reads all of it, a character at
 * a time, and then copies it likewise.
 *
 * In C: both loops of `js_sub_string` first take four characters at a time, and the first stops at a wide one.
 */
import { add } from '../objects.ts';
import type { WatModule } from '../wat.ts';
import { wordAt } from '../words.ts';

export const test = ['test/engine/short-cuts.test.js', '%s takes few steps'];

export function apply(module: WatModule): void {
  module.prepend('js_sub_string', '(local $word i64)');
  const unit = '(i32.add %?text (i32.shl %?i (i32.const 1)))';
  const whileFourAreLeft = (name: string, body: string) => `
    (loop $${name} (if (i32.le_u ${add('%?i', 4)} %?end) (then
      (local.set $word ${wordAt(unit)})
      ${body}
      (local.set ?i ${add('%?i', 4)})
      (br $${name})))) &`;
  const loop = '(loop ? (if (i32.eqz (i32.eq %?i %?end)) (then';
  module.patch(
    'js_sub_string',
    `${loop} (local.set ?all (i32.or (i32.load16_u ${unit})`,
    whileFourAreLeft(
      'look',
      `(if (i64.ne (i64.and %word (i64.const 0xff00ff00ff00ff00)) (i64.const 0))
        (then (local.set ?all (i32.const 256)) (local.set ?i %?end) (br $look)))`,
    ),
  );
  module.patch(
    'js_sub_string',
    `${loop} (i32.store8 *target (i32.load8_u ${unit})`,
    whileFourAreLeft(
      'narrow',
      `(local.set $word (i64.and (i64.or %word (i64.shr_u %word (i64.const 8))) (i64.const 0x0000ffff0000ffff)))
      (i64.store32 align=1 *target (i64.or %word (i64.shr_u %word (i64.const 16))))`,
    ),
  );
}
