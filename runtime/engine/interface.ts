/** The interface of the derived module, which `tools/engine/interface.ts` defines. */

/** The address of an 8-byte value. */
export type Slot = number;
export type Pointer = number;
export type Atom = number;

export interface WasmImports {
  memory: WebAssembly.Memory;
  /** `request` is the call's `this` if that is an integer, and otherwise 0. */
  call(id: number, count: number, args: Slot, request: number): void;
  checkTime(): void;
  compilePattern(code: Pointer, wide: number): Pointer;
  outOfMemory(size: number): void;
  timeZoneOffset(time: number, isLocal: number): number;
  interrupted(): number;
  /** A function has been called often enough to take notes on. */
  warmUp(bytecode: Pointer): void;
  /** The interpreter has run enough of it. */
  compile(profile: Pointer): void;
  /** One of `DebugEvent`. For a trap it returns where to go on, or 0 if the opcode is no trap. */
  debug(event: number, first: number, second: number, third: number): Pointer;
  grow(size: number): number;
  now(): number;
}

export interface WasmExports {
  /** What a C function pointer is an index into. */
  table: WebAssembly.Table;
  /** How much fuel a pattern burns before it is compiled. At 0 every pattern is interpreted. */
  patternHeat: WebAssembly.Global;
  /** What is left of the count of calls and jumps, and of that of the loops of built-ins, before the host is polled. */
  pollCountdown: WebAssembly.Global;
  fuel: WebAssembly.Global;

  /** Where in the table the helpers of compiled code start. */
  firstHelper(): number;
  newCharacter(latin1: number): Pointer;

  createRuntime(): void;
  resetStack(): void;
  newContext(): Pointer;
  releaseContext(realm: Pointer): void;
  collectGarbage(): void;
  runJobs(out: Slot): void;

  allocate(size: number): Pointer;
  allocateString(length: number, wide: number): Pointer;
  release(slot: Slot): void;
  newAtom(text: Pointer, length: number, type: number): Atom;
  toAtom(slot: Slot): Atom;
  releaseAtom(atom: Atom): void;
  flatten(out: Slot, rope: Slot): void;
  toUtf8(slot: Slot, length: Pointer): Pointer;
  releaseUtf8(text: Pointer): void;

  newObject(out: Slot): void;
  /** Takes over one reference to `shape`, and leaves the properties uninitialised. */
  newObjectWithShape(out: Slot, shape: Pointer): void;
  newArray(out: Slot): void;
  /** Takes over `data`. */
  newArrayBuffer(out: Slot, data: Pointer, length: number): void;
  newHostFunction(out: Slot, id: number): void;
  get(out: Slot, object: Slot, atom: Atom): void;
  /** Takes over the value in `slot`. */
  define(object: Slot, atom: Atom, slot: Slot): number;
  call(out: Slot, callee: Slot, count: number, args: Slot): void;

  compile(out: Slot, realm: Pointer, text: Pointer, length: number, name: Pointer, flags: number): void;
  /** Takes over `code`. */
  evaluate(out: Slot, realm: Pointer, code: Slot, global: Slot): void;
  writeBytecode(out: Slot, code: Slot): void;
  readBytecode(out: Slot, buffer: Slot): void;
  moduleNamespace(out: Slot, module: Pointer): void;
}
