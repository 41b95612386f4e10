/**
 * One built-in iterator calls the next by a short cut that has no check. Near the limit it now goes the long way.
 *
 * In C: `JS_IteratorNext2` takes its fast path only while the stack has room.
 */
import { Context, Runtime } from '../../../runtime/engine/layout.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/recursion.test.js', 'deep recursion through %s can be caught'];

export function apply(module: WatModule): void {
  const limit = `(i32.load offset=${Runtime.stackLimit} (i32.load offset=${Context.runtime} %ctx))`;
  module.patch(
    'JS_IteratorNext2',
    '(local.set ? (call_indirect',
    `(br_if $general_call (i32.lt_u %c_frame ${limit})) &`,
  );
}
