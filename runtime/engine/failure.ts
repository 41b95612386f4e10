/** What the engine was doing when it threw an error of its own. Each part is read only if asked for. */
import type { GuestValue } from '../core/codecs.ts';
import { type Excerpt, type Failure, Opaque } from '../wording/failure.ts';
import { frameOf, hasBytecode, nameOf, readExcerpt, typeOf } from './frames.ts';
import { GuestSlot, type Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import { ClassId, Frame, JSObject, Property, ProxyData, Shape, Tag, VALUE_SIZE } from './layout.ts';
import { readAtom, readString } from './primitives.ts';
import { readPrimitive } from './reader.ts';

const CONFIGURABLE = 1;
const Arguments = { list: 16, count: 32 } as const;

export class FailureInHeap implements Failure {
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

  get name(): string {
    return this.#callee === 0 ? '' : nameOf(this.#heap, this.#callee);
  }

  get owner(): string {
    const receiver = this.isInBuiltin ? this.#heap.word(this.#frame + Frame.receiver) : 0;
    return receiver === 0 ? '' : typeOf(this.#heap, receiver);
  }

  get excerpt(): Excerpt {
    return readExcerpt(this.#heap, this.#hook);
  }

  get fixedKeysOfTarget(): string[] {
    const heap = this.#heap;
    const proxy = this.#slotOf(0);
    if (proxy === 0 || heap.classOf(proxy) !== ClassId.proxy) return [];
    const shape = heap.word(heap.word(heap.payloadOf(proxy) + ProxyData.target) + JSObject.shape);
    const keys = [];
    for (const entry of heap.items(shape + Shape.properties, heap.word(shape + Shape.count), 8)) {
      const atom = heap.word(entry + 4);
      const isFixed = atom !== 0 && ((heap.word(entry) >>> Property.flagShift) & CONFIGURABLE) === 0;
      if (isFixed) keys.push(readAtom(heap, atom) ?? 'Symbol()');
    }
    return keys;
  }

  /** An argument as it is in the guest. */
  guestArgument(index: number): GuestValue {
    const slot = this.#slotOf(index);
    return new GuestSlot(slot === 0 ? this.#heap.push() : slot);
  }

  #slotOf(index: number): Slot {
    const isGiven = this.isInBuiltin && index < this.#heap.word(this.#frame + Arguments.count);
    return isGiven ? this.#heap.word(this.#frame + Arguments.list) + index * VALUE_SIZE : 0;
  }

  argument(index: number): unknown {
    const heap = this.#heap;
    const slot = this.#slotOf(index);
    if (slot === 0) return undefined;
    if (heap.tag(slot) === Tag.symbol) return new Opaque(`Symbol(${readString(heap, heap.word(slot))})`);
    if (heap.tag(slot) === Tag.object) return new Opaque(`#<${typeOf(heap, heap.word(slot)) || 'Object'}>`);
    return readPrimitive(heap, slot);
  }
}
