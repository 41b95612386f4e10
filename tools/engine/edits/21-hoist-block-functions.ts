/**
 * Outside strict mode, a function in a block is also a `var`, unless a `let` or a parameter has its name. That was decided
 * where the function stands, so a later `let`, or one around an `eval`, was missed. And the value went to the first thing
 * of that name, such as a `catch` parameter or the object of a `with`. A body's own `arguments` also replaced that of
 * the default values.
 *
 * In C: `js_parse_function_decl2` only writes a store with a scope that stands for "the `var`". `js_create_function` first
 * makes the variables and marks the functions that have one, and `resolve_scope_var` turns each store into the right one.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import {
  CapturedDef,
  current,
  defined,
  emit,
  emitOperand,
  FunctionDef,
  GlobalDef,
  isCatchParameter,
  LEXICAL_FLAG,
  PARAMETER_SCOPE,
  ParserOp,
  state,
  VariableDef,
  VariableKind,
  variableAt,
} from '../parser.ts';
import { EXCEPTION } from '../snippets.ts';
import { increase } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scope-corners.js'];

/** Above the most scopes that a function may have. */
const THE_VAR = 0xffff;
const IS_PARAMETER = 1 << 29;
const STRICT = 1;
/** From the end of the store back to the scope of the read before it, over a `dup`. */
const TO_OWN_SCOPE = 10;

const of = (field: 'name' | 'scope' | 'next', variable = '%variable') =>
  `(i32.load offset=${VariableDef[field]} ${variable})`;
const FLAGS = `(i32.load8_u offset=${VariableDef.flags} %variable)`;
const CAPTURED = `(i32.add ${defined('captured')} (i32.mul %index (i32.const ${CapturedDef.size})))`;
const CAPTURED_NAME = `(i32.load offset=${CapturedDef.name} ${CAPTURED})`;
const CAPTURED_FLAGS = `(i32.load8_u offset=${CapturedDef.flags} ${CAPTURED})`;

const eachVariable = (code: string) => `
  (block $last (loop $variables
    (br_if $last (i32.ge_s %index ${defined('variableCount')}))
    (local.set $variable ${variableAt('%index')})
    ${increase('index', 1)}
    ${code}
    (br $variables)))`;

