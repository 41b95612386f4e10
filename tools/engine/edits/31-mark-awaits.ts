/**
 * A suspended function is where its `await` is, for a stack's `at async` and for the loop's trace. The engine has only
 * the last place in the operand, or one in an earlier line.
 *
 * In C: `js_parse_unary` calls `emit_source_pos` with the place of the keyword before it emits `OP_await`.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import { state } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/cli/traces.test.js', 'each await has a row at its own line'];

export function apply(module: WatModule): void {
  module.prepend(
    'js_parse_unary',
    `(local $parser i32) (local $keyword i32) (local.set $parser %s) (local.set $keyword ${state('tokenStart')})`,
  );
  module.patch(
    'js_parse_unary',
    `(call $emit_op * (i32.const ${Op.await}))`,
    '(call $emit_source_pos %parser %keyword) &',
  );
}
