/** The one table of wasm's instructions. A name is the text format's, with `_` for `.`. */
import type { FunctionType, ValueType } from './module.ts';

/** What follows an opcode. */
export type Immediate =
  | 'none'
  | 'block'
  | 'catches'
  | 'label'
  | 'labels'
  | 'index'
  | 'indices'
  | 'types'
  | 'reference'
  | 'memory'
  | 'memoryLane'
  | 'lane'
  | 'i32'
  | 'i64'
  | 'f32'
  | 'f64'
  | 'v128';

export interface Instruction<I extends Immediate = Immediate> {
  readonly name: string;
  /** One byte, or a prefix in the high byte and a number in the low one. */
  readonly opcode: number;
  readonly immediate: I;
  /** Absent when it depends on the immediates or the stack. */
  readonly type: FunctionType | undefined;
  /** How many bytes of memory a load or store touches. */
  readonly width: number;
}

export const Prefix = { gc: 0xfb, misc: 0xfc, simd: 0xfd, atomic: 0xfe } as const;
/** The kinds of a `try_table`'s clauses. */
export const Catch = { tag: 0, tagWithReference: 1, all: 2, allWithReference: 3 } as const;

type Words<S extends string, Found = never> = S extends `${infer Word} ${infer Rest}`
  ? Words<Rest, Found | Word>
  : Exclude<Found | S, '-'>;

const LETTERS: Record<string, ValueType> = { i: 'i32', l: 'i64', f: 'f32', d: 'f64', v: 'v128' };

/** Instructions of one `signature` whose opcodes follow each other. A `-` skips an opcode. */
function run<const S extends string, I extends Immediate = 'none'>(
  first: number,
  signature: string,
  names: S,
  immediate?: I,
  width = 0,
): Record<Words<S>, Instruction<NoInfer<I>>> {
  const [params, results] = signature.split(':').map((part) => [...part].map((letter) => LETTERS[letter]));
  const type = results && { params, results };
  const rows = names.split(' ').map((name, index) => ({
    name,
    opcode: first + index,
    immediate: immediate ?? 'none',
    type,
    width,
  }));
  return Object.fromEntries(rows.filter(({ name }) => name !== '-').map((row) => [row.name, row])) as never;
}

type Prefixed<P extends string, S extends string> = `${P}_${Words<S>}`;

/** As `run`, for names that all begin with `prefix`. */
function family<const P extends string, const S extends string>(
  first: number,
  signature: string,
  prefix: P,
  names: S,
): Record<Prefixed<P, S>, Instruction<'none'>> {
  return run(first, signature, names.replace(/\w+/g, `${prefix}_$&`)) as never;
}

const INTEGER_ORDER = 'eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u';
const FLOAT_ORDER = 'eq ne lt gt le ge';
const INTEGER_BINARY = 'add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr';
const FLOAT_UNARY = 'abs neg ceil floor trunc nearest sqrt';
const FLOAT_BINARY = 'add sub mul div min max copysign';
const SHIFTS = 'shl shr_s shr_u';
const SATURATING = 'add add_sat_s add_sat_u sub sub_sat_s sub_sat_u';
const VECTOR_FLOAT_BINARY = 'add sub mul div min max pmin pmax';

const control = {
  ...run(0x00, '', 'unreachable nop - - - else - - - - throw_ref end - - - return'),
  ...run(0x02, '', 'block loop if - try', 'block'),
  ...run(0x07, '', 'catch throw', 'index'),
  ...run(0x09, '', 'rethrow - - br br_if', 'label'),
  ...run(0x0e, '', 'br_table', 'labels'),
  ...run(0x10, '', 'call - return_call', 'index'),
  ...run(0x11, '', 'call_indirect - return_call_indirect', 'indices'),
  ...run(0x18, '', 'delegate', 'label'),
  ...run(0x19, '', 'catch_all drop select'),
  ...run(0x1c, '', 'select_typed', 'types'),
  ...run(0x1f, '', 'try_table', 'catches'),
  ...run(0x20, '', 'local_get local_set local_tee global_get global_set table_get table_set', 'index'),
  ...run(0xd0, '', 'ref_null', 'reference'),
  ...run(0xd1, '', 'ref_is_null'),
  ...run(0xd2, '', 'ref_func', 'index'),
  ...run(0xfc08, 'iii:', 'memory_init - memory_copy - table_init - table_copy', 'indices'),
  ...run(0xfc09, ':', 'data_drop - - - elem_drop', 'index'),
  ...run(0xfc0b, 'iii:', 'memory_fill', 'index'),
  ...run(0xfc0f, '', 'table_grow table_size table_fill', 'index'),
  ...run(0x3f, ':i', 'memory_size', 'index'),
  ...run(0x40, 'i:i', 'memory_grow', 'index'),
};

