/** Wasm text for looking at eight bytes of text at once. The allocator leaves room for such a read after any block. */

export const WORD_BYTES = 8;

/** A word with this byte in every place. */
export const everyByte = (byte: number): string => `(i64.const 0x${byte.toString(16).padStart(2, '0').repeat(8)})`;
export const wordAt = (address: string): string => `(i64.load align=1 ${address})`;

/**
 * Sets the top bit of the first lane of `word` that is below the same lane of `limits`, and of none before it. `word` is
 * read twice, and `tops` has the top bit of every lane.
 */
export const firstBelow = (word: string, limits: string, tops = everyByte(0x80)): string =>
  `(i64.and (i64.and (i64.sub ${word} ${limits}) (i64.xor ${word} (i64.const -1))) ${tops})`;

/** How many whole bytes lie below the lowest bit that is set. */
export const bytesBefore = (marks: string): string => `(i32.shr_u (i32.wrap_i64 (i64.ctz ${marks})) (i32.const 3))`;
