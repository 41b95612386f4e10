/** Which characters can stand at the current place, if matching is to succeed from each instruction. */
import { ANYTHING, END, LINE_ENDS, type Summary, summaryOf } from './characters.ts';
import type { Instruction } from './decode.ts';

/** Each pass gives a safe answer, and looks through one more jump back than the last. */
const PASSES = 3;
const AT_END = summaryOf([END, 0]);
const AT_LINE_END = AT_END | summaryOf(LINE_ENDS);

export function startsOf(instructions: Instruction[]): Summary[] {
  const consumed = instructions.map(({ set }) => set && summaryOf(set.points));
  const starts = instructions.map(() => ANYTHING);

  function startAt(index: number): Summary {
    const { op, target } = instructions[index] as Instruction;
    const [next = ANYTHING, other = 0n] = [starts[index + 1], starts[target]];
    switch (op) {
      case 'match':
      case 'lookahead_match':
      case 'negative_lookahead_match':
      case 'back_reference':
      case 'back_reference_i':
      case 'prev':
        return ANYTHING;
      case 'goto':
      case 'negative_lookahead':
        return other;
      case 'lookahead':
        return next & other;
      case 'line_end':
        return next & AT_END;
      case 'line_end_m':
        return next & AT_LINE_END;
      default:
        return next | other;
    }
  }

  for (let pass = 0; pass < PASSES; pass++)
    for (let index = instructions.length - 1; index >= 0; index--) starts[index] = consumed[index] ?? startAt(index);
  return starts;
}
