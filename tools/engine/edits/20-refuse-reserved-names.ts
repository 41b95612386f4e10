/**
 * Three misuses of `await` and `yield` as names were accepted: `async await => 1`, `await` in the parameters of an arrow
 * within those of another, and `(function* yield() {})` inside a generator.
 *
 * In C: `js_parse_function_decl2` checks the first and the last. `update_token_ident` looks outwards through all the
 * arrows whose parameters are being read, where it looked through one.
 */
import { defined, FunctionDef, ParseState, state, token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scope-corners.js'];

const Kind = { generator: 1, async: 2 } as const;
const ARROW = 3;

const kindOf = (fd: string): string => `(i32.load8_u offset=${FunctionDef.kind} ${fd})`;
const isInArrowHead = (fd: string): string =>
  `(i32.and (i32.eq (i32.load8_u offset=${FunctionDef.form} ${fd}) (i32.const ${ARROW})) (i32.eqz ${defined('isInBody', fd)}))`;

export function apply(module: WatModule): void {
  const parser = 'js_parse_function_decl2';
  const isReserved = `(i32.load offset=${ParseState.isReserved} %s)`;
  const addParameter = `(br_if ?failed (i32.lt_s (call ?add * * ${state('atom')})`;
  const { refuse } = module.find(parser, `(br_if ?refuse ${isReserved}) ${addParameter}`);
  module.patch(
    parser,
    `(br_if ${refuse} ${isReserved}) ${addParameter}`,
    `(br_if ${refuse} (i32.and (i32.eq ${state('atom')} (i32.const atom:await)) (i32.eq %func_kind (i32.const ${Kind.async})))) &`,
  );
  const { end } = module.find(parser, '(call $js_parse_error %s (i32.const "function name expected") *) (br ?end)');
  module.patch(
    parser,
    `(local.set ?name (call $JS_DupAtom * ${state('atom')}))`,
    `(if (i32.and (i32.eq ${state('token')} ${token('yield')}) (i32.and %func_kind (i32.const ${Kind.generator}))) (then
      (call $js_parse_error_reserved_identifier %s) (br ${end})))
    &`,
  );
  const parent = defined('parent');
  module.replace(
    'update_token_ident',
    `(param $s i32) (local $fd i32) (local $own i32)
    (local.set $fd (local.tee $own ${state('function')}))
    (loop $outwards
      (if (i32.and ${isInArrowHead('%fd')} (i32.eqz ${kindOf('%fd')})) (then
        (if ${isInArrowHead(parent)} (then (local.set $fd ${parent}) (br $outwards))))))
    (i32.store offset=${ParseState.function} %s %fd)
    (call $update_token_ident.original %s)
    (i32.store offset=${ParseState.function} %s %own)`,
  );
}
