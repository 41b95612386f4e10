/**
 * `(object?.#method)()` lost its `this`.
 *
 * In C: `js_parse_postfix_expr` notes a chain that ends in a private name as a `last_opcode_pos` below -1. A call then
 * treats it as it does `OP_get_field_opt_chain`.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import { current, defined, emit, FunctionDef, ParserOp, state } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scope-corners.js'];

/** An opcode, an atom and a scope. The chain's label follows. */
const READ_SIZE = 7;

const noted = (place: string): string => `(i32.sub (i32.const -2) ${place})`;

export function apply(module: WatModule): void {
  const set = (field: keyof typeof FunctionDef, value: string) =>
    `(i32.store offset=${FunctionDef[field]} ${state('function')} ${value})`;
  module.add(`
    (func $reopenPrivateChain (param $s i32) (local $read i32) (local $skipped i32) (local $end i32)
      (if (i32.lt_s (local.tee $read ${noted(current('lastOpcode'))}) (i32.const 0)) (then (return)))
      (local.set $skipped (i32.load offset=${READ_SIZE + 1} align=1 (i32.add ${current('code')} %read)))
      ${set('codeLength', `(i32.add %read (i32.const ${READ_SIZE}))`)}
      (local.set $end (call $emit_goto %s (i32.const ${Op.goto}) (i32.const -1)))
      (call $emit_label %s %skipped) ${emit(Op.undefined)} (call $emit_label %s %end)
      ${set('lastOpcode', '%read')})`);
  const isPrivate = `(i32.eq (call $get_prev_opcode *fd) (i32.const ${ParserOp.scope_get_private_field}))`;
  module.patch(
    'js_parse_postfix_expr',
    `(i32.store offset=${FunctionDef.lastOpcode} *fd (i32.const -1)) (br ?done)`,
    `(i32.store offset=${FunctionDef.lastOpcode} *fd (select ${noted(defined('lastOpcode', '*fd'))} (i32.const -1) ${isPrivate}))
    (br ?done)`,
  );
  module.patch(
    'js_parse_postfix_expr',
    `(i32.sub (local.tee ?opcode (call $get_prev_opcode *)) (i32.const ${ParserOp.scope_get_private_field}))`,
    '(block (result i32) (call $reopenPrivateChain %s) &)',
  );
}
