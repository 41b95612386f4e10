/** Reads a pattern's bytecode, which a hostile guest may have written. */
import { BEYOND, type CharacterSet, complement, ignoringCase, LINE_ENDS, type Points, SPACE } from './characters.ts';
import { FLAG_BITS, Flag, Header, OP_NAMES, type OpName, SEARCH_LOOP_SIZE, SIZES } from './format.ts';

/** The pattern stays with the interpreter. */
export class NotCompilable extends Error {}

const MAX_INSTRUCTIONS = 8000;

export interface Instruction {
  op: OpName;
  /** For an instruction that consumes one character. */
  set: CharacterSet | undefined;
  /** The index of the instruction that it may jump to, or -1. */
  target: number;
  /** Groups have two slots each, and the registers of loops follow them. */
  slot: number;
  /** A count, or the last slot to reset. */
  value: number;
}

export interface Pattern {
  unicode: boolean;
  /** Whether a match may begin after the first place. */
  searches: boolean;
  instructions: Instruction[];
}

const NAMED_SETS: Partial<Record<OpName, Points>> = {
  dot: complement(LINE_ENDS),
  any: [0, BEYOND],
  space: SPACE,
  not_space: complement(SPACE),
};

export function decode(bytes: Uint8Array): Pattern {
  function u8(at: number): number {
    if (at >= bytes.length) throw new NotCompilable();
    return bytes[at] as number;
  }
  const u16 = (at: number) => u8(at) | (u8(at + 1) << 8);
  const u32 = (at: number) => u16(at) + u16(at + 2) * 0x10000;
  const flags = u16(Header.flags);
  const unicode = (flags & (Flag.unicode | Flag.unicodeSets)) !== 0;
  const firstRegister = 2 * (u8(Header.groups) | ((flags >> FLAG_BITS) << 8));
  const sticky = (flags & Flag.sticky) !== 0;

  /** Gives the points of a character or a class, and the size of its table. */
  function pointsAt(op: OpName, at: number): [Points | undefined, number] {
    const [width, read] = op.includes('32') ? [4, u32] : [2, u16];
    if (op.startsWith('char')) return [read(at + 1) < BEYOND ? [read(at + 1), read(at + 1) + 1] : [], 0];
    if (!op.startsWith('range')) return [NAMED_SETS[op], 0];
    const points = Array.from({ length: 2 * u16(at + 1) }, (_, index) =>
      Math.min(read(at + 3 + index * width) + (index % 2), BEYOND),
    );
    if (width === 2 && points.at(-1) === 0x10000) points[points.length - 1] = BEYOND;
    return [points, points.length * width];
  }

  const instructions: Instruction[] = [];
  const indices = new Map<number, number>();
  for (let at = Header.size + (sticky ? 0 : SEARCH_LOOP_SIZE); at < bytes.length; ) {
    const op = OP_NAMES[u8(at)] ?? 'invalid';
    if (op === 'invalid' || op.startsWith('backward') || instructions.length === MAX_INSTRUCTIONS)
      throw new NotCompilable();
    const [points, tableSize] = pointsAt(op, at);
    const next = at + SIZES[op] + tableSize;
    const set = points && (op.endsWith('_i') ? ignoringCase(points, unicode) : { points });
    const instruction: Instruction = { op, set, target: -1, slot: 0, value: 0 };
    if (/^(goto|split|loop)|lookahead$/.test(op)) instruction.target = Math.max(0, next + (u32(next - 4) | 0));
    if (/^(loop|set_|check)/.test(op)) instruction.slot = firstRegister + u8(at + 1);
    if (/^(loop_|set_i32)/.test(op)) instruction.value = u32(at + 2);
    if (op.startsWith('save')) instruction.slot = 2 * u16(at + 1) + Number(op === 'save_end');
    if (op === 'save_reset') instruction.value = 2 * u16(at + 3) + 1;
    if (op.startsWith('back_reference')) instruction.slot = 2 * u16(at + 2);
    indices.set(at, instructions.push(instruction) - 1);
    at = next;
  }
  for (const instruction of instructions.filter(({ target }) => target >= 0)) {
    const index = indices.get(instruction.target);
    if (index === undefined) throw new NotCompilable();
    instruction.target = index;
  }
  if (instructions.at(-1)?.op !== 'match') throw new NotCompilable();
  return { unicode, searches: !sticky && OP_NAMES[u8(Header.size)] !== 'goto', instructions };
}
