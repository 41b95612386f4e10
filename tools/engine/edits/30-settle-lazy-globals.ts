/**
 * The built-ins that `lib` adds, such as `Intl`, are accessors until they are first read, and their descriptors showed it.
 *
 * In C: `Object.getOwnPropertyDescriptor` first has `lib` load such a property of a global object.
 */
import { ClassId, Tag } from '../../../runtime/engine/layout.ts';
import { hasHook, isObject } from '../snippets.ts';
import { askLib, classOf, failed, hasTag } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/built-ins.test.js', 'a built-in that loads on first use is a plain property'];

export function apply(module: WatModule): void {
  const [object, key] = ['(i64.load %argv)', '(i64.load offset=8 %argv)'];
  module.prepend(
    'js_object_getOwnPropertyDescriptor',
    `(local $args i32) (local $answer i64)
    (if (i32.and ${isObject(object)} (i32.and ${hasTag(key, Tag.string)} ${hasHook('language')})) (then
      (if (i32.eq ${classOf(object)} (i32.const ${ClassId.global})) (then
        ${askLib('settleGlobal', [object, key])}
        (if ${failed('%answer')} (then (return %answer)))))))`,
  );
}
