/**
 * `import.source(specifier)` did not parse.
 *
 * In C: it is `import()` with the options `{ with: { import: 'source' } }`, by which `lib` knows it.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import { emit, isWord, state, token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/module-syntax.mjs'];

export function apply(module: WatModule): void {
  const patch = (pattern: string, code: string) => module.patch('js_parse_postfix_expr', pattern, code);
  module.prepend('js_parse_postfix_expr', '(local $isSource i32)');
  const afterDot = `(if (i32.eq ${state('token')} ${token('.')}) (then (br_if ?failed (call $next_token %s))`;
  const needMeta = `(if (i32.eqz ${isWord('meta')})`;
  patch(`${afterDot} ${needMeta} *) ...))`, '(block $importCall &)');
  patch(
    `${afterDot} ${needMeta}`,
    `${afterDot}
    (if (local.tee $isSource ${isWord('source')}) (then (br_if ?failed (call $next_token %s)) (br $importCall)))
    ${needMeta}`,
  );
  const withAtom = (opcode: number, atom: string) => `${emit(opcode)} (call $emit_atom %s (i32.const atom:${atom}))`;
  patch(
    emit(Op.import),
    `(if %isSource (then
      ${emit(Op.drop)} ${emit(Op.object)} ${emit(Op.object)} ${withAtom(Op.push_atom_value, 'source')}
      ${withAtom(Op.define_field, 'import')} ${withAtom(Op.define_field, 'with')}))
    &`,
  );
}
