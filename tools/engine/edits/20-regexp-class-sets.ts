/**
 * With the `v` flag the parser holds the whole pattern to the rules of a class, so it refuses `a-b`, `a/b` and `..`.
 * Inside a class it refuses the escapes that those rules call for, such as `[\&]`.
 *
 * In C: `get_class_atom` takes `\` and a reserved punctuator inside a class, and ignores `unicode_sets` for a plain
 * character outside one.
 */
import { add } from '../objects.ts';
import { int, Parser } from '../regexp-snippets.ts';
import type { WatModule } from '../wat.ts';

const RESERVED = [...'&-!#%,:;<=>@`~'].map((character) => character.charCodeAt(0));

export const test = ['test/engine/regexp.test.js', 'the v flag'];

export function apply(module: WatModule): void {
  const sets = `offset=${Parser.unicodeSets} %s`;
  const original = '(call $get_class_atom.original %s %cr %pp %inclass)';
  const isReserved = RESERVED.map((code) => `(i32.eq %c ${int(code)})`).reduce((a, b) => `(i32.or ${a} ${b})`);
  // The strings of `\q{…}` come with no `cr` and as if outside a class.
  module.replace(
    'get_class_atom',
    `(param $s i32) (param $cr i32) (param $pp i32) (param $inclass i32) (result i32) (local $p i32) (local $c i32)
    (if (i32.eqz (i32.load ${sets})) (then (return ${original})))
    (local.set $inclass (i32.or %inclass (i32.eqz %cr)))
    (if (i32.eq (i32.load8_u (local.tee $p (i32.load %pp))) ${int('\\'.charCodeAt(0))}) (then
      (local.set $c (i32.load8_u offset=1 %p))
      (if (i32.eqz (i32.and %inclass ${isReserved})) (then (return ${original})))
      (i32.store %pp ${add('%p', 2)})
      (return %c)))
    (i32.store ${sets} %inclass)
    (local.set $c ${original})
    (i32.store ${sets} (i32.const 1))
    %c`,
  );
}
