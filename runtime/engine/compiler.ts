/** Compiling, evaluating and storing code, and the records of ES modules. */
import type { GuestValue } from '../core/codecs.ts';
import { codedError } from '../core/errors.ts';
import { GuestSlot, type Heap, slotOf } from './heap.ts';
import { ClassId, Context, Module, ModuleRequest, Runtime, Tag } from './layout.ts';
import { joinOrigin } from './positions.ts';
import { readAtom, viewBytes, writeArrayBuffer, writeString } from './primitives.ts';
import type { Pointer, Slot } from './wasm.ts';

export interface CompileOptions {
  filename: string;
  /** A `module`, or an `async` script, which may use `await` and yields a promise of `{ value }`. */
  kind?: 'script' | 'async' | 'module';
  lineOffset?: number;
  columnOffset?: number;
  /** Leaves the text out of the functions, which then take much less memory. */
  dropSource?: boolean;
}

const COMPILE_ONLY = 1 << 5;
const KIND_FLAGS = { script: 0, module: 1, async: 1 << 7 };
const MODULE_STATUSES = ['unlinked', 'linking', 'linked', 'evaluating', 'evaluating-async', 'evaluated'] as const;

const wrongKind = (expected: string): Error => codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `Expected ${expected}`);

export class Compiler {
  readonly #heap: Heap;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** A new set of built-in objects. Returns its global object. */
  newRealm(): GuestValue {
    const heap = this.#heap;
    const realm = heap.allocated(heap.wasm.newContext());
    // Left alone, the engine would seed Math.random from the clock.
    const seed = heap.context + Context.randomState;
    heap.set(realm + Context.randomState, heap.word(seed + 4) ^ realm, heap.word(seed) | 1);
    const global = heap.pushCopy(realm + Context.global);
    heap.wasm.releaseContext(realm);
    return new GuestSlot(global);
  }

  /** `realm` is any built-in function of the realm to compile for; anything else means the main one. */
  compile(source: GuestValue | string, options: CompileOptions, realm?: GuestValue): GuestValue {
    const heap = this.#heap;
    const { wasm } = heap;
    const name = this.#pushText(joinOrigin(options.filename, options.lineOffset ?? 0, options.columnOffset ?? 0));
    const text = this.#pushText(source);
    const out = heap.push();
    const nameUtf8 = heap.allocated(wasm.toUtf8(name, 0));
    const textUtf8 = heap.allocated(wasm.toUtf8(text, out));
    const stripFlags = heap.runtime + Runtime.stripFlags;
    heap.bytes[stripFlags] = options.dropSource ? 1 : 0;
    const flags = COMPILE_ONLY | KIND_FLAGS[options.kind ?? 'script'];
    wasm.compile(out, this.#realmOf(realm), textUtf8, heap.word(out), nameUtf8, flags);
    heap.bytes[stripFlags] = 0;
    wasm.releaseUtf8(textUtf8);
    wasm.releaseUtf8(nameUtf8);
    return new GuestSlot(heap.checked(out));
  }

  /** Runs a script for its value, or links and runs a module for a promise. Code can be evaluated many times. */
  evaluate(code: GuestValue, realm?: GuestValue): GuestValue {
    const heap = this.#heap;
    const context = this.#realmOf(realm);
    const out = heap.pushCopy(this.#code(code));
    heap.guestCalls++;
    heap.wasm.evaluate(out, context, out, context + Context.global);
    return new GuestSlot(heap.checked(out));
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

  moduleRequests(module: GuestValue): { specifier: string; attributes: GuestValue }[] {
    const heap = this.#heap;
    return this.#requests(module).map((request) => ({
      specifier: readAtom(heap, heap.word(request + ModuleRequest.specifier)) ?? '',
      attributes: new GuestSlot(request + ModuleRequest.attributes),
    }));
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

  moduleNamespace(module: GuestValue): GuestValue {
    const out = this.#heap.push();
    this.#heap.wasm.moduleNamespace(out, this.#module(module));
    return new GuestSlot(this.#heap.checked(out));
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

  #module(module: GuestValue): Pointer {
    if (this.#heap.tag(slotOf(module)) !== Tag.module) throw wrongKind('a module');
    return this.#heap.word(slotOf(module));
  }

  #requests(module: GuestValue): Pointer[] {
    const record = this.#module(module);
    const first = this.#heap.word(record + Module.requests);
    const length = this.#heap.word(record + Module.requestCount);
    return Array.from({ length }, (_, index) => first + index * ModuleRequest.size);
  }
}
