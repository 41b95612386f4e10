/**
 * The matcher tries every place in the text, even where an anchor rules nearly all of them out. So `/^x/` and `/x$/`
 * cost time in proportion to the text, and a tokeniser that works through its input is quadratic.
 *
 * In C: `lre_compile` jumps over the search loop if every branch starts with `^`. `lre_exec` starts near the end of a
 * long text if only so many characters can come before a `$`.
 */
import { Tag } from '../../../runtime/engine/layout.ts';
import { Flag, Header, SEARCH_LOOP_SIZE, SIZES } from '../../../runtime/engine/regexp/format.ts';
import {
  charactersOf,
  EXEC_ARGUMENTS,
  EXEC_SIGNATURE,
  hasFlags,
  hasTag,
  int,
  isAmong,
  opcode,
  plus,
} from '../regexp-snippets.ts';
import type { WatModule } from '../wat.ts';

const MAX_NESTING = 16;
const LONG_TEXT = 256;
const BODY = Header.size + SEARCH_LOOP_SIZE;

export const test = ['test/engine/regexp.test.js', 'the work of %s does not grow with the text'];

export function apply(module: WatModule): void {
  const sizes = module.addData(Uint8Array.from(Object.values(SIZES)));
  const readInstruction = `(local.set $op (i32.load8_u %pc)) (local.set $operand (i32.load offset=1 align=1 %pc))
    (local.set $pc (i32.add %pc (i32.load8_u offset=${sizes} %op)))`;
  const skipTable = (bytes: number) =>
    `(local.set $pc (i32.add %pc (i32.mul (i32.and %operand (i32.const 0xffff)) ${int(bytes)})))`;
  const isSave = isAmong('%op', 'save_start', 'save_reset');
  module.add(`
    (func $startsAnchored (param $pc i32) (param $depth i32) (result i32) (local $op i32) (local $operand i32)
      (loop $next
        ${readInstruction}
        (br_if $next ${isSave})
        (if (i32.and (i32.eq %op ${opcode('split_next_first')})
            (i32.and (i32.gt_s %operand (i32.const 0)) (i32.lt_u %depth ${int(MAX_NESTING)}))) (then
          (if (call $startsAnchored %pc ${plus('%depth', 1)}) (then
            (local.set $pc (i32.add %pc %operand))
            (br $next))))))
      (i32.eq %op ${opcode('line_start')}))

    ;; The most code units that a match can have before a $ that it must pass, or else the largest number.
    (func $reachOfEnd (param $pc i32) (result i32) (local $op i32) (local $operand i32) (local $joins i32) (local $units i32)
      (loop $next
        ${readInstruction}
        (if (i32.and (i32.eq %op ${opcode('line_end')}) (i32.lt_u %joins %pc)) (then (return %units)))
        (if ${isAmong('%op', 'range', 'range_i')} (then ${skipTable(4)}))
        (if ${isAmong('%op', 'range32', 'range32_i')} (then ${skipTable(8)}))
        (if (i32.or ${isAmong('%op', 'char', 'not_space')} ${isAmong('%op', 'range', 'range32_i')})
          (then (local.set $units ${plus('%units', 2)}) (br $next)))
        (if (i32.and ${isAmong('%op', 'goto', 'split_next_first')} (i32.ge_s %operand (i32.const 0))) (then
          (local.set $operand (i32.add %pc %operand))
          (local.set $joins (select %operand %joins (i32.gt_u %operand %joins)))
          (br $next)))
        (br_if $next (i32.or ${isSave} (i32.or ${isAmong('%op', 'set_char_pos', 'check_advance')}
          (i32.or ${isAmong('%op', 'line_start', 'line_end_m')} ${isAmong('%op', 'word_boundary', 'not_word_boundary_i')})))))
      (i32.const -1))`);

  const code = charactersOf('(i32.wrap_i64 %result)');
  module.surround(
    'js_compile_regexp',
    '',
    `(if ${hasTag('%result', Tag.string)} (then
      (if (i32.eqz ${hasFlags(code, Flag.sticky)}) (then
        (if (call $startsAnchored ${plus(code, BODY)} (i32.const 0))
          (then (i32.store8 offset=${Header.size} ${code} ${opcode('goto')})))))))`,
  );

  const lastButTwo = Header.size - SIZES.match - SIZES.save_end - SIZES.line_end;
  const mayEndAnchored = `(i32.eq ${opcode('line_end')}
    (i32.load8_u offset=${lastButTwo} (i32.add %code (i32.load offset=${Header.length} align=1 %code))))`;
  const searches = `(i32.eq (i32.load8_u offset=${Header.size} %code) ${opcode('split_goto_first')})`;
  module.replace(
    'lre_exec',
    `${EXEC_SIGNATURE} (local $reach i32)
    (if (i32.and (i32.gt_s (i32.sub %length %index) ${int(LONG_TEXT)}) (i32.and ${searches} ${mayEndAnchored})) (then
      (local.set $reach (call $reachOfEnd ${plus('%code', BODY)}))
      (if (i32.lt_u %reach (i32.sub %length %index)) (then (local.set $index (i32.sub %length %reach))))))
    (call $lre_exec.original ${EXEC_ARGUMENTS})`,
  );
}
