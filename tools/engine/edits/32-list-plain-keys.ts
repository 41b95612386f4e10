/**
 * Listing an object's keys takes two passes, each of which asks of every key what kind it is and whether it spells an
 * index. `for…in` does that for every prototype too, and `Object.keys` then looks each key up again.
 *
 * In C: `JS_GetOwnPropertyNamesInternal` first tries one pass, which gives up at a symbol that is wanted, a key that
 * starts with a digit or a module's binding. `JS_GetOwnPropertyNames2` trusts the list where no code can have run.
 */

import { JSObject, Property, Runtime, Shape, Text, VALUE_SIZE } from '../../../runtime/engine/layout.ts';
import { add } from '../objects.ts';
import { int } from '../regexp-snippets.ts';
import { increase, RUNTIME, release } from '../values.ts';
import type { WatModule } from '../wat.ts';

const EXOTIC_FLAG = 4;
const Wanted = { strings: 1, symbols: 2, privates: 4, onlyEnumerable: 16 };
const BINDING = 0x20;
const STRING_ATOM = 1;

export const test = ['test/engine/short-cuts.test.js', '%s takes few steps'];

const isOrdinary = (object: string): string =>
  `(i32.eqz (i32.and (i32.load8_u offset=${JSObject.flags} ${object}) ${int(EXOTIC_FLAG)}))`;
const wants = (mask: number): string => `(i32.and %flags ${int(mask)})`;

export function apply(module: WatModule): void {
  module.add(`
    ;; Fills pairs of whether a key is enumerable and its atom, uncounted. It gives how many, or -1 if it gives up.
    (func $listPlainKeys (param $ctx i32) (param $shape i32) (param $flags i32) (param $list i32) (result i32)
      (local $property i32) (local $end i32) (local $atom i32) (local $bits i32) (local $name i32) (local $count i32)
      (local.set $property ${add('%shape', Shape.properties - VALUE_SIZE)})
      (local.set $end (i32.add %property (i32.shl (i32.load offset=${Shape.count} %shape) (i32.const 3))))
      (loop $next
        (if (i32.ge_u %property %end) (then (return %count)))
        ${increase('property', VALUE_SIZE)}
        (br_if $next (i32.eqz (local.tee $atom (i32.load offset=4 %property))))
        (local.set $bits (i32.shr_u (i32.load %property) ${int(Property.flagShift)}))
        (br_if $next (select (i32.eqz (i32.and %bits ${int(Property.enumerable)})) (i32.const 0) ${wants(Wanted.onlyEnumerable)}))
        (block $giveUp
          (br_if $giveUp (i32.or (i32.lt_s %atom (i32.const 0)) (i32.eq (i32.and %bits ${int(Property.kindMask)}) ${int(BINDING)})))
          (local.set $name (i32.load (i32.add (i32.load offset=${Runtime.atoms} ${RUNTIME}) (i32.shl %atom (i32.const 2)))))
          (if (i32.ne (i32.shr_u (i32.load offset=8 %name) (i32.const 30)) ${int(STRING_ATOM)})
            (then (br_if $giveUp ${wants(Wanted.symbols | Wanted.privates)}) (br $next)))
          (br_if $giveUp (i32.lt_u ${add(`(i32.load8_u offset=${Text.characters} %name)`, -48)} (i32.const 10)))
          (i32.store %list (i32.ne (i32.and %bits ${int(Property.enumerable)}) (i32.const 0)))
          (i32.store offset=4 %list %atom)
          ${increase('list', VALUE_SIZE)} ${increase('count', 1)}
          (br $next)))
      (i32.const -1))`);

  module.prepend(
    'JS_GetOwnPropertyNamesInternal',
    `(local $shape i32) (local $list i32) (local $count i32)
    (if (i32.and ${isOrdinary('%p')} ${wants(Wanted.strings)}) (then
      (i32.store %ptab (i32.const 0))
      (i32.store %plen (i32.const 0))
      (local.set $shape (i32.load offset=${JSObject.shape} %p))
      (local.set $list (call $js_malloc %ctx (i32.shl ${add(`(i32.load offset=${Shape.count} %shape)`, 1)} (i32.const 3))))
      (if (i32.eqz %list) (then (return (i32.const -1))))
      (if (i32.ge_s (local.tee $count (call $listPlainKeys %ctx %shape %flags %list)) (i32.const 0)) (then
        (i32.store %ptab %list)
        (i32.store %plen %count)
        (loop $hold (if %count (then
          (drop (call $JS_DupAtom %ctx (i32.load offset=4 %list)))
          ${increase('list', VALUE_SIZE)} ${increase('count', -1)}
          (br $hold))))
        (return (i32.const 0))))
      ${release('%list')}))`,
  );

  const keysAlone = `(i32.and (i32.eqz %kind) ${isOrdinary('(i32.wrap_i64 %obj)')})`;
  module.prepend('JS_GetOwnPropertyNames2', '(local $trusts i32)');
  module.patch(
    'JS_GetOwnPropertyNames2',
    '(i32.and %flags (i32.const 15))',
    `(select %flags & (local.tee $trusts ${keysAlone}))`,
  );
  module.patch('JS_GetOwnPropertyNames2', `(i32.lt_u %flags ${int(Wanted.onlyEnumerable)})`, '(i32.or %trusts &)');
}
