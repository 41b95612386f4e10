const BLOCK = 1 << 16;
const CACHE_LINE = 64;
const { compare } = Buffer.prototype;

/**
 * Reading a page that was never written takes no memory, while writing a zero to it would. Each block is compared with
 * itself one line back, which reads less than a block of zeros would. That line is clear, so only a clear block is equal.
 */
export function clearUsedParts(memory: Uint8Array): void {
  memory.fill(0, 0, CACHE_LINE);
  for (let start = CACHE_LINE; start < memory.length; start += BLOCK) {
    const end = Math.min(start + BLOCK, memory.length);
    if (compare.call(memory, memory, start - CACHE_LINE, end - CACHE_LINE, start, end) !== 0)
      memory.fill(0, start, end);
  }
}