const accesses = {
  ...run(0x28, 'i:i', 'i32_load', 'memory', 4),
  ...run(0x29, 'i:l', 'i64_load', 'memory', 8),
  ...run(0x2a, 'i:f', 'f32_load', 'memory', 4),
  ...run(0x2b, 'i:d', 'f64_load', 'memory', 8),
  ...run(0x2c, 'i:i', 'i32_load8_s i32_load8_u', 'memory', 1),
  ...run(0x2e, 'i:i', 'i32_load16_s i32_load16_u', 'memory', 2),
  ...run(0x30, 'i:l', 'i64_load8_s i64_load8_u', 'memory', 1),
  ...run(0x32, 'i:l', 'i64_load16_s i64_load16_u', 'memory', 2),
  ...run(0x34, 'i:l', 'i64_load32_s i64_load32_u', 'memory', 4),
  ...run(0x36, 'ii:', 'i32_store', 'memory', 4),
  ...run(0x37, 'il:', 'i64_store', 'memory', 8),
  ...run(0x38, 'if:', 'f32_store', 'memory', 4),
  ...run(0x39, 'id:', 'f64_store', 'memory', 8),
  ...run(0x3a, 'ii:', 'i32_store8', 'memory', 1),
  ...run(0x3b, 'ii:', 'i32_store16', 'memory', 2),
  ...run(0x3c, 'il:', 'i64_store8', 'memory', 1),
  ...run(0x3d, 'il:', 'i64_store16', 'memory', 2),
  ...run(0x3e, 'il:', 'i64_store32', 'memory', 4),
  ...run(0xfd00, 'i:v', 'v128_load', 'memory', 16),
  ...run(0xfd01, 'i:v', 'v128_load8x8_s v128_load8x8_u v128_load16x4_s v128_load16x4_u', 'memory', 8),
  ...run(0xfd05, 'i:v', 'v128_load32x2_s v128_load32x2_u - - - v128_load64_splat', 'memory', 8),
  ...run(0xfd07, 'i:v', 'v128_load8_splat', 'memory', 1),
  ...run(0xfd08, 'i:v', 'v128_load16_splat', 'memory', 2),
  ...run(0xfd09, 'i:v', 'v128_load32_splat', 'memory', 4),
  ...run(0xfd0b, 'iv:', 'v128_store', 'memory', 16),
  ...run(0xfd54, 'iv:v', 'v128_load8_lane', 'memoryLane', 1),
  ...run(0xfd55, 'iv:v', 'v128_load16_lane', 'memoryLane', 2),
  ...run(0xfd56, 'iv:v', 'v128_load32_lane', 'memoryLane', 4),
  ...run(0xfd57, 'iv:v', 'v128_load64_lane', 'memoryLane', 8),
  ...run(0xfd58, 'iv:', 'v128_store8_lane', 'memoryLane', 1),
  ...run(0xfd59, 'iv:', 'v128_store16_lane', 'memoryLane', 2),
  ...run(0xfd5a, 'iv:', 'v128_store32_lane', 'memoryLane', 4),
  ...run(0xfd5b, 'iv:', 'v128_store64_lane', 'memoryLane', 8),
  ...run(0xfd5c, 'i:v', 'v128_load32_zero', 'memory', 4),
  ...run(0xfd5d, 'i:v', 'v128_load64_zero', 'memory', 8),
};

