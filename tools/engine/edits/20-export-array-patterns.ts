/**
 * `export const [a, b] = …` exported nothing.
 *
 * In C: `js_parse_destructuring_element` adds an export for a name in an array pattern, as for one in an object pattern.
 */
import { current } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/export-patterns.mjs'];

export function apply(module: WatModule): void {
  module.patch(
    'js_parse_destructuring_element',
    '(br_if ?failed (i32.eqz %?name)) (br_if ?failed (call $js_define_var %s %?name %tok))',
    `& (if %export_flag (then
      (br_if ?failed (i32.eqz (call $add_export_entry %s ${current('module')} %?name %?name (i32.const 0))))))`,
  );
}
