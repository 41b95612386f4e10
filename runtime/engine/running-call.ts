/** Reads the asynchronous context straight from memory, since a poll is no place to run `lib`'s code. */
import type { Heap } from './heap.ts';
import type { Slot } from './interface.ts';
import { hookAddress, JSObject, Tag, VALUE_SIZE } from './layout.ts';

const CONTEXT = hookAddress('awaitContext');

const fieldsOf = (heap: Heap, object: Slot): Slot => heap.word(heap.word(object) + JSObject.properties);

/** The first field of a frame is the owner that `lib/internal/embed/owners.js` made, whose first field is the call. */
function callOf(heap: Heap, frame: Slot): number {
  const owner = fieldsOf(heap, frame);
  if (heap.tag(owner) !== Tag.object) return 0;
  const call = fieldsOf(heap, owner);
  return heap.tag(call) === Tag.int ? heap.word(call) : 0;
}

/** The call whose code is running or has just run, or 0. A guest can make it any number. */
export function runningCall(heap: Heap): number {
  if (heap.tag(CONTEXT) !== Tag.object) return 0;
  const current = fieldsOf(heap, CONTEXT);
  if (heap.tag(current) === Tag.object) return callOf(heap, current);
  const latest = current + VALUE_SIZE;
  return heap.tag(latest) === Tag.object ? callOf(heap, latest) : 0;
}
