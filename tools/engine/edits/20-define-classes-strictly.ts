/**
 * What a class extends and its computed keys are strict code, but they ran in the mode of the function around them, so
 * a failed assignment there threw nothing.
 *
 * In C: in a sloppy function, `js_parse_class` writes an `OP_special_object` of a new kind at each end, which flips the
 * frame's mode. A `catch` puts the function's own mode back.
 */
import { Bytecode, Frame } from '../../../runtime/engine/layout.ts';
import { Op } from '../../../runtime/engine/opcodes.ts';
import { emit, emitOperand, FunctionDef } from '../parser.ts';
import { UNDEFINED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scope-corners.js'];

/** The first kind that the engine does not have. One more than this turns strict mode on. */
const SLOPPY = 8;

const setMode = (isStrict: string): string =>
  `(i32.store offset=${Frame.mode} %sf
    (i32.or (i32.and (i32.load offset=${Frame.mode} %sf) (i32.const -2)) (i32.and ${isStrict} (i32.const 1))))`;

export function apply(module: WatModule): void {
  const begin = `(i32.store8 offset=${FunctionDef.mode} * (i32.or (local.tee ?outer *) (i32.const 1)))`;
  const { outer } = module.find('js_parse_class', begin);
  const turn = (kind: number) => `(if (i32.eqz (i32.and (local.get ${outer}) (i32.const 1))) (then
    ${emit(Op.special_object)} ${emitOperand('c', `(i32.const ${kind})`)} ${emit(Op.drop)}))`;
  module.patch('js_parse_class', begin, `& ${turn(SLOPPY + 1)}`);
  module.patch('js_parse_class', '(call $pop_scope %s) (call $pop_scope %s)', `${turn(SLOPPY)} &`);
  module.insertAt(
    'JS_CallInternal',
    '$op.special_object',
    `(if (i32.ge_u (i32.load8_u offset=1 %here) (i32.const ${SLOPPY})) (then
      ${setMode('(i32.load8_u offset=1 %here)')}
      (i64.store %sp ${UNDEFINED})
      (local.set $pc (i32.add %here (i32.const 2)))
      (local.set $next_sp (i32.add %sp (i32.const 8)))
      (br $dispatch)))`,
  );
  module.insertAt('JS_CallInternal', '$caught', setMode(`(i32.load8_u offset=${Bytecode.mode} %b)`));
}
