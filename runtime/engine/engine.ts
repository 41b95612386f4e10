import { loadChunk } from '#platform/chunks';
import type { Budget } from '../core/budget.ts';
import type { Codec, GuestValue, Wire } from '../core/codecs.ts';
import { asHalt, errorData, Halt } from '../core/errors.ts';
import { Meter } from '../values/prices.ts';
import { Copier, type CopyHost } from './copier.ts';
import type { Debugger, DebuggerServices } from './debugger/index.ts';
import { GUEST_THREW, GuestSlot, Heap, slotOf } from './heap.ts';
import { imageSize, restoreImage, saveImage } from './image.ts';
import type { Slot, WasmExports, WasmImports } from './interface.ts';
import { Interrupts } from './interrupts.ts';
import { Address, Context, type Hook, hookAddress, Runtime, Tag, Text } from './layout.ts';
import { Linker } from './linker.ts';
import { readTrailer, trailerSize, writeTrailer } from './modules.ts';
import { Neighbours } from './neighbours.ts';
import { MAX_BYTES, REUSABLE_BYTES } from './pages.ts';
import { viewBytes, writeNumber, writeString } from './primitives.ts';
import type { Sampler } from './profiler/index.ts';
import { Stack } from './profiler/stack.ts';
import { Reflection } from './reflection.ts';
import { Patterns } from './regexp/patterns.ts';
import { runningCall } from './running-call.ts';
import { Compiler } from './scripts.ts';
import { Tiering } from './tiering.ts';

export { enterInterpreter } from './blank.ts';
export type { Lessons } from './compiler/index.ts';
export type { Debugger } from './debugger/index.ts';
export type { StackFrame } from './frames.ts';
export { HOOKS, type Hook } from './layout.ts';
export { MAX_BYTES } from './pages.ts';

export interface Signature {
  readonly name: string;
  readonly args: readonly Codec[];
  readonly result: Codec;
}

/** Whoever is using an engine. A method that throws a `Halt` ends the guest. */
export interface EngineHost<F extends Signature = Signature> extends CopyHost {
  /** The host function that `newFunction(id)` stands for. */
  lookUp(id: number): F;
  /** `request` is nonzero when the guest asked for the asynchronous form. */
  invoke(callee: F, args: unknown[], request: number): unknown;
  /** Whether to unwind the running script with an exception that it cannot catch, leaving the engine usable. */
  interrupted(): boolean;
  /** Returning makes the allocation fail with an exception in the guest. */
  outOfMemory(size: number): void;
  /** Minutes to add to local time to get UTC. `time` is a local time if `isLocal`. */
  timeZoneOffset(time: number, isLocal: boolean): number;
  now(): number;
}

const AtomType = { string: 1, private: 4 };
/** Room for the holes between live allocations, which the limit does not count. */
const FRAGMENTATION_ALLOWANCE = 1.5;