const numbers = {
  ...run(0x41, ':i', 'i32_const', 'i32'),
  ...run(0x42, ':l', 'i64_const', 'i64'),
  ...run(0x43, ':f', 'f32_const', 'f32'),
  ...run(0x44, ':d', 'f64_const', 'f64'),
  ...run(0x45, 'i:i', 'i32_eqz'),
  ...family(0x46, 'ii:i', 'i32', INTEGER_ORDER),
  ...run(0x50, 'l:i', 'i64_eqz'),
  ...family(0x51, 'll:i', 'i64', INTEGER_ORDER),
  ...family(0x5b, 'ff:i', 'f32', FLOAT_ORDER),
  ...family(0x61, 'dd:i', 'f64', FLOAT_ORDER),
  ...family(0x67, 'i:i', 'i32', 'clz ctz popcnt'),
  ...family(0x6a, 'ii:i', 'i32', INTEGER_BINARY),
  ...family(0x79, 'l:l', 'i64', 'clz ctz popcnt'),
  ...family(0x7c, 'll:l', 'i64', INTEGER_BINARY),
  ...family(0x8b, 'f:f', 'f32', FLOAT_UNARY),
  ...family(0x92, 'ff:f', 'f32', FLOAT_BINARY),
  ...family(0x99, 'd:d', 'f64', FLOAT_UNARY),
  ...family(0xa0, 'dd:d', 'f64', FLOAT_BINARY),
  ...run(0xa7, 'l:i', 'i32_wrap_i64'),
  ...family(0xa8, 'f:i', 'i32_trunc_f32', 's u'),
  ...family(0xaa, 'd:i', 'i32_trunc_f64', 's u'),
  ...family(0xac, 'i:l', 'i64_extend_i32', 's u'),
  ...family(0xae, 'f:l', 'i64_trunc_f32', 's u'),
  ...family(0xb0, 'd:l', 'i64_trunc_f64', 's u'),
  ...family(0xb2, 'i:f', 'f32_convert_i32', 's u'),
  ...family(0xb4, 'l:f', 'f32_convert_i64', 's u'),
  ...run(0xb6, 'd:f', 'f32_demote_f64'),
  ...family(0xb7, 'i:d', 'f64_convert_i32', 's u'),
  ...family(0xb9, 'l:d', 'f64_convert_i64', 's u'),
  ...run(0xbb, 'f:d', 'f64_promote_f32'),
  ...run(0xbc, 'f:i', 'i32_reinterpret_f32'),
  ...run(0xbd, 'd:l', 'i64_reinterpret_f64'),
  ...run(0xbe, 'i:f', 'f32_reinterpret_i32'),
  ...run(0xbf, 'l:d', 'f64_reinterpret_i64'),
  ...family(0xc0, 'i:i', 'i32', 'extend8_s extend16_s'),
  ...family(0xc2, 'l:l', 'i64', 'extend8_s extend16_s extend32_s'),
  ...family(0xfc00, 'f:i', 'i32_trunc_sat_f32', 's u'),
  ...family(0xfc02, 'd:i', 'i32_trunc_sat_f64', 's u'),
  ...family(0xfc04, 'f:l', 'i64_trunc_sat_f32', 's u'),
  ...family(0xfc06, 'd:l', 'i64_trunc_sat_f64', 's u'),
};

const lanes = {
  ...run(0xfd0c, ':v', 'v128_const', 'v128'),
  ...run(0xfd0d, 'vv:v', 'i8x16_shuffle', 'v128'),
  ...run(0xfd0e, 'vv:v', 'i8x16_swizzle'),
  ...run(0xfd0f, 'i:v', 'i8x16_splat i16x8_splat i32x4_splat'),
  ...run(0xfd12, 'l:v', 'i64x2_splat'),
  ...run(0xfd13, 'f:v', 'f32x4_splat'),
  ...run(0xfd14, 'd:v', 'f64x2_splat'),
  ...run(0xfd15, 'v:i', 'i8x16_extract_lane_s i8x16_extract_lane_u', 'lane'),
  ...run(0xfd17, 'vi:v', 'i8x16_replace_lane - - i16x8_replace_lane - i32x4_replace_lane', 'lane'),
  ...run(0xfd18, 'v:i', 'i16x8_extract_lane_s i16x8_extract_lane_u - i32x4_extract_lane', 'lane'),
  ...run(0xfd1d, 'v:l', 'i64x2_extract_lane', 'lane'),
  ...run(0xfd1e, 'vl:v', 'i64x2_replace_lane', 'lane'),
  ...run(0xfd1f, 'v:f', 'f32x4_extract_lane', 'lane'),
  ...run(0xfd20, 'vf:v', 'f32x4_replace_lane', 'lane'),
  ...run(0xfd21, 'v:d', 'f64x2_extract_lane', 'lane'),
  ...run(0xfd22, 'vd:v', 'f64x2_replace_lane', 'lane'),
  ...run(0xfd4d, 'v:v', 'v128_not'),
  ...family(0xfd4e, 'vv:v', 'v128', 'and andnot or xor'),
  ...run(0xfd52, 'vvv:v', 'v128_bitselect'),
  ...run(0xfd53, 'v:i', 'v128_any_true'),
};

