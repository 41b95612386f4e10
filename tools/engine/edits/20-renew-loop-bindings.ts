/**
 * Each pass of a loop has its own `let` and `const` bindings. The engine makes them by closing the captured variables of
 * a scope as the code leaves it, but two ways out closed nothing, so closures of different passes shared a variable:
 * `continue` in `for (let …;;)`, and whatever ends in a `catch` or a `finally`.
 *
 * In C: the break entry of such a loop takes the scope around the loop, as that of `for…of` does. Inside a `try`,
 * `push_scope` emits `OP_leave_scope` first, which closes what an earlier pass left open. So does a `catch` clause.
 * In a function that has `eval`, which captures variables only where it stands, `OP_leave_scope` captures them first.
 */
import {
  BlockEnv,
  CAPTURED_FLAG,
  current,
  emit,
  emitOperand,
  FunctionDef,
  Lookahead,
  ParserOp,
  state,
  token,
  VariableDef,
} from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/loop-bindings.js'];

const STATEMENT = 'js_parse_statement_or_decl';

export function apply(module: WatModule): void {
  const { outside } = module.find(STATEMENT, `(local.set ?outside ${current('scope')}) (drop (call $push_scope %s))`);
  module.patch(
    STATEMENT,
    `(local.set ?scope (i32.load offset=${FunctionDef.scope} %?scope)) (i32.store8 offset=56 %c_frame (i32.const 0))`,
    `& (local.set ?scope (local.get ${outside}))`,
  );

  const close = (scope: string) => `${emit(ParserOp.leave_scope)} ${emitOperand('_u16', scope)}`;
  module.replace(
    'push_scope',
    `(param $s i32) (result i32) (local $entry i32)
    (if ${state('function')} (then
      (local.set $entry ${current('innermostBlock')})
      (loop $outwards (if %entry (then
        (if (i32.eq (i32.load offset=${BlockEnv.finallyLabel} %entry) (i32.const -1))
          (then (local.set $entry (i32.load offset=${BlockEnv.outer} %entry)) (br $outwards)))
        ${close(current('scopeCount'))})))))
    (call $push_scope.original %s)`,
  );

  const unset = `${emit(ParserOp.enter_scope)} ${emitOperand('_u16', current('scope'))}`;
  // The clause's scope opens before its label, where no code runs. A pattern also needs its names to start unset.
  module.patch(STATEMENT, '(drop (call $push_scope %s)) (call $emit_label %s *)', `& ${close(current('scope'))}`);
  module.patch(STATEMENT, `(br_if ? (i32.ge_s (call $js_parse_destructuring_element %s ${token('let')}`, `${unset} &`);

  // So does a pattern with defaults, in each pass of `for…of` and `for…in`.
  const { bits } = module.find(
    STATEMENT,
    `(i32.eqz (i32.and (i32.load8_u ?bits %c_frame) (i32.const ${Lookahead.semicolon})))`,
  );
  module.patch(
    STATEMENT,
    '(br_if ? (i32.ge_s (call $js_parse_destructuring_element %s %?',
    `(if (i32.and (i32.load8_u ${bits} %c_frame) (i32.const ${Lookahead.assignment})) (then ${unset})) &`,
  );

  const variable = `(local.tee ?variable (i32.add (i32.load offset=${FunctionDef.variables} %?function) *index))`;
  module.patch(
    'js_create_function',
    `(br_if ?done (i32.ne (i32.load offset=${VariableDef.scope} ${variable}) *scope)) (if (i32.and * (i32.const ${CAPTURED_FLAG})) *close)`,
    `(br_if ?done (i32.ne (i32.load offset=${VariableDef.scope} ${variable}) *scope))
    (if (i32.load offset=${FunctionDef.hasEval} %?function) (then (call $capture_var %?function %?variable)))
    (if (i32.and (i32.load8_u offset=${VariableDef.flags} %?variable) (i32.const ${CAPTURED_FLAG})) *close)`,
  );
}
