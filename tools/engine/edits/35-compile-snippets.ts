/**
 * The code that an embedder passes mixes `import`, `await`, `return` and a last expression as it likes. With one more
 * flag, the parser takes all of them at the top level of a script or a module, and the result is the code's value.
 *
 * In C: under that flag `return` is allowed in eval code, `js_parse_program` gives a module a completion value too and
 * wraps none in an object, and the module counts as having an `await`. `js_async_module_execution_fulfilled` keeps
 * the result in `private_value`, which only a C module has a use for.
 */
import { Module, SNIPPET_FLAG } from '../../../runtime/engine/layout.ts';
import { FunctionDef } from '../parser.ts';
import { retained } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/sandbox/code.test.js', 'an early return disposes of what is in use'];

const IS_SNIPPET = '(global.get $isSnippet)';
/** In the parser's state, which lies in the C frame. */
const IS_MODULE = '(i32.load offset=64 %?frame)';
const IS_EVAL = 32;

export function apply(module: WatModule): void {
  const patch = (pattern: string, code: string) => module.patch('__JS_EvalInternal', pattern, code);
  const lacksValue = `(select (i32.const 0) ${IS_MODULE} ${IS_SNIPPET})`;
  module.add('(global $isSnippet (mut i32) (i32.const 0))');
  module.prepend(
    '__JS_EvalInternal',
    `(global.set $isSnippet (i32.ne (i32.and %flags (i32.const ${SNIPPET_FLAG})) (i32.const 0)))`,
  );
  patch(
    `(if (i32.eqz ${IS_MODULE}) (then (i32.store offset=${FunctionDef.completion}`,
    `(if (i32.eqz ${lacksValue}) (then (i32.store offset=${FunctionDef.completion}`,
  );
  patch(`(if (result i32) ${IS_MODULE} (then (i32.const 0))`, `(if (result i32) ${lacksValue} (then (i32.const 0))`);
  patch(`(i32.eq (i32.load8_u offset=${FunctionDef.kind} %?) (i32.const 2))`, `(i32.gt_u & ${IS_SNIPPET})`);
  patch(
    `(i32.store8 offset=${Module.hasTopLevelAwait} %?module *hasAwait)`,
    `(i32.store8 offset=${Module.hasTopLevelAwait} %?module (i32.or *hasAwait ${IS_SNIPPET}))`,
  );
  module.patch(
    'js_parse_statement_or_decl',
    `(if (i32.load offset=${IS_EVAL} *function) (then *refusal *failure)) (if (i32.eq (i32.shl`,
    `(if (i32.gt_u (i32.load offset=${IS_EVAL} *function) ${IS_SNIPPET}) (then *refusal *failure)) (if (i32.eq (i32.shl`,
  );
  module.prepend(
    'js_async_module_execution_fulfilled',
    `(local $value i64) (local.set $value (i64.load %argv))
    (i64.store offset=${Module.result} (i32.load %func_data) ${retained('value')})`,
  );
}
