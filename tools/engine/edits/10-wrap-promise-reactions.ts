/**
 * Lets `lib` wrap the handlers of every `then` and `await`, and the `then` of a value that a promise adopts, which is
 * how a context follows a promise chain. Where the hook gives no function, the engine keeps the one it had.
 *
 * In C: `perform_promise_then` first passes both handlers through the hook, and `js_promise_resolve_function_call`
 * does the same with the `then` of the job that it queues.
 */
import { callHook, free, hasHook, isObject, withArguments } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/hooks.test.js', 'promise reactions can be wrapped, for await as for then'];

export function apply(module: WatModule): void {
  module.add(`
    (func $wrapHandler (param $ctx i32) (param $handler i64) (param $role i64) (param $promise i64) (result i64)
      (local $args i32) (local $wrapper i64)
      ${withArguments(['%handler', '%role', '%promise'], `(local.set $wrapper ${callHook('promiseReaction', 3)})`)}
      %wrapper)`);
  const wrap = (local: string, handler: string, role: number, promise: string) =>
    `(select (local.tee $${local} (call $wrapHandler %ctx ${handler} (i64.const ${role}) ${promise})) ${handler} ${isObject(`%${local}`)})`;
  const original = (handlers: string) => `(call $perform_promise_then.original %ctx %promise ${handlers} %next)`;
  const handlers = [
    wrap('fulfil', '(i64.load %handlers)', 0, '%promise'),
    wrap('reject', '(i64.load offset=8 %handlers)', 1, '%promise'),
  ];
  module.replace(
    'perform_promise_then',
    `(param $ctx i32) (param $promise i64) (param $handlers i32) (param $next i32) (result i32)
      (local $args i32) (local $status i32) (local $fulfil i64) (local $reject i64)
    (if (i32.eqz ${hasHook('promiseReaction')}) (then (return ${original('%handlers')})))
    ${withArguments(handlers, `(local.set $status ${original('%args')})`)}
    ${free('%fulfil')} ${free('%reject')}
    %status`,
  );
  // The job's arguments are the promise, the value and its `then`.
  module.add(`
    (func $enqueueAdoption (param $ctx i32) (param $job i32) (param $count i32) (param $values i32) (local $then i64)
      (if ${hasHook('promiseReaction')}
        (then (i64.store offset=16 %values ${wrap('then', '(i64.load offset=16 %values)', 2, '(i64.load %values)')})))
      (call $JS_EnqueueJob %ctx %job %count %values)
      ${free('%then')})`);
  module.patch('js_promise_resolve_function_call', '(call $JS_EnqueueJob', '(call $enqueueAdoption');
}
