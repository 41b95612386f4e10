/**
 * For each `|` the parser moves all the alternatives before it, so a list of words takes quadratic time to parse. It
 * also nests them so that the matcher leaves a choice on its stack for every one before it tries the first.
 *
 * In C: `re_parse_disjunction` puts each split just before its own alternative. The jumps to the end are chained
 * through their operands until that is known.
 */

import { Context, Runtime } from '../../../runtime/engine/layout.ts';
import { SIZES } from '../../../runtime/engine/regexp/format.ts';
import { add } from '../objects.ts';
import { int, opcode, Parser } from '../regexp-snippets.ts';
import { SP } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/regexp.test.js', 'ten times the %s is about ten times the work'];

export function apply(module: WatModule): void {
  const field = (name: keyof typeof Parser) => `(i32.load offset=${Parser[name]} %s)`;
  const at = (offset: string) => `(i32.add ${field('code')} ${offset})`;
  const stackLimit = `(i32.load offset=${Runtime.stackLimit} (i32.load offset=${Context.runtime} ${field('ctx')}))`;
  const outOfMemory = '(then (call $re_parse_out_of_memory %s) (return (i32.const -1)))';
  module.replace(
    're_parse_disjunction',
    `(param $s i32) (param $is_backward_dir i32) (result i32) (local $start i32) (local $jump i32) (local $earlier i32)
    (if (i32.lt_u (global.get ${SP}) ${stackLimit})
      (then (call $re_parse_error %s (i32.const "stack overflow") (i32.const 0)) (return (i32.const -1))))
    (loop $alternative
      (local.set $start ${field('size')})
      (if (call $re_parse_alternative %s %is_backward_dir) (then (return (i32.const -1))))
      (if (i32.eq (i32.load8_u ${field('next')}) ${int('|'.charCodeAt(0))}) (then
        (i32.store offset=${Parser.next} %s ${add(field('next'), 1)})
        (if (call $dbuf_insert %s %start ${int(SIZES.split_next_first)}) ${outOfMemory})
        (i32.store8 ${at('%start')} ${opcode('split_next_first')})
        (i32.store offset=1 align=1 ${at('%start')} (i32.sub ${field('size')} %start))
        (local.set $jump (call $re_emit_op_u32 %s ${opcode('goto')} %jump))
        (i32.store8 offset=${Parser.nameScope} %s ${add(`(i32.load8_u offset=${Parser.nameScope} %s)`, 1)})
        (br $alternative))))
    (if ${field('failed')} ${outOfMemory})
    (loop $patch
      (if %jump (then
        (local.set $earlier (i32.load align=1 ${at('%jump')}))
        (i32.store align=1 ${at('%jump')} (i32.sub ${field('size')} ${add('%jump', 4)}))
        (local.set $jump %earlier)
        (br $patch))))
    (i32.const 0)`,
  );
}
