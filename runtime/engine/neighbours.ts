/** What a guest's own WebAssembly needs of the engine whose memory and stack it shares. */
import type { GuestValue } from '../core/codecs.ts';
import { codedError } from '../core/errors.ts';
import { GUEST_THREW, type Heap, slotOf } from './heap.ts';
import type { Slot } from './interface.ts';
import { ArrayBufferData, ClassId, JSObject, Runtime, Tag } from './layout.ts';
import { writeString } from './primitives.ts';

export class Neighbours {
  /** Throw this from an op to leave the engine's exception pending. */
  readonly guestThrew = GUEST_THREW;
  readonly #heap: Heap;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  get memory(): WebAssembly.Memory {
    return this.#heap.memory;
  }

  /** How much of its stack the engine has left, give or take the frame of a built-in. */
  get room(): number {
    const heap = this.#heap;
    const { runtime } = heap;
    const frame = heap.word(runtime + Runtime.frame);
    return Math.min(frame - heap.word(runtime + Runtime.stackLimit), heap.word(runtime + Runtime.stackSize));
  }

  get isUncatchable(): boolean {
    return this.#heap.bytes[this.#heap.runtime + Runtime.uncatchable] !== 0;
  }

  /** Of an ArrayBuffer's bytes or an array's items. It holds until that is resized. */
  addressOf(value: GuestValue): number {
    const heap = this.#heap;
    const slot = slotOf(value);
    if (heap.classOf(slot) === ClassId.array) return heap.word(heap.word(slot) + JSObject.elements);
    return heap.word(this.#bufferRecord(slot) + ArrayBufferData.data);
  }

  /** A pinned ArrayBuffer cannot be transferred. */
  pin(buffer: GuestValue, isPinned: boolean): void {
    this.#heap.setWord(this.#bufferRecord(slotOf(buffer)) + ArrayBufferData.isPinned, isPinned ? 1 : 0);
  }

  #bufferRecord(slot: Slot): number {
    if (this.#heap.classOf(slot) === ClassId.arrayBuffer) return this.#heap.payloadOf(slot);
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'A binding expected an ArrayBuffer');
  }

  /**
   * Calls the function at `callee` with `spent` less of the stack, and perhaps with the pending exception. Returns
   * false if it threw.
   */
  call(callee: Slot, spent: number, takesException: boolean): boolean {
    const heap = this.#heap;
    const { top, runtime } = heap;
    const limit = heap.word(runtime + Runtime.stackLimit);
    if (takesException) heap.move(heap.push(), runtime + Runtime.exception);
    const out = heap.push();
    heap.setWord(runtime + Runtime.stackLimit, limit + spent);
    heap.guestCalls++;
    heap.wasm.call(out, callee, takesException ? 1 : 0, top);
    heap.setWord(runtime + Runtime.stackLimit, limit);
    const threw = heap.tag(out) === Tag.exception;
    heap.unwind(top);
    return !threw;
  }

  /** Raises what the engine raises when it is interrupted: an exception that no `catch` sees. */
  interrupt(): never {
    const heap = this.#heap;
    const reason = heap.push();
    writeString(heap, reason, 'interrupted');
    heap.raise(reason);
    heap.bytes[heap.runtime + Runtime.uncatchable] = 1;
    throw GUEST_THREW;
  }
}
