/** Lines and columns of bytecode, both counted from 1. */
import type { Heap } from './heap.ts';
import { Bytecode } from './layout.ts';
import type { Pointer } from './wasm.ts';

export interface Position {
  line: number;
  column: number;
}

export interface Excerpt {
  before: string;
  after: string;
}

const OFFSETS_SEPARATOR = '\x01';
const NEWLINE = 10;
/** In bytes: enough for the callee before a call's parenthesis, and for the arguments after it. */
const LOOK_BACK = 200;
const LOOK_AHEAD = 1000;
const LINE_STEPS = 5;
const decoder = new TextDecoder();

/** The engine knows a script by a name alone, so the offsets of a wrapped or embedded script ride along in it. */
export const joinOrigin = (file: string, lineOffset: number, columnOffset: number, tag = ''): string =>
  lineOffset === 0 && columnOffset === 0 && tag === ''
    ? file
    : [file, lineOffset, columnOffset, tag].join(OFFSETS_SEPARATOR);

export function splitOrigin(name: string): { file: string; adjust(position: Position): Position } {
  const [file = '', lines = 0, columns = 0] = name.split(OFFSETS_SEPARATOR);
  return {
    file,
    adjust: ({ line, column }) => ({
      line: line + Number(lines),
      column: line === 1 ? Math.max(1, column + Number(columns)) : column,
    }),
  };
}

/** Decodes a function's table of position changes up to `offset`, and also returns where the function starts. */
export function decodePositions(heap: Heap, bytecode: Pointer, offset: number): [start: Position, found: Position] {
  const { bytes } = heap;
  let cursor = heap.word(bytecode + Bytecode.positions);
  const end = Math.min(bytes.length, cursor + heap.word(bytecode + Bytecode.positionsLength));
  const unsigned = (): number => {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80 && cursor < end; shift += 7) {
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
  }
  return [start, { line, column }];
}

/** The source of a function, if it kept any, on either side of a position. The marked character starts `after`. */
function textAround(heap: Heap, bytecode: Pointer, start: Position, position: Position, reach: number): Excerpt {
  const address = heap.word(bytecode + Bytecode.source);
  const source = heap.bytes.subarray(address, address + heap.word(bytecode + Bytecode.sourceLength));
  let at = 0;
  for (let line = start.line; line < position.line; line++) {
    at = source.indexOf(NEWLINE, at) + 1;
    if (at === 0) return { before: '', after: '' };
  }
  for (
    let column = position.line === start.line ? start.column : 1;
    column < position.column && at < source.length;
    column++
  ) {
    do at++;
    while (((source[at] ?? 0) & 0xc0) === 0x80);
  }
  return {
    before: decoder.decode(source.subarray(Math.max(0, at - LOOK_BACK), at)),
    after: decoder.decode(source.subarray(at, at + reach)),
  };
}

export const excerptAt = (heap: Heap, bytecode: Pointer, offset: number): Excerpt =>
  textAround(heap, bytecode, ...decodePositions(heap, bytecode, offset), LOOK_AHEAD);

/** What a frame is in the middle of. */
export type Step = 'call' | 'new' | 'await';

const NAME_AT_END = /(?<![\p{ID_Continue}$#])[\p{ID_Continue}$#]+[ \t]*$/u;
const KEYWORD_AT_END = {
  call: undefined,
  new: /\bnew[ \t]+[\p{ID_Continue}$.]*[ \t]*$/u,
  await: /\bawait[ \t]+(?:new[ \t]+)?(?:[\p{ID_Continue}$.#]|\([^()\n]*\))*$/u,
};

/** QuickJS points at a call's parenthesis and at the dot of a property. V8 points at the name, `new` or `await`. */
export function locate(heap: Heap, bytecode: Pointer, offset: number, step: Step): Position {
  const [start, position] = decodePositions(heap, bytecode, offset);
  const { before, after } = textAround(heap, bytecode, start, position, 1);
  const lead = KEYWORD_AT_END[step]?.exec(before) ?? (after === '(' ? NAME_AT_END.exec(before) : null);
  return { line: position.line, column: position.column + (lead === null ? Number(after === '.') : -lead[0].length) };
}
