/**
 * `Object.defineProperties` and `Object.create` defined each property as they read it, so a bad descriptor left the object
 * half changed, and they asked which keys are enumerable before any getter had run.
 *
 * In C: `JS_ObjectDefineProperties` reads all the descriptors into a list, and then defines them.
 */
import { Property } from '../../../runtime/engine/layout.ts';
import { free, isObject, withRoom } from '../snippets.ts';
import { failed, increase, release } from '../values.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/scope-corners.js'];

/** The engine's `JSPropertyDescriptor`, with the key in its padding. */
const Descriptor = { flags: 0, key: 4, value: 8, getter: 16, setter: 24, size: 32 } as const;
const STRINGS_AND_SYMBOLS = 3;
const THROWS = 1 << 14;

export function apply(module: WatModule): void {
  const part = (name: 'value' | 'getter' | 'setter') => `(i64.load offset=${Descriptor[name]} %at)`;
  const read = `
    (block $read (loop $keys
      (local.set $isGood (i32.eq %index %count))
      (br_if $read %isGood)
      (local.set $key (i32.load offset=4 (i32.add %keys (i32.shl %index (i32.const 3)))))
      ${increase('index', 1)}
      (br_if $keys (i32.eqz (local.tee $found (call $JS_GetOwnPropertyInternal %ctx %end (i32.wrap_i64 %source) %key))))
      (br_if $read (i32.lt_s %found (i32.const 0)))
      (call $js_free_desc %ctx %end)
      (br_if $keys (i32.eqz (i32.and (i32.load offset=${Descriptor.flags} %end) (i32.const ${Property.enumerable}))))
      (br_if $read ${failed('(local.tee $given (call $JS_GetPropertyInternal %ctx %source %key %source (i32.const 0)))')})
      (local.set $found (call $js_obj_to_desc %ctx %end %given))
      ${free('%given')}
      (br_if $read (i32.lt_s %found (i32.const 0)))
      (i32.store offset=${Descriptor.key} %end %key)
      ${increase('end', Descriptor.size)}
      (br $keys)))`;
  const define = `
    (loop $descriptors (if (i32.lt_u %at %end) (then
      (if %isGood (then (local.set $isGood (i32.ge_s
        (call $JS_DefineProperty %ctx %target (i32.load offset=${Descriptor.key} %at) ${part('value')} ${part('getter')} ${part('setter')}
          (i32.or (i32.load offset=${Descriptor.flags} %at) (i32.const ${THROWS})))
        (i32.const 0)))))
      (call $js_free_desc %ctx %at)
      ${increase('at', Descriptor.size)}
      (br $descriptors))))`;
  const list = `(local.set $found (call $JS_GetOwnPropertyNamesInternal %ctx %out (i32.add %out (i32.const 4))
      (i32.wrap_i64 %source) (i32.const ${STRINGS_AND_SYMBOLS})))
    (local.set $keys (i32.load %out)) (local.set $count (i32.load offset=4 %out))`;
  // A size that would wrap around is one that no heap can give.
  const bytes = `(select (i32.mul (i32.add %count (i32.const 1)) (i32.const ${Descriptor.size})) (i32.const 0x7fffffff)
    (i32.lt_u %count (i32.const ${2 ** 30 / Descriptor.size})))`;
  module.replace(
    'JS_ObjectDefineProperties',
    `(param $ctx i32) (param $target i64) (param $source i64) (result i32)
    (local $out i32) (local $keys i32) (local $count i32) (local $index i32) (local $key i32) (local $found i32)
    (local $list i32) (local $at i32) (local $end i32) (local $isGood i32) (local $given i64)
    (if (i32.eqz ${isObject('%target')}) (then (call $JS_ThrowTypeErrorNotAnObject %ctx) (return (i32.const -1))))
    (if ${failed('(local.tee $source (call $JS_ToObject %ctx %source))')} (then (return (i32.const -1))))
    ${withRoom('out', 16, list)}
    (if (i32.ge_s %found (i32.const 0)) (then
      (if (local.tee $list (local.tee $at (local.tee $end (call $js_malloc %ctx ${bytes})))) (then
        ${read} ${define} ${release('%list')}))
      (call $JS_FreePropertyEnum %ctx %keys %count)))
    ${free('%source')}
    (i32.sub %isGood (i32.const 1))`,
  );
}
