import type { Builder } from '../values/builder.ts';
import { copyBytes } from '../values/code-units.ts';
import { type Head, type Kind, Kinds } from '../values/kinds.ts';
import type { Layout } from '../values/layouts.ts';
import type { Primitive } from '../values/objects.ts';
import { GUEST_THREW, GuestSlot, type Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import { JSObject, Shape, Tag, VALUE_SIZE } from './layout.ts';
import { allocateString, writeArrayBuffer, writeBigInt, writeNumber, writeString } from './primitives.ts';

export function writePrimitive(heap: Heap, slot: Slot, value: Primitive): void {
  if (typeof value === 'number') writeNumber(heap, slot, value);
  else if (value === undefined) heap.set(slot, 0, Tag.undefined);
  else if (typeof value === 'string') writeString(heap, slot, value);
  else if (typeof value === 'boolean') heap.set(slot, value ? 1 : 0, Tag.boolean);
  else if (value === null) heap.set(slot, 0, Tag.null);
  else writeBigInt(heap, slot, value);
}

/**
 * Makes values in a guest's heap. Plain data is built in place; `lib` revives the rest. Each value is made in a new
 * scratch slot, and leaves it when it is put in its container.
 */
export class Writer implements Builder<Slot> {
  readonly #heap: Heap;
  readonly #bytesAsBuffers: boolean;

  constructor(heap: Heap, bytesAsBuffers: boolean) {
    this.#heap = heap;
    this.#bytesAsBuffers = bytesAsBuffers;
  }

  primitive(value: Primitive): Slot {
    const slot = this.#heap.push();
    writePrimitive(this.#heap, slot, value);
    return slot;
  }

  units(memory: Uint8Array, start: number, length: number, wide: boolean): Slot {
    const heap = this.#heap;
    const slot = heap.push();
    const characters = allocateString(heap, slot, length, wide);
    copyBytes(memory, start, wide ? length * 2 : length, heap.bytes, characters);
    return slot;
  }

  bytes(bytes: Uint8Array, isBuffer: boolean): Slot {
    const heap = this.#heap;
    const kind = isBuffer ? heap.push() : 0;
    const buffer = heap.push();
    // First, because `bytes` may be a window on guest memory, which any allocation can detach.
    writeArrayBuffer(heap, buffer, bytes);
    if (!isBuffer) return buffer;
    writeString(heap, kind, 'Buffer');
    return this.#revive(kind);
  }

  list(length: number): Slot {
    const heap = this.#heap;
    const slot = heap.push();
    heap.wasm.newArray(slot);
    const array = heap.word(heap.checked(slot));
    if (length === 0) return slot;
    const elements = heap.allocated(heap.wasm.allocate(length * VALUE_SIZE));
    this.#clear(elements, length);
    heap.setWord(array + JSObject.payload, length);
    heap.setWord(array + JSObject.elements, elements);
    heap.setWord(array + JSObject.elementCount, length);
    heap.set(heap.word(array + JSObject.properties), length, Tag.int);
    return slot;
  }

  putItem(list: Slot, index: number, item: Slot): void {
    const heap = this.#heap;
    heap.pop(heap.word(heap.word(list) + JSObject.elements) + index * VALUE_SIZE, item);
  }

  /** The layout notes the shape of its first record, which the value under construction keeps alive. */
  record(layout: Layout): Slot {
    const heap = this.#heap;
    const slot = heap.push();
    if (layout.note !== 0) {
      heap.retain(layout.note);
      heap.wasm.newObjectWithShape(slot, layout.note);
      this.#clear(heap.word(heap.word(heap.checked(slot)) + JSObject.properties), layout.keys.length);
      return slot;
    }
    heap.wasm.newObject(slot);
    const object = heap.word(heap.checked(slot));
    for (const key of layout.keys) this.#define(slot, this.primitive(key), heap.push());
    const shape = heap.word(object + JSObject.shape);
    // The engine changes an unhashed shape in place, so only a hashed one can be shared.
    if (heap.bytes[shape + Shape.isHashed]) layout.note = shape;
    return slot;
  }

  putField(record: Slot, _layout: Layout, index: number, value: Slot): void {
    const heap = this.#heap;
    heap.pop(heap.word(heap.word(record) + JSObject.properties) + index * VALUE_SIZE, value);
  }

  special(kind: Kind, head: Head, _count: number, base?: () => Slot): Slot {
    if (kind === Kinds.Object) {
      const slot = this.#heap.push();
      this.#heap.wasm.newObject(slot);
      return this.#heap.checked(slot);
    }
    const slot = this.primitive(kind.name);
    const list = this.list(head.length + Number(base !== undefined));
    for (const [index, part] of head.entries()) this.putItem(list, index, this.primitive(part));
    if (base !== undefined) this.putItem(list, head.length, base());
    return this.#revive(slot);
  }

  openParts(target: Slot, kind: Kind, count: number): Slot {
    return kind === Kinds.Object ? target : this.list(count);
  }

  putPart(parts: Slot, kind: Kind, index: number, part: Slot): void {
    if (kind !== Kinds.Object) this.putItem(parts, index, part);
    // A key stays in its slot until its value has come.
    else if (index % 2 === 1) this.#define(parts, part - VALUE_SIZE, part);
  }

  closeParts(target: Slot, kind: Kind, parts: Slot): void {
    if (kind === Kinds.Object) return;
    this.#heap.callHook('fill', target);
    this.#heap.unwind(parts);
  }

  /** Borrowed, since the value under construction owns every object in it. */
  mark(object: Slot): Pointer {
    return this.#heap.word(object);
  }

  again(object: Pointer): Slot {
    return this.#heap.pushObject(object);
  }

  adopt(object: object): Slot | undefined {
    if (object instanceof GuestSlot) return this.#heap.pushCopy(object.slot);
    return this.#bytesAsBuffers && object instanceof Uint8Array ? this.bytes(object, true) : undefined;
  }

  #clear(slots: Slot, count: number): void {
    for (let index = 0; index < count; index++) this.#heap.set(slots + index * VALUE_SIZE, 0, Tag.undefined);
  }

  /** Uses up the two top scratch slots. */
  #define(object: Slot, key: Slot, value: Slot): void {
    const heap = this.#heap;
    const atom = heap.allocated(heap.wasm.toAtom(key));
    const status = heap.wasm.define(object, atom, value);
    heap.top = value;
    heap.wasm.releaseAtom(atom);
    heap.unwind(key);
    if (status < 0) throw GUEST_THREW;
  }

  /** Replaces a kind and a head, in the two top scratch slots, with what `lib` makes of them. */
  #revive(slot: Slot): Slot {
    const heap = this.#heap;
    const made = heap.callHook('revive', slot);
    heap.release(slot);
    heap.move(slot, made);
    heap.unwind(slot + VALUE_SIZE);
    return slot;
  }
}
