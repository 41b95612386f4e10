/** Where a value that is no Error was thrown, from the notes that the engine keeps of the last few. */
import { placeIn } from './frames.ts';
import type { Heap } from './heap.ts';
import type { Slot } from './interface.ts';
import { Address, Bytecode, ClassId, Throws } from './layout.ts';
import { excerptAt } from './positions.ts';

export function placeOfThrow(heap: Heap, value: Slot): ReturnType<typeof placeIn> | undefined {
  // The notes do not keep their values, so an error may have the address of one.
  if (heap.classOf(value) === ClassId.error) return undefined;
  const last = heap.word(Address.lastThrow) >>> 0;
  for (let age = 0; age < Throws.count; age++) {
    const note = Address.throws + ((last + Throws.count - age) % Throws.count) * Throws.size;
    const bytecode = heap.word(note + Throws.bytecode);
    const noted = note + Throws.value;
    if (bytecode === 0 || heap.word(noted) !== heap.word(value) || heap.word(noted + 4) !== heap.word(value + 4))
      continue;
    const offset = heap.word(note + Throws.pc) - heap.word(bytecode + Bytecode.code) - 1;
    // `finally` throws again with the same instruction, and so does `lib`, which keeps no source.
    if (/^throw\b/.test(excerptAt(heap, bytecode, offset).after)) return placeIn(heap, bytecode, offset, 'call');
  }
  return undefined;
}
