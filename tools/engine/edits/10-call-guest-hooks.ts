/**
 * Hooks run in the middle of engine operations, even a stack overflow, and must leave those as they found them.
 *
 * In C: a new function sets the pending exception aside, lowers the stack limit a little, calls the hook, and puts
 * both back. What the hook throws is dropped.
 */
import { Context, Runtime } from '../../../runtime/engine/layout.ts';
import { EXCEPTION, isObject, SP, UNDEFINED, UNINITIALIZED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const HOOK_STACK_HEADROOM = 32 * 1024;

export const test = ['test/engine/hooks.test.js', 'rejections are tracked, from async functions too'];

export function apply(module: WatModule): void {
  const runtime = (offset: number) => `offset=${offset} (i32.load offset=${Context.runtime} %ctx)`;
  module.add(`
    (func $callHook (param $ctx i32) (param $hook i32) (param $count i32) (param $args i32) (result i64)
      (local $pending i64) (local $limit i32) (local $floor i32) (local $result i64)
      (local.set $floor (i32.sub (i32.sub (i32.load ${runtime(Runtime.stackTop)}) (i32.load ${runtime(Runtime.stackSize)}))
        (i32.const ${HOOK_STACK_HEADROOM})))
      (if (i32.or (i32.eqz ${isObject('(i64.load %hook)')})
          (i32.lt_u (global.get ${SP}) (i32.add %floor (i32.const 8192))))
        (then (return ${UNDEFINED})))
      (local.set $pending (i64.load ${runtime(Runtime.exception)}))
      (local.set $limit (i32.load ${runtime(Runtime.stackLimit)}))
      (i64.store ${runtime(Runtime.exception)} ${UNINITIALIZED})
      (i32.store ${runtime(Runtime.stackLimit)} %floor)
      (local.set $result (call $JS_Call %ctx (i64.load %hook) ${UNDEFINED} %count %args))
      (call $JS_FreeValue %ctx (i64.load ${runtime(Runtime.exception)}))
      (i64.store ${runtime(Runtime.exception)} %pending)
      (i32.store ${runtime(Runtime.stackLimit)} %limit)
      (select ${UNDEFINED} %result (i64.eq %result ${EXCEPTION})))`);
}
