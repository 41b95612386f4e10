/** The sizes of an instance's memory. */

export const PAGE = 65_536;
/** Little more than a guest starts with, since all of it is searched when it is wiped. */
export const INITIAL_PAGES = 128;
/** An instance that has grown no larger is used again, and so any guest may have this much. */
export const REUSABLE_BYTES = 256 * PAGE;
/** Addresses above 2 GB would reach JavaScript as negative numbers. */
export const MAX_BYTES = 32_767 * PAGE;
