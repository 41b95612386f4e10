/** What is running, read from memory that may be hostile or in the middle of a change. Nothing here writes to it. */
import { hasBytecode, INVISIBLE_NATIVES, methodName, nameOf, receiverOf, tagOf } from '../frames.ts';
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Address, AT_JUMP, Bytecode, ClassId, Frame, JSObject, NativeFunction, Runtime, Text } from '../layout.ts';
import { decodePositions, splitOrigin } from '../positions.ts';
import { atomString, readAtom } from '../primitives.ts';
import { type Description, withoutSource } from './description.ts';

/** Of a deeper stack, the innermost frames are kept, as V8 does. */
const MAX_DEPTH = 256;
const MAX_NAME_LENGTH = 200;
const MAX_FILE_LENGTH = 1000;

/** DevTools and editors find a source by its URL. */
function urlOf(file: string): string {
  if (!/^(\/|[a-z]:\\)/i.test(file)) return file;
  const url = new URL('file:///');
  url.pathname = file.replaceAll('%', '%25');
  return url.href;
}

export class Stack {
  depth = 0;
  readonly #heap: Heap;
  /** Innermost first. */
  readonly #callees = new Int32Array(MAX_DEPTH);
  /** 0 for a function that has yet to make its frame. */
  readonly #frames = new Int32Array(MAX_DEPTH);

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  get topFrame(): Pointer {
    return this.#heap.word(this.#heap.runtime + Runtime.frame);
  }

  /** The list of the unreachable has something in it only while the collector works. */
  get isCollecting(): boolean {
    const list = this.#heap.runtime + Runtime.unreachable;
    const first = this.#heap.word(list);
    return first !== 0 && first !== list;
  }

  get isEnteringFunction(): boolean {
    return this.#heap.word(Address.polled) > AT_JUMP;
  }

  read(): void {
    const heap = this.#heap;
    this.depth = 0;
    const polled = heap.word(Address.polled);
    if (polled > AT_JUMP) this.#push(polled, 0);
    let frame = this.topFrame;
    for (let steps = 1; frame > 0 && steps < MAX_DEPTH; steps++) {
      this.#push(heap.word(frame + Frame.function), frame);
      frame = heap.word(frame + Frame.previous);
    }
  }

  #push(callee: Pointer, frame: Pointer): void {
    if (!hasBytecode(this.#heap, callee) && this.#heap.classOfObject(callee) !== ClassId.nativeFunction) return;
    this.#callees[this.depth] = callee;
    this.#frames[this.depth++] = frame;
  }

  /** The closures of one function have the same key. So has a later function that takes its place in memory. */
  keyAt(level: number): Pointer {
    const callee = this.#callees[level] as Pointer;
    return hasBytecode(this.#heap, callee) ? this.#heap.word(callee + JSObject.payload) : callee;
  }

  /** Tells such functions apart. */
  fingerprintAt(level: number): number {
    const heap = this.#heap;
    const key = this.keyAt(level);
    if (key === this.#callees[level])
      return heap.word(key + NativeFunction.pointer) ^ heap.word(key + NativeFunction.length);
    const hashOf = (field: number) => heap.word(atomString(heap, heap.word(key + field)) + Text.hash);
    const start = heap.word(heap.word(key + Bytecode.positions));
    return (
      hashOf(Bytecode.name) ^ (hashOf(Bytecode.filename) << 1) ^ start ^ (heap.word(key + Bytecode.codeLength) << 8)
    );
  }

  /** Undefined for a built-in that only passes a call on. */
  describe(level: number): Description | undefined {
    const heap = this.#heap;
    const callee = this.#callees[level] as Pointer;
    const frame = this.#frames[level] as Pointer;
    const receiver = frame === 0 ? 0 : receiverOf(heap, frame);
    const name = nameOf(heap, callee).slice(0, MAX_NAME_LENGTH);
    if (!hasBytecode(heap, callee)) {
      if (name === '' || INVISIBLE_NATIVES.has(name)) return undefined;
      const owner = receiver !== 0 && methodName(heap, receiver, callee) !== '' ? tagOf(heap, receiver) : undefined;
      return withoutSource(owner === undefined ? name : `${owner.slice(0, MAX_NAME_LENGTH)}.${name}`);
    }
    const functionName = name || methodName(heap, receiver, callee).slice(0, MAX_NAME_LENGTH);
    const { file, line, column } = this.#place(this.keyAt(level), -1);
    const fromZero = (count: number) => Math.max(0, (count | 0) - 1);
    return { functionName, url: urlOf(file), lineNumber: fromZero(line), columnNumber: fromZero(column) };
  }

  /** The line that the innermost function has got to, counted from 1. 0 if it has no source. */
  line(): number {
    const heap = this.#heap;
    if (this.depth === 0 || !hasBytecode(heap, this.#callees[0] as Pointer)) return 0;
    const bytecode = this.keyAt(0);
    const frame = this.#frames[0] as Pointer;
    const behind = heap.word(Address.polled) === AT_JUMP ? 0 : 1;
    const offset = frame === 0 ? -1 : heap.word(frame + Frame.pc) - heap.word(bytecode + Bytecode.code) - behind;
    // A frame has no `pc` until it first needs one.
    const isSet = offset >= 0 && offset < heap.word(bytecode + Bytecode.codeLength);
    return Math.max(1, this.#place(bytecode, isSet ? offset : -1).line | 0);
  }

  /** Roughly how many frames' worth of work `line` is. */
  get priceOfLine(): number {
    const isScript = this.depth > 0 && hasBytecode(this.#heap, this.#callees[0] as Pointer);
    return isScript ? (this.#heap.word(this.keyAt(0) + Bytecode.positionsLength) & 0xfffff) >> 5 : 0;
  }

  #place(bytecode: Pointer, offset: number): { file: string; line: number; column: number } {
    const heap = this.#heap;
    heap.extent(heap.word(bytecode + Bytecode.positions), heap.word(bytecode + Bytecode.positionsLength), 1);
    const { file, adjust } = splitOrigin(
      readAtom(heap, heap.word(bytecode + Bytecode.filename), MAX_FILE_LENGTH) ?? '',
    );
    return { file, ...adjust(decodePositions(heap, bytecode, offset)[1]) };
  }
}
