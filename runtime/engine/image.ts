/** A heap image is the used part of an instance's memory: its static data and anchor, then its heap. */
import { clearUsedParts } from '#platform/memory';
import type { Heap } from './heap.ts';
import { Address } from './layout.ts';
import { MAX_BYTES } from './pages.ts';

/** The guest says where its heap ends. If that is a lie, the image is as damaged as the heap was, and no larger. */
const endOf = (heap: Heap): number => Math.min(Math.max(heap.word(Address.heapEnd), Address.heap), heap.bytes.length);

export const imageSize = (heap: Heap): number => Address.scratch + endOf(heap) - Address.heap;

/** The engine must not be running. */
export function saveImage(heap: Heap, image: Uint8Array): void {
  image.set(heap.bytes.subarray(0, Address.scratch));
  image.set(heap.bytes.subarray(Address.heap, endOf(heap)), Address.scratch);
}

/**
 * Replaces everything in the instance, so that nothing of its last guest remains. That guest may have written anywhere,
 * so all that the image does not cover is searched. Returns false if the memory cannot grow.
 */
export function restoreImage(heap: Heap, image: Uint8Array): boolean {
  const end = Address.heap + image.length - Address.scratch;
  if (heap.isUsed) {
    clearUsedParts(heap.bytes.subarray(Address.scratch, Address.heap));
    clearUsedParts(heap.bytes.subarray(end));
  }
  if (!heap.grow(end, MAX_BYTES)) return false;
  // The room for added data is mostly empty, and a page of a new instance costs nothing until it is written.
  let staticEnd: number = Address.scratch;
  if (!heap.isUsed) while (staticEnd > 0 && image[staticEnd - 1] === 0) staticEnd--;
  heap.isUsed = true;
  heap.bytes.set(image.subarray(0, staticEnd));
  heap.bytes.set(image.subarray(Address.scratch), Address.heap);
  heap.top = Address.scratch;
  heap.wasm.resetStack();
  return true;
}
