/**
 * Links the modules that compilers write at run time into one engine. Their functions get places in the engine's table,
 * so guest memory refers to them by C function pointers, and an image carries the modules so that those stay true.
 *
 * A module imports from "engine": `memory`, any export of the engine by name, any function in its table by number, and
 * `code`, a table of the linked functions alone. It keeps no state of its own, since the next guest may inherit it.
 */
import type { Budget } from '../core/budget.ts';
import { MB } from '../core/limits.ts';
import type { Heap } from './heap.ts';
import type { Pointer } from './interface.ts';
import { type CompiledModule, compiledModule } from './modules.ts';

/** The last two are for tests: compile whatever runs, and also leave compiled code at every other guard. */
export type Compilation = 'off' | 'on' | 'eager' | 'failing';

/** The engine keeps a pointer to compiled code in 16 bits. */
const MAX_POINTER = 0xffff;
const MAX_UNITS = 2000;
const MAX_CODE_BYTES = 256 * MB;
/** Compiled code may take this much of a guest's memory limit, and never the last half of what is free. */
const SHARE_OF_LIMIT = 1 / 4;
/** The host's tables keep every instance that imported them, so one that has outlived this many is replaced. */
const MAX_STALE_UNITS = 16;

/** The interpreter burns this much in about the time that it takes to compile a pattern. */
const PATTERN_HEAT: Record<Compilation, number> = { off: 0, on: 200_000, eager: 1, failing: 1 };

/** Roughly what the host holds for a module: its bytes, two compilations of them, and an instance. */
const costOf = (size: number): number => size * 6 + 16_384;

export class Linker {
  mode: Compilation = 'off';
  readonly #heap: Heap;
  #budget: Budget | undefined;
  #linked: { unit: CompiledModule; first: Pointer }[] = [];
  #code: WebAssembly.Table | undefined;
  /** The first free place in the table, or 0 before anything was linked. */
  #next = 0;
  #cost = 0;
  #staleUnits = 0;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  get units(): CompiledModule[] {
    return this.#linked.map(({ unit }) => unit);
  }

  /** Serves a new guest, which pays for the code that came with its image. */
  start(flags: Record<string, unknown>, budget: Budget): void {
    this.mode = flags.jitless ? 'off' : ((flags['jit-stress'] as Compilation | undefined) ?? 'on');
    this.#budget = budget;
    this.#heap.wasm.patternHeat.value = PATTERN_HEAT[this.mode];
    if (this.#cost > 0) budget.refund(-Math.min(this.#cost, budget.limits.memoryMb * MB * SHARE_OF_LIMIT));
  }

  stop(): void {
    this.mode = 'off';
    this.#budget = undefined;
  }

  /** Ask before compiling: whether a module of about `size` bytes could be linked. */
  hasRoom(size: number): boolean {
    const budget = this.#budget;
    if (this.mode === 'off' || budget === undefined || this.#linked.length >= MAX_UNITS) return false;
    const allowance = Math.min(MAX_CODE_BYTES, budget.limits.memoryMb * MB * SHARE_OF_LIMIT);
    return this.#cost + costOf(size) <= allowance && costOf(size) <= budget.availableBytes / 2;
  }

  /**
   * Gives the module's exports, which are all functions, consecutive places and returns the first. The result is 0 if
   * there is no room, or if the host forbids compiling.
   */
  link(bytes: Uint8Array<ArrayBuffer>): Pointer {
    if (!this.hasRoom(bytes.length)) return 0;
    let first: Pointer;
    try {
      first = this.#place(compiledModule(bytes));
    } catch (error) {
      // A refusal looks like a faulty module, which tests must not miss.
      if (this.mode !== 'on') throw error;
      this.mode = 'off';
      return 0;
    }
    if (first !== 0) this.#budget?.charge(costOf(bytes.length));
    return first;
  }

  /** Leaves just these linked. Those that the last guest had too are kept, which makes a start from a snapshot quick. */
  restore(units: readonly CompiledModule[]): void {
    let kept = 0;
    while (kept < units.length && this.#linked[kept]?.unit === units[kept]) kept++;
    this.#staleUnits += this.#linked.length - kept;
    if (this.#staleUnits > MAX_STALE_UNITS) kept = 0;
    const [firstDropped] = this.#linked.splice(kept);
    if (firstDropped !== undefined) {
      if (kept === 0) [this.#code, this.#staleUnits] = [undefined, 0];
      while (this.#next > firstDropped.first) this.#set(--this.#next, null);
      this.#cost = this.#linked.reduce((sum, { unit }) => sum + costOf(unit.bytes.length), 0);
    }
    for (const unit of units.slice(kept)) this.#place(unit);
  }

  #set(place: Pointer, callee: unknown): void {
    this.#heap.wasm.table.set(place, callee);
    this.#code?.set(place, callee);
  }

  #place(unit: CompiledModule): Pointer {
    const { wasm, memory } = this.#heap;
    const first = this.#next || wasm.table.length;
    const end = first + unit.exports.length;
    if (end > MAX_POINTER) return 0;
    this.#code ??= new WebAssembly.Table({ element: 'anyfunc', initial: first });
    // Growing a table is slow in proportion to the instances that import it.
    for (const table of [wasm.table, this.#code]) if (table.length < end) table.grow((end >> 1) + end - table.length);
    const engine: Record<string, unknown> = Object.assign(Object.create(null), wasm, { memory, code: this.#code });
    for (const name of unit.imports) engine[name] ??= wasm.table.get(Number(name));
    const { exports } = new WebAssembly.Instance(unit.module, { engine } as WebAssembly.Imports);
    for (const [index, name] of unit.exports.entries()) this.#set(first + index, exports[name]);
    this.#linked.push({ unit, first });
    this.#next = end;
    this.#cost += costOf(unit.bytes.length);
    return first;
  }
}
