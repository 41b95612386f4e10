/**
 * Assigning to a `const` before its declaration has run is a `ReferenceError`, and only later a `TypeError`.
 *
 * In C: before `resolve_scope_var` emits the error, it calls itself to emit a read of the variable.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import { ParserOp } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scopes-and-order.js'];

export function apply(module: WatModule): void {
  module.prepend('resolve_scope_var', '(local $scope i32) (local.set $scope %scope_level)');
  const put = (opcode: number) => `(call $dbuf_putc %bc (i32.const ${opcode}))`;
  module.patch(
    'resolve_scope_var',
    put(Op.throw_error),
    `(drop (call $resolve_scope_var %ctx %fd %var_name %scope (i32.const ${ParserOp.scope_get_var}) %bc
      (i32.const 0) (i32.const 0) (i32.const 0)))
    ${put(Op.drop)} &`,
    4,
  );
}
