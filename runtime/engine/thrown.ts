/** Where a value was thrown, or where an error first reached the program's code, from the notes that the engine keeps of the last few. */
import { placeIn } from './frames.ts';
import type { Heap } from './heap.ts';
import type { Slot } from './interface.ts';
import { Address, Bytecode, ClassId, Throws } from './layout.ts';
import { excerptAt } from './positions.ts';

export function placeOfThrow(heap: Heap, value: Slot): ReturnType<typeof placeIn> | undefined {
  const isError = heap.classOf(value) === ClassId.error;
  // The notes do not keep their values, so an error that has none may have the address of one.
  if (isError && heap.payloadOf(value) === 0) return undefined;
  const last = heap.word(Address.lastThrow) >>> 0;
  for (let age = 0; age < Throws.count; age++) {
    const note = Address.throws + ((last + Throws.count - age) % Throws.count) * Throws.size;
    const bytecode = heap.word(note + Throws.bytecode);
    const noted = note + Throws.value;
    if (bytecode === 0 || heap.word(noted) !== heap.word(value) || heap.word(noted + 4) !== heap.word(value + 4))
      continue;
    const offset = heap.word(note + Throws.pc) - heap.word(bytecode + Bytecode.code) - 1;
    // `finally` throws again with the same instruction, and so does `lib`, which keeps no source.
    if (isError || /^throw\b/.test(excerptAt(heap, bytecode, offset).after))
      return placeIn(heap, bytecode, offset, 'call');
  }
  return undefined;
}
