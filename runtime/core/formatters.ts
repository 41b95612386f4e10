/** About what ICU holds for a formatter of dates and their ranges. */
const FORMATTER_BYTES = 256 * 1024;

const ballast = new WeakMap<object, ArrayBuffer>();

/**
 * For one of the host's Intl objects that a cache is letting go of. The host's collector does not see what ICU holds for
 * it, and would let gigabytes of them pile up. It does see a buffer that lasts exactly as long.
 */
export function discardFormatter(formatter: object): void {
  ballast.set(formatter, new ArrayBuffer(FORMATTER_BYTES));
}
