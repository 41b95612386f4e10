/**
 * V8's `err.stack` is written in `lib`.
 *
 * In C: `build_backtrace` does nothing but pass its arguments to the hook.
 */
import { callHook, free, isObject, UNDEFINED, withArguments } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/hooks.test.js', 'frames have receivers, constructors and V8 columns'];

export function apply(module: WatModule): void {
  const file = `(if (result i64) %file (then (call $JS_NewString %ctx %file)) (else ${UNDEFINED}))`;
  const values = [
    '%error',
    '(i64.extend_i32_u %constructed)',
    file,
    '(i64.extend_i32_u %line)',
    '(i64.extend_i32_u %column)',
  ];
  module.replace(
    'build_backtrace',
    `(param $ctx i32) (param $error i64) (param $file i32) (param $line i32) (param $column i32)
      (param $constructed i32) (local $args i32)
    (if (i32.eqz ${isObject('%error')}) (then (return)))
    ${withArguments(values, free(callHook('backtrace', 5)) + free('(i64.load offset=16 %args)'))}`,
  );
}
