/** Compiling, evaluating and storing code, and the records of ES modules. */

import type { CodeUnits } from '../code/compile-cache.ts';
import type { GuestValue } from '../core/codecs.ts';
import { codedError } from '../core/errors.ts';
import { keepPrivate, loosen, redeclare, variablesOfModule } from './declarations.ts';
import { giveTopLevelText, readWithSource, topLevelOf, writeWithoutSource } from './function-text.ts';
import { GuestSlot, type Heap, slotOf } from './heap.ts';
import type { Atom, Pointer, Slot } from './interface.ts';
import {
  ClassId,
  Context,
  Export,
  Import,
  Module,
  ModuleRequest,
  Runtime,
  SNIPPET_FLAG,
  StarExport,
  Tag,
  Text,
} from './layout.ts';
import { joinOrigin } from './positions.ts';
import { readAtom, viewBytes, writeArrayBuffer, writeString } from './primitives.ts';
import { isReadingVariable, Outer, outerAt, undeclareGlobals, withOwnJobs } from './realms.ts';
import { type StalledAwait, takeStalledAwaits } from './stalled.ts';

export interface CompileOptions {
  filename: string;
  /**
   * An `async` script may use `await` and yields a promise of `{ value }`. A `function` is a script that must be one
   * function expression and nothing else, so that text put inside it cannot close it early.
   */
  kind?: 'script' | 'async' | 'function' | 'module';
  /** For a script or a module. Its top level may `return`, and it yields that value or its last, with no wrapper. */
  isSnippet?: boolean;
  lineOffset?: number;
  columnOffset?: number;
  /** Rides along in the engine's name for the code, which `import()` reports and stacks leave out. */
  tag?: string;
  /** Leaves the text out of the functions, which then take much less memory. */
  dropSource?: boolean;
  /** Keeps the text of the top level as well, from which stacks get their columns and `assert` its messages. */
  keepsTopLevel?: boolean;
}

export interface Request {
  specifier: string;
  attributes: GuestValue;
  /** The exports that are imported by name. */
  names: string[];
  /** Whether the namespace is imported, or everything exported again. */
  usesAll: boolean;
}

/** Its place in its realm's list of modules. */

const COMPILE_ONLY = 1 << 5;
const KIND_FLAGS = { script: 0, function: 0, module: 1, async: 1 << 7 };
/** Where a script keeps the length of its code, and that length if all it does is yield a function. */
const OnlyFunction = { lengthField: 24, length: 4 } as const;
const MODULE_STATUSES = ['unlinked', 'linking', 'linked', 'evaluating', 'evaluating-async', 'evaluated'] as const;

const wrongKind = (expected: string): Error => codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `Expected ${expected}`);

export class Compiler {
  readonly #heap: Heap;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** A new set of built-in objects. Returns its global object. The words seed its `Math.random`. */
  newRealm(low: number, high: number): GuestValue {
    const heap = this.#heap;
    const realm = heap.allocated(heap.wasm.newContext());
    // Left alone, the engine would seed Math.random from the clock.
    heap.set(realm + Context.randomState, low | 1, high);
    const global = heap.pushCopy(realm + Context.global);
    heap.wasm.releaseContext(realm);
    return new GuestSlot(global);
  }

  /** `realm` is any built-in function of the realm to compile for; anything else means the main one. */
  compile(source: GuestValue | string, options: CompileOptions, realm?: GuestValue): GuestValue {
    const heap = this.#heap;
    const { wasm } = heap;
    const name = this.#pushText(
      joinOrigin(options.filename, options.lineOffset ?? 0, options.columnOffset ?? 0, options.tag),
    );
    const text = this.#pushText(source);
    const out = heap.push();
    const nameUtf8 = heap.allocated(wasm.toUtf8(name, 0));
    const textUtf8 = heap.allocated(wasm.toUtf8(text, out));
    const stripFlags = heap.runtime + Runtime.stripFlags;
    heap.bytes[stripFlags] = options.dropSource ? 1 : 0;
    const flags = COMPILE_ONLY | KIND_FLAGS[options.kind ?? 'script'] | (options.isSnippet ? SNIPPET_FLAG : 0);
    const length = heap.word(out);
    wasm.compile(out, this.#realmOf(realm), textUtf8, length, nameUtf8, flags);
    heap.bytes[stripFlags] = 0;
    const hasText = options.keepsTopLevel && options.kind !== 'function' && heap.tag(out) !== Tag.exception;
    if (hasText) giveTopLevelText(heap, out, textUtf8, length);
    wasm.releaseUtf8(textUtf8);
    wasm.releaseUtf8(nameUtf8);
    const code = heap.word(heap.checked(out));
    if (options.kind === 'function' && heap.word(code + OnlyFunction.lengthField) !== OnlyFunction.length)
      throw new SyntaxError("Unexpected token '}'");
    return new GuestSlot(out);
  }

