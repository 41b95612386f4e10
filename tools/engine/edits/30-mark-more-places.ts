/**
 * The engine notes a place in the source only for some instructions, and blames the others on the last place noted,
 * which may be an innocent earlier line. These marks cover the rest that can fail.
 *
 * In C: `emit_source_pos` is called at each declaration and class, each property of a pattern, the start of an array
 * pattern, an assignment's operator, each loop, where a limit may strike, the iterable and each step of `for…of`, a shorthand property, and a `this` that may be
 * unset. `new X` loses its mark, which was at the token after it.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import { current, emit, FunctionDef, isOneOf, ParserOp, state, token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/error-places.js'];

const mark = (place = state('tokenStart')): string => `(call $emit_source_pos %s ${place})`;
const remember = (local: string): string => `(local.set $${local} ${state('tokenStart')})`;
const ADVANCE = '(br_if ? (call $next_token %s))';

function markPatterns(module: WatModule): void {
  const patch = (pattern: string, code: string) => module.patch('js_parse_destructuring_element', pattern, code);
  module.prepend('js_parse_destructuring_element', `(local $start i32) (local $markEnd i32) ${remember('start')}`);
  patch(emit(Op.to_object), `${mark()} &`);
  patch(`(if (i32.ne * ${token('ellipsis')}) (then (br_if ? (i32.eq * ${token('}')}))`, `${mark()} &`);
  // It is emitted even where the declaration's own mark is at the same place.
  patch(
    `(call $emit_op * (i32.const ${Op.for_of_start}))`,
    `(i32.store offset=${FunctionDef.lastPlace} ${state('function')} (i32.const 0)) ${mark('%start')}
    (local.set $markEnd (select ${current('codeLength')} (i32.const 0) %tok)) &`,
  );
  // V8 blames the value of a declaration, which is parsed after its pattern. So the mark is moved there.
  patch(
    `(if %hasval (then ${emit(Op.drop)}))`,
    `& (if (i32.and (i32.ne %markEnd (i32.const 0)) (i32.eqz %is_arg)) (then
      (i32.store align=1 (i32.sub (i32.add ${current('code')} %markEnd) (i32.const 4))
        (i32.sub ${state('tokenStart')} ${state('sourceStart')}))))`,
  );
}

function markAssignments(module: WatModule): void {
  const patch = (pattern: string, code: string, count = 1) =>
    module.patch('js_parse_assign_expr2', pattern, code, count);
  module.prepend('js_parse_assign_expr2', '(local $operator i32)');
  patch(`${ADVANCE} (br_if ? (i32.lt_s (call $get_lvalue`, `${remember('operator')} &`, 2);
  patch('(call $put_lvalue', `${mark('%operator')} &`, 2);
}

function markLoops(module: WatModule): void {
  const patch = (pattern: string, code: string) => module.patch('js_parse_statement_or_decl', pattern, code);
  const isLoop = isOneOf(state('token'), 'for while do');
  module.prepend('js_parse_statement_or_decl', `(local $target i32) (if ${isLoop} (then ${mark()}))`);
  patch(`(local.set ? ${state('token')}) (local.set ? ${token('let')})`, `& ${remember('target')}`);
  patch(
    `${ADVANCE} (br_if ? (i32.or (i32.eq * ${token('{')}) *)) (block ? * (call $js_parse_error %s (i32.const "variable name expected") *) *)`,
    `& ${remember('target')}`,
  );
  patch('(br_if ? (i32.eqz (call $js_parse_assign_expr %s)))', `${mark()} &`);
  patch(
    `(local.set ? ${state('function')}) (local.set ? (block ? (result i32) (if %? (then (if (i32.eqz %decl_mask)`,
    `${mark('%target')} &`,
  );
}

function markOperands(module: WatModule): void {
  const patch = (pattern: string, code: string) => module.patch('js_parse_postfix_expr', pattern, code);
  const getVariable = `(call $emit_op * (i32.const ${ParserOp.scope_get_var}))`;
  const { start } = module.find(
    'js_parse_postfix_expr',
    `(local.set ?start ${state('tokenStart')}) (if (i32.lt_s (local.tee ? (call $js_parse_property_name`,
  );
  patch(
    `(then ${getVariable} (call $emit_atom %s (local.tee`,
    `(then ${mark(`(local.get ${start})`)} ${emit(ParserOp.scope_get_var)} (call $emit_atom %s (local.tee`,
  );
  patch(
    `${ADVANCE} ${getVariable} (call $emit_atom %s (i32.const atom:this))`,
    `(if ${current('maySuperCall')} (then ${mark()})) &`,
  );
  patch(`${mark()} (call $emit_op *function (i32.const ${Op.dup}))`, emit(Op.dup));
}

export function apply(module: WatModule): void {
  module.prepend('js_parse_var', mark());
  module.prepend('js_parse_class', mark());
  markPatterns(module);
  markAssignments(module);
  markLoops(module);
  markOperands(module);
}
