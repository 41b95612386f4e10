/**
 * Outside strict mode, a function that is declared in a block is also a `var` outside it. That variable got a second
 * closure, so `{ function A() {} A.prototype.x = 1 } new A().x` was `undefined`.
 *
 * In C: where the declaration stands, `js_parse_function_decl2` reads the block's own binding in place of
 * `OP_fclosure`.
 * A function after `else` gets a scope of its own, apart from the one after `if`.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import { current, emit, emitOperand, ParserOp, state, token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scopes-and-order.js'];

export function apply(module: WatModule): void {
  const patched = 'js_parse_function_decl2';
  const { binding } = module.find(patched, '(local.tee ?binding (call $define_var %s * * (select');
  const { name } = module.find(
    patched,
    '(br_if ? (i32.ge_s (call $find_var * *name) (i32.const 0))) (br_if ? (i32.lt_s (call $add_var',
  );
  const closure = `(call $emit_op %?function (i32.const ${Op.fclosure})) (call $dbuf_put_u32 *code *index)`;
  module.patch(
    patched,
    closure,
    `(if (i32.lt_s (local.get ${binding}) (i32.const 0)) (then &) (else
      ${emit(ParserOp.scope_get_var)} (call $emit_atom %s ${name}) ${emitOperand('_u16', current('scope'))}))`,
  );
  module.prepend('js_parse_statement_or_decl', '(local $elseDeclares i32)');
  const isFunction = `(i32.eq (call $peek_token ${state('next')} (i32.const 0)) ${token('function')})`;
  module.patch(
    'js_parse_statement_or_decl',
    `(local.set ?end (call $emit_goto %s (i32.const ${Op.goto}) (i32.const -1))) (br_if ?failed (call $next_token %s))
    (call $emit_label %s *otherwise)`,
    `(if (local.tee $elseDeclares ${isFunction}) (then (call $pop_scope %s))) &
    (if %elseDeclares (then (drop (call $push_scope %s))))`,
  );
}
