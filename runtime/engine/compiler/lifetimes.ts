/** Finds how far into a function each variable may still be read, so that a number that nobody will read is not stored. */
import type { Source } from './source.ts';

const WRITES = new Set(['put_loc', 'set_loc', 'set_loc_uninitialized']);
/** Past so many, the search would cost more than it saves. */
const MAX_WORK = 20_000;

/** For each variable, the last place from which the program can reach a read of its present value. */
export function findLifetimes({ instructions, variableCount, codeLength }: Source): number[] {
  const backJumps = instructions.filter(({ pc, target }) => target >= 0 && target <= pc);
  // A `finally` returns to a place that its instruction does not name.
  if (backJumps.length * variableCount > MAX_WORK || instructions.some(({ name }) => name === 'ret'))
    return new Array<number>(variableCount).fill(codeLength);
  /** Where its scope begins, which clears it. A `var` has no such place. */
  const starts: number[] = [];
  const ends = new Array<number>(variableCount).fill(-1);
  for (const { pc, name, operand, isOfVariable } of instructions) {
    if (!isOfVariable) continue;
    starts[operand] ??= name === 'set_loc_uninitialized' ? pc : -1;
    if (!WRITES.has(name)) ends[operand] = pc;
  }
  return ends.map((lastRead, variable) =>
    backJumps.reduce(
      (end, { pc, target }) => (target > (starts[variable] ?? codeLength) && target <= end ? Math.max(end, pc) : end),
      lastRead,
    ),
  );
}
