/**
 * A packed value is a header and then tokens, in the order in which a builder is called. A token is a byte and an int32.
 * Only our own code on another thread writes them, and nobody stores them.
 */

export const Header = {
  /** A float64. */
  price: 0,
  /** The place of the last `large` token, or 0. */
  lastLarge: 8,
  size: 12,
} as const;

export const TOKEN_SIZE = 5;

/** What the number means, and what follows it. */
export const Token = {
  undefined: 0,
  null: 1,
  boolean: 2,
  int: 3,
  /** Nothing, then a float64. */
  float: 4,
  /** The length, then the code units. */
  latin1: 5,
  utf16: 6,
  /** The sign, then a string of hex digits. */
  bigint: 7,
  /** The length, then the bytes. */
  arrayBuffer: 8,
  buffer: 9,
  /** The length, then the items. */
  list: 10,
  /** The count, then the keys, then the first record that has them. */
  layout: 11,
  /** Which layout, then the values. */
  record: 12,
  /** The count of parts, then a byte for the kind, the head, a view's buffer and the parts. */
  special: 13,
  /** The place of an earlier token, which has the `REPEATED` bit. */
  again: 14,
  /** The place of the one before, then text or bytes that take too long to copy in one step. */
  large: 15,
} as const;

export const REPEATED = 0x80;
export const LARGE_BYTES = 1 << 22;
