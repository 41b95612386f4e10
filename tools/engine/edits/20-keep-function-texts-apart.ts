/**
 * `Function()` joins its texts and parses the whole, so a parameter could open a comment that the body closed, and a body
 * could end the function and go on. The function also saw itself as `anonymous`.
 *
 * In C: `js_function_constructor` tells the parser where the parameters end. The first function that is then parsed must
 * end them there, must end with the text, and gets no variable for its name.
 */
import { FunctionDef, state } from '../parser.ts';
import { increase } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scope-corners.js'];

const BUFFER_LENGTH = 8;
/** The line end and the bracket that the constructor writes after the parameters. */
const CLOSING = 2;

export function apply(module: WatModule): void {
  module.add(`
    (global $parametersEnd (mut i32) (i32.const 0))
    ;; The length in UTF-16 of some UTF-8.
    (func $countUnits (param $at i32) (param $end i32) (result i32) (local $count i32)
      (loop $next
        (if (i32.ge_u %at %end) (then (return %count)))
        ${increase('count', '(i32.ne (i32.and (i32.load8_u %at) (i32.const 0xc0)) (i32.const 0x80))')}
        ${increase('count', '(i32.ge_u (i32.load8_u %at) (i32.const 0xf0))')}
        ${increase('at', 1)}
        (br $next))
      (unreachable))`);
  const maker = 'js_function_constructor';
  module.prepend(maker, '(local $end i32)');
  module.patch(
    maker,
    '(drop (call $string_buffer_puts8 *buffer (i32.const "\\n) {\\n")))',
    `(local.set $end (i32.add (i32.load offset=${BUFFER_LENGTH} *buffer) (i32.const ${CLOSING}))) &`,
  );
  module.patch(maker, '(call $string_buffer_end *)', '(block (result i64) (global.set $parametersEnd %end) &)');
  module.surround(maker, '', '(global.set $parametersEnd (i32.const 0))');

  const parser = 'js_parse_function_decl2';
  module.prepend(
    parser,
    '(local $end i32) (local.set $end (global.get $parametersEnd)) (global.set $parametersEnd (i32.const 0))',
  );
  const { failed } = module.find(parser, '(br_if ?failed (call $js_parse_expect %s (i32.const 123)))');
  const refuseIf = (isWrong: string, message: string) =>
    `(if ${isWrong} (then (call $js_parse_error %s (i32.const "${message}") (i32.const 0)) (br ${failed})))`;
  module.patch(
    parser,
    `(i32.store offset=${FunctionDef.isInBody} *fd (i32.const 1))`,
    `& (if %end (then
      (i32.store offset=${FunctionDef.isExpression} *fd (i32.const 0))
      ${refuseIf(`(i32.ne %end (call $countUnits ${state('sourceStart')} ${state('previousEnd')}))`, 'Arg string terminates parameters early')}))`,
  );
  const isFollowed = `(i32.ne (i32.add ${state('next')} (i32.const 1)) ${state('sourceEnd')})`;
  module.patch(
    parser,
    `(br_if ${failed} (call $next_token %s)) (br_if ?done (i32.eqz (call ?isLive ${state('function')})))`,
    `(if %end (then ${refuseIf(isFollowed, "Unexpected token '}'")})) &`,
  );
}
