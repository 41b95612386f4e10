/**
 * Each function keeps its own copy of its text, so nested ones make bytecode several times as large as its source.
 * Code that is stored beside its source says where each function's text is instead, and shares one copy when read back.
 */
import type { Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import { Bytecode, Module, Tag, VALUE_SIZE } from './layout.ts';
import { decodePositions } from './positions.ts';

const Constants = { list: 56, count: 60 } as const;
const NEWLINE = 10;

/** Of a script, or of a module that is not yet linked. */
export const topLevelOf = (heap: Heap, code: Slot): Pointer =>
  heap.tag(code) === Tag.module ? heap.word(heap.word(code) + Module.function) : heap.word(code);

export const constantsOf = (heap: Heap, bytecode: Pointer): Slot[] =>
  heap.items(heap.word(bytecode + Constants.list), heap.word(bytecode + Constants.count), VALUE_SIZE);

/** A function, then every function in it. */
export function functionsIn(heap: Heap, top: Pointer): Pointer[] {
  const found = [top];
  for (const outer of found)
    for (const slot of constantsOf(heap, outer)) if (heap.tag(slot) === Tag.bytecode) found.push(heap.word(slot));
  return found;
}

/** Where `own` lies in `text`, or -1. Mostly that is `at`, but a constructor has the text of the class around it. */
function offsetOf(own: Uint8Array, text: Uint8Array, at: number): number {
  for (let start = at; start >= 0 && start > at - own.length; start--) {
    let same = 0;
    while (same < own.length && own[same] === text[start + same]) same++;
    if (same === own.length) return start;
  }
  return -1;
}

/** An offset into `text` and a length for each function. The length is 0 for one whose text is not there. */
function findSpans(heap: Heap, functions: Pointer[], text: Uint8Array): Int32Array {
  const spans = new Int32Array(functions.length * 2);
  const starts = functions.map((bytecode, index) => ({ bytecode, index, ...decodePositions(heap, bytecode, -1)[0] }));
  let [at, atLine, atColumn] = [0, 1, 1];
  for (const { bytecode, index, line, column } of starts.sort((a, b) => a.line - b.line || a.column - b.column)) {
    for (; atLine < Math.min(line, text.length + 1); atLine++, atColumn = 1) at = text.indexOf(NEWLINE, at) + 1;
    for (; atColumn < column && at < text.length; atColumn++) {
      do at++;
      while (((text[at] ?? 0) & 0xc0) === 0x80);
    }
    const address = heap.word(bytecode + Bytecode.source);
    const own = heap.bytes.subarray(address, address + heap.word(bytecode + Bytecode.sourceLength));
    const offset = offsetOf(own, text, at);
    if (offset >= 0) spans.set([offset, own.length], index * 2);
  }
  return spans;
}

function setSource(heap: Heap, bytecode: Pointer, address: Pointer, length: number): void {
  heap.setWord(bytecode + Bytecode.source, address);
  heap.setWord(bytecode + Bytecode.sourceLength, length);
}

/** The engine keeps the text of functions only. */
export function giveTopLevelText(heap: Heap, code: Slot, text: Pointer, length: number): void {
  const copy = heap.allocated(heap.wasm.allocate(length + 1));
  heap.bytes.copyWithin(copy, text, text + length + 1);
  setSource(heap, topLevelOf(heap, code), copy, length);
}

/** What `write` makes of `code` while its functions lack their text, after a table of where that is in `text`. */
export function writeWithoutSource(heap: Heap, code: Slot, text: Uint8Array, write: () => Uint8Array): Uint8Array {
  const functions = functionsIn(heap, topLevelOf(heap, code));
  const spans = findSpans(heap, functions, text);
  const hidden = functions
    .filter((_, index) => spans[index * 2 + 1] !== 0)
    .map((each) => [each, heap.word(each + Bytecode.source), heap.word(each + Bytecode.sourceLength)] as const);
  for (const [bytecode] of hidden) setSource(heap, bytecode, 0, 0);
  try {
    const bytecode = write();
    const stored = new Uint8Array(4 + spans.byteLength + bytecode.length);
    new DataView(stored.buffer).setUint32(0, spans.byteLength);
    stored.set(new Uint8Array(spans.buffer), 4);
    stored.set(bytecode, 4 + spans.byteLength);
    return stored;
  } finally {
    for (const saved of hidden) setSource(heap, ...saved);
  }
}

/** Undoes `writeWithoutSource`. The UTF-8 at `text` must never be freed, and neither will the code be. */
export function readWithSource(
  heap: Heap,
  stored: Uint8Array,
  text: Pointer,
  read: (bytecode: Uint8Array) => Slot,
): Slot {
  const tableEnd = 4 + new DataView(stored.buffer, stored.byteOffset).getUint32(0);
  const spans = new Int32Array(Uint8Array.from(stored.subarray(4, tableEnd)).buffer);
  const code = read(stored.subarray(tableEnd));
  const functions = functionsIn(heap, topLevelOf(heap, code));
  functions.forEach((bytecode, index) => {
    const length = spans[index * 2 + 1] as number;
    if (length !== 0) setSource(heap, bytecode, text + (spans[index * 2] as number), length);
  });
  // Freeing a function would free its text. One more reference to the top level keeps them all.
  const top = functions[0] as Pointer;
  heap.setWord(top, heap.word(top) + 1);
  return code;
}
