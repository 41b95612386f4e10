/**
 * Inside `with`, a call has the object under the function, but `f?.()` dropped only one of the two when it skipped the
 * call, and so did not compile.
 *
 * In C: `js_parse_postfix_expr` sets `drop_count` to 2 where it turns the read into `OP_scope_get_ref`.
 */
import { ParserOp } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/valid-syntax.js'];

export function apply(module: WatModule): void {
  const { count } = module.find(
    'js_parse_postfix_expr',
    '(local.set ?count (i32.const 1)) (block ? (block ? (block ? (block ? (block ? (block ? (block ? (br_table',
  );
  module.patch(
    'js_parse_postfix_expr',
    `(i32.store8 * (i32.const ${ParserOp.scope_get_ref}))`,
    `& (local.set ${count} (i32.const 2))`,
  );
}
