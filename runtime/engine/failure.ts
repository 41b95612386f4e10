/** What the engine was doing when it threw an error of its own. Each part is read only if asked for. */
import { frameOf, hasBytecode, nameOf, readExcerpt, typeOf } from './frames.ts';
import type { Heap } from './heap.ts';
import { Frame, Tag, VALUE_SIZE } from './layout.ts';
import type { Excerpt } from './positions.ts';
import { readString } from './primitives.ts';
import { readPrimitive } from './reader.ts';
import type { Pointer, Slot } from './wasm.ts';

const Arguments = { list: 16, count: 32 } as const;

/** Stands for an object or a symbol, which messages only name. */
export class Opaque {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

export class Failure {
  readonly #heap: Heap;
  readonly #hook: Slot;
  readonly #frame: Pointer;
  readonly #callee: Pointer;

  /** `hook` is the function that the engine called with the error. */
  constructor(heap: Heap, hook: Slot) {
    const hookFrame = frameOf(heap, hook);
    this.#heap = heap;
    this.#hook = hook;
    this.#frame = hookFrame && heap.word(hookFrame + Frame.previous);
    this.#callee = this.#frame && heap.word(this.#frame + Frame.function);
  }

  get isInBuiltin(): boolean {
    return this.#callee !== 0 && !hasBytecode(this.#heap, this.#callee);
  }

  /** Of the function that failed. */
  get name(): string {
    return this.#callee === 0 ? '' : nameOf(this.#heap, this.#callee);
  }

  /** The class of its `this`, or its name if that is a class. Empty for a primitive. */
  get owner(): string {
    const receiver = this.isInBuiltin ? this.#heap.word(this.#frame + Frame.receiver) : 0;
    return receiver === 0 ? '' : typeOf(this.#heap, receiver);
  }

  /** The source on either side of the point that the innermost script has got to. */
  get excerpt(): Excerpt {
    return readExcerpt(this.#heap, this.#hook);
  }

  /** An argument of the built-in that failed. */
  argument(index: number): unknown {
    const heap = this.#heap;
    if (!this.isInBuiltin || index >= heap.word(this.#frame + Arguments.count)) return undefined;
    const slot = heap.word(this.#frame + Arguments.list) + index * VALUE_SIZE;
    if (heap.tag(slot) === Tag.symbol) return new Opaque(`Symbol(${readString(heap, heap.word(slot))})`);
    if (heap.tag(slot) === Tag.object) return new Opaque(`#<${typeOf(heap, heap.word(slot)) || 'Object'}>`);
    return readPrimitive(heap, slot, undefined);
  }
}
