/** Decides when the compiler hears of a function. Until a guest has run for a while, the compiler is not even loaded. */
import { loadChunk } from '#platform/chunks';
import type { Lessons, Workshop } from './compiler/index.ts';
import { Profile, Root } from './compiler/records.ts';
import { hasBytecode } from './frames.ts';
import type { Heap } from './heap.ts';
import type { Pointer } from './interface.ts';
import { Address, Bytecode, Frame, JSObject, Runtime } from './layout.ts';
import type { Linker } from './linker.ts';

/** Time is counted in polls, which come every 10,000 calls and jumps: about every quarter of a millisecond. */
const POLLS_BEFORE_WARMING = 60;
const CALLS_TO_WARM = 200;
/** A function that a poll finds running has a loop, or is long. */
const CALLS_PER_POLL = 100;
const DEBT_FOR_RUNNING = 150;
/** A function is taken on for each so many polls, and more for a long one, so that compiling is a small share of a run. */
const POLLS_PER_FUNCTION = 4;
const BYTES_PER_POLL = 48;
/** The compiler is itself slow until the host has optimised it. */
const [COLDNESS, FUNCTIONS_WHILE_COLD] = [2, 70];
const MOST_SAVED_POLLS = 4000;
/** A module costs as much as a few functions, so those that are due wait for company: the longer, the more modules there are. */
const [SHORTEST_WAIT, LONGEST_WAIT] = [4, 60];

export class Tiering implements Workshop {
  readonly heap: Heap;
  readonly linker: Linker;
  readonly checkTime: () => void;
  readonly plans: Workshop['plans'] = new Map();
  /** Whether the next guest takes notes on every function that it calls. */
  isScout = false;
  /** Runs work that a CPU profile is to show as the compiler's. */
  readonly #compiling: (work: () => void) => void;
  #polls = 0;
  /** The poll up to which time has been spent on taking functions on. */
  #spent = 0;
  /** The poll at which to compile the functions that are due. */
  #dueAt = Infinity;
  #taken = 0;
  #wait = SHORTEST_WAIT;
  #hasNotes = false;

  constructor(heap: Heap, linker: Linker, checkTime: () => void, compiling: (work: () => void) => void) {
    this.heap = heap;
    this.linker = linker;
    this.checkTime = checkTime;
    this.#compiling = compiling;
  }

  /** For a new guest, after the linker has been told of it. */
  start(): void {
    const { heap, linker } = this;
    this.#polls = 0;
    this.#spent = 0;
    this.#taken = 0;
    this.plans.clear();
    this.#dueAt = Infinity;
    this.#wait = SHORTEST_WAIT;
    this.#hasNotes = false;
    heap.setWord(Root.warmAfter, Number(this.isScout || linker.mode === 'eager' || linker.mode === 'failing'));
    this.isScout = false;
  }

  onPoll(): void {
    const { heap } = this;
    if (this.linker.mode !== 'on') return;
    if (++this.#polls >= this.#dueAt) this.#compiling(() => this.#compileDue());
    if (this.#polls < POLLS_BEFORE_WARMING) return;
    if (heap.word(Root.warmAfter) === 0) heap.setWord(Root.warmAfter, CALLS_TO_WARM);
    const frame = heap.word(heap.runtime + Runtime.frame);
    const callee = heap.word(frame + Frame.function);
    if (frame === 0 || !hasBytecode(heap, callee)) return;
    const bytecode = heap.word(callee + JSObject.payload);
    if (heap.bytes[bytecode + Bytecode.wasWarm] !== 0) return void this.#countTowardsRetry(bytecode);
    const calls = (heap.bytes[bytecode + Bytecode.calls] as number) + CALLS_PER_POLL;
    if (calls < CALLS_TO_WARM) heap.bytes[bytecode + Bytecode.calls] = calls;
    else this.warmUp(bytecode, DEBT_FOR_RUNNING);
  }

  /** Only a function that keeps being found running is worth compiling again for the callees that it could take in. */
  #countTowardsRetry(bytecode: Pointer): void {
    const { heap } = this;
    const number = heap.word(bytecode + Bytecode.profile) >>> 16;
    const profile = number === 0 ? 0 : heap.word(heap.word(Root.profiles) + number * 4);
    const polls = profile > 0 ? heap.word(profile + Profile.pollsToRetry) : 0;
    if (!(polls > 0)) return;
    heap.setWord(profile + Profile.pollsToRetry, polls - 1);
    if (polls > 1) return;
    heap.setWord(profile + Profile.checksum, 0);
    heap.setWord(profile + Profile.patience, -1);
    this.compile(profile);
  }

  /** A function that is turned away starts counting again, so the hottest are the likeliest to be taken next. */
  warmUp(bytecode: Pointer, allowedDebt = 0): void {
    const { heap } = this;
    if (this.linker.mode === 'off') heap.bytes[bytecode + Bytecode.wasWarm] = 1;
    else if (this.#spent > this.#polls + allowedDebt && heap.word(Root.warmAfter) !== 1)
      heap.bytes[bytecode + Bytecode.calls] = 0;
    else {
      const coldness = 1 + COLDNESS * Math.max(0, 1 - this.#taken++ / FUNCTIONS_WHILE_COLD);
      const cost = POLLS_PER_FUNCTION + (heap.word(bytecode + Bytecode.codeLength) & 0xffff) / BYTES_PER_POLL;
      this.#spent = Math.max(this.#spent, this.#polls - MOST_SAVED_POLLS) + cost * coldness;
      this.#hasNotes = true;
      this.#compiling(() => loadChunk('compiler').warmUp(this, bytecode));
      this.checkTime();
    }
  }

  /** The interpreter takes no notes on a function while it waits. */
  compile(profile: Pointer): void {
    this.#hasNotes = true;
    this.heap.setWord(profile + Profile.isSettled, 1);
    this.#dueAt = Math.min(this.#dueAt, this.#polls + this.#wait);
    if (this.linker.mode !== 'on') this.#compiling(() => this.#compileDue(profile));
  }

  #compileDue(only?: Pointer): void {
    const compiler = loadChunk('compiler');
    const modules = this.linker.units.length;
    if (only !== undefined) compiler.compileTogether(this, [only]);
    this.#dueAt = only === undefined && compiler.compileDue(this) ? this.#polls + 1 : Infinity;
    if (this.linker.units.length > modules) this.#wait = Math.min(this.#wait + 2, LONGEST_WAIT);
    this.checkTime();
  }

  /** Adds the notes of the guest that has just ended to those on its snapshot. Returns whether any is new. */
  learn(lessons: Lessons, snapshotBytes: number): boolean {
    return this.#hasNotes && loadChunk('compiler').learn(this.heap, lessons, Address.heap + snapshotBytes);
  }

  teach(lessons: Lessons): Generator<void> {
    return loadChunk('compiler').teach(this, lessons);
  }

  allocate(size: number): Pointer {
    const start = this.linker.hasRoom(size) ? this.heap.wasm.allocate(size) : 0;
    if (start !== 0) this.heap.bytes.fill(0, start, start + size);
    return start;
  }
}
