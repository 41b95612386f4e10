/**
 * A pattern that has kept the interpreter busy is compiled to wasm, once for narrow text and once for wide.
 * `runtime/engine/regexp/` has the compiler.
 *
 * In C: `lre_exec` adds up the fuel that each pattern burns, asks the host for a matcher when that passes
 * `patternHeat`, and from then on calls the matcher. The bytecode is a string that never becomes an atom, so its `hash`
 * holds the sum and its `hash_next` the two pointers. Neither is written out with it.
 */
import { Text } from '../../../runtime/engine/layout.ts';
import { Flag, Header, Outcome } from '../../../runtime/engine/regexp/format.ts';
import {
  EXEC_ARGUMENTS,
  EXEC_SIGNATURE,
  groupCount,
  hasFlags,
  int,
  opcode,
  plus,
  withRoom,
} from '../regexp-snippets.ts';
import type { WatModule } from '../wat.ts';

/** From the start of the bytecode. */
const [HEAT, MATCHERS] = [-8, -4];
/** No linked function has this place. */
const REFUSED = 1;
const FUEL_PER_CALL = 8;
/** A search is expected to burn this much for each character, so a long text need not be interpreted first. */
const FUEL_PER_CHARACTER = 2;
/** Fuel that has risen during a match was refilled, so there is no telling how much was burnt. */
const FUEL_IF_REFILLED = 20_000;
const FIRST_STACK_BYTES = 4096;
const LARGE_STACK_BYTES = 1 << 20;

export const test = ['test/engine/regexp-compiler.test.js', 'a pattern is compiled once it is hot, and not before'];

export function apply(module: WatModule): void {
  const heat = plus('%code', HEAT);
  const matcher = `(i32.add ${plus('%code', MATCHERS)} (i32.shl %wide (i32.const 1)))`;
  const addressOf = (index: string) => `(i32.add %text (i32.shl ${index} %wide))`;
  const run = (stack: string, size: string) => `(call_indirect (param i32 i32 i32 i32 i32 i32) (result i32)
    %slots %text %from ${addressOf('%length')} ${stack} (i32.add ${stack} ${size}) %matcher)`;
  const clearGroups = `(local.set $group (i32.add %slots (i32.shl ${groupCount('%code')} (i32.const 3))))
    (loop $clear
      (i64.store align=4 (local.tee $group ${plus('%group', -8)}) (i64.const 0))
      (br_if $clear (i32.gt_u %group %slots)))`;
  module.add(`
    (global $patternHeat (mut i32) (i32.const 0))
    (export "patternHeat" (global $patternHeat))
    (export "foldCase" (func $lre_canonicalize))

    (func $runMatcher (param $matcher i32) ${EXEC_SIGNATURE}
      (local $from i32) (local $group i32) (local $stack i32) (local $size i32) (local $outcome i32)
      (if (i32.and %wide (i32.ne ${hasFlags('%code', Flag.unicode | Flag.unicodeSets)} (i32.const 0)))
        (then (local.set $index (i32.sub %index (call $pairStartsAt ${plus('%text', -Text.characters)} ${plus('%index', -1)})))))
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
        (call $freeBlock %ctx %stack)
        (br $larger))
      (unreachable))`);

  const interpret = `(call $lre_exec.original ${EXEC_ARGUMENTS})`;
  const searches = `(i32.eq (i32.load8_u offset=${Header.size} %code) ${opcode('split_goto_first')})`;
  const expected = `(select (i32.mul (i32.sub %length %index) ${int(FUEL_PER_CHARACTER)}) (i32.const 0) ${searches})`;
  module.replace(
    'lre_exec',
    `${EXEC_SIGNATURE} (local $matcher i32) (local $burnt i32) (local $outcome i32)
    (if (i32.eqz (global.get $patternHeat)) (then (return ${interpret})))
    (if (i32.eqz (local.tee $matcher (i32.load16_u ${matcher}))) (then
      (if (i32.lt_u (i32.add (i32.add (i32.load ${heat}) ${expected}) (i32.const 1)) (global.get $patternHeat)) (then
        (local.set $burnt (global.get $fuel))
        (local.set $outcome ${interpret})
        (local.set $burnt (i32.sub %burnt (global.get $fuel)))
        (local.set $burnt (select %burnt ${int(FUEL_IF_REFILLED)} (i32.ge_s %burnt (i32.const 0))))
        (i32.store ${heat} (i32.add (i32.load ${heat}) ${plus('%burnt', FUEL_PER_CALL)}))
        (return %outcome)))
      (local.set $matcher (call $host.compilePattern %code %wide))
      (i32.store16 ${matcher} (local.tee $matcher (select %matcher ${int(REFUSED)} %matcher)))
      (call $refuel)))
    (if (i32.eq %matcher ${int(REFUSED)}) (then (return ${interpret})))
    (call $runMatcher %matcher ${EXEC_ARGUMENTS})`,
  );
}
