import type { GuestValue } from '../core/codecs.ts';
import { codedError } from '../core/errors.ts';
import { GuestSlot, type Heap, slotOf } from './heap.ts';
import type { Pointer } from './interface.ts';
import { ClassId, Tag } from './layout.ts';
import { viewBytes } from './primitives.ts';

/** A guest's SharedArrayBuffer that the host keeps alive. It cannot be detached, so its bytes stay where they are. */
export class Pinned {
  readonly length: number;
  readonly #heap: Heap;
  readonly #object: Pointer;
  readonly #start: Pointer;

  constructor(heap: Heap, buffer: GuestValue) {
    const slot = slotOf(buffer);
    if (heap.classOf(slot) !== ClassId.sharedArrayBuffer)
      throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'A binding expected a SharedArrayBuffer');
    ({ byteOffset: this.#start, length: this.length } = viewBytes(heap, slot));
    this.#heap = heap;
    this.#object = heap.word(slot);
    heap.retain(this.#object);
  }

  /** Good until the engine next runs. */
  get bytes(): Uint8Array {
    return this.#heap.bytes.subarray(this.#start, this.#start + this.length);
  }

  /** Whether nothing in the guest refers to it. */
  get isDropped(): boolean {
    return this.#heap.word(this.#object) <= 1;
  }

  /** For an op to return. */
  get value(): GuestValue {
    return new GuestSlot(this.#heap.pushObject(this.#object));
  }

  release(): void {
    const slot = this.#heap.push();
    this.#heap.set(slot, this.#object, Tag.object);
    this.#heap.unwind(slot);
  }
}
