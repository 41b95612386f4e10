/** A table with 1 at each byte of the ranges, which are a first and a last character. A pattern would slow every start. */
export function markedBytes(length: number, ...ranges: string[]): Uint8Array {
  const table = new Uint8Array(length);
  for (const range of ranges) table.fill(1, range.charCodeAt(0), range.charCodeAt(1) + 1);
  return table;
}
