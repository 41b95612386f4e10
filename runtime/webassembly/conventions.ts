/**
 * What rewritten code, the host and `lib/internal/webassembly` agree on.
 *
 * All of an instance's state is in guest memory, in its context. A memory, a table and a segment are each a span: an
 * address and a count of items. A reference is 64 bits, and null is 0. That of a function has its instance's number in
 * the high word, and its shape and index in the low one. Any other is a number that `lib` gave to a value.
 */
import type { FunctionType, ValueType } from '../engine/wasm/module.ts';
import { MAX_TABLE_SIZE } from '../engine/wasm/read.ts';

export const PAGE_BITS = 16;
export const MAX_PAGES = 65_536;
export const REFERENCE_BITS = 3;
export const Span = { address: 0, count: 4, size: 8 } as const;

/** A context begins with these addresses. */
export const Header = { values: 0, roots: 4, callbacks: 8, source: 12, size: 16 } as const;
/** The room for each argument or result at `Header.values`. */
export const VALUE_ROOM = 16;
export const CALLBACK_SIZE = 8;

/** The first of an instance's callbacks. Two for each tag follow, to throw and to match, then one for each import. */
export const Service = { link: 0, growMemory: 1, growTable: 2, catch: 3, rethrow: 4, count: 5 } as const;

export const INDEX_BITS = 20;
const SHAPES = 2 ** (32 - INDEX_BITS) - 1;
const SHAPE_DIGITS: Partial<Record<ValueType, number>> = { funcref: 1, externref: 2, exnref: 3 };

export const isReference = (type: ValueType): boolean => type in SHAPE_DIGITS;
/** Whether `lib` must be able to find such a value in order to keep what it stands for. */
export const isRoot = (type: ValueType | undefined): boolean => type === 'externref' || type === 'exnref';
export const lower = (type: ValueType): ValueType => (isReference(type) ? 'i64' : type);

/** Tells apart the function types that are equal once lowered. The host's own check tells apart the rest. */
export function shapeOf({ params, results }: FunctionType): number {
  const wide = [...params, ...results].filter((type) => lower(type) === 'i64');
  return wide.reduce((shape, type) => (shape * 4 + (SHAPE_DIGITS[type] ?? 0)) % SHAPES, 0);
}

/**
 * Every function takes one more argument: the room left on the stack, counted as the engine counts its own. The
 * references that a frame holds are noted at `Header.roots`, at that room divided by this.
 */
export const ROOM_PER_ROOT_BYTE = 8;
export const MAX_ROOM = 2.5 * 1024 * 1024;

/** What the code can ask the host to trap with. `unreachable` itself is kept for the commonest check, that of memory. */
export const TRAPS = {
  memory: 'memory access out of bounds',
  unreachable: 'unreachable',
  table: 'table index is out of bounds',
  signature: 'null function or function signature mismatch',
  nullException: 'rethrowing null value',
  stack: 'Maximum call stack size exceeded',
} as const;
export type Trap = keyof typeof TRAPS;
export const TRAP_CODES = Object.keys(TRAPS) as Trap[];

/** In place of a trap: the host has no instance of this number. */
export const UNLINKED = 'unlinked';

/** As `lib` is told them. */
export const CONVENTIONS = {
  Header,
  Service,
  Span,
  INDEX_BITS,
  MAX_PAGES,
  MAX_ROOM,
  MAX_TABLE_SIZE,
  PAGE_BITS,
  REFERENCE_BITS,
  ROOM_PER_ROOT_BYTE,
  STACK_OVERFLOW: TRAPS.stack,
  UNLINKED,
  VALUE_ROOM,
};

/** What the work of compiling costs, told as it goes. Each may throw. */
export interface Meter {
  checkTime(): void;
  /** The host needs this much memory at once. */
  require(bytes: number): void;
  /** The host is about to read this many bytes, and cannot be stopped meanwhile. */
  affordPass(bytes: number): void;
}
