/**
 * Splits off the part of a poll that nearly always ends it, which is small enough to be inlined into every jump.
 *
 * In C: `js_poll_interrupts` is an inline function that counts down, and calls the rest only at zero.
 */
import { Context } from '../../../runtime/engine/layout.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/shape.test.js', 'a poll counts down in place'];

export function apply(module: WatModule): void {
  const countdown = `offset=${Context.pollCountdown} %ctx`;
  module.replace(
    'js_poll_interrupts',
    `(param $ctx i32) (result i32) (local $left i32)
    (i32.store ${countdown} (local.tee $left (i32.sub (i32.load ${countdown}) (i32.const 1))))
    (if (result i32) (i32.gt_s %left (i32.const 0)) (then (i32.const 0)) (else (call $js_poll_interrupts.original %ctx)))`,
  );
  module.outOfLine.push('js_poll_interrupts.original');
}
