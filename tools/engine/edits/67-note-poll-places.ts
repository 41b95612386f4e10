/**
 * A poll comes before a call has made its frame, and at a jump the frame has the place of its last call. So a profiler
 * would never see a function that has no loop, and a limit would blame the wrong line.
 *
 * In C: for as long as the host is being asked, `Address.polled` has the function that is being called, or `AT_JUMP`.
 * A jump that polls saves `pc` in its frame first. While a profile is taken, a poll comes exactly where the count runs out:
 * jumps do not poll early, and a function polls once it has counted its own size.
 */
import { Address, AT_JUMP, COUNTS_PER_POLL, Frame, SUSPENDED_FRAME, Tag } from '../../../runtime/engine/layout.ts';
import { equals, payloadOf, setWord, tagOf, word } from '../objects.ts';
import { isObject } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/profiler/sampler.test.js', 'a function with no loop gets its own time, with jit: %s'];

const JUMPS = 7;
const poll = (ctx: string): string => `(call $js_poll_interrupts ${ctx})`;

export function apply(module: WatModule): void {
  module.add(`
    (func $pollAt (param $ctx i32) (param $place i32) (result i32) (local $result i32)
      ${setWord(Address.polled, '%place')}
      (local.set $result (call $askHostToGoOn %ctx))
      ${setWord(Address.polled, '(i32.const 0)')}
      %result)

    (func $pollAtStart (param $sf i32) (param $pc i32)
      (i32.store offset=${Frame.pc} %sf %pc)
      ${setWord(Address.polled, `(i32.const ${AT_JUMP})`)}
      (global.set $pollCountdown (i32.const ${COUNTS_PER_POLL}))
      (drop (call $qts_host_interrupt_handler (i32.const 0)))
      ${setWord(Address.polled, '(i32.const 0)')})

    ;; A coroutine is resumed by the address of its record, as an integer.
    (func $pollAtCall (param $ctx i32) (param $callee i64) (param $flags i32) (result i32)
      (call $pollAt %ctx
        (if (result i32) (i32.and ${equals(tagOf('%callee'), Tag.int)} (i32.ge_u %flags (i32.const 4)))
          (then (i32.load offset=${SUSPENDED_FRAME + Frame.function} ${payloadOf('%callee')}))
          (else (select ${payloadOf('%callee')} (i32.const 0) ${isObject('%callee')})))))`);
  module.outOfLine.push('pollAt', 'pollAtStart', 'pollAtCall');

  module.patch(
    'JS_CallInternal',
    `(br_if ?out ${poll('%caller_ctx')})`,
    `(global.set $pollCountdown (local.tee $scratch32 (i32.sub (global.get $pollCountdown) (i32.const 1))))
    (if (i32.le_s %scratch32 (i32.const 0)) (then (br_if ?out (call $pollAtCall %caller_ctx %func_obj %here))))`,
  );
  module.patch('checkEntry', poll('%ctx'), '(call $pollAt %ctx %callee)');

  const atJump = (ctx: string) => `(call $pollAt ${ctx} (i32.const ${AT_JUMP}))`;
  module.patch(
    'JS_CallInternal',
    `(global.set $saved.throws (i32.ne ${poll('%ctx')} (i32.const 0)))`,
    `(i32.store offset=${Frame.pc} %sf %pc) (global.set $saved.throws (i32.ne ${atJump('%ctx')} (i32.const 0)))`,
  );
  const hasCountLeft = '(i32.gt_s (global.get $pollCountdown) (i32.const 0))';
  const isSampling = word(Address.isSampling);
  module.patch(
    'JS_CallInternal',
    '(br $reenter)',
    `(br_if $dispatch (i32.and ${isSampling} ${hasCountLeft})) &`,
    JUMPS,
  );
  // An interrupt stays due, so a later poll throws it.
  module.patch(
    'JS_CallInternal',
    '(loop $restart',
    `(if (i32.eqz ${hasCountLeft}) (then (if ${isSampling} (then (call $pollAtStart %sf %pc))))) &`,
  );
  for (const name of ['attend', 'resume']) module.patch(name, poll('*ctx'), atJump('*ctx'));
}
