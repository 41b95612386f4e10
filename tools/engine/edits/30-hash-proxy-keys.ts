/**
 * The list that a proxy's `ownKeys` gives was checked for repeats pair by pair.
 *
 * In C: `js_proxy_get_own_property_names` skips that search for a long list if an object that is given those keys has as
 * many properties.
 */
import { JSObject, Property, Shape } from '../../../runtime/engine/layout.ts';
import { free, UNDEFINED } from '../snippets.ts';
import { failed, increase } from '../values.ts';
import type { WatModule } from '../wat.ts';

const SHORTEST = 100;

export const test = ['test/engine/growth.test.js', "a proxy's keys are listed in linear time"];

export function apply(module: WatModule): void {
  module.add(`
    (func $areManyDistinctKeys (param $ctx i32) (param $keys i32) (param $count i32) (result i32)
      (local $set i64) (local $index i32)
      (if (i32.lt_u %count (i32.const ${SHORTEST})) (then (return (i32.const 0))))
      (if ${failed('(local.tee $set (call $JS_NewObject %ctx))')} (then (return (i32.const 0))))
      (loop $next
        (drop (call $JS_DefinePropertyValue %ctx %set (i32.load offset=4 (i32.add %keys (i32.shl %index (i32.const 3))))
          ${UNDEFINED} (i32.const ${Property.all})))
        ${increase('index', 1)}
        (br_if $next (i32.lt_u %index %count)))
      (i32.eq %count (i32.load offset=${Shape.count} (i32.load offset=${JSObject.shape} (i32.wrap_i64 %set))))
      ${free('%set')})`);
  module.patch(
    'js_proxy_get_own_property_names',
    '(loop ?search (br_if ?distinct (i32.eq %?index %?count)) (br_if ?search (i32.lt_s (call ? %tab',
    '(br_if ?distinct (call $areManyDistinctKeys %ctx %tab %?count)) &',
  );
}
