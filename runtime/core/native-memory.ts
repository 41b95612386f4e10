/** About what ICU holds for a formatter of dates and their ranges. */
export const FORMATTER_BYTES = 256 * 1024;

const ballast = new WeakMap<object, ArrayBuffer>();

/**
 * For a host object that is being let go of, with `bytes` of ICU's or OpenSSL's memory behind it. The host's collector
 * does not see those, and would let gigabytes pile up. It does see a buffer that lasts exactly as long.
 */
export function discard(object: object, bytes: number): void {
  ballast.set(object, new ArrayBuffer(bytes));
}
