import { NO_REFERENCES, type References } from '../core/clone.ts';
import type { Codec, GuestValue, Wire } from '../core/codecs.ts';
import { asHalt, errorData, Halt } from '../core/errors.ts';
import { GUEST_THREW, GuestSlot, Heap, MAX_BYTES, slotOf } from './heap.ts';
import { imageSize, restoreImage, saveImage } from './image.ts';
import type { Slot, WasmExports, WasmImports } from './interface.ts';
import { Interrupts } from './interrupts.ts';
import { Address, Context, type Hook, hookAddress, Runtime, Tag, Text, VALUE_SIZE } from './layout.ts';
import { Linker } from './linker.ts';
import { readTrailer, trailerSize, writeTrailer } from './modules.ts';
import { viewBytes, writeString } from './primitives.ts';
import { type CopyMeter, Reader, readPrimitive } from './reader.ts';
import { Reflection } from './reflection.ts';
import { Compiler } from './scripts.ts';
import { Writer, writePrimitive } from './writer.ts';

export { enterInterpreter } from './blank.ts';
export { HOOKS, type Hook } from './layout.ts';

export interface Signature {
  readonly args: readonly Codec[];
  readonly result: Codec;
}

/** Whoever is using an engine. A method that throws a `Halt` ends the guest. */
export interface EngineHost<F extends Signature = Signature> extends CopyMeter {
  readonly references: References;
  /** The host function that `newFunction(id)` stands for. */
  lookUp(id: number): F;
  /** `request` is nonzero when the guest asked for the asynchronous form. */
  invoke(callee: F, args: unknown[], request: number): unknown;
  checkTime(): void;
  /** Whether to unwind the running script with an exception that it cannot catch, leaving the engine usable. */
  interrupted(): boolean;
  /** Returning makes the allocation fail with an exception in the guest. */
  outOfMemory(size: number): void;
  /** Minutes to add to local time to get UTC. `time` is a local time if `isLocal`. */
  timeZoneOffset(time: number, isLocal: boolean): number;
  now(): number;
}

const NEEDS_READER = Symbol('needs a reader');
const AtomType = { string: 1, private: 4 };
/** Room for the holes between live allocations, which the limit does not count. */
const FRAGMENTATION_ALLOWANCE = 1.5;