/** One QuickJS runtime in a wasm instance of its own. */
export class Engine {
  readonly #heap: Heap = new Heap(new Meter((spent) => this.host.checkCopy(spent)), () => this.host.checkTime());
  readonly #copier: Copier = new Copier(this.#heap, this);
  readonly compiler = new Compiler(this.#heap);
  readonly reflection = new Reflection(this.#heap);
  readonly linker = new Linker(this.#heap);
  readonly #patterns = new Patterns(this.#heap, this.linker);
  readonly tiering = new Tiering(
    this.#heap,
    this.linker,
    () => this.host.checkTime(),
    (work) => this.#compiling(work),
  );
  readonly interrupts = new Interrupts(this.#heap);
  readonly neighbours = new Neighbours(this.#heap);
  debugger: Debugger | undefined;
  host!: EngineHost<any>;
  /** There is one only while a profile is being taken. */
  sampler: Sampler | undefined;
  /** What the copy of the latest op's arguments costs the host. */
  argumentPrice = 0;
  #ceiling = MAX_BYTES;

  constructor(module: WebAssembly.Module) {
    const heap = this.#heap;
    const host = {
      memory: heap.memory,
      call: (id, count, args, request) => this.#serve(id, count, args, request),
      checkTime: () => {
        this.sampler?.onRefuel();
        this.host.checkTime();
      },
      compilePattern: (code, wide) => this.#compiling(() => this.#patterns.matcherFor(code, wide !== 0)),
      outOfMemory: (size) => this.host.outOfMemory(size >>> 0),
      timeZoneOffset: (time, isLocal) => this.host.timeZoneOffset(time, isLocal !== 0),
      interrupted: () => {
        if (this.sampler?.onPoll() ?? true) this.tiering.onPoll();
        this.debugger?.onPoll();
        return this.host.interrupted() ? 1 : 0;
      },
      warmUp: (bytecode) => this.tiering.warmUp(bytecode),
      compile: (profile) => this.tiering.compile(profile),
      debug: (event, first, second, third) => this.debugger?.onEvent(event, first, second, third) ?? 0,
      grow: (size) => (heap.grow(size >>> 0, this.#ceiling) ? 1 : 0),
      now: () => this.host.now(),
    } satisfies WasmImports;
    heap.wasm = new WebAssembly.Instance(module, { host, Math: Math as never }).exports as unknown as WasmExports;
  }

  /**
   * Starts an empty runtime. The `keys` take the first free atoms, which bytecode refers to by number: as plain names
   * in the engine that compiles `lib`, and as private symbols in every engine that runs it.
   */
  boot(keys: readonly string[], keyType: keyof typeof AtomType, attachHost: () => void): void {
    const heap = this.#heap;
    heap.isUsed = true;
    heap.wasm.createRuntime();
    attachHost();
    for (const key of keys) {
      const slot = heap.push();
      writeString(heap, slot, key);
      const atom = heap.wasm.newAtom(heap.word(slot) + Text.characters, key.length, AtomType[keyType]);
      heap.setWord(Address.firstStoredAtom, atom + 1);
    }
    heap.setWord(Address.context, heap.wasm.newContext());
    heap.unwind(Address.scratch);
  }

  restore(image: Uint8Array): void {
    const units = readTrailer(image);
    this.linker.restore(units);
    this.#patterns.forget();
    if (!restoreImage(this.#heap, image.subarray(0, -trailerSize(units))))
      throw new Halt('ERR_MINIRT_MEMORY_LIMIT', 'No memory is left for a new guest');
  }

  /** A heap image. `room` gives memory for it, of at least that size. */
  save(room = (size: number): ArrayBufferLike => new ArrayBuffer(size)): Uint8Array {
    const { units } = this.linker;
    const size = imageSize(this.#heap) + trailerSize(units);
    const image = new Uint8Array(room(size), 0, size);
    saveImage(this.#heap, image);
    writeTrailer(image, units);
    return image;
  }

  /** Readies a booted or restored engine for a guest that may use `stackBytes` of the C stack. */
  prepare(stackBytes: number): void {
    const heap = this.#heap;
    const { runtime } = heap;
    this.interrupts.reset();
    // The image may have been saved during a profile.
    heap.setWord(Address.isSampling, 0);
    this.tiering.start();
    heap.meter.rewind(0);
    heap.setWord(runtime + Runtime.stackSize, stackBytes);
    heap.setWord(runtime + Runtime.stackLimit, heap.word(runtime + Runtime.stackTop) - stackBytes);
  }

  /** Or an idle engine would keep all that the host held for its last guest, such as its files. */
  forgetHost(): void {
    this.linker.stop();
    this.host = undefined as never;
  }

  /** The generator would stay at zero for ever, so one bit of the seed is fixed. */
  seedRandom(low: number, high: number): void {
    this.#heap.set(this.#heap.context + Context.randomState, low | 1, high);
  }

  /** Memory never shrinks, so an instance that has grown large is better dropped than reused. */
  get hasGrown(): boolean {
    return this.grownBytes > 0;
  }

  /** Known to the host, so true whatever the guest has done. */
  get grownBytes(): number {
    return this.#heap.grownBytes;
  }

  /** The engine's own count. A damaged heap may give too little. */
  get usedBytes(): number {
    return this.#heap.word(this.#heap.runtime + Runtime.mallocSize) >>> 0;
  }

  get runningCall(): number {
    return runningCall(this.#heap);
  }

  get reservedBytes(): number {
    return imageSize(this.#heap);
  }

  setLimit(bytes: number): void {
    const heap = this.#heap;
    const limit = Math.max(0, Math.min(bytes, MAX_BYTES - Address.heap));
    this.#ceiling = Math.min(MAX_BYTES, Math.max(REUSABLE_BYTES, Address.heap + limit * FRAGMENTATION_ALLOWANCE));
    heap.setWord(heap.runtime + Runtime.mallocLimit, limit);
    const threshold = heap.runtime + Runtime.gcThreshold;
    heap.setWord(threshold, Math.min(heap.word(threshold), (this.usedBytes + limit) / 2));
  }

  openSampler(budget: Budget, isRunning: boolean): Sampler {
    this.sampler ??= new (loadChunk('profiler').Sampler)(this.#heap, new Stack(this.#heap), budget, isRunning, () => {
      this.sampler = undefined;
    });
    return this.sampler;
  }

  collectGarbage(): void {
    this.#heap.wasm.collectGarbage();
  }

  /** Runs promise jobs until none is left. */
  runJobs(): void {
    const heap = this.#heap;
    const jobs = heap.runtime + Runtime.jobs;
    if (heap.word(jobs) === jobs) return;
    const out = heap.push();
    heap.wasm.runJobs(out);
    if (heap.tag(out) === Tag.int) return;
    heap.raise(out);
    throw GUEST_THREW;
  }

  newFunction(id: number): GuestValue {
    const out = this.#heap.push();
    this.#heap.wasm.newHostFunction(out, id);
    return new GuestSlot(this.#heap.checked(out));
  }

  /** An ArrayBuffer of up to `capacity` bytes that `fill` writes in place, which saves a copy. It returns how many. */
  newArrayBuffer(capacity: number, fill: (into: Uint8Array) => number): GuestValue {
    const heap = this.#heap;
    const out = heap.push();
    const data = heap.allocated(heap.wasm.allocate(Math.max(capacity, 1)));
    heap.wasm.newArrayBuffer(out, data, capacity);
    const bytes = viewBytes(heap, heap.checked(out));
    const count = fill(bytes);
    if (count === capacity) return new GuestSlot(out);
    const part = bytes.slice(0, count);
    return this.newArrayBuffer(count, (into) => {
      into.set(part);
      return count;
    });
  }

  /** Returns the function that detaches it. */
  attachDebugger(services: DebuggerServices): () => void {
    const heap = this.#heap;
    const tell = (...args: unknown[]) => {
      try {
        return this.callHook('inspector', args);
      } catch (error) {
        // The program may have left no stack for `lib`, and must go on all the same.
        if (asHalt(error)) throw error;
        return undefined;
      }
    };
    const valueAt = (slot: Slot) => new GuestSlot(slot);
    const attached = new (loadChunk('debugger').Debugger)({ ...services, heap, linker: this.linker, valueAt, tell });
    this.debugger = attached;
    return () => {
      this.debugger = undefined;
      attached.close();
    };
  }

  /** For freshly compiled code with the counters of coverage. */
  hideCounters(code: GuestValue, counts: GuestValue): void {
    loadChunk('debugger').hideCounters(this.#heap, this.compiler.topLevelOf(code), slotOf(counts), this.debugger);
  }

  hook(hook: Hook): GuestValue {
    return new GuestSlot(hookAddress(hook));
  }

  setHook(hook: Hook, callee: GuestValue): void {
    this.#heap.release(hookAddress(hook));
    this.#heap.copy(hookAddress(hook), slotOf(callee));
  }

  /** Runs `use`, then lets go of the guest values it made. A guest exception comes out as a host error. */
  scope<T>(use: () => T): T {
    const heap = this.#heap;
    const { top } = heap;
    const { meter } = heap;
    const { spent } = meter;
    let result: T;
    try {
      result = use();
    } catch (error) {
      if (asHalt(error)) throw error;
      const thrown = error === GUEST_THREW ? this.#takeException() : error;
      heap.unwind(top);
      throw thrown;
    } finally {
      meter.rewind(spent);
    }
    heap.unwind(top);
    return result;
  }

  /** Calls one of `lib`'s hooks with copies of `args`, and returns a copy of its result. */
  callHook(hook: Hook, args: readonly unknown[], wire: Wire = 'data'): unknown {
    return this.scope(() => this.read(this.call(this.hook(hook), args, wire), wire));
  }

  call(callee: GuestValue, args: readonly unknown[], wire: Wire = 'data'): GuestValue {
    const heap = this.#heap;
    const first = heap.top;
    for (const arg of args) this.#copier.push(arg, wire);
    return new GuestSlot(heap.call(slotOf(callee), first));
  }

  read(value: GuestValue, wire: Wire = 'data'): unknown {
    return this.#copier.read(slotOf(value), wire);
  }

  /** The pending guest exception as a host error. `lib` catches what scripts throw, so this is for its own faults. */
  #takeException(): Error {
    const heap = this.#heap;
    const exception = heap.push();
    heap.move(exception, heap.runtime + Runtime.exception);
    const describe = this.compiler.evaluate(this.compiler.compile('(e) => `${e?.stack ?? e}`', { filename: 'minirt' }));
    return new Error(String(this.read(this.call(describe, [new GuestSlot(exception)]))));
  }

  #compiling<T>(work: () => T): T {
    return this.sampler === undefined ? work() : this.sampler.whileCompiling(work);
  }

  #serve(id: number, count: number, first: Slot, request: number): void {
    const heap = this.#heap;
    const copier = this.#copier;
    const { spent } = heap.meter;
    const out = heap.push();
    const { sampler } = this;
    try {
      const callee = this.host.lookUp(id);
      sampler?.enter(callee.name);
      const args = copier.readArguments(callee.args, count, first, request === 0);
      this.argumentPrice = heap.meter.spent - spent;
      const result = this.host.invoke(callee, args, request);
      if (typeof result === 'number') writeNumber(heap, out, result);
      else if (result !== undefined) heap.pop(out, copier.push(result, callee.result.wire));
    } catch (error) {
      if (asHalt(error)) throw error;
      if (error !== GUEST_THREW) this.#raise(error);
      heap.set(out, 0, Tag.exception);
    }
    sampler?.leave();
    heap.meter.rewind(spent);
    heap.move(Address.result, out);
    heap.unwind(out);
  }

  #raise(error: unknown): void {
    try {
      this.#heap.raise(slotOf(this.call(this.hook('makeError'), [errorData(error)])));
    } catch (failure) {
      // The guest had no stack left to make the error, and now throws that instead.
      if (failure !== GUEST_THREW) throw failure;
    }
  }
}
