/**
 * The wrapper that `Iterator.from` makes took each result apart and made a new one, where it should pass it on unread.
 *
 * In C: `js_iterator_wrap_next` is an ordinary function with a `magic`, and returns what the wrapped method returns.
 */

import { Property, Tag } from '../../../runtime/engine/layout.ts';
import { tagging } from '../objects.ts';
import { EXCEPTION, UNDEFINED } from '../snippets.ts';
import { failed, hasTag } from '../values.ts';
import type { WatModule } from '../wat.ts';

const WRAPPER_CLASS = 42;
const [ITERATOR, NEXT] = ['(i64.load %wrapped)', '(i64.load offset=8 %wrapped)'];
/** In a table of built-ins, how far from a function is the byte that says how it is called; and `generic_magic`. */
const [CONVENTION, WITH_MAGIC] = [-3, 1];

export const test = ['test/engine/built-ins.test.js', 'Iterator.from passes results on unread'];

export function apply(module: WatModule): void {
  const { stock } = module;
  const original = stock.table[module.pointerTo('js_iterator_wrap_next')];
  for (const entry of stock.builtins.flat())
    if (entry.function === original) module.write(entry.address + CONVENTION, Uint8Array.of(WITH_MAGIC));

  const noArguments = '(i32.const 0) (i32.const 0)';
  const define = (key: string, value: string) =>
    `(drop (call $JS_DefinePropertyValue %ctx %result (i32.const atom:${key}) ${value} (i32.const ${Property.all})))`;
  module.replace(
    'js_iterator_wrap_next',
    `(param $ctx i32) (param $this i64) (param $argc i32) (param $argv i32) (param $isReturn i32) (result i64)
    (local $wrapped i32) (local $method i64) (local $result i64)
    (if (i32.eqz (local.tee $wrapped (call $JS_GetOpaque2 %ctx %this (i32.const ${WRAPPER_CLASS})))) (then (return ${EXCEPTION})))
    (if (i32.eqz %isReturn) (then (return (call $JS_Call %ctx ${NEXT} ${ITERATOR} ${noArguments}))))
    (local.set $method (call $JS_GetPropertyInternal %ctx ${ITERATOR} (i32.const atom:return) ${ITERATOR} (i32.const 0)))
    (if ${failed('%method')} (then (return %method)))
    (if (i32.eqz (i32.or ${hasTag('%method', Tag.null)} ${hasTag('%method', Tag.undefined)}))
      (then (return (call $JS_CallFree %ctx %method ${ITERATOR} ${noArguments}))))
    (if ${failed('(local.tee $result (call $JS_NewObject %ctx))')} (then (return %result)))
    ${define('value', UNDEFINED)}
    ${define('done', tagging('(i32.const 1)', Tag.boolean))}
    %result`,
  );
}
