/**
 * `source` must fit in a literal, but it leaves U+2028, U+2029 and a line end that follows a backslash as they are.
 *
 * In C: `js_regexp_get_source` escapes all four line ends, escaped or not. It gives the pattern itself
 * if it changes nothing.
 */

import { ClassId, JSObject } from '../../../runtime/engine/layout.ts';
import { add, count } from '../objects.ts';
import { charactersOf, int, isWide, lengthOf, stringValue } from '../regexp-snippets.ts';
import { isObject, withRoom } from '../snippets.ts';
import { classOf, increase } from '../values.ts';
import type { WatModule } from '../wat.ts';

const LINE_ENDS = { '\n': 'n', '\r': 'r', '\u2028': 'u2028', '\u2029': 'u2029' };
const STRING_BUFFER_SIZE = 32;

export const test = ['test/engine/regexp.test.js', 'source can stand in a literal'];

export function apply(module: WatModule): void {
  const is = (character: string) => `(i32.eq %c ${int(character.charCodeAt(0))})`;
  const original = '(return (call $js_regexp_get_source.original %ctx %this))';
  const unit = `(i32.add ${charactersOf('%pattern')} (i32.shl %i ${isWide('%pattern')}))`;
  const replacements = Object.entries(LINE_ENDS).map(
    ([character, name]) => `(if ${is(character)} (then (local.set $name (i32.const "${name}"))))`,
  );
  const scan = `
    (loop $next
      (local.set $c (select (i32.load16_u ${unit}) (i32.load8_u ${unit}) ${isWide('%pattern')}))
      (local.set $name (select (i32.const "/") (i32.const 0) (i32.and ${is('/')} (i32.eqz (i32.or %inClass %escaped)))))
      ${replacements.join(' ')}
      (if %name (then
        (if (i32.eqz %from) (then (drop (call $string_buffer_init2 %ctx %frame %i (i32.const 0)))))
        (drop (call $string_buffer_concat %frame %pattern %from %i))
        (if (i32.eqz %escaped) (then (drop (call $string_buffer_puts8 %frame (i32.const "\\\\")))))
        (drop (call $string_buffer_puts8 %frame %name))
        (local.set $from ${add('%i', 1)})))
      (if (i32.eqz %escaped)
        (then (local.set $inClass (i32.and (i32.or %inClass ${is('[')}) (i32.eqz ${is(']')})))))
      (local.set $escaped (i32.and ${is('\\')} (i32.eqz %escaped)))
      ${increase('i', 1)}
      (br_if $next (i32.lt_u %i ${lengthOf('%pattern')})))
    (local.set $result (if (result i64) %from
      (then (drop (call $string_buffer_concat %frame %pattern %from %i)) (call $string_buffer_end %frame))
      (else ${count('%pattern')} ${stringValue('%pattern')})))`;
  module.replace(
    'js_regexp_get_source',
    `(param $ctx i32) (param $this i64) (result i64) (local $pattern i32) (local $frame i32) (local $result i64)
    (local $i i32) (local $c i32) (local $name i32) (local $from i32) (local $inClass i32) (local $escaped i32)
    (if (i32.eqz ${isObject('%this')}) (then ${original}))
    (if (i32.ne ${classOf('%this')} ${int(ClassId.regexp)}) (then ${original}))
    (local.set $pattern (i32.load offset=${JSObject.payload} (i32.wrap_i64 %this)))
    (if (i32.eqz ${lengthOf('%pattern')}) (then ${original}))
    ${withRoom('frame', STRING_BUFFER_SIZE, scan)}
    %result`,
  );
}
