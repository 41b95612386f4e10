import {
  describe,
  isArrayBuffer,
  isBuffer,
  isPlainObject,
  MAX_DEPTH,
  notCloneable,
  type References,
  tooDeep,
} from '../core/clone.ts';
import { CopySource, haveSameKeys } from '../core/copy-source.ts';
import { GUEST_THREW, GuestSlot, type Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import { JSObject, Shape, Tag, VALUE_SIZE } from './layout.ts';
import { withAtom, writeArrayBuffer, writeBigInt, writeNumber, writeString } from './primitives.ts';

/** Returns false for an object, which needs a `Writer`. */
export function writePrimitive(heap: Heap, slot: Slot, value: unknown): boolean {
  if (typeof value === 'number') writeNumber(heap, slot, value);
  else if (value === undefined) heap.set(slot, 0, Tag.undefined);
  else if (typeof value === 'string') writeString(heap, slot, value);
  else if (typeof value === 'boolean') heap.set(slot, value ? 1 : 0, Tag.boolean);
  else if (value === null) heap.set(slot, 0, Tag.null);
  else if (typeof value === 'bigint') writeBigInt(heap, slot, value);
  else if (typeof value === 'symbol') throw notCloneable('A symbol');
  else if (value instanceof GuestSlot) heap.copy(slot, value.slot);
  else return false;
  return true;
}

/** Copies host values into the guest. Plain data is built in place; `lib` revives the rest. */
export class Writer {
  readonly #heap: Heap;
  readonly #references: References;
  readonly #bytesAsBuffers: boolean;
  /** Borrowed: every object that it knows is owned by the value under construction. */
  readonly #source = new CopySource();
  /** A finished object for each first key, whose shape the next object with the same keys can start from. */
  readonly #models = new Map<string | undefined, { keys: string[]; object: Pointer }>();

  constructor(heap: Heap, references: References, bytesAsBuffers: boolean) {
    this.#heap = heap;
    this.#references = references;
    this.#bytesAsBuffers = bytesAsBuffers;
  }

  /** Fills `slot`, which must hold nothing and must not move. */
  write(slot: Slot, value: unknown, holder?: object, depth = 0): void {
    const heap = this.#heap;
    if (writePrimitive(heap, slot, value)) return;
    const object = value as object;
    const seen = this.#source.recall(object);
    if (seen !== undefined) {
      heap.retain(seen);
      heap.set(slot, seen, Tag.object);
      return;
    }
    if (depth > MAX_DEPTH) throw tooDeep();
    const out = heap.push();
    if (ArrayBuffer.isView(object)) this.#writeDescribed(out, object, holder, depth + 1);
    else if (this.#source.isDense(object)) this.#writeArray(out, object, depth + 1);
    else if (isPlainObject(object)) this.#writeObject(out, object, depth + 1);
    else if (isArrayBuffer(object)) this.#writeArrayBuffer(out, object);
    else this.#writeDescribed(out, object, holder, depth + 1);
    heap.move(slot, out);
    heap.unwind(out);
  }

  #remember(slot: Slot, value: object): Pointer {
    const object = this.#heap.word(this.#heap.checked(slot));
    this.#source.remember(value, object);
    return object;
  }

  #clear(slots: Slot, count: number): void {
    for (let index = 0; index < count; index++) this.#heap.set(slots + index * VALUE_SIZE, 0, Tag.undefined);
  }

  #writeArrayBuffer(out: Slot, buffer: ArrayBuffer): void {
    writeArrayBuffer(this.#heap, out, new Uint8Array(buffer));
    this.#remember(out, buffer);
  }

  #writeArray(out: Slot, items: unknown[], depth: number, isDescription = false): void {
    const heap = this.#heap;
    const { length } = items;
    heap.wasm.newArray(out);
    const array = isDescription ? heap.word(heap.checked(out)) : this.#remember(out, items);
    if (length === 0) return;
    const elements = heap.allocated(heap.wasm.allocate(length * VALUE_SIZE));
    this.#clear(elements, length);
    heap.setWord(array + JSObject.payload, length);
    heap.setWord(array + JSObject.elements, elements);
    heap.setWord(array + JSObject.elementCount, length);
    heap.set(heap.word(array + JSObject.properties), length, Tag.int);
    this.#source.enter(items);
    for (let index = 0; index < length; index++)
      this.write(elements + index * VALUE_SIZE, items[index], undefined, depth);
    this.#source.leave(items);
  }

  #writeObject(out: Slot, source: Record<string, unknown>, depth: number): void {
    const heap = this.#heap;
    const keys = Object.keys(source);
    const model = this.#models.get(keys[0]);
    if (model !== undefined && haveSameKeys(model.keys, keys)) {
      const shape = heap.word(model.object + JSObject.shape);
      heap.retain(shape);
      heap.wasm.newObjectWithShape(out, shape);
      this.#clear(heap.word(heap.word(heap.checked(out)) + JSObject.properties), keys.length);
    } else {
      this.#newObjectWithKeys(out, keys);
    }
    const properties = heap.word(this.#remember(out, source) + JSObject.properties);
    for (let index = 0; index < keys.length; index++) {
      this.write(properties + index * VALUE_SIZE, source[keys[index] as string], source, depth);
    }
  }

  #newObjectWithKeys(out: Slot, keys: string[]): void {
    const heap = this.#heap;
    heap.wasm.newObject(out);
    const object = heap.word(heap.checked(out));
    const nothing = heap.push();
    for (const key of keys)
      if (withAtom(heap, key, (atom) => heap.wasm.define(out, atom, nothing)) < 0) throw GUEST_THREW;
    // The engine changes an unhashed shape in place, so only a hashed one can be shared.
    if (heap.bytes[heap.word(object + JSObject.shape) + Shape.isHashed]) this.#models.set(keys[0], { keys, object });
  }

  #writeDescribed(out: Slot, value: object, holder: object | undefined, depth: number): void {
    const heap = this.#heap;
    // Only a Buffer's own bytes cross, because the memory around them belongs to other Buffers.
    const isBytes = isBuffer(value) || (this.#bytesAsBuffers && value instanceof Uint8Array);
    const [kind, head, body] = isBytes ? ['Buffer'] : describe(value, holder, this.#references);
    const args = heap.push();
    writeString(heap, args, kind);
    if (isBytes) writeArrayBuffer(heap, heap.push(), value as Uint8Array);
    else if (Array.isArray(head)) this.#writeArray(heap.push(), head, depth, true);
    else writePrimitive(heap, heap.push(), head);
    heap.move(out, heap.callHook('revive', args));
    if (kind !== 'Function') this.#remember(out, value);
    if (body === undefined) return;
    const target = heap.pushCopy(out);
    this.#writeArray(heap.push(), body, depth, true);
    heap.callHook('fill', target);
  }
}
