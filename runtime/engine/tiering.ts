/** Decides when the compiler hears of a function. Until a guest has run for a while, the compiler is not even loaded. */
import { loadChunk } from '#platform/chunks';
import type { Lessons, Workshop } from './compiler/index.ts';
import { Root } from './compiler/records.ts';
import { hasBytecode } from './frames.ts';
import type { Heap } from './heap.ts';
import type { Pointer } from './interface.ts';
import { Address, Bytecode, Frame, JSObject, Runtime } from './layout.ts';
import type { Linker } from './linker.ts';

/** A poll comes every 10,000 calls and jumps, so this is some 10 ms of computing. */
const POLLS_BEFORE_WARMING = 40;
const CALLS_TO_WARM = 200;
/** A function that a poll finds running has a loop, or is long. */
const CALLS_PER_POLL = 100;

export class Tiering implements Workshop {
  readonly heap: Heap;
  readonly linker: Linker;
  readonly checkTime: () => void;
  /** Whether the next guest takes notes on every function that it calls. */
  isScout = false;
  #polls = 0;
  #hasNotes = false;

  constructor(heap: Heap, linker: Linker, checkTime: () => void) {
    this.heap = heap;
    this.linker = linker;
    this.checkTime = checkTime;
  }

  /** For a new guest, after the linker has been told of it. */
  start(): void {
    const { heap, linker } = this;
    this.#polls = 0;
    this.#hasNotes = false;
    heap.setWord(Root.warmAfter, Number(this.isScout || linker.mode === 'eager' || linker.mode === 'failing'));
    this.isScout = false;
  }

  onPoll(): void {
    const { heap } = this;
    if (this.linker.mode !== 'on' || ++this.#polls < POLLS_BEFORE_WARMING) return;
    if (heap.word(Root.warmAfter) === 0) heap.setWord(Root.warmAfter, CALLS_TO_WARM);
    const frame = heap.word(heap.runtime + Runtime.frame);
    const callee = heap.word(frame + Frame.function);
    if (frame === 0 || !hasBytecode(heap, callee)) return;
    const bytecode = heap.word(callee + JSObject.payload);
    const calls = (heap.bytes[bytecode + Bytecode.calls] as number) + CALLS_PER_POLL;
    if (heap.bytes[bytecode + Bytecode.wasWarm] !== 0) return;
    if (calls >= CALLS_TO_WARM) this.warmUp(bytecode);
    else heap.bytes[bytecode + Bytecode.calls] = calls;
  }

  warmUp(bytecode: Pointer): void {
    this.#hasNotes = true;
    if (this.linker.mode === 'off') this.heap.bytes[bytecode + Bytecode.wasWarm] = 1;
    else loadChunk('compiler').warmUp(this, bytecode);
    this.checkTime();
  }

  compile(profile: Pointer): void {
    this.#hasNotes = true;
    loadChunk('compiler').compileDue(this, profile);
    this.checkTime();
  }

  /** Adds the notes of the guest that has just ended to those on its snapshot. Returns whether any is new. */
  learn(lessons: Lessons, snapshotBytes: number): boolean {
    return this.#hasNotes && loadChunk('compiler').learn(this.heap, lessons, Address.heap + snapshotBytes);
  }

  teach(lessons: Lessons): void {
    loadChunk('compiler').teach(this, lessons);
  }

  allocate(size: number): Pointer {
    const start = this.linker.hasRoom(size) ? this.heap.wasm.allocate(size) : 0;
    if (start !== 0) this.heap.bytes.fill(0, start, start + size);
    return start;
  }
}
