/** Reading the records of compiled functions. */
import { decode } from '#platform/encoding';
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Bytecode, JSObject, Runtime } from '../layout.ts';
import { decodePositions } from '../positions.ts';
import { readAtom } from '../primitives.ts';

/** Where the instruction at `pc` came from. Lines count from 1, and so do columns, in code points. */
export type Mark = [pc: number, line: number, column: number];

export const Record = { object: 0, bytecode: 1 } as const;

export const atomAt = (heap: Heap, field: Pointer): string => readAtom(heap, heap.word(field)) ?? '';
export const halfAt = (heap: Heap, field: Pointer): number => (heap.word(field & ~3) >>> ((field & 2) * 8)) & 0xffff;

export const bytesAt = (heap: Heap, start: Pointer, length: number): Uint8Array =>
  heap.bytes.subarray(start, start + heap.extent(start, length, 1));

export const sourceOf = (heap: Heap, bytecode: Pointer): Uint8Array =>
  bytesAt(heap, heap.word(bytecode + Bytecode.source), heap.word(bytecode + Bytecode.sourceLength));

export const textOf = (heap: Heap, bytecode: Pointer): string => decode(sourceOf(heap, bytecode), 'utf8');

export const isTopLevel = (heap: Heap, bytecode: Pointer): boolean =>
  atomAt(heap, bytecode + Bytecode.name) === '<eval>';

/** The first is where the function starts, with a `pc` of -1. */
export function marksOf(heap: Heap, bytecode: Pointer): Mark[] {
  const marks: Mark[] = [];
  const [{ line, column }] = decodePositions(heap, bytecode, Infinity, (...mark) => marks.push(mark));
  return [[-1, line, column], ...marks];
}

/** All that the collector knows of one kind. */
export function recordsOf(heap: Heap, kind: number): Pointer[] {
  const found: Pointer[] = [];
  const head = heap.runtime + Runtime.objects;
  for (let link = heap.follow(head + 4); link !== head; link = heap.follow(link + 4)) {
    const record = link - JSObject.link;
    if ((heap.word(record + JSObject.bits) & 15) === kind) heap.extent(0, found.push(record), JSObject.size);
  }
  return found;
}
