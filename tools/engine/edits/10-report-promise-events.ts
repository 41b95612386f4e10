/**
 * Tells `lib` when a promise is created (0), is settled (1), or is about to have another derived from it (2).
 *
 * In C: the constructor calls the hook before it makes the resolving functions, `then` before it makes the derived
 * promise, and `fulfill_or_reject_promise` before anything else.
 */
import { callHook, free, hasHook, withArguments } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/hooks.test.js', 'the creation, settling and derivation of promises are reported'];

export function apply(module: WatModule): void {
  module.add(`
    (func $promiseEvent (param $ctx i32) (param $event i64) (param $promise i64) (local $args i32)
      ${withArguments(['%event', '%promise'], free(callHook('promiseEvent', 2)))})`);
  const report = (event: number, promise: string) =>
    `(if ${hasHook('promiseEvent')} (then (call $promiseEvent %ctx (i64.const ${event}) ${promise})))`;
  const reportBefore = (caller: string, callee: string, reporting: string) =>
    module.patch(caller, `(call $${callee} %ctx`, `(call $${callee} (block (result i32) ${reporting} %ctx)`);
  reportBefore('js_promise_constructor', 'js_create_resolving_functions', report(0, '%obj'));
  reportBefore('js_promise_then', 'js_new_promise_capability', report(2, '%this_val'));
  module.replace(
    'fulfill_or_reject_promise',
    `(param $ctx i32) (param $promise i64) (param $value i64) (param $rejected i32) ${report(1, '%promise')}
    (call $fulfill_or_reject_promise.original %ctx %promise %value %rejected)`,
  );
}
