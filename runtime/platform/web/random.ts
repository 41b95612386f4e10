/** The most that `getRandomValues` gives at a time. */
const MAX_BYTES = 65_536;

export function randomFill(bytes: Uint8Array): void {
  for (let start = 0; start < bytes.length; start += MAX_BYTES) {
    crypto.getRandomValues(bytes.subarray(start, start + MAX_BYTES) as Uint8Array<ArrayBuffer>);
  }
}

/** The browser's own `randomUUID` is missing from pages served over plain HTTP. */
export function randomUUID(): string {
  const digits = crypto.getRandomValues(new Uint8Array(36));
  return 'xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx'.replace(/[xv]/g, (kind, place) => {
    const digit = (digits[place] as number) & 0xf;
    return (kind === 'v' ? 8 | (digit & 3) : digit).toString(16);
  });
}
