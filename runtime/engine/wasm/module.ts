/** A wasm module as plain data: what `readModule` gives and `writeModule` takes. */

export const VALUE_TYPES = {
  i32: 0x7f,
  i64: 0x7e,
  f32: 0x7d,
  f64: 0x7c,
  v128: 0x7b,
  funcref: 0x70,
  externref: 0x6f,
  exnref: 0x69,
} as const;

export type ValueType = keyof typeof VALUE_TYPES;
export type ReferenceType = Extract<ValueType, `${string}ref`>;
/** A block's one result, or the index of its function type. */
export type BlockType = ValueType | number | undefined;
export const NO_RESULT = 0x40;

export const HEADER = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
export const CUSTOM_SECTION = 0;
/** In the order in which they must come. */
export const SECTIONS = {
  types: 1,
  imports: 2,
  functions: 3,
  tables: 4,
  memories: 5,
  tags: 13,
  globals: 6,
  exports: 7,
  start: 8,
  elements: 9,
  dataCount: 12,
  bodies: 10,
  data: 11,
} as const;
export const FUNCTION_TYPE = 0x60;
/** By their codes. */
export const KINDS = ['function', 'table', 'memory', 'global', 'tag'] as const;
export type Kind = (typeof KINDS)[number];

/** Instructions, with their final `end`. */
export type Expression = Uint8Array;

export interface FunctionType {
  params: readonly ValueType[];
  results: readonly ValueType[];
}

export interface Limits {
  minimum: number;
  maximum?: number | undefined;
}

export interface TableType extends Limits {
  element: ReferenceType;
}

export interface GlobalType {
  value: ValueType;
  mutable: boolean;
}

export type ImportType =
  | { kind: 'function' | 'tag'; type: number }
  | { kind: 'table'; type: TableType }
  | { kind: 'memory'; type: Limits }
  | { kind: 'global'; type: GlobalType };

export type Import = ImportType & { module: string; name: string };

export interface Export {
  name: string;
  kind: Kind;
  index: number;
}

/** Where instantiation copies a segment to: the index of a table or memory, and a place in it. */
export interface Placement {
  index: number;
  offset: Expression;
}

export interface ElementSegment {
  mode: Placement | 'passive' | 'declared';
  type: ReferenceType;
  /** Indices of functions, or expressions. */
  items: number[] | Expression[];
}

export interface DataSegment {
  mode: Placement | 'passive';
  bytes: Uint8Array;
}

export interface Module {
  types: FunctionType[];
  imports: Import[];
  /** The type of each function that the module defines. */
  functions: number[];
  tables: TableType[];
  memories: Limits[];
  tags: number[];
  globals: { type: GlobalType; initial: Expression }[];
  exports: Export[];
  start: number | undefined;
  elements: ElementSegment[];
  dataCount: number | undefined;
  /** Each function's locals and instructions. */
  bodies: Uint8Array[];
  data: DataSegment[];
  custom: { name: string; bytes: Uint8Array }[];
}

export const emptyModule = (): Module => ({
  types: [],
  imports: [],
  functions: [],
  tables: [],
  memories: [],
  tags: [],
  globals: [],
  exports: [],
  start: undefined,
  elements: [],
  dataCount: undefined,
  bodies: [],
  data: [],
  custom: [],
});

/** Equal for equal types. */
export const signatureOf = ({ params, results }: FunctionType): string => `${params}:${results}`;
