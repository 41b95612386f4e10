/**
 * Outside strict mode, `f() = 1` is an error only when it runs. Old code has such lines in branches that never do.
 *
 * In C: after a plain call, `get_lvalue` emits `OP_throw_error`, and then a property for the assignment that never
 * happens. The error names `<ret>`, by which `runtime/wording` knows it.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import { current, emit, emitOperand, isOneOf, state, Token, token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/valid-syntax.js'];

const STRICT_MODE = 1;
const THROW_UNINITIALIZED = 2;

export function apply(module: WatModule): void {
  const is = (opcode: number) => `(i32.eq %last (i32.const ${opcode}))`;
  const constructs = `(i32.load8_u offset=1 (i32.add ${current('code')} ${current('lastOpcode')}))`;
  const logicalCount = Token.lastLogicalAssign - Token.firstLogicalAssign;
  module.prepend(
    'get_lvalue',
    `(local $last i32)
    (block $usual
      (local.set $last (call $get_prev_opcode ${state('function')}))
      (if ${is(Op.apply)}
        (then (br_if $usual ${constructs}))
        (else (br_if $usual (i32.eqz
          (i32.or (i32.or ${is(Op.call)} ${is(Op.call_method)}) (i32.or ${is(Op.eval)} ${is(Op.apply_eval)}))))))
      (br_if $usual (i32.and ${current('mode')} (i32.const ${STRICT_MODE})))
      ;; A tagged template is a call too.
      (br_if $usual (i32.ne (i32.load8_u ${current('lastPlace')}) ${token('(')}))
      (br_if $usual ${isOneOf('%tok', '[ {')})
      (br_if $usual (i32.le_u (i32.sub %tok ${token('firstLogicalAssign')}) (i32.const ${logicalCount})))
      ${emit(Op.throw_error)} (call $emit_atom %s (i32.const atom:<ret>))
      ${emitOperand('c', `(i32.const ${THROW_UNINITIALIZED})`)}
      ${emit(Op.get_field)} (call $emit_atom %s (i32.const atom:value)))`,
  );
}
