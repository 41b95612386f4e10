/**
 * With default values, parameters have a scope of their own, and the body worked on copies. So the closure in
 * `(a, get = () => a) => { a = 2; return get() }` missed the assignment. Only a name that the body declares again should
 * be a copy.
 *
 * In C: `resolve_scope_var` prefers a parameter to its copy once a default has captured or assigned it, and that scope
 * stays open. The copy of a name in a pattern, which would be found first, loses its name. `define_var` marks the names
 * that the body declares. Code in `eval` sees only the copies, so a function that has one keeps them.
 */
import {
  CAPTURED_FLAG,
  current,
  defined,
  emit,
  PARAMETER_SCOPE,
  ParserOp,
  state,
  VariableDef,
  variableAt,
} from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scopes-and-order.js'];

/** A scope is its parent and its first variable. */
const FIRST_IN_PARAMETER_SCOPE = PARAMETER_SCOPE * 8 + 4;
const DEFINES_VAR = 6;

export function apply(module: WatModule): void {
  const variable = variableAt('%index');
  const eachParameter = (code: string) => `
    (local $index i32) (local $variable i32)
    (block $last
      (br_if $last (i32.eqz ${defined('hasParameterExpressions')}))
      (local.set $index (i32.load offset=${FIRST_IN_PARAMETER_SCOPE} ${defined('scopes')}))
      (loop $parameters
        (br_if $last (i32.lt_s %index (i32.const 0)))
        (local.set $variable ${variable})
        (br_if $last (i32.ne (i32.load offset=${VariableDef.scope} %variable) (i32.const ${PARAMETER_SCOPE})))
        ${code}
        (local.set $index (i32.load offset=${VariableDef.next} %variable))
        (br $parameters)))`;
  const name = `(i32.load offset=${VariableDef.name} %variable)`;
  const isNamed = `(i32.eq ${name} %name)`;
  const isShared = `(i32.eqz (i32.or
    (i32.or ${defined('hasEval')} (i32.load8_u offset=${VariableDef.padding} %variable))
    (i32.or (i32.eq ${name} (i32.const atom:arguments))
      (i32.eqz (i32.and (i32.load8_u offset=${VariableDef.flags} %variable) (i32.const ${CAPTURED_FLAG}))))))`;
  module.add(`
    (func $findShared (param $fd i32) (param $name i32) (result i32)
      ${eachParameter(`(if (i32.and ${isNamed} ${isShared}) (then (return %index)))`)}
      (call $find_var %fd %name))
    (func $hideCopy (param $fd i32) (param $name i32) (local $index i32)
      (if (i32.ge_u (local.tee $index (call $find_var %fd %name)) ${defined('variableCount')}) (then (return)))
      (call $JS_FreeAtom ${defined('context')} %name)
      (i32.store offset=${VariableDef.name} ${variable} (i32.const 0)))
    (func $hideCopies (param $fd i32) ${eachParameter(`(if ${isShared} (then (call $hideCopy %fd ${name})))`)})
    (func $createChild (param $ctx i32) (param $fd i32) (result i64) (local $parent i32) (local $child i64)
      (local.set $parent ${defined('parent')})
      (local.set $child (call $js_create_function %ctx %fd))
      (call $hideCopies %parent)
      %child)
    (func $keepCopy (param $fd i32) (param $name i32)
      ${eachParameter(`(if ${isNamed} (then (i32.store8 offset=${VariableDef.padding} %variable (i32.const 1))))`)})
    (func $captureParameters (param $fd i32) ${eachParameter('(call $capture_var %fd %variable)')})`);
  module.prepend('js_create_function', '(call $hideCopies %def)');
  module.patch('js_create_function', '(call $js_create_function', '(call $createChild');
  module.patch('resolve_scope_var', '(call $find_var', '(call $findShared', 2);
  module.prepend(
    'define_var',
    `(if (i32.eq %var_def_type (i32.const ${DEFINES_VAR})) (then (call $keepCopy %fd %name)))`,
  );
  module.prepend(
    'get_lvalue',
    `(if (i32.eqz ${current('isInBody')}) (then (call $captureParameters ${state('function')})))`,
  );
  module.patch('js_parse_function_decl2', `${emit(ParserOp.leave_scope)} (call $dbuf_put_u16 ...)`, '');
}
