/**
 * In the head of `for…in`, the `in` ends an arrow function's body and a bare `yield`, and the variable's first value
 * takes its name. The engine knew none of that.
 *
 * In C: `js_parse_assign_expr2` leaves its flags in a global for `js_parse_function_decl2`, and knows `in` after
 * `yield`. `js_parse_for_in_of` calls `set_object_name`.
 */
import { emit, ParserOp, state, token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/valid-syntax.js'];

export function apply(module: WatModule): void {
  module.add('(global $expressionFlags (mut i32) (i32.const 0))');
  module.prepend('js_parse_assign_expr2', '(global.set $expressionFlags %parse_flags)');
  module.prepend(
    'js_parse_function_decl2',
    '(local $bodyFlags i32) (local.set $bodyFlags (global.get $expressionFlags))',
  );
  module.patch(
    'js_parse_function_decl2',
    '(call $js_parse_assign_expr %s)) (call $emit_op *function (select',
    '(call $js_parse_assign_expr2 %s %bodyFlags)) (call $emit_op *function (select',
  );
  module.patch(
    'js_parse_assign_expr2',
    `(br_if ?bare ${state('afterNewline')})`,
    `& (br_if ?bare (i32.eq ${state('token')} ${token('in')}))`,
  );
  module.patch(
    'js_parse_statement_or_decl',
    `(br_if ?done (i32.eqz %?name)) ${emit(ParserOp.scope_put_var)}`,
    `(br_if ?done (i32.eqz %?name)) (call $set_object_name %s %?name) ${emit(ParserOp.scope_put_var)}`,
  );
}
