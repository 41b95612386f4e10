/**
 * A template literal was a call of `concat`, so it turned its values into text only after the last was evaluated, and
 * a program that replaced that method changed it.
 *
 * In C: `js_parse_template` emits `OP_to_propkey` and `OP_add` after each value, and `OP_add` after each piece of text
 * but the first. `OP_to_propkey` leaves a rope as it is, which keeps appending linear.
 */
import { Tag } from '../../../runtime/engine/layout.ts';
import { Op } from '../../../runtime/engine/opcodes.ts';
import { emit } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scopes-and-order.js'];

export function apply(module: WatModule): void {
  const patch = (pattern: string, code: string) => module.patch('js_parse_template', pattern, code);
  patch(
    `(then *endsHere ${emit(Op.get_field2)} (call $emit_atom %s (i32.const atom:concat)))`,
    `(then *endsHere) (else ${emit(Op.add)})`,
  );
  patch(
    '(br_if ? (call $js_parse_expr %s))',
    `& (if (i32.eqz %is_tagged) (then ${emit(Op.to_propkey)} ${emit(Op.add)}))`,
  );
  patch(`${emit(Op.call_method)} (call $dbuf_put_u16 ...)`, '');
  module.insertAt(
    'JS_CallInternal',
    '$op.to_propkey',
    `(br_if $dispatch (i32.eq (i32.load (i32.sub %sp (i32.const 4))) (i32.const ${Tag.rope})))`,
  );
}
