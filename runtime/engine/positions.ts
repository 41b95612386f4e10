/** Lines and columns of bytecode, both counted from 1. */
import { decode } from '#platform/encoding';
import type { Excerpt } from '../wording/failure.ts';
import type { Heap } from './heap.ts';
import type { Pointer } from './interface.ts';
import { Bytecode } from './layout.ts';
import { readAtom } from './primitives.ts';
import {
  characterAt,
  fromConstructor,
  indexIn,
  isWordAt,
  lastCall,
  type Mark,
  nameWidthBefore,
  type Position,
} from './source-marks.ts';

const OFFSETS_SEPARATOR = '\x01';
/** In bytes: enough for the callee before a call's parenthesis, and for the arguments after it. */
const LOOK_BACK = 200;
const LOOK_AHEAD = 1000;
const LINE_STEPS = 5;

/** The engine knows a script by a name alone, so the offsets of a wrapped or embedded script ride along in it. */
export const joinOrigin = (file: string, lineOffset: number, columnOffset: number, tag = ''): string =>
  lineOffset === 0 && columnOffset === 0 && tag === ''
    ? file
    : [file, lineOffset, columnOffset, tag].join(OFFSETS_SEPARATOR);

export function splitOrigin(name: string): { file: string; adjust(position: Position): Position } {
  const [file = '', lines = 0, columns = 0] = name.split(OFFSETS_SEPARATOR, 3);
  return {
    file,
    adjust: ({ line, column }) => ({
      line: line + Number(lines),
      column: line === 1 ? Math.max(1, column + Number(columns)) : column,
    }),
  };
}

/** Decodes a function's table of position changes up to `offset`, and also returns where the function starts. */
export function decodePositions(
  heap: Heap,
  bytecode: Pointer,
  offset: number,
  onChange?: (pc: number, line: number, column: number) => void,
): [start: Position, found: Position] {
  const { bytes } = heap;
  let cursor = heap.word(bytecode + Bytecode.positions) >>> 0;
  const end = Math.min(bytes.length, cursor + heap.word(bytecode + Bytecode.positionsLength));
  const unsigned = (): number => {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80 && cursor < end && shift < 32; shift += 7) {
      byte = bytes[cursor++] as number;
      value |= (byte & 0x7f) << shift;
    }
    return value;
  };
  const signed = (): number => {
    const value = unsigned();
    return (value >>> 1) ^ -(value & 1);
  };
  const start = { line: unsigned() + 1, column: unsigned() + 1 };
  let { line, column } = start;
  for (let pc = 0; cursor < end; ) {
    const step = (bytes[cursor++] as number) - 1;
    pc += step < 0 ? unsigned() : Math.floor(step / LINE_STEPS);
    if (offset < pc) break;
    line += step < 0 ? signed() : (step % LINE_STEPS) - 1;
    column += signed();
    onChange?.(pc, line, column);
  }
  return [start, { line, column }];
}

/** The text of a function from its start, or none if it kept none. A constructor keeps that of its whole class. */
function sourceOf(heap: Heap, bytecode: Pointer): Uint8Array {
  const address = heap.word(bytecode + Bytecode.source);
  const source = heap.bytes.subarray(address, address + heap.word(bytecode + Bytecode.sourceLength));
  const isClass = isWordAt(source, 0, 'class') && readAtom(heap, heap.word(bytecode + Bytecode.name)) !== '<eval>';
  return isClass ? fromConstructor(source) : source;
}

/** Where a function has got to. The engine marks a call whose result is returned at the `return`. */
function markAt(heap: Heap, bytecode: Pointer, offset: number, source: Uint8Array): Mark {
  const [start, position] = decodePositions(heap, bytecode, offset);
  const mark = { at: indexIn(source, start, position), line: position.line, column: position.column };
  return mark.at !== -1 && isWordAt(source, mark.at, 'return') ? lastCall(source, mark) : mark;
}

const textBefore = (source: Uint8Array, at: number): string => decode(source, 'utf8', Math.max(0, at - LOOK_BACK), at);

/** The source on either side of where a function has got to. The marked character starts `after`. */
export function excerptAt(heap: Heap, bytecode: Pointer, offset: number): Excerpt {
  const source = sourceOf(heap, bytecode);
  const { at } = markAt(heap, bytecode, offset, source);
  if (at === -1) return { before: '', after: '' };
  return { before: textBefore(source, at), after: decode(source, 'utf8', at, at + LOOK_AHEAD) };
}

/** What a frame is in the middle of. */
export type Step = 'call' | 'new';

/** A function, since a pattern with a Unicode property takes a third of a millisecond to make. */
const newAtEnd = (): RegExp => /\bnew[ \t]+[\p{ID_Continue}$.]*[ \t]*$/u;

/** QuickJS points at a call's parenthesis and at the dot of a property. V8 points at the name, or at `new`. */
export function locate(heap: Heap, bytecode: Pointer, offset: number, step: Step): Position {
  const source = sourceOf(heap, bytecode);
  const { at, line, column } = markAt(heap, bytecode, offset, source);
  const keyword = step === 'call' || at === -1 ? null : newAtEnd().exec(textBefore(source, at));
  if (keyword !== null) return { line, column: column - keyword[0].length };
  const marked = characterAt(source, at);
  return { line, column: marked === '(' ? column - nameWidthBefore(source, at) : column + Number(marked === '.') };
}
