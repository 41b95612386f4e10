/**
 * A lookbehind steps back one character, matches a class and steps back again. That is wrong for a class of strings,
 * such as `\p{RGI_Emoji}`.
 *
 * In C: `re_emit_string_list` is told the direction. Backwards, it writes each string from its end with steps back of
 * its own, takes away the one that came before the class, and jumps over the one that will follow.
 */

import { SIZES } from '../../../runtime/engine/regexp/format.ts';
import { add } from '../objects.ts';
import { int, opcode, Parser } from '../regexp-snippets.ts';
import type { WatModule } from '../wat.ts';

const STRING_COUNT = 20;

export const test = ['test/engine/regexp.test.js', 'a class of strings in a lookbehind'];

export function apply(module: WatModule): void {
  const reverses = '(global.get $reversesStrings)';
  const stepBack = `(if ${reverses} (then (call $dbuf_putc %s ${opcode('prev')})))`;
  module.patch(
    're_emit_string_list',
    '(i32.ge_u %?j *length)) (then (call $re_emit_char %s (i32.load (i32.add %?string (i32.shl %?j (i32.const 2)))))',
    `(i32.ge_u %?j *length)) (then ${stepBack}
      (call $re_emit_char %s (i32.load (i32.add %?string
        (i32.shl (select (i32.sub ${add('*length', -1)} %?j) %?j ${reverses}) (i32.const 2)))))
      ${stepBack}`,
  );
  module.patch(
    're_emit_string_list',
    '(call $re_emit_range %s %sl)',
    `(block (result i32) ${stepBack} & ${stepBack})`,
    2,
  );
  module.add(`
    (global $reversesStrings (mut i32) (i32.const 0))
    (func $emitClass (param $is_backward_dir i32) (param $s i32) (param $sl i32) (result i32) (local $status i32)
      (global.set $reversesStrings (select (i32.load offset=${STRING_COUNT} %sl) (i32.const 0) %is_backward_dir))
      (if ${reverses} (then (i32.store offset=${Parser.size} %s ${add(`(i32.load offset=${Parser.size} %s)`, -SIZES.prev)})))
      (local.set $status (call $re_emit_string_list %s %sl))
      (if ${reverses} (then (drop (call $re_emit_op_u32 %s ${opcode('goto')} ${int(SIZES.prev)}))))
      %status)`);
  module.patch('re_parse_alternative', '(call $re_emit_string_list', '(call $emitClass %is_backward_dir', 2);
}
