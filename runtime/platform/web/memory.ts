/** A browser has no quick way to compare memory, so all of it is written. */
export function clearUsedParts(memory: Uint8Array): void {
  memory.fill(0);
}
