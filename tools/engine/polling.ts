/** The edits that make the engine look at the clock often, whatever the guest has it do. */
import { Bytecode, Context } from '../../runtime/engine/layout.ts';
import { C, wat } from './functions.ts';
import { endOfExpression, type WatModule } from './wat.ts';

const LOOP_ITERATIONS_PER_POLL = 100_000;
/** The interpreter's loops over instructions, arguments and variables, which `pollByDistance` accounts for. */
const PACED_BY_BYTECODE = ['', 1, 2, 3, 4, 8, 9, 10, 42, 43].map((number) => `$label${number}`);

const burn = (amount: string): string => wat`
  (global.set $fuel (i32.sub (global.get $fuel) ${amount}))
  (if (i32.lt_s (global.get $fuel) (i32.const 0)) (then (call $refuel)))`;

/** Only a jump back to the start of a loop burns, so the many searches that end in one step cost nothing. */
function burnOnRepeat(body: string, exempt: string[]): string {
  const repeat = (label: string) => `${burn('(i32.const 1)')} (br ${label})`;
  let result = body;
  // Binaryen calls every loop's label `$label`. From the end, so that the earlier places stay where they are.
  for (const { 0: opening, 1: kind, 2: label = '', index } of [
    ...body.matchAll(/\((br|br_if) (\$label\d*)/g),
  ].reverse()) {
    if (exempt.includes(label)) continue;
    const end = endOfExpression(result, index);
    const condition = result.slice(index + opening.length, end - 1);
    const jump = kind === 'br' ? `(block ${repeat(label)}) (unreachable)` : `(if ${condition} (then ${repeat(label)}))`;
    result = result.slice(0, index) + jump + result.slice(end);
  }
  // A table's jumps cannot be told apart, so such a loop burns as it starts each round.
  const inTables = [...body.matchAll(/\(br_table [^(]*/g)].flatMap(([table]) => table.match(/\$label\d*/g) ?? []);
  return result.replace(/\(loop (\$label\d*)( \(result \w+\))?/g, (header, label) =>
    inTables.includes(label) && !exempt.includes(label) ? header + burn('(i32.const 1)') : header,
  );
}

/**
 * The interpreter polls for interrupts, but sorts, BigInt arithmetic, searches and bulk copies do not. Each of
 * their loops burns fuel, so that a time limit holds whatever the guest is doing.
 */
export function pollEverywhere(module: WatModule): void {
  module.editAll((body, name) => {
    const metered = body.replaceAll('(memory.copy ', '(call $copy ').replaceAll('(memory.fill ', '(call $fill ');
    if (name === C.malloc || name === C.free) return metered;
    return burnOnRepeat(metered, name === C.JS_CallInternal ? PACED_BY_BYTECODE : []);
  });
  // The bulk instructions leave wasm for a C call, which costs more than moving a few words in place.
  const copyEnds = (type: string, width: number, load: string, store: string) => wat`
    (if (i32.ge_u %size (i32.const ${width})) (then
      (local.set $size (i32.sub %size (i32.const ${width})))
      (local.set $${type} (${load} (i32.add %from %size)))
      (${store} %to (${load} %from))
      (${store} (i32.add %to %size) %${type})
      (return)))`;
  module.add(wat`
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
      ${burn('(i32.shr_u %size (i32.const 6))')}
      (memory.fill %to %byte %size))`);
}

/** Splits off the part of a poll that nearly always ends it, which is small enough to be inlined into every jump. */
export function countDownInPlace(module: WatModule): void {
  const countdown = wat`offset=${Context.pollCountdown} %context`;
  module.replace(
    C.js_poll_interrupts,
    wat`(param $context i32) (result i32) (local $left i32)
    (i32.store ${countdown} (local.tee $left (i32.sub (i32.load ${countdown}) (i32.const 1))))
    (if (result i32) (i32.gt_s %left (i32.const 0)) (then (i32.const 0)) (else (call ${C.js_poll_interrupts}.original %context)))`,
  );
  module.outOfLine.push(`${C.js_poll_interrupts}.original`);
}

/**
 * The interpreter polls once in 10,000 jumps and calls, however much code lies between them. So a call also counts by
 * the size of the function and its frame, and a long jump back by its length. `interpreter.ts` names the locals.
 */
export function pollByDistance(module: WatModule): void {
  const countdown = wat`offset=${Context.pollCountdown} %18`;
  const count = (bytes: string) =>
    `(i32.store ${countdown} (i32.sub (i32.load ${countdown}) (i32.shr_u ${bytes} (i32.const 7))))`;
  const countIfBack = (offset: string) =>
    wat`(if (i32.lt_s (local.tee $20 ${offset}) (i32.const 0)) (then ${count(wat`(i32.sub (i32.const 0) %20)`)}))`;
  const precede = (code: string, addition: string) => module.patch(C.JS_CallInternal, code, addition + code);

  precede('(loop $label43', count(wat`(i32.add (i32.load offset=${Bytecode.codeLength} %28) (i32.sub %35 %34))`));
  for (const load of ['i32.load align=1', 'i32.load16_s align=1']) {
    precede(wat`(local.set $21 (i32.add %21 (${load} %21)))`, countIfBack(wat`(${load} %21)`));
  }
  for (const branch of ['$block282', '$block283']) {
    precede(`(local.set $21 (if (result i32) (block ${branch} `, countIfBack(wat`(i32.load align=1 %21)`));
  }
}
