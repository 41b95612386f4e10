/**
 * `export { 'a-b' } from 'x'` and `export * as 'a-b' from 'x'` did not parse.
 *
 * In C: at those two places a string token becomes a name token. A list that had one must go on with `from`.
 */
import { isWord, ParseState, state, token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/module-syntax.mjs'];

export function apply(module: WatModule): void {
  const set = (field: keyof typeof ParseState, value: string) => `(i32.store offset=${ParseState[field]} %s ${value})`;
  module.add(`
    (func $takeStringAsName (param $s i32) (result i32) (local $string i64)
      (if (i32.ne ${state('token')} ${token('string')}) (then (return (i32.const 0))))
      (local.set $string (i64.load offset=${ParseState.atom} %s))
      (if (i32.ge_s (call $js_string_find_invalid_codepoint (i32.wrap_i64 %string)) (i32.const 0))
        (then (return (i32.const 0))))
      ${set('atom', `(call $JS_ValueToAtom ${state('context')} %string)`)}
      (call $JS_FreeValue ${state('context')} %string)
      ${set('token', token('name'))} ${set('hasEscape', '(i32.const 1)')}
      (i32.const 1))`);
  const patch = (pattern: string, code: string) => module.patch('js_parse_source_element', pattern, code);
  module.prepend('js_parse_source_element', '(local $needsFrom i32)');
  patch(
    `(br_if ? (i32.eq (local.tee ? ${state('token')}) ${token('}')})) (if * (then (call $js_parse_error %s (i32.const "identifier expected")`,
    '(local.set $needsFrom (i32.or %needsFrom (call $takeStringAsName %s))) &',
  );
  patch(
    `(br_if ?failed (call $js_parse_expect %s ${token('}')})) (br_if ?done (i32.eqz ${isWord('from')}))`,
    `(br_if ?failed (call $js_parse_expect %s ${token('}')}))
    (br_if ?done (i32.eqz (i32.or %needsFrom ${isWord('from')})))`,
  );
  patch(
    `(if ${isWord('as')} (then (br_if ?failed (call $next_token %s)) (if (i32.eqz`,
    `(if ${isWord('as')} (then (br_if ?failed (call $next_token %s)) (drop (call $takeStringAsName %s)) (if (i32.eqz`,
  );
}
