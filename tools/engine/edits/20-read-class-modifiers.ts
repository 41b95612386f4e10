/**
 * In a class, `get` or `set` at the end of a line was taken for a field and not for the start of an accessor, and a
 * field named `async` was refused.
 *
 * In C: `js_parse_property_name` takes `get` and `set` for a field only before a star, and `async` also before a
 * semicolon.
 */
import { token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/valid-syntax.js'];

export function apply(module: WatModule): void {
  const peek = (stopsAtNewline: number, found: string) =>
    `(i32.eq (call $peek_token *next (i32.const ${stopsAtNewline})) ${token(found)})`;
  const patch = (pattern: string, code: string) => module.patch('js_parse_property_name', pattern, code);
  patch(
    `(if %allow_private (then (br_if ?field ${peek(1, '\n')})))`,
    `(if %allow_private (then (br_if ?field ${peek(0, '*')})))`,
  );
  patch(`(br_if ?field ${peek(1, '\n')})`, `& (br_if ?field ${peek(1, ';')})`);
}
