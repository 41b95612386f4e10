import { profilesIn } from '../compiler/profiles.ts';
import { Profile } from '../compiler/records.ts';
import type { Heap } from '../heap.ts';
import { Bytecode } from '../layout.ts';

/**
 * Takes compiled code away from all functions, since one of `lib` may have a script's written in line. A frame that is
 * running it goes back to the interpreter at its next poll.
 */
export function interpretOnly(heap: Heap): void {
  for (const profile of profilesIn(heap)) {
    const bytecode = heap.word(profile + Profile.bytecode);
    heap.bytes.fill(0, bytecode + Bytecode.compiled, bytecode + Bytecode.compiled + 2);
    heap.bytes.fill(0, profile + Profile.openEntries, profile + Profile.size);
    heap.setWord(profile + Profile.isSettled, 1);
  }
}
