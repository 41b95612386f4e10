/**
 * The engine numbers a function's scopes in 16 bits and never checked, so in a huge function variables were mixed up.
 *
 * In C: a statement and a class fail when their function has nearly used the numbers up.
 */
import { current } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/ceilings.test.js', 'a function with too many blocks is refused'];

const MAX_SCOPES = 65_000;

export function apply(module: WatModule): void {
  for (const name of ['js_parse_statement_or_decl', 'js_parse_class']) {
    module.prepend(
      name,
      `(if (i32.gt_u ${current('scopeCount')} (i32.const ${MAX_SCOPES})) (then
        (call $js_parse_error %s (i32.const "Too many blocks in one function") (i32.const 0))
        (return (i32.const -1))))`,
    );
  }
}
