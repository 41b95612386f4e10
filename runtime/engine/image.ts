/** A heap image is the used part of an instance's memory: its static data and anchor, then its heap. */
import type { Heap } from './heap.ts';
import { MAX_BYTES } from './heap.ts';
import { Address } from './layout.ts';

const STACK_PROBE = 16 * 1024;

export function imageSize(heap: Heap): number {
  return Address.scratch + heap.word(Address.heapEnd) - Address.heap;
}

/** The engine must not be running. */
export function saveImage(heap: Heap, image: Uint8Array): void {
  image.set(heap.bytes.subarray(0, Address.scratch));
  image.set(heap.bytes.subarray(Address.heap, heap.word(Address.heapEnd)), Address.scratch);
}

/** The stack grows down and nothing records how far it got, so clear it until a whole block is already clear. */
function wipeStack(heap: Heap): void {
  for (let end = Address.heap; end - STACK_PROBE > Address.scratchEnd; end -= STACK_PROBE) {
    const { words } = heap;
    let index = (end - STACK_PROBE) >> 2;
    while (index < end >> 2 && words[index] === 0) index++;
    if (index === end >> 2) return;
    words.fill(0, index, end >> 2);
  }
}

/** Replaces everything in the instance, so that nothing of its last guest remains. Returns false if it cannot grow. */
export function restoreImage(heap: Heap, image: Uint8Array): boolean {
  const oldEnd = heap.word(Address.heapEnd);
  const newEnd = Address.heap + image.length - Address.scratch;
  if (newEnd > heap.bytes.length && !heap.grow(newEnd, MAX_BYTES)) return false;
  const { bytes } = heap;
  if (heap.runtime !== 0) wipeStack(heap);
  bytes.fill(0, newEnd, Math.max(oldEnd, newEnd));
  bytes.fill(0, Address.scratch, heap.highestTop);
  bytes.set(image.subarray(0, Address.scratch));
  bytes.set(image.subarray(Address.scratch), Address.heap);
  heap.top = Address.scratch;
  heap.highestTop = Address.scratch;
  heap.wasm.resetStack();
  return true;
}
