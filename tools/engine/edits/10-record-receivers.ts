/**
 * V8 names a frame after its receiver (`Array.map`) or as `new Foo`. QuickJS keeps neither, so they go in padding.
 *
 * In C: where `JS_CallInternal` and `js_call_c_function` store the function in their frame, they store these two as
 * well.
 */
import { Frame } from '../../../runtime/engine/layout.ts';
import { isObject } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/hooks.test.js', 'frames have receivers, constructors and V8 columns'];

export function apply(module: WatModule): void {
  const objectOrZero = (value: string) => `(select (i32.wrap_i64 ${value}) (i32.const 0) ${isObject(value)})`;
  const record = (base: string, frame: number, newTarget: string) => `
    (i32.store offset=${frame + Frame.receiver} ${base} ${objectOrZero('%this_obj')})
    (i32.store offset=${frame + Frame.newTarget} ${base} ${newTarget})`;
  const interpreted = '(i64.store offset=32 %c_frame %func_obj)';
  module.patch('JS_CallInternal', interpreted, interpreted + record('%c_frame', 24, objectOrZero('%new_target')));
  const native = '(i64.store offset=24 %c_frame %func_obj)';
  const constructed = '(select (i32.wrap_i64 %this_obj) (i32.const 0) (i32.and %flags (i32.const 1)))';
  module.patch('js_call_c_function', native, native + record('%c_frame', 16, constructed));
}
