import { profilesIn } from '../compiler/profiles.ts';
import { Profile } from '../compiler/records.ts';
import type { Heap } from '../heap.ts';
import { Bytecode } from '../layout.ts';
import { halfAt, Record, recordsOf } from './records.ts';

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

/** Lets every function be compiled again: one with notes when it next runs, and the rest once they are warm. */
export function allowCompiling(heap: Heap): void {
  for (const profile of profilesIn(heap))
    for (const field of [Profile.isSettled, Profile.versions, Profile.patience, Profile.joinsBelow])
      heap.setWord(profile + field, 0);
  for (const bytecode of recordsOf(heap, Record.bytecode)) {
    if (halfAt(heap, bytecode + Bytecode.profile) !== 0) continue;
    heap.bytes[bytecode + Bytecode.wasWarm] = 0;
    heap.bytes[bytecode + Bytecode.calls] = 0;
  }
}
