/** The bytecode of a pattern, as the engine has it once `tools/engine` has widened group numbers to 16 bits. */

/** In the engine's order. A range's size leaves out its table. */
export const SIZES = {
  invalid: 1,
  char: 3,
  char_i: 3,
  char32: 5,
  char32_i: 5,
  dot: 1,
  any: 1,
  space: 1,
  not_space: 1,
  line_start: 1,
  line_start_m: 1,
  line_end: 1,
  line_end_m: 1,
  goto: 5,
  split_goto_first: 5,
  split_next_first: 5,
  match: 1,
  lookahead_match: 1,
  negative_lookahead_match: 1,
  save_start: 3,
  save_end: 3,
  save_reset: 5,
  loop: 6,
  loop_split_goto_first: 10,
  loop_split_next_first: 10,
  loop_check_adv_split_goto_first: 10,
  loop_check_adv_split_next_first: 10,
  set_i32: 6,
  word_boundary: 1,
  word_boundary_i: 1,
  not_word_boundary: 1,
  not_word_boundary_i: 1,
  back_reference: 4,
  back_reference_i: 4,
  backward_back_reference: 4,
  backward_back_reference_i: 4,
  range: 3,
  range_i: 3,
  range32: 3,
  range32_i: 3,
  lookahead: 5,
  negative_lookahead: 5,
  set_char_pos: 2,
  check_advance: 2,
  prev: 1,
} as const;

export type OpName = keyof typeof SIZES;
export const OP_NAMES = Object.keys(SIZES) as OpName[];

/** The count of groups has its low byte at `groups`, and the rest above the nine bits of `flags`. */
export const Header = { flags: 0, groups: 2, registers: 3, length: 4, size: 8 } as const;
export const FLAG_BITS = 9;
export const Flag = { global: 1, unicode: 16, sticky: 32, indices: 64, namedGroups: 128, unicodeSets: 256 } as const;

/** A pattern that is not sticky starts with a loop of this size over the places where a match might begin. */
export const SEARCH_LOOP_SIZE = 11;

/** What a matcher returns. When its stack is full, it leaves the place to try again from as the start of group 0. */
export const Outcome = { noMatch: 0, match: 1, stackFull: 2 } as const;
