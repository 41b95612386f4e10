/** Finds where in a function each variable may still be read, so that a number that nobody will read is not stored. */
import type { Source } from './source.ts';

const WRITES = new Set(['put_loc', 'set_loc', 'set_loc_uninitialized']);
/** Past so many, the search would cost more than it saves. */
const MAX_WORK = 20_000;

/** Gives a test of whether the program, from a place on, may read the value that a variable has there. */
export function findLifetimes({ instructions, variableCount }: Source): (variable: number, pc: number) => boolean {
  const backJumps = instructions.filter(({ pc, target }) => target >= 0 && target <= pc);
  // A `finally` returns to a place that its instruction does not name.
  if (backJumps.length * variableCount > MAX_WORK || instructions.some(({ name }) => name === 'ret')) return () => true;
  /** Where its scope begins, which clears it. A `var` has no such place. */
  const starts: number[] = [];
  const lastReads: number[] = [];
  for (const { pc, name, operand, isOfVariable } of instructions) {
    if (!isOfVariable) continue;
    starts[operand] ??= name === 'set_loc_uninitialized' ? pc : -1;
    if (!WRITES.has(name)) lastReads[operand] = pc;
  }
  const ends = lastReads.map((lastRead, variable) =>
    backJumps.reduce(
      (end, { pc, target }) => (target > (starts[variable] as number) && target <= end ? Math.max(end, pc) : end),
      lastRead,
    ),
  );
  return (variable, pc) => pc > (starts[variable] as number) && pc <= (ends[variable] ?? -1);
}
