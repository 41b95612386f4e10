/**
 * A pattern that has kept the interpreter busy is compiled to wasm, once for narrow text and once for wide.
 * `runtime/engine/regexp/` has the compiler.
 *
 * In C: `lre_exec` adds up the fuel that each pattern burns, asks the host for a matcher when that passes
 * `patternHeat`, and from then on calls the matcher. One long match is given up, and starts again compiled.
 */

import { Text } from '../../../runtime/engine/layout.ts';
import { Flag, Outcome } from '../../../runtime/engine/regexp/format.ts';
import { add } from '../objects.ts';
import { EXEC_ARGUMENTS, EXEC_SIGNATURE, groupCount, hasFlags, int, Spare } from '../regexp-snippets.ts';
import { withRoom } from '../snippets.ts';
import { release } from '../values.ts';
import type { WatModule } from '../wat.ts';

/** No linked function has this place. */
const REFUSED = 1;
const FUEL_PER_CALL = 8;
/** Heat is kept in 16 bits, as fuel shifted by this. */
const HEAT_SHIFT = 3;
/** A match is long after so many of the interpreter's polls, each of 10,000 jumps, or with so many words on its stack. */
const [LONG_POLLS, LONG_STACK] = [3, 30_000];
const GAVE_UP = -1;
/** Fuel that has risen during a match was refilled, so there is no telling how much was burnt. */
const FUEL_IF_REFILLED = 20_000;
const FIRST_STACK_BYTES = 4096;
const LARGE_STACK_BYTES = 1 << 20;

export const test = ['test/engine/regexp-compiler.test.js', 'a pattern is compiled once it is hot, and not before'];

export function apply(module: WatModule): void {
  const heat = add('%code', Spare.heat);
  const matcher = `(i32.add ${add('%code', Spare.matchers)} (i32.shl %wide (i32.const 1)))`;
  const addressOf = (index: string) => `(i32.add %text (i32.shl ${index} %wide))`;
  const run = (stack: string, size: string) => `(call_indirect (param i32 i32 i32 i32 i32 i32) (result i32)
    %slots %text %from ${addressOf('%length')} ${stack} (i32.add ${stack} ${size}) %matcher)`;
  const clearGroups = `(local.set $group (i32.add %slots (i32.shl ${groupCount('%code')} (i32.const 3))))
    (loop $clear
      (i64.store align=4 (local.tee $group ${add('%group', -8)}) (i64.const 0))
      (br_if $clear (i32.gt_u %group %slots)))`;
  module.add(`
    (global $patternHeat (mut i32) (i32.const 0))
    (export "patternHeat" (global $patternHeat))
    (export "foldCase" (func $lre_canonicalize))

    (func $runMatcher (param $matcher i32) ${EXEC_SIGNATURE}
      (local $from i32) (local $group i32) (local $stack i32) (local $size i32) (local $outcome i32)
      (if (i32.and %wide (i32.ne ${hasFlags('%code', Flag.unicode | Flag.unicodeSets)} (i32.const 0)))
        (then (local.set $index (i32.sub %index (call $pairStartsAt ${add('%text', -Text.characters)} ${add('%index', -1)})))))
      (local.set $from ${addressOf('%index')})
      ${clearGroups}
      ${withRoom('stack', FIRST_STACK_BYTES, `(local.set $outcome ${run('%stack', int(FIRST_STACK_BYTES))})`)}
      (local.set $size ${int(FIRST_STACK_BYTES)})
      (loop $larger
        (if (i32.ne %outcome ${int(Outcome.stackFull)}) (then (return %outcome)))
        (local.set $size (i32.shl %size (select (i32.const 3) (i32.const 1) (i32.lt_u %size ${int(LARGE_STACK_BYTES)}))))
        (if (i32.eqz (local.tee $stack (call $js_malloc %ctx %size))) (then (return (i32.const -1))))
        (local.set $from (i32.load %slots))
        ${clearGroups}
        (local.set $outcome ${run('%stack', '%size')})
        ${release('%stack')}
        (br $larger))
      (unreachable))`);

  module.add('(global $pollsLeft (mut i32) (i32.const 0))');
  module.patch(
    'lre_poll_timeout',
    '(i32.store offset=20 %? (i32.const 10000))',
    `& (if (i32.eq (global.get $pollsLeft) (i32.const 1))
      (then (global.set $pollsLeft ${int(GAVE_UP)}) (return (i32.const -1))))
    (if (global.get $pollsLeft) (then (global.set $pollsLeft ${add('(global.get $pollsLeft)', -1)})))`,
  );
  module.prepend(
    'stack_realloc',
    `(if (i32.and (i32.gt_u %n ${int(LONG_STACK)}) (i32.ne (global.get $pollsLeft) (i32.const 0)))
      (then (global.set $pollsLeft ${int(GAVE_UP)}) (return (i32.const -1))))`,
  );

  const interpret = (polls: number) =>
    `(block (result i32) (global.set $pollsLeft ${int(polls)}) (call $lre_exec.original ${EXEC_ARGUMENTS}))`;
  module.replace(
    'lre_exec',
    `${EXEC_SIGNATURE} (local $matcher i32) (local $burnt i32) (local $outcome i32)
    (if (i32.eqz (global.get $patternHeat)) (then (return ${interpret(0)})))
    (if (i32.eqz (local.tee $matcher (i32.load16_u ${matcher}))) (then
      (if (i32.lt_u (i32.load16_u ${heat}) (i32.shr_u (global.get $patternHeat) ${int(HEAT_SHIFT)})) (then
        (local.set $burnt (global.get $fuel))
        (local.set $outcome ${interpret(LONG_POLLS)})
        (local.set $burnt (i32.sub %burnt (global.get $fuel)))
        (local.set $burnt (select %burnt ${int(FUEL_IF_REFILLED)} (i32.ge_s %burnt (i32.const 0))))
        (i32.store16 ${heat} (i32.add (i32.load16_u ${heat}) (i32.shr_u ${add('%burnt', FUEL_PER_CALL)} ${int(HEAT_SHIFT)})))
        (if (i32.ne (global.get $pollsLeft) ${int(GAVE_UP)}) (then (return %outcome)))))
      (local.set $matcher (call $host.compilePattern %code %wide))
      (i32.store16 ${matcher} (local.tee $matcher (select %matcher ${int(REFUSED)} %matcher)))
      (call $refuel)))
    (if (i32.eq %matcher ${int(REFUSED)}) (then (return ${interpret(0)})))
    (call $runMatcher %matcher ${EXEC_ARGUMENTS})`,
  );
}
