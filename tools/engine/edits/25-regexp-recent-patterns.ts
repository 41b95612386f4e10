/**
 * `new RegExp` parses its pattern each time, as do `split` and `matchAll`, and a pattern made anew never gets hot.
 *
 * In C: the constructor looks in a small table of recent patterns, by a hash of their text, before it compiles.
 */

import { Tag, VALUE_SIZE } from '../../../runtime/engine/layout.ts';
import { add, count } from '../objects.ts';
import { charactersOf, int, isWide, lengthOf } from '../regexp-snippets.ts';
import { free } from '../snippets.ts';
import { hasTag } from '../values.ts';
import type { WatModule } from '../wat.ts';

const INDEX_BITS = 6;
const Entry = { pattern: 0, flags: VALUE_SIZE, code: 2 * VALUE_SIZE, size: 3 * VALUE_SIZE };
/** Of a pattern and of its bytecode, which bounds what the table keeps alive. A class of all letters must fit. */
const MAX_LENGTH = 8192;

export const test = ['test/engine/regexp.test.js', 'a pattern is not parsed again each time it is made'];

export function apply(module: WatModule): void {
  const table = module.addData(new Uint8Array(Entry.size << INDEX_BITS));
  const pointer = (value: string) => `(i32.wrap_i64 ${value})`;
  const isShort = (value: string) =>
    `(if (result i32) ${hasTag(value, Tag.string)} (then (i32.le_u ${lengthOf(pointer(value))} ${int(MAX_LENGTH)})) (else (i32.const 0)))`;
  const stored = (field: 'pattern' | 'flags' | 'code') => `(i64.load offset=${Entry[field]} %entry)`;
  const keep = (field: 'pattern' | 'flags' | 'code') => `${free(stored(field))}
    (if ${hasTag(`%${field}`, Tag.string)} (then ${count(pointer(`%${field}`))}))
    (i64.store offset=${Entry[field]} %entry %${field})`;
  const compile = '(call $js_compile_regexp %ctx %pattern %flags)';
  module.add(`
    (func $hashText (param $value i64) (param $hash i32) (result i32) (local $at i32) (local $end i32)
      (if (i32.eqz ${hasTag('%value', Tag.string)}) (then (return %hash)))
      (local.set $at ${charactersOf(pointer('%value'))})
      (local.set $end (i32.add %at (i32.shl ${lengthOf(pointer('%value'))} ${isWide(pointer('%value'))})))
      (loop $next (if (i32.lt_u %at %end) (then
        (local.set $hash (i32.mul (i32.xor %hash (i32.load8_u %at)) (i32.const 0x9e3779b1)))
        (local.set $at ${add('%at', 1)})
        (br $next))))
      %hash)
    (func $compileRecent (param $ctx i32) (param $pattern i64) (param $flags i64) (result i64)
      (local $entry i32) (local $code i64)
      (if (i32.eqz (i32.and ${isShort('%pattern')} (i32.or ${isShort('%flags')} ${hasTag('%flags', Tag.undefined)})))
        (then (return ${compile})))
      (local.set $entry (i32.add ${int(table)} (i32.mul ${int(Entry.size)}
        (i32.shr_u (call $hashText %pattern (call $hashText %flags (i32.const 1))) ${int(32 - INDEX_BITS)}))))
      (if (i32.and (call $js_same_value %ctx %pattern ${stored('pattern')}) (call $js_same_value %ctx %flags ${stored('flags')}))
        (then ${count(pointer(stored('code')))} (return ${stored('code')})))
      (local.set $code ${compile})
      (if ${isShort('%code')} (then ${keep('pattern')} ${keep('flags')} ${keep('code')}))
      %code)`);
  module.patch('js_regexp_constructor', '(call $js_compile_regexp', '(call $compileRecent');
}
