/**
 * The host runs wasm from a quick compile until an optimised one is ready, but never swaps the code under a running
 * frame, so a long loop that starts early would stay at half speed. Each time a jump polls, the interpreter therefore
 * saves its registers and tail-calls itself./
 *
 * In C: after each `goto`, when the poll is nearly due, `JS_CallInternal` polls, saves its registers and calls itself
 * with a flag that makes it load them and go to `restart`.
 */
import { Context } from '../../../runtime/engine/layout.ts';
import { REGISTERS } from '../registers.ts';
import { SP } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/engine/shape.test.js', 'a long loop re-enters the interpreter'];

export function apply(module: WatModule): void {
  const each = (make: (local: string, saved: string) => string) =>
    REGISTERS.map((name) => make(`$${name}`, `$saved.${name}`)).join(' ');
  const resuming = '(i32.const 256)';
  const countdown = `offset=${Context.pollCountdown} %ctx`;
  const poll = `(call $js_poll_interrupts %ctx)`;
  // Branches count down too, so a jump may never be the one that reaches zero.
  const reenter = `
    (if (i32.lt_s (i32.load ${countdown}) (i32.const 64)) (then
      (i32.store ${countdown} (i32.const 0))
      (br_if $exception ${poll})
      ${each((local, saved) => `(global.set ${saved} (local.get ${local}))`)}
      (global.set $savedStack (global.get ${SP}))
      (return_call $JS_CallInternal %caller_ctx %func_obj %this_obj %new_target %argc %argv ${resuming})))`;
  for (const load of ['i32.load align=1', 'i32.load16_s align=1', 'i32.load8_s']) {
    const jump = `(local.set $pc (i32.add %pc (${load} %pc)))`;
    module.patch('JS_CallInternal', jump, jump + reenter);
  }
  const entry = '(block $entered (result i32)';
  module.patch(
    'JS_CallInternal',
    entry,
    `${entry} (if (i32.eq %here ${resuming}) (then
      ${each((local, saved) => `(local.set ${local} (global.get ${saved}))`)}
      (global.set ${SP} (global.get $savedStack))
      (br $entered (i32.const 0))))`,
  );
  module.add(
    `${each((_, saved) => `(global ${saved} (mut i32) (i32.const 0))`)} (global $savedStack (mut i32) (i32.const 0))`,
  );
}