  /** A window on the code units of a string. It is valid until the engine next runs. */
  viewText(text: GuestValue): CodeUnits {
    const heap = this.#heap;
    const flat = heap.push();
    heap.wasm.flatten(flat, slotOf(text));
    const string = heap.word(heap.checked(flat));
    const header = heap.word(string + Text.length);
    const start = string + Text.characters;
    return {
      bytes: heap.bytes.subarray(start, start + (header & 0x7fffffff) * (header < 0 ? 2 : 1)),
      isWide: header < 0,
    };
  }

  /** Runs a script for its value, or links and runs a module for a promise. Code can be evaluated many times. */
  evaluate(code: GuestValue, realm?: GuestValue, receiver?: GuestValue): GuestValue {
    const heap = this.#heap;
    const context = this.#realmOf(realm);
    const out = heap.pushCopy(this.#code(code));
    heap.guestCalls++;
    const hasReceiver = receiver !== undefined && heap.tag(slotOf(receiver)) === Tag.object;
    heap.wasm.evaluate(out, context, out, hasReceiver ? slotOf(receiver) : context + Context.global);
    return new GuestSlot(heap.checked(out));
  }

  topLevelOf(code: GuestValue): Pointer {
    return topLevelOf(this.#heap, this.#code(code));
  }

  undeclareGlobals(script: GuestValue): { variables: string[]; functions: string[] } {
    return undeclareGlobals(this.#heap, script);
  }

  /** See `declarations.ts`. `finished` is what this gave for earlier code that has ended since. */
  redeclare(code: GuestValue, finished: Atom[], inUse: Atom[]): Atom[] {
    loosen(this.#heap, finished);
    return redeclare(this.#heap, this.#unstarted(code), new Set(inUse));
  }

  keepPrivate(script: GuestValue): void {
    keepPrivate(this.#heap, this.#unstarted(script));
  }

  /** What a module imports by name, and under which name of its own. */
  moduleImports(module: GuestValue): { request: number; name: string; local: string }[] {
    const heap = this.#heap;
    const bytecode = this.#unstarted(module);
    const nameAt = (field: Pointer) => readAtom(heap, heap.word(field)) ?? '';
    return this.#entries(module, Import.list, Import.size)
      .filter((entry) => heap.word(entry + Import.isNamespace) === 0)
      .map((entry) => ({
        request: heap.word(entry + Import.request),
        name: nameAt(entry + Import.name),
        local: nameAt(outerAt(heap, bytecode, heap.word(entry + Import.variable)) + Outer.name),
      }));
  }

  moduleVariables(module: GuestValue): { name: string; value: GuestValue }[] {
    return variablesOfModule(this.#heap, this.#module(module) + Module.function);
  }

  /** Of a snippet that has run to its end. */
  moduleResult(module: GuestValue): GuestValue {
    return new GuestSlot(this.#heap.pushCopy(this.#module(module) + Module.result));
  }

  isReadingVariable(trap: GuestValue, name: string): boolean {
    return isReadingVariable(this.#heap, trap, name);
  }

  withOwnJobs<T>(work: () => T): T {
    return withOwnJobs(this.#heap, work);
  }

  writeBytecode(code: GuestValue): Uint8Array {
    const heap = this.#heap;
    const out = heap.push();
    heap.wasm.writeBytecode(out, this.#code(code));
    return viewBytes(heap, heap.checked(out)).slice();
  }

  /** The engine trusts bytecode completely. Never pass bytes that a guest could have written. */
  readBytecode(bytecode: Uint8Array): GuestValue {
    const heap = this.#heap;
    const out = heap.push();
    const buffer = heap.push();
    writeArrayBuffer(heap, buffer, bytecode);
    heap.wasm.readBytecode(out, buffer);
    heap.unwind(buffer);
    return new GuestSlot(heap.checked(out));
  }

  /** A compact form of freshly compiled code, for `readBeside`. */
  writeBeside(source: GuestValue, code: GuestValue): Uint8Array {
    const heap = this.#heap;
    const length = heap.push();
    const text = heap.allocated(heap.wasm.toUtf8(slotOf(source), length));
    try {
      const bytes = heap.bytes.subarray(text, text + heap.word(length));
      return writeWithoutSource(heap, this.#code(code), bytes, () => this.writeBytecode(code));
    } finally {
      heap.wasm.releaseUtf8(text);
    }
  }

  /** It trusts `stored` as `readBytecode` does, and `source` to be the same. The guest keeps both for good. */
  readBeside(source: GuestValue, stored: Uint8Array): GuestValue {
    const heap = this.#heap;
    const text = heap.allocated(heap.wasm.toUtf8(slotOf(source), 0));
    return new GuestSlot(readWithSource(heap, stored, text, (bytecode) => slotOf(this.readBytecode(bytecode))));
  }

  moduleRequests(module: GuestValue): Request[] {
    const heap = this.#heap;
    const nameAt = (field: Pointer) => readAtom(heap, heap.word(field)) ?? '';
    const requests = this.#entries(module, Module.requests, ModuleRequest.size).map((request) => ({
      specifier: nameAt(request + ModuleRequest.specifier),
      attributes: new GuestSlot(request + ModuleRequest.attributes),
      names: [] as string[],
      usesAll: false,
    }));
    const use = (indexField: Pointer, name: string) => {
      const request = requests[heap.word(indexField)] as Request;
      if (name === '*') request.usesAll = true;
      else request.names.push(name);
    };
    for (const entry of this.#entries(module, Import.list, Import.size))
      use(entry + Import.request, nameAt(entry + Import.name));
    for (const entry of this.#entries(module, StarExport.list, StarExport.size)) use(entry, '*');
    for (const entry of this.#entries(module, Export.list, Export.size)) {
      if (heap.word(entry + Export.isIndirect) !== 0) use(entry, nameAt(entry + Export.importedName));
    }
    return requests;
  }

  /** Says which module answers the request at `index`. Every request needs an answer before evaluation. */
  linkModule(module: GuestValue, index: number, dependency: GuestValue): void {
    const heap = this.#heap;
    const record = this.#module(module);
    if (index >= heap.word(record + Module.requestCount)) throw wrongKind('the index of a request');
    const request = heap.word(record + Module.requests) + index * ModuleRequest.size;
    heap.setWord(request + ModuleRequest.module, this.#module(dependency));
  }

  moduleState(module: GuestValue): { status: string; hasTopLevelAwait: boolean } {
    const { bytes } = this.#heap;
    const record = this.#module(module);
    return {
      status: MODULE_STATUSES[bytes[record + Module.status] as number] ?? 'unlinked',
      hasTopLevelAwait: bytes[record + Module.hasTopLevelAwait] !== 0,
    };
  }

  takeStalledAwaits(): StalledAwait[] {
    return takeStalledAwaits(this.#heap);
  }

  moduleNamespace(module: GuestValue): GuestValue {
    const out = this.#heap.push();
    this.#heap.wasm.moduleNamespace(out, this.#module(module));
    return new GuestSlot(this.#heap.checked(out));
  }

  /** Lets a finished module be freed. No other module may import it, and its `import.meta` stops working. */
  forgetModule(module: GuestValue): void {
    const heap = this.#heap;
    const record = this.#module(module);
    const link = record + Module.link;
    const [previous, next] = [heap.word(link), heap.word(link + 4)];
    if (next === 0) return;
    heap.setWord(previous + 4, next);
    heap.setWord(next, previous);
    heap.set(link, 0, 0);
    // The list's reference, which is never the last: the caller has one.
    heap.setWord(record, heap.word(record) - 1);
  }

  setImportMeta(module: GuestValue, meta: GuestValue): void {
    const field = this.#module(module) + Module.meta;
    this.#heap.release(field);
    this.#heap.copy(field, slotOf(meta));
  }

  #pushText(text: GuestValue | string): Slot {
    const heap = this.#heap;
    if (typeof text !== 'string') return heap.pushCopy(slotOf(text));
    const slot = heap.push();
    writeString(heap, slot, text);
    return slot;
  }

  #realmOf(builtin: GuestValue | undefined): Pointer {
    const heap = this.#heap;
    const isBuiltin = builtin !== undefined && heap.classOf(slotOf(builtin)) === ClassId.nativeFunction;
    return isBuiltin ? heap.payloadOf(slotOf(builtin)) : heap.context;
  }

  #code(code: GuestValue): Slot {
    const tag = this.#heap.tag(slotOf(code));
    if (tag !== Tag.bytecode && tag !== Tag.module) throw wrongKind('compiled code');
    return slotOf(code);
  }

  /** The top level of a script, or of a module that has not been linked. */
  #unstarted(code: GuestValue): Pointer {
    const heap = this.#heap;
    const slot = this.#code(code);
    if (heap.tag(slot) === Tag.module && heap.tag(heap.word(slot) + Module.function) !== Tag.bytecode)
      throw wrongKind('a module that has not started');
    return topLevelOf(heap, slot);
  }

  #module(module: GuestValue): Pointer {
    if (this.#heap.tag(slotOf(module)) !== Tag.module) throw wrongKind('a module');
    return this.#heap.word(slotOf(module));
  }

  /** The items of one of a module's arrays, each of which is followed by its length. */
  #entries(module: GuestValue, list: number, size: number): Pointer[] {
    const field = this.#module(module) + list;
    return this.#heap.items(this.#heap.word(field), this.#heap.word(field + 4), size);
  }
}
