/**
 * The host runs wasm from a quick compile until an optimised one is ready, but never swaps the code under a running
 * frame, so a long loop that starts early would stay at half speed. Each time a jump polls, the interpreter therefore
 * saves its registers and tail-calls itself.
 *
 * In C: after each jump or branch, when the poll is nearly due, `JS_CallInternal` polls, saves its registers and calls
 * itself with a flag that makes it load them and go to `restart`.
 */
import { REGISTERS, RESUMING } from '../registers.ts';
import { SP } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

/** Calls count down too, so a jump might never be the one that reaches zero. */
const NEARLY_DUE = 64;
const JUMPS = 7;

export const test = ['test/engine/shape.test.js', 'a long loop re-enters the interpreter'];

export function apply(module: WatModule): void {
  const each = (make: (local: string, saved: string) => string) =>
    REGISTERS.map((name) => make(`$${name}`, `$saved.${name}`)).join(' ');
  module.patch(
    'JS_CallInternal',
    '(br_if $dispatch (i32.eqz (call $js_poll_interrupts %ctx)))',
    `(global.set $pollCountdown (local.tee $scratch32 (i32.sub (global.get $pollCountdown) (i32.const 1))))
    (br_if $dispatch (i32.ge_s %scratch32 (i32.const ${NEARLY_DUE})))
    (br $reenter)`,
    JUMPS,
  );
  module.patch(
    'JS_CallInternal',
    '(loop $dispatch ...)',
    '(block $reenter &) (global.set $pollCountdown (i32.const 0)) (global.set $saved.throws (i32.ne (call $js_poll_interrupts %ctx) (i32.const 0)))' +
      `${each((local, saved) => `(global.set ${saved} (local.get ${local}))`)}
      (global.set $saved.stack (global.get ${SP}))
      (return_call $JS_CallInternal %caller_ctx %func_obj %this_obj %new_target %argc %argv ${RESUMING})`,
  );
  module.patch(
    'JS_CallInternal',
    '(block $entered (result i32)',
    `& (if (i32.eq %here ${RESUMING}) (then
      ${each((local, saved) => `(local.set ${local} (global.get ${saved}))`)}
      (local.set $sp %next_sp)
      (global.set ${SP} (global.get $saved.stack))
      (br $entered (global.get $saved.throws))))`,
  );
  module.add(
    [...REGISTERS, 'stack', 'throws'].map((name) => `(global $saved.${name} (mut i32) (i32.const 0))`).join(' '),
  );
}
