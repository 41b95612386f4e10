/**
 * A poll nearly always ends after counting down, which is small enough to be inlined. The count is in a global, and the
 * host is asked directly, so that the time limit rests on no word of guest memory.
 *
 * In C: `js_poll_interrupts` is an inline function that counts down, and calls the rest only at zero.
 */
import { COUNTS_PER_POLL } from '../../../runtime/engine/layout.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/shape.test.js', 'a poll counts down in place'];

export function apply(module: WatModule): void {
  module.replace(
    'js_poll_interrupts',
    `(param $ctx i32) (result i32) (local $left i32)
    (global.set $pollCountdown (local.tee $left (i32.sub (global.get $pollCountdown) (i32.const 1))))
    (if (result i32) (i32.gt_s %left (i32.const 0)) (then (i32.const 0)) (else (call $askHostToGoOn %ctx)))`,
  );
  module.add(`
    (global $pollCountdown (mut i32) (i32.const ${COUNTS_PER_POLL}))
    (export "pollCountdown" (global $pollCountdown))
    (func $askHostToGoOn (param $ctx i32) (result i32)
      (global.set $pollCountdown (i32.const ${COUNTS_PER_POLL}))
      (call $sortListsIfDue)
      (if (i32.eqz (call $qts_host_interrupt_handler (i32.const 0))) (then (return (i32.const 0))))
      (call $JS_ThrowInterrupted %ctx)
      (i32.const -1))`);
  module.outOfLine.push('askHostToGoOn');
}