const integerVectors = {
  ...family(0xfd23, 'vv:v', 'i8x16', INTEGER_ORDER),
  ...family(0xfd60, 'v:v', 'i8x16', 'abs neg popcnt'),
  ...family(0xfd63, 'v:i', 'i8x16', 'all_true bitmask'),
  ...family(0xfd65, 'vv:v', 'i8x16_narrow_i16x8', 's u'),
  ...family(0xfd6b, 'vi:v', 'i8x16', SHIFTS),
  ...family(0xfd6e, 'vv:v', 'i8x16', SATURATING),
  ...family(0xfd76, 'vv:v', 'i8x16', 'min_s min_u max_s max_u - avgr_u'),

  ...family(0xfd2d, 'vv:v', 'i16x8', INTEGER_ORDER),
  ...family(0xfd7c, 'v:v', 'i16x8', 'extadd_pairwise_i8x16_s extadd_pairwise_i8x16_u - - abs neg'),
  ...family(0xfd82, 'vv:v', 'i16x8', 'q15mulr_sat_s - - narrow_i32x4_s narrow_i32x4_u'),
  ...family(0xfd83, 'v:i', 'i16x8', 'all_true bitmask'),
  ...family(0xfd87, 'v:v', 'i16x8_extend', 'low_i8x16_s high_i8x16_s low_i8x16_u high_i8x16_u'),
  ...family(0xfd8b, 'vi:v', 'i16x8', SHIFTS),
  ...family(0xfd8e, 'vv:v', 'i16x8', SATURATING),
  ...family(0xfd95, 'vv:v', 'i16x8', 'mul min_s min_u max_s max_u - avgr_u'),
  ...family(0xfd9c, 'vv:v', 'i16x8_extmul', 'low_i8x16_s high_i8x16_s low_i8x16_u high_i8x16_u'),

  ...family(0xfd37, 'vv:v', 'i32x4', INTEGER_ORDER),
  ...family(0xfd7e, 'v:v', 'i32x4_extadd_pairwise_i16x8', 's u'),
  ...family(0xfda0, 'v:v', 'i32x4', 'abs neg'),
  ...family(0xfda3, 'v:i', 'i32x4', 'all_true bitmask'),
  ...family(0xfda7, 'v:v', 'i32x4_extend', 'low_i16x8_s high_i16x8_s low_i16x8_u high_i16x8_u'),
  ...family(0xfdab, 'vi:v', 'i32x4', SHIFTS),
  ...family(0xfdae, 'vv:v', 'i32x4', 'add - - sub - - - mul min_s min_u max_s max_u dot_i16x8_s'),
  ...family(0xfdbc, 'vv:v', 'i32x4_extmul', 'low_i16x8_s high_i16x8_s low_i16x8_u high_i16x8_u'),

  ...family(0xfdc0, 'v:v', 'i64x2', 'abs neg'),
  ...family(0xfdc3, 'v:i', 'i64x2', 'all_true bitmask'),
  ...family(0xfdc7, 'v:v', 'i64x2_extend', 'low_i32x4_s high_i32x4_s low_i32x4_u high_i32x4_u'),
  ...family(0xfdcb, 'vi:v', 'i64x2', SHIFTS),
  ...family(0xfdce, 'vv:v', 'i64x2', 'add - - sub - - - mul eq ne lt_s gt_s le_s ge_s'),
  ...family(0xfddc, 'vv:v', 'i64x2_extmul', 'low_i32x4_s high_i32x4_s low_i32x4_u high_i32x4_u'),
};

const floatVectors = {
  ...family(0xfd41, 'vv:v', 'f32x4', FLOAT_ORDER),
  ...family(0xfd47, 'vv:v', 'f64x2', FLOAT_ORDER),
  ...run(0xfd5e, 'v:v', 'f32x4_demote_f64x2_zero f64x2_promote_low_f32x4'),
  ...family(0xfd67, 'v:v', 'f32x4', 'ceil floor trunc nearest'),
  ...family(0xfd74, 'v:v', 'f64x2', 'ceil floor - - - - trunc'),
  ...run(0xfd94, 'v:v', 'f64x2_nearest'),
  ...family(0xfde0, 'v:v', 'f32x4', 'abs neg - sqrt'),
  ...family(0xfde4, 'vv:v', 'f32x4', VECTOR_FLOAT_BINARY),
  ...family(0xfdec, 'v:v', 'f64x2', 'abs neg - sqrt'),
  ...family(0xfdf0, 'vv:v', 'f64x2', VECTOR_FLOAT_BINARY),
  ...family(0xfdf8, 'v:v', 'i32x4_trunc_sat', 'f32x4_s f32x4_u - - f64x2_s_zero f64x2_u_zero'),
  ...family(0xfdfa, 'v:v', 'f32x4_convert_i32x4', 's u'),
  ...family(0xfdfe, 'v:v', 'f64x2_convert_low_i32x4', 's u'),
};

export const INSTRUCTIONS = { ...control, ...accesses, ...numbers, ...lanes, ...integerVectors, ...floatVectors };

export type InstructionName = keyof typeof INSTRUCTIONS;
