/** Makes code that was compiled with counters (`runtime/syntax/counters.ts`) look like the script that it came from. */
import { decode } from '#platform/encoding';
import { COUNTERS, insertionsIn } from '../../syntax/counter-marks.ts';
import { constantsOf, functionsIn } from '../function-text.ts';
import type { Heap } from '../heap.ts';
import type { Pointer, Slot } from '../interface.ts';
import { Bytecode } from '../layout.ts';
import { readFloat } from '../primitives.ts';
import type { Debugger } from './debugger.ts';
import { Lines, lastAtOrBefore } from './lines.ts';
import { type Mark, marksOf, sourceOf, textOf } from './records.ts';

function stripText(heap: Heap, bytecode: Pointer): void {
  const source = sourceOf(heap, bytecode);
  let [kept, read] = [0, 0];
  for (const [at, length] of [...insertionsIn(decode(source, 'latin1')), [source.length, 0] as const]) {
    source.copyWithin(kept, read, at);
    kept += at - read;
    read = at + length;
  }
  heap.setWord(bytecode + Bytecode.sourceLength, kept);
}

/** In the long form, which is a zero and three numbers for each mark. The old table is small, and is left behind. */
function writeMarks(heap: Heap, bytecode: Pointer, marks: Mark[]): void {
  const bytes: number[] = [];
  const unsigned = (value: number) => {
    for (; value > 0x7f; value >>>= 7) bytes.push(value | 0x80);
    bytes.push(value);
  };
  const signed = (value: number) => unsigned((value << 1) ^ (value >> 31));
  let last: Mark = [0, 1, 1];
  for (const [pc, line, column] of marks) {
    const write = pc < 0 ? unsigned : signed;
    if (pc >= 0) {
      bytes.push(0);
      unsigned(pc - last[0]);
    }
    write(line - last[1]);
    write(column - last[2]);
    last = [Math.max(pc, 0), line, column];
  }
  const table = heap.allocated(heap.wasm.allocate(bytes.length));
  heap.bytes.set(bytes, table);
  heap.setWord(bytecode + Bytecode.positions, table);
  heap.setWord(bytecode + Bytecode.positionsLength, bytes.length);
}

/** Gives the code its array of `counts`. A debugger hears of it only then. */
export function hideCounters(heap: Heap, top: Pointer, counts: Slot, attached: Debugger | undefined): void {
  const functions = functionsIn(heap, top);
  // Code that is one function in parentheses keeps no text of its own.
  const wholeText = () => textOf(heap, top) || `(${textOf(heap, functions[1] ?? top)})`;
  const lines = new Lines(wholeText());
  const insertions = [...insertionsIn(lines.text)];
  const starts = insertions.map(([at]) => at);
  let total = 0;
  const totals = insertions.map(([, length]) => (total += length));
  const addedBefore = (offset: number): number => {
    const index = lastAtOrBefore(starts, offset - 1);
    const [at, length] = insertions[index] ?? [0, 0];
    return (totals[index] ?? 0) - Math.max(0, at + length - offset);
  };
  for (const bytecode of functions) {
    for (const slot of constantsOf(heap, bytecode))
      if (!heap.isCounted(slot) && readFloat(heap, slot) === Number(COUNTERS)) heap.copy(slot, counts);
    const marks = marksOf(heap, bytecode).map(([pc, line, column]): Mark => {
      const added = addedBefore(lines.offsetOf(line, column)) - addedBefore(lines.offsetOf(line, 1));
      return [pc, line, column - added];
    });
    writeMarks(heap, bytecode, marks);
    stripText(heap, bytecode);
  }
  attached?.adopt(functions, wholeText());
}
