/**
 * A sloppy `eval` keeps its `var`s in an object of the calling function. To declare one again cleared it, one with the
 * name of a `catch` parameter was never made, one with the function's own name was hidden by that, and a function that
 * was called from the object got it as `this`.
 *
 * In C: `instantiate_hoisted_definitions` passes over `catch` parameters and defines a variable with the value that it
 * has. `resolve_scope_var` tries the object before the function's name. `OP_with_get_ref` hides the object.
 */
import { Op } from '../../../runtime/engine/opcodes.ts';
import { CapturedDef, defined, FunctionDef, GlobalDef, isCatchParameter, VariableDef, variableAt } from '../parser.ts';
import { free, UNDEFINED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scope-corners.js'];

function keepValues(module: WatModule): void {
  const name = `(i32.load offset=${CapturedDef.name} *captured)`;
  const declared = `(local.tee ?declared (i32.load offset=${GlobalDef.name} %?global))`;
  const search = `(local.tee ?isFound (i32.eq (local.tee ?name ${name}) ${declared}))`;
  const { global } = module.find('js_create_function', search);
  module.patch(
    'js_create_function',
    search,
    `(local.tee ?isFound (i32.eq
      (local.tee ?name (select (i32.const 0) ${name}
        ${isCatchParameter('*captured')}))
      ${declared}))`,
  );
  const isFunction = `(br_if ?function (i32.ge_s (i32.load (local.get ${global})) (i32.const 0)))`;
  module.patch(
    'js_create_function',
    `${isFunction} (call $dbuf_putc *code (i32.const ${Op.undefined}))`,
    `${isFunction} (call $dbuf_putc *code (i32.const ${Op.get_field2}))
    (call $dbuf_put_u32 *code (call $JS_DupAtom %ctx (i32.load offset=${GlobalDef.name} (local.get ${global}))))`,
  );
}

function hideOwnName(module: WatModule): void {
  const owner = (field: keyof typeof FunctionDef) => defined(field, '%owner');
  module.add(`
    (func $tryEvalVariables (param $ctx i32) (param $fd i32) (param $owner i32) (param $found i32) (param $op i32)
      (param $bc i32) (param $done i32) (result i32) (local $index i32)
      (if (i32.or (i32.or (i32.lt_s %found (i32.const 0)) (i32.ne %found ${owner('ownNameVariable')}))
          (i32.lt_s (local.tee $index ${owner('evalVariables')}) (i32.const 0)))
        (then (return %found)))
      (call $dbuf_putc %bc (select (i32.const ${Op.get_loc}) (i32.const ${Op.get_var_ref}) (i32.eq %fd %owner)))
      (if (i32.ne %fd %owner) (then
        (local.set $index (call $get_closure_var %ctx %fd %owner (i32.const 0) %index
          (i32.load offset=${VariableDef.name} ${variableAt('%index', '%owner')}) (i32.const 0) (i32.const 0) (i32.const 0)))))
      (call $dbuf_put_u16 %bc %index)
      (call $var_object_test %ctx %fd (i32.load offset=${VariableDef.name} ${variableAt('%found', '%owner')})
        %op %bc %done (i32.const 0))
      %found)`);
  const { done } = module.find(
    'resolve_scope_var',
    `(call $dbuf_put_u16 %bc (i32.load16_u offset=${FunctionDef.evalVariables} %fd)) (call $var_object_test * * * * * *done`,
  );
  module.patch(
    'resolve_scope_var',
    '(call $find_var *owner %var_name)',
    `(call $tryEvalVariables %ctx %fd *owner & %op %bc ${done})`,
    2,
  );
}

function hideObject(module: WatModule): void {
  const hasName = '(call $JS_HasProperty %ctx %ret_val %scratch32)';
  module.patch(
    'JS_CallInternal',
    `(br_if $exception (i32.lt_s (local.tee $here ${hasName}) (i32.const 0))) *read`,
    `& (if (i32.eqz (i32.load8_u (i32.sub %pc (i32.const 1)))) (then
      ${free('(i64.load (i32.sub %sp (i32.const 8)))')} (i64.store (i32.sub %sp (i32.const 8)) ${UNDEFINED})))`,
  );
}

export function apply(module: WatModule): void {
  keepValues(module);
  hideOwnName(module);
  hideObject(module);
}
