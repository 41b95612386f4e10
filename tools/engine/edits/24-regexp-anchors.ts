/**
 * The matcher tries every place in the text, even where an anchor rules nearly all of them out. So `/^x/` and `/x$/`
 * cost time in proportion to the text, and a tokeniser that works through its input is quadratic.
 *
 * In C: `lre_compile` jumps over the search loop if every branch starts with `^`. `lre_exec` starts near the end of a
 * long text if only so many characters can come before a `$`.
 */

import { Tag } from '../../../runtime/engine/layout.ts';
import { Flag, Header, SEARCH_LOOP_SIZE, SIZES } from '../../../runtime/engine/regexp/format.ts';
import { add } from '../objects.ts';
import {
  charactersOf,
  EXEC_ARGUMENTS,
  EXEC_SIGNATURE,
  hasFlags,
  int,
  isAmong,
  opcode,
  Spare,
} from '../regexp-snippets.ts';
import { hasTag } from '../values.ts';
import type { WatModule } from '../wat.ts';

const MAX_NESTING = 16;
/** In code units. A pattern keeps its reach in a byte, plus one, and this means that it has none. */
const NO_REACH = 254;
const MAX_STEPS = 2000;
const BODY = Header.size + SEARCH_LOOP_SIZE;

export const test = ['test/engine/regexp.test.js', 'the work of %s does not grow with the text'];

export function apply(module: WatModule): void {
  const sizes = module.addData(Uint8Array.from(Object.values(SIZES)));
  const readInstruction = `(local.set $op (i32.load8_u %pc)) (local.set $operand (i32.load offset=1 align=1 %pc))
    (local.set $pc (i32.add %pc (i32.load8_u offset=${sizes} %op)))`;
  const skipTable = (bytes: number) =>
    `(local.set $pc (i32.add %pc (i32.mul (i32.and %operand (i32.const 0xffff)) ${int(bytes)})))`;
  const isSave = isAmong('%op', 'save_start', 'save_reset');
  const isBoundary = isAmong('%op', 'word_boundary', 'not_word_boundary_i');
  const isLookaround = isAmong('%op', 'lookahead', 'negative_lookahead');
  const jump = '(local.set $pc (i32.add %pc %operand))';
  const consumes = `(i32.or ${isAmong('%op', 'char', 'not_space')} ${isAmong('%op', 'range', 'range32_i')})`;
  module.add(`
    (func $startsAnchored (param $pc i32) (param $depth i32) (result i32) (local $op i32) (local $operand i32)
      (loop $next
        ${readInstruction}
        (br_if $next (i32.or ${isSave} ${isBoundary}))
        (if ${isLookaround} (then ${jump} (br $next)))
        (if (i32.and (i32.eq %op ${opcode('split_next_first')})
            (i32.and (i32.gt_s %operand (i32.const 0)) (i32.lt_u %depth ${int(MAX_NESTING)}))) (then
          (if (call $startsAnchored %pc ${add('%depth', 1)}) (then
            ${jump}
            (br $next))))))
      (i32.eq %op ${opcode('line_start')}))

    ;; The most code units that a match can pass before it must meet a $. It follows both ways of each split.
    (global $stepsLeft (mut i32) (i32.const 0))
    (func $reachOfEnd (param $pc i32) (param $units i32) (param $depth i32) (result i32)
      (local $op i32) (local $operand i32) (local $most i32) (local $times i32)
      (local.set $times (i32.const 1))
      (block $none (loop $next
        (global.set $stepsLeft ${add('(global.get $stepsLeft)', -1)})
        (br_if $none (i32.or (i32.lt_s (global.get $stepsLeft) (i32.const 0)) (i32.ge_u %units ${int(NO_REACH)})))
        ${readInstruction}
        (if (i32.eq %op ${opcode('line_end')}) (then (return (select %units %most (i32.gt_u %units %most)))))
        (if ${isAmong('%op', 'range', 'range_i')} (then ${skipTable(4)}))
        (if ${isAmong('%op', 'range32', 'range32_i')} (then ${skipTable(8)}))
        (if ${consumes} (then (local.set $units (i32.add %units (i32.shl %times (i32.const 1)))) (br $next)))
        (br_if $next (i32.or (i32.or ${isSave} ${isBoundary}) (i32.or ${isAmong('%op', 'set_char_pos', 'check_advance')}
          ${isAmong('%op', 'line_start', 'line_end_m')})))
        (if ${isLookaround} (then ${jump} (br $next)))
        (if ${isAmong('%op', 'loop', 'loop_check_adv_split_next_first')} (then (local.set $times (i32.const 1)) (br $next)))
        ;; Any other choice inside a counted loop is too much to follow.
        (br_if $none (i32.ne %times (i32.const 1)))
        (if (i32.eq %op ${opcode('set_i32')}) (then
          (local.set $times (i32.load align=1 ${add('%pc', -4)}))
          (br_if $next (i32.lt_u %times ${int(NO_REACH)}))))
        (br_if $none (i32.or (i32.eqz ${isAmong('%op', 'goto', 'split_next_first')}) (i32.lt_s %operand (i32.const 0))))
        (if (i32.ne %op ${opcode('goto')}) (then
          (br_if $none (i32.ge_u %depth ${int(MAX_NESTING)}))
          (local.set $op (call $reachOfEnd %pc %units ${add('%depth', 1)}))
          (local.set $most (select %op %most (i32.gt_u %op %most)))))
        ${jump}
        (br $next)))
      ${int(NO_REACH)})`);

  const code = charactersOf('(i32.wrap_i64 %result)');
  module.surround(
    'js_compile_regexp',
    '',
    `(if ${hasTag('%result', Tag.string)} (then
      (if (i32.eqz ${hasFlags(code, Flag.sticky)}) (then
        (if (call $startsAnchored ${add(code, BODY)} (i32.const 0))
          (then (i32.store8 offset=${Header.size} ${code} ${opcode('goto')})))))))`,
  );

  const known = add('%code', Spare.reach);
  const searches = `(i32.eq (i32.load8_u offset=${Header.size} %code) ${opcode('split_goto_first')})`;
  module.replace(
    'lre_exec',
    `${EXEC_SIGNATURE} (local $reach i32)
    (if (i32.and (i32.gt_s (i32.sub %length %index) ${int(NO_REACH)}) ${searches}) (then
      (if (i32.eqz (i32.load8_u ${known})) (then
        (global.set $stepsLeft ${int(MAX_STEPS)})
        (i32.store8 ${known} ${add(`(call $reachOfEnd ${add('%code', BODY)} (i32.const 0) (i32.const 0))`, 1)})))
      (if (i32.lt_u (local.tee $reach ${add(`(i32.load8_u ${known})`, -1)}) ${int(NO_REACH)})
        (then (local.set $index (i32.sub %length %reach))))))
    (call $lre_exec.original ${EXEC_ARGUMENTS})`,
  );
}
