/**
 * `unhandledRejection` is written in `lib`.
 *
 * In C: a promise rejection tracker, which the interface installs, passes its arguments to the hook.
 */
import { callHook, free, withArguments } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/hooks.test.js', 'rejections are tracked, from async functions too'];

export function apply(module: WatModule): void {
  module.add(`
    (func $trackRejection (param $ctx i32) (param $promise i64) (param $reason i64) (param $handled i32) (param i32)
      (local $args i32)
      ${withArguments(['%promise', '%reason', '(i64.extend_i32_u %handled)'], free(callHook('rejection', 3)))})`);
}
