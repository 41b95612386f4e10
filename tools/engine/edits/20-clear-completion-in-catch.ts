/**
 * `eval('try { 1; throw 0 } catch {}')` gave 1.
 *
 * In C: `js_parse_statement_or_decl` calls `set_eval_ret_undefined` as a `catch` begins.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import { current, emit, emitOperand } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scope-corners.js'];

export function apply(module: WatModule): void {
  module.patch(
    'js_parse_statement_or_decl',
    '(drop (call $push_scope %s)) (call $emit_label %s *)',
    `& (if (i32.ge_s ${current('completion')} (i32.const 0)) (then
      ${emit(Op.undefined)} ${emit(Op.put_loc)} ${emitOperand('_u16', current('completion'))}))`,
  );
}
