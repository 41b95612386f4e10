const BLOCK = 1 << 16;
const ZEROS = Buffer.alloc(BLOCK);

/** Reading a page that was never written takes no memory, while writing a zero to it would. */
export function clearUsedParts(memory: Uint8Array): void {
  for (let start = 0; start < memory.length; start += BLOCK) {
    const end = Math.min(start + BLOCK, memory.length);
    if (ZEROS.compare(memory, start, end, 0, end - start) !== 0) memory.fill(0, start, end);
  }
}
