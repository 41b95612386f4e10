/**
 * `RegExp.escape` escapes both halves of a surrogate pair, where it should leave the pair alone.
 *
 * In C: a surrogate is escaped only if it has no partner.
 */
import { add } from '../objects.ts';
import { charactersOf, lengthOf } from '../regexp-snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/regexp.test.js', 'RegExp.escape'];

export function apply(module: WatModule): void {
  module.add(`
    (func $pairStartsAt (param $string i32) (param $index i32) (result i32)
      (i32.and (i32.lt_u %index ${add(lengthOf('%string'), -1)})
        (i32.eq (i32.const 0xdc00d800) (i32.and (i32.const 0xfc00fc00)
          (i32.load align=2 (i32.add ${charactersOf('%string')} (i32.shl %index (i32.const 1))))))))`);
  const startsAt = (offset: number) => `(call $pairStartsAt %p ${add('%i', offset)})`;
  module.patch(
    'js_regexp_escape',
    '(i32.ne (i32.and %? (i32.const 63488)) (i32.const 55296))',
    `(i32.or & (i32.or ${startsAt(0)} ${startsAt(-1)}))`,
  );
}
