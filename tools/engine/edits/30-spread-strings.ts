/**
 * `{ ...'ab' }` was empty, where it should have the characters.
 *
 * In C: `JS_CopyDataProperties` makes an object of a string, the only primitive that has properties to copy.
 */
import { Tag } from '../../../runtime/engine/layout.ts';
import { free } from '../snippets.ts';
import { failed, hasTag } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/built-ins.test.js', 'a string spreads into an object'];

export function apply(module: WatModule): void {
  module.prepend(
    'JS_CopyDataProperties',
    `(if (i32.or ${hasTag('%source', Tag.string)} ${hasTag('%source', Tag.rope)}) (then
      (if ${failed('(local.tee $source (call $JS_ToObject %ctx %source))')} (then (return (i32.const -1))))
      (local.set $setprop (call $JS_CopyDataProperties %ctx %target %source %excluded %setprop))
      ${free('%source')}
      (return %setprop)))`,
  );
}