const FUNCTIONS = `
  ;; Which of the variables that an eval sees stands for its var of that name: one of that name, or the object that has them.
  (func $findOuterVar (param $fd i32) (param $name i32) (result i32) (local $index i32)
    (loop $next
      (if (i32.ge_s %index ${defined('capturedCount')}) (then (return (i32.const -1))))
      (if (i32.or
          (i32.or (i32.eq ${CAPTURED_NAME} (i32.const atom:<var>)) (i32.eq ${CAPTURED_NAME} (i32.const atom:<arg_var>)))
          (i32.and (i32.eq ${CAPTURED_NAME} %name)
            (i32.eqz ${isCatchParameter(CAPTURED)})))
        (then (return %index)))
      ${increase('index', 1)}
      (br $next))
    (unreachable))
  (func $isAround (param $fd i32) (param $outer i32) (param $scope i32) (result i32)
    (loop $up
      (local.set $scope (i32.load (i32.add ${defined('scopes')} (i32.shl %scope (i32.const 3)))))
      (br_if $up (i32.gt_s %scope %outer)))
    (i32.eq %scope %outer))
  (func $isNameTaken (param $fd i32) (param $name i32) (param $scope i32) (result i32)
    (local $index i32) (local $variable i32)
    ${eachVariable(`
      (br_if $variables (i32.ne ${of('name')} %name))
      ;; A name in a pattern of parameters is a variable that no scope declared.
      (if (i32.eqz (i32.or ${of('scope')} ${of('next')})) (then (return (i32.const 1))))
      (br_if $variables (i32.eqz (i32.and ${FLAGS} (i32.const ${LEXICAL_FLAG}))))
      (if (call $isAround %fd ${of('scope')} %scope) (then (return (i32.const 1))))`)}
    (if (i32.eqz ${defined('declaresGlobals')}) (then
      (return (i32.ge_s (call $find_var %fd %name) (i32.const ${IS_PARAMETER})))))
    (if (local.tee $variable (call $find_global_var %fd %name)) (then
      (return (i32.and (i32.load8_u offset=${GlobalDef.flags} %variable) (i32.const ${GlobalDef.lexicalFlag})))))
    (if (i32.lt_s (local.tee $index (call $findOuterVar %fd %name)) (i32.const 0)) (then (return (i32.const 0))))
    (i32.and ${CAPTURED_FLAGS} (i32.const ${CapturedDef.lexicalFlag})))
  (func $declareVar (param $ctx i32) (param $fd i32) (param $name i32) (result i32) (local $made i32)
    (if ${defined('declaresGlobals')} (then
      (if (i32.eqz (local.tee $made (call $add_global_var %ctx %fd %name))) (then (return (i32.const 0))))
      (i32.store offset=${GlobalDef.scope} %made (i32.const 0))
      (return (i32.const 1))))
    (if (i32.ge_s (call $find_var %fd %name) (i32.const 0)) (then (return (i32.const 1))))
    (local.set $made (if (result i32) (i32.and (i32.eq %name (i32.const atom:arguments)) ${defined('hasArguments')})
      (then (call $add_arguments_var %ctx %fd))
      (else (call $add_var %ctx %fd %name))))
    (if (i32.lt_s %made (i32.const 0)) (then (return (i32.const 0))))
    (i32.store offset=${VariableDef.next} ${variableAt('%made')} ${defined('bodyScope')})
    (i32.const 1))
  (func $keepArguments (param $ctx i32) (param $fd i32) (result i32) (local $index i32)
    (if (i32.or (i32.eqz ${defined('hasParameterExpressions')}) (i32.lt_s ${defined('argumentsVariable')} (i32.const 0)))
      (then (return (i32.const 1))))
    (if (i32.lt_s (local.tee $index (call $add_var %ctx %fd (i32.const atom:arguments))) (i32.const 0))
      (then (return (i32.const 0))))
    (i32.store offset=${VariableDef.scope} ${variableAt('%index')} (i32.const ${PARAMETER_SCOPE}))
    (i32.store8 offset=${VariableDef.flags} ${variableAt('%index')} (i32.const ${LEXICAL_FLAG}))
    (i32.store offset=${FunctionDef.argumentsOfParameters} %fd %index)
    (i32.const 1))
  ;; It gives whether it succeeded.
  (func $hoistBlockFunctions (param $ctx i32) (param $fd i32) (result i32) (local $index i32) (local $variable i32)
    (if (i32.and ${defined('mode')} (i32.const ${STRICT})) (then (return (i32.const 1))))
    ${eachVariable(`
      (br_if $variables (i32.ne (i32.shr_u ${FLAGS} (i32.const 4)) (i32.const ${VariableKind.blockFunction})))
      (br_if $variables (call $isNameTaken %fd ${of('name')} ${of('scope')}))
      (i32.store8 offset=${VariableDef.padding} %variable (i32.const 1))
      (if (i32.eqz (call $declareVar %ctx %fd ${of('name')})) (then (return (i32.const 0))))`)}
    (call $keepArguments %ctx %fd))
  (func $storeInVar (param $ctx i32) (param $fd i32) (param $name i32) (param $scope i32) (param $bc i32)
    (local $index i32) (local $variable i32)
    (local.set $index (i32.load offset=4 (i32.add ${defined('scopes')} (i32.shl %scope (i32.const 3)))))
    (loop $search
      (local.set $index ${of('next', `(local.tee $variable ${variableAt('%index')})`)})
      (br_if $search (i32.ne ${of('name')} %name)))
    (if (i32.eqz (i32.load8_u offset=${VariableDef.padding} %variable)) (then
      (return (call $dbuf_putc %bc (i32.const ${Op.drop})))))
    (if (i32.eqz ${defined('declaresGlobals')}) (then
      (call $dbuf_putc %bc (i32.const ${Op.put_loc}))
      (return (call $dbuf_put_u16 %bc (call $find_var %fd %name)))))
    (local.set $index (call $findOuterVar %fd %name))
    (if (i32.eq ${CAPTURED_NAME} %name) (then
      (call $dbuf_putc %bc (select (i32.const ${Op.put_var}) (i32.const ${Op.put_var_ref})
        (i32.eq (i32.and ${CAPTURED_FLAGS} (i32.const 7)) (i32.const ${CapturedDef.declaredGlobal}))))
      (return (call $dbuf_put_u16 %bc %index))))
    (call $dbuf_putc %bc (i32.const ${Op.get_var_ref}))
    (call $dbuf_put_u16 %bc %index)
    (call $dbuf_putc %bc (i32.const ${Op.swap}))
    (call $dbuf_putc %bc (i32.const ${Op.put_field}))
    (call $dbuf_put_u32 %bc (call $JS_DupAtom %ctx %name)))`;

export function apply(module: WatModule): void {
  module.add(FUNCTIONS);
  const patched = 'js_parse_function_decl2';
  const { binding } = module.find(patched, '(local.tee ?binding (call $define_var %s * * (select');
  const { name } = module.find(patched, '(call $add_global_var * %func_type *name)');
  const { makesVar } = module.find(patched, `(if %?makesVar (then (block ? (if ${defined('declaresGlobals', '*')}`);
  module.patch(
    patched,
    `(if (local.get ${makesVar}) *original)`,
    `(if (i32.lt_s (local.get ${binding}) (i32.const 0)) (then &) (else
      (if (i32.and (i32.eqz (i32.and ${current('mode')} (i32.const ${STRICT})))
          (i32.eq (i32.const ${VariableKind.blockFunction}) (i32.shr_u
            (i32.load8_u offset=${VariableDef.flags} ${variableAt(`(local.get ${binding})`, state('function'))}) (i32.const 4))))
        (then ${emit(Op.dup)} ${emit(ParserOp.scope_put_var)} (call $emit_atom %s ${name})
          ${emitOperand('_u16', `(i32.const ${THE_VAR})`)}))))`,
  );
  module.prepend(
    'js_create_function',
    `(if (i32.eqz (call $hoistBlockFunctions %ctx %def)) (then (call $js_free_function_def %ctx %def) (return ${EXCEPTION})))`,
  );
  module.prepend(
    'resolve_scope_var',
    `(if (i32.eq %scope_level (i32.const ${THE_VAR})) (then
      (call $storeInVar %ctx %fd %var_name
        (i32.load16_u align=1 (i32.add ${defined('code')} (i32.sub %pos_next (i32.const ${TO_OWN_SCOPE})))) %bc)
      (return %pos_next)))`,
  );
}
