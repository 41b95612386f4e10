import { Profile, Root } from '../compiler/records.ts';
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Bytecode } from '../layout.ts';
import { halfAt } from './records.ts';

/** Takes compiled code away from functions. A frame that is running it goes back to the interpreter at its next poll. */
export function interpretOnly(heap: Heap, functions: Iterable<Pointer>): void {
  for (const bytecode of functions) {
    const number = halfAt(heap, bytecode + Bytecode.profile);
    if (number === 0) continue;
    const profile = heap.word(heap.word(Root.profiles) + number * 4);
    heap.bytes.fill(0, bytecode + Bytecode.compiled, bytecode + Bytecode.compiled + 2);
    heap.bytes.fill(0, profile + Profile.openEntries, profile + Profile.size);
    heap.setWord(profile + Profile.isSettled, 1);
  }
}
