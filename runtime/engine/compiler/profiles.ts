/** The table of a guest's profiles. */
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { MAX_PROFILES, Root } from './records.ts';

export function profilesIn(heap: Heap): Pointer[] {
  const first = heap.word(Root.profiles) >> 2;
  const count = Math.min(heap.word(Root.profileCount), MAX_PROFILES);
  return [...heap.words.subarray(first, first + count).filter((profile) => profile > 0)];
}
