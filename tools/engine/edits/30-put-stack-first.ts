/**
 * In V8 `stack` is an error's first property, which shows in `JSON.stringify(error, Object.getOwnPropertyNames(error))`.
 *
 * In C: `js_error_constructor` calls `build_backtrace` as soon as it has the object.
 */
import { EXCEPTION } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/built-ins.test.js', 'a new error has its stack first'];

export function apply(module: WatModule): void {
  const call = '(call $build_backtrace %ctx %error (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 1))';
  module.patch('js_error_constructor', call, '');
  module.patch('js_error_constructor', `(br_if ?fail (i64.eq %error ${EXCEPTION}))`, `& ${call}`);
}
