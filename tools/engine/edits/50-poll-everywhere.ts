/**
 * The interpreter polls for interrupts, but sorts, BigInt arithmetic, searches and bulk copies do not. Each of their
 * loops burns fuel, so that a time limit holds whatever the guest is doing.
 *
 * In C: each loop counts down a global as it repeats, and each `memcpy` and `memset` by its size. At zero the host
 * looks at the clock.
 */
import { endOfExpression } from '../pattern.ts';
import type { WatModule } from '../wat.ts';

const LOOP_ITERATIONS_PER_POLL = 100_000;
/** The interpreter's loops over instructions, arguments and variables, which `poll-by-distance` accounts for. */
const PACED_BY_BYTECODE = [
  '$restart',
  '$dispatch',
  '$copy_arguments',
  '$pad_arguments',
  '$clear_variables',
  '$clear_var_refs',
  '$free_arguments',
  '$free_method_arguments',
  '$free_constructor_arguments',
  '$free_variables',
];

const burn = (amount: string): string => `
  (global.set $fuel (i32.sub (global.get $fuel) ${amount}))
  (if (i32.lt_s (global.get $fuel) (i32.const 0)) (then (call $refuel)))`;

/** Only a jump back to the start of a loop burns, so the many searches that end in one step cost nothing. */
function burnOnRepeat(body: string, exempt: string[]): string {
  const repeat = (label: string) => `${burn('(i32.const 1)')} (br ${label})`;
  let result = body;
  const loops: string[] = body.match(/(?<=\(loop )\$[\w.]+/g) ?? [];
  const burns = (label: string) => loops.includes(label) && !exempt.includes(label);
  // From the end, so that the earlier places stay where they are.
  for (const { 0: opening, 1: kind, 2: label = '', index } of [
    ...body.matchAll(/\((br|br_if) (\$[\w.]+)/g),
  ].reverse()) {
    if (!burns(label)) continue;
    const end = endOfExpression(result, index);
    const condition = result.slice(index + opening.length, end - 1);
    const jump = kind === 'br' ? `(block ${repeat(label)}) (unreachable)` : `(if ${condition} (then ${repeat(label)}))`;
    result = result.slice(0, index) + jump + result.slice(end);
  }
  // A table's jumps cannot be told apart, so such a loop burns as it starts each round.
  const inTables = [...body.matchAll(/\(br_table [^(]*/g)].flatMap(([table]) => table.split(' '));
  return result.replace(/\(loop (\$[\w.]+)( \(result \w+\))?/g, (header, label) =>
    inTables.includes(label) && burns(label) ? header + burn('(i32.const 1)') : header,
  );
}

export const test = ['test/engine/hooks.test.js', 'the engine looks at the clock during %s, though it has few jumps'];

export function apply(module: WatModule): void {
  module.editAll((body, name) => {
    const metered = body.replaceAll('(memory.copy ', '(call $copy ').replaceAll('(memory.fill ', '(call $fill ');
    return burnOnRepeat(metered, name === 'JS_CallInternal' ? PACED_BY_BYTECODE : []);
  });
  // The bulk instructions leave wasm for a C call, which costs more than moving a few words in place.
  const copyEnds = (type: string, width: number, load: string, store: string) => `
    (if (i32.ge_u %size (i32.const ${width})) (then
      (local.set $size (i32.sub %size (i32.const ${width})))
      (local.set $${type} (${load} (i32.add %from %size)))
      (${store} %to (${load} %from))
      (${store} (i32.add %to %size) %${type})
      (return)))`;
  module.add(`
    (global $fuel (mut i32) (i32.const ${LOOP_ITERATIONS_PER_POLL}))
    (func $refuel (global.set $fuel (i32.const ${LOOP_ITERATIONS_PER_POLL})) (call $host.checkTime))
    (func $copy (param $to i32) (param $from i32) (param $size i32) (local $long i64) (local $word i32)
      (if (i32.le_u %size (i32.const 16)) (then
        ${copyEnds('long', 8, 'i64.load align=1', 'i64.store align=1')}
        ${copyEnds('word', 4, 'i32.load align=1', 'i32.store align=1')}
        ${copyEnds('word', 2, 'i32.load16_u align=1', 'i32.store16 align=1')}
        (if %size (then (i32.store8 %to (i32.load8_u %from))))
        (return)))
      ${burn('(i32.shr_u %size (i32.const 6))')}
      (memory.copy %to %from %size))
    (func $fill (param $to i32) (param $byte i32) (param $size i32)
      (if (i32.and (i32.eqz %byte) (i32.le_u (i32.sub %size (i32.const 4)) (i32.const 124))) (then
        (i32.store align=1 %to (i32.const 0))
        (loop $word
          (i32.store align=1 (i32.add %to (local.tee $size (i32.sub %size (i32.const 4)))) (i32.const 0))
          (br_if $word (i32.gt_u %size (i32.const 4))))
        (return)))
      ${burn('(i32.shr_u %size (i32.const 6))')}
      (memory.fill %to %byte %size))`);
}
