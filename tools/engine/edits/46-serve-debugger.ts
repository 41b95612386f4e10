/**
 * A debugger writes the invalid opcode over the instructions that it waits at, so the interpreter looks for nothing
 * while it runs. `runtime/engine/debugger` is the other side.
 *
 * In C: the case for an invalid opcode asks the host where to go on. While a debugger is attached, the host also hears
 * of each exception in each frame, and of each compiled script. `debugger` emits instructions that do nothing, to have
 * a place to wait at. So do `break` and `continue` under a debugger, as their jumps may be optimised away.
 */
import { Address, DebugEvent } from '../../../runtime/engine/layout.ts';
import { Op } from '../../../runtime/engine/opcodes.ts';
import { emit, state, Token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/inspector/debugger.test.js', 'pauses at a debugger statement'];

const IS_ATTACHED = `(i32.load (i32.const ${Address.isDebugging}))`;
const tell = (event: number, ...words: string[]): string =>
  `(call $host.debug (i32.const ${event}) ${words.join(' ')})`;
/** Keywords are in the order of their atoms. */
const [BREAK, CONTINUE, DEBUGGER] = [Token.for + 1, Token.for + 2, Token.function + 1];

export function apply(module: WatModule): void {
  module.addImports(['(import "host" "debug" (func $host.debug (param i32 i32 i32 i32) (result i32)))']);
  module.add(`
    (func $reportThrow (param $pc i32) (drop ${tell(DebugEvent.thrown, '%pc', '(i32.const 0)', '(i32.const 0)')}))
    (func $reportCompiled (param $code i64) (param $text i32) (param $length i32) (result i64)
      (if (i32.and (i32.ne ${IS_ATTACHED} (i32.const 0)) (i64.lt_s %code (i64.const 0)))
        (then (drop ${tell(DebugEvent.compiled, '(i32.wrap_i64 %code)', '%text', '%length')})))
      %code)`);

  module.patch(
    'JS_CallInternal',
    '(call $JS_ThrowInternalError %ctx (i32.const "invalid opcode: pc=%u opcode=0x%02x") %c_frame)',
    `(local.set $next_sp %sp)
    (br_if $dispatch (local.tee $pc ${tell(DebugEvent.trapped, '%pc', '%sp', '(i32.const 0)')}))
    (local.set $pc %here) &`,
  );
  module.patch('JS_CallInternal', '(block $unwound', `(if ${IS_ATTACHED} (then (call $reportThrow %pc))) &`);

  module.prepend(
    '__JS_EvalInternal',
    '(local $text i32) (local $length i32) (local.set $text %input) (local.set $length %input_len)',
  );
  module.patch('__JS_EvalInternal', '(call $js_create_function * *)', '(call $reportCompiled & %text %length)');

  const isToken = (token: number) => `(i32.eq ${state('token')} (i32.const ${token}))`;
  const jumps = `(i32.and (i32.ne ${IS_ATTACHED} (i32.const 0)) (i32.or ${isToken(BREAK)} ${isToken(CONTINUE)}))`;
  module.prepend(
    'js_parse_statement_or_decl',
    `(if (i32.or ${isToken(DEBUGGER)} ${jumps}) (then
      (call $emit_source_pos %s ${state('tokenStart')})
      ${[Op.push_false, Op.lnot, Op.drop].map(emit).join(' ')}))`,
  );
}
