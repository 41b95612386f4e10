/**
 * In an object pattern, any token would do in place of the colon, so `var { 'a' + b } = c` ran.
 *
 * In C: `js_parse_destructuring_element` calls `js_parse_expect` there in place of `next_token`.
 */
import { token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/valid-syntax.js'];

export function apply(module: WatModule): void {
  module.patch(
    'js_parse_destructuring_element',
    '(br_if ?shorthand %?type) (br_if ?target (i32.eqz (call $next_token %s)))',
    `(br_if ?shorthand %?type) (br_if ?target (i32.eqz (call $js_parse_expect %s ${token(':')})))`,
  );
}
