/**
 * A pattern may have only 255 groups, since its bytecode numbers them with a byte. V8 allows 32,767.
 *
 * In C: `save_start`, `save_end`, `save_reset` and the back references have 16-bit operands, and the header keeps the
 * high bits of the count among the flags. A name that several groups share gives one back reference for each, of which
 * all but one are empty. `runtime/engine/regexp/format.ts` describes the result.
 */

import { Text } from '../../../runtime/engine/layout.ts';
import { FLAG_BITS, Header, SIZES } from '../../../runtime/engine/regexp/format.ts';
import { add } from '../objects.ts';
import { charactersOf, groupCount, int, opcode, Parser } from '../regexp-snippets.ts';
import type { WatModule } from '../wat.ts';

/** With group 0, which is the whole match. */
const MAX_GROUPS = 32_767;
const GROUP_BYTES = 2;

export const test = ['test/engine/regexp.test.js', 'a pattern may have thousands of groups'];

function widenParser(module: WatModule): void {
  module.add(`
    (global $backReference (mut i32) (i32.const 0))
    (func $emitSave (param $s i32) (param $op i32) (param $group i32)
      (call $dbuf_putc %s %op)
      (call $dbuf_put_u16 %s %group))
    (func $emitBackReference (param $s i32) (param $group i32)
      (call $re_emit_op_u8 %s (global.get $backReference) ${int(GROUP_BYTES)})
      (call $dbuf_put_u16 %s %group))`);
  const term = (pattern: string, code: string, count?: number) =>
    module.patch('re_parse_alternative', pattern, code, count);
  term(
    '(i32.ge_s (local.tee ?count *groups) (i32.const 255))',
    `(i32.ge_s (local.tee ?count *groups) ${int(MAX_GROUPS)})`,
  );
  for (const op of ['%save_first', '%save_last']) term(`(call $re_emit_op_u8 %s ${op}`, `(call $emitSave %s ${op}`);
  term(
    '(call $re_emit_op_u8 %s (i32.add %back_reference *folds) *)',
    '(global.set $backReference (i32.add %back_reference *folds))',
    2,
  );
  for (const name of ['re_parse_alternative', 'find_group_name', 're_parse_captures'])
    module.patch(
      name,
      '(call $dbuf_putc *s (i32.and %?group (i32.const 255)))',
      '(call $emitBackReference *s %?group)',
    );
  module.patch('re_parse_captures', '(i32.const 253)', int(MAX_GROUPS - 2), 2);

  term('(call $dbuf_insert %s %?at (i32.const 3))', `(call $dbuf_insert %s %?at ${int(SIZES.save_reset)})`, 2);
  term(
    '(i32.store8 offset=1 *at %?first) (i32.store8 offset=2 *at *)',
    `(i32.store16 offset=1 align=1 *at %?first)
    (i32.store16 offset=3 align=1 *at ${add(`(i32.load offset=${Parser.groups} %s)`, -1)})`,
    2,
  );
  term('(local.set ?at (i32.add %?at (i32.const 3)))', `(local.set ?at ${add('%?at', SIZES.save_reset)})`);

  const compile = (pattern: string, code: string) => module.patch('js_compile_regexp', pattern, code);
  for (const op of [opcode('save_start'), opcode('save_end')])
    compile(`(call $re_emit_op_u8 *s ${op}`, `(call $emitSave *s ${op}`);
  compile(
    `(i32.store8 offset=${Header.groups} *code *count)`,
    `& (i32.store16 align=1 *code (i32.or (i32.load16_u align=1 *code)
      (i32.shl (i32.shr_u *count (i32.const 8)) ${int(FLAG_BITS)})))`,
  );
  const { sizes } = module.find('js_compile_regexp', '(i32.gt_s (i32.add %? (local.tee ? (i32.load8_u offset=?sizes');
  // The parser adds a back reference's operand to its size, as it does a range's table.
  const table = Object.entries(SIZES).map(([op, size]) => (op.includes('back_reference') ? size - GROUP_BYTES : size));
  module.write(Number(sizes), Uint8Array.from(table));
}

function widenMatcher(module: WatModule): void {
  const patch = (pattern: string, code: string) => module.patch('lre_exec', pattern, code);
  const group = (offset: number) => `(i32.load16_u offset=${offset} align=1 %pc)`;
  patch(
    `(local.set ?count (i32.load8_u offset=${Header.groups} %?code))`,
    `(local.set ?count ${groupCount('%?code')})`,
  );
  patch('(i32.ge_u (local.tee ?group (i32.load8_u offset=1 %pc))', `(i32.ge_u (local.tee ?group ${group(1)})`);
  patch(
    '(local.set $pc (i32.add %pc (i32.const 2))) (i32.store',
    `(local.set $pc ${add('%pc', SIZES.save_start)}) (i32.store`,
  );
  patch('(i32.ge_u (local.tee ?last (i32.load8_u offset=2 %pc))', `(i32.ge_u (local.tee ?last ${group(3)})`);
  patch(
    '(i32.sub %?last (local.tee ?first (i32.load8_u offset=1 %pc)))',
    `(i32.sub %?last (local.tee ?first ${group(1)}))`,
  );
  patch('(local.set $pc (i32.add %pc (i32.const 3))) (loop', `(local.set $pc ${add('%pc', SIZES.save_reset)}) (loop`);
  patch(
    '(local.tee ?group (i32.load8_u (i32.add %?i %?list))))) (local.set ?i (i32.add %?i (i32.const 1)))',
    `(local.tee ?group (i32.load16_u align=1 %?list)))) (local.set ?i ${int(GROUP_BYTES)})`,
  );
  for (const name of ['js_regexp_exec', 'js_regexp_Symbol_replace'])
    module.patch(
      name,
      `(i32.load8_u offset=${Text.characters + Header.groups} *code)`,
      groupCount(charactersOf('*code')),
      2,
    );
}

export function apply(module: WatModule): void {
  widenParser(module);
  widenMatcher(module);
}