/** One QuickJS runtime in a wasm instance of its own. */
export class Engine {
  readonly #heap = new Heap();
  readonly compiler = new Compiler(this.#heap);
  readonly reflection = new Reflection(this.#heap);
  readonly linker = new Linker(this.#heap);
  readonly interrupts = new Interrupts(this.#heap);
  host!: EngineHost<any>;
  #ceiling = MAX_BYTES;

  constructor(module: WebAssembly.Module) {
    const heap = this.#heap;
    const host = {
      memory: heap.memory,
      call: (id, count, args, request) => this.#serve(id, count, args, request),
      checkTime: () => this.host.checkTime(),
      outOfMemory: (size) => this.host.outOfMemory(size >>> 0),
      timeZoneOffset: (time, isLocal) => this.host.timeZoneOffset(time, isLocal !== 0),
      interrupted: () => (this.host.interrupted() ? 1 : 0),
      grow: (size) => (heap.grow(size >>> 0, this.#ceiling) ? 1 : 0),
      now: () => this.host.now(),
    } satisfies WasmImports;
    heap.wasm = new WebAssembly.Instance(module, { host }).exports as unknown as WasmExports;
  }

  /**
   * Starts an empty runtime. The `keys` take the first free atoms, which bytecode refers to by number: as plain names
   * in the engine that compiles `lib`, and as private symbols in every engine that runs it.
   */
  boot(keys: readonly string[], keyType: keyof typeof AtomType, attachHost: () => void): void {
    const heap = this.#heap;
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
    if (!restoreImage(this.#heap, image.subarray(0, -trailerSize(units))))
      throw new Halt('ERR_MINIRT_MEMORY_LIMIT', 'No memory is left for a new guest');
  }

  /** A heap image. A `shared` one can be read by other threads without a copy. */
  save(shared = false): Uint8Array {
    const { units } = this.linker;
    const size = imageSize(this.#heap) + trailerSize(units);
    const image = new Uint8Array(shared ? new SharedArrayBuffer(size) : new ArrayBuffer(size));
    saveImage(this.#heap, image);
    writeTrailer(image, units);
    return image;
  }

  /** Readies a booted or restored engine for a guest that may use `stackBytes` of the C stack. */
  prepare(stackBytes: number): void {
    const heap = this.#heap;
    const { runtime } = heap;
    this.interrupts.reset();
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

  /** Memory never shrinks, so an instance that has grown is better dropped than reused. */
  get hasGrown(): boolean {
    return this.#heap.hasGrown;
  }

  get usedBytes(): number {
    return this.#heap.word(this.#heap.runtime + Runtime.mallocSize);
  }

  get reservedBytes(): number {
    return imageSize(this.#heap);
  }

  setLimit(bytes: number): void {
    const heap = this.#heap;
    const limit = Math.max(0, Math.min(bytes, MAX_BYTES - Address.heap));
    this.#ceiling = Math.min(MAX_BYTES, Address.heap + limit * FRAGMENTATION_ALLOWANCE);
    heap.setWord(heap.runtime + Runtime.mallocLimit, limit);
    const threshold = heap.runtime + Runtime.gcThreshold;
    heap.setWord(threshold, Math.min(heap.word(threshold), (this.usedBytes + limit) / 2));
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
    let result: T;
    try {
      result = use();
    } catch (error) {
      if (asHalt(error)) throw error;
      const thrown = error === GUEST_THREW ? this.#takeException() : error;
      heap.unwind(top);
      throw thrown;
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
    for (const arg of args) this.#write(heap.push(), arg, wire);
    return new GuestSlot(heap.call(slotOf(callee), first));
  }

  read(value: GuestValue, wire: Wire = 'data'): unknown {
    return this.#read(slotOf(value), wire);
  }

  #referencesFor(wire: Wire): References {
    return wire === 'value' ? this.host.references : NO_REFERENCES;
  }

  #read(slot: Slot, wire: Wire): unknown {
    const primitive = readPrimitive(this.#heap, slot, NEEDS_READER);
    if (primitive !== NEEDS_READER) return primitive;
    const reader = new Reader(this.#heap, this.#referencesFor(wire), this.host, wire === 'value');
    try {
      return reader.read(slot);
    } finally {
      reader.finish();
    }
  }

  /** One reader serves them all, so that an object passed twice arrives as one object. */
  #readRest(first: Slot, count: number): unknown[] {
    const values: unknown[] = [];
    let reader: Reader | undefined;
    try {
      for (let slot = first; values.length < count; slot += VALUE_SIZE) {
        if (this.#heap.isCounted(slot)) reader ??= new Reader(this.#heap, this.host.references, this.host, true);
        values.push(reader === undefined ? readPrimitive(this.#heap, slot, undefined) : reader.read(slot));
      }
    } finally {
      reader?.finish();
    }
    return values;
  }

  #write(slot: Slot, value: unknown, wire: Wire): void {
    if (writePrimitive(this.#heap, slot, value)) return;
    new Writer(this.#heap, this.#referencesFor(wire), wire !== 'value').write(slot, value);
  }

  /** The pending guest exception as a host error. `lib` catches what scripts throw, so this is for its own faults. */
  #takeException(): Error {
    const heap = this.#heap;
    const exception = heap.push();
    heap.move(exception, heap.runtime + Runtime.exception);
    const describe = this.compiler.evaluate(this.compiler.compile('(e) => `${e?.stack ?? e}`', { filename: 'minirt' }));
    return new Error(String(this.read(this.call(describe, [new GuestSlot(exception)]))));
  }

  #readArguments(codecs: readonly Codec[], count: number, first: Slot, lend: boolean): unknown[] {
    const heap = this.#heap;
    const args = new Array<unknown>(codecs.length);
    let views = 0;
    for (let index = 0; index < codecs.length; index++) {
      const codec = codecs[index] as Codec;
      const slot = index < count ? first + index * VALUE_SIZE : heap.push();
      if (codec.wire === 'guest') args[index] = new GuestSlot(slot);
      else if (codec.wire === 'rest') args[index] = this.#readRest(slot, count - index);
      else if (codec.wire === 'view' && heap.isBytes(slot)) views |= 1 << index;
      else args[index] = codec.parse(this.#read(slot, codec.wire));
    }
    // Views come last, because reading another argument can run guest code that moves or frees their memory.
    for (let index = 0; views !== 0; index++, views >>= 1) {
      if ((views & 1) === 0) continue;
      const view = viewBytes(heap, first + index * VALUE_SIZE);
      args[index] = lend ? view : view.slice();
    }
    return args;
  }

  #serve(id: number, count: number, first: Slot, request: number): void {
    const heap = this.#heap;
    const out = heap.push();
    try {
      const callee = this.host.lookUp(id);
      const args = this.#readArguments(callee.args, count, first, request === 0);
      this.#write(out, this.host.invoke(callee, args, request), callee.result.wire);
    } catch (error) {
      if (asHalt(error)) throw error;
      if (error !== GUEST_THREW) this.#raise(error);
      heap.set(out, 0, Tag.exception);
    }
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
