import type { GuestValue } from '../core/codecs.ts';
import { codedError, Halt } from '../core/errors.ts';
import type { Meter } from '../values/prices.ts';
import type { Pointer, Slot, WasmExports } from './interface.ts';
import { Address, ClassId, type Hook, hookAddress, JSObject, Runtime, Tag, VALUE_SIZE } from './layout.ts';
import { INITIAL_PAGES, MAX_BYTES, PAGE, REUSABLE_BYTES } from './pages.ts';

/** Thrown on the host while the engine holds a guest exception that is waiting to be rethrown. */
export const GUEST_THREW = new Error('The guest threw');

/** Only a fault in the engine can lead here, but a guest may be able to bring one about. */
export const damaged = (): Halt => new Halt('ERR_MINIRT_ENGINE_FAILURE', "The guest's memory is damaged");

/** Growth is in modest steps, because all that has grown counts towards the hard cap on memory. */
const MIN_GROWTH = 8 << 20;
const PRICE_OF_ITEM = 128;
const STEPS_BETWEEN_CLOCKS = 1 << 12;

export class GuestSlot implements GuestValue {
  readonly slot: Slot;

  constructor(slot: Slot) {
    this.slot = slot;
  }

  get isGuestValue(): true {
    return true;
  }
}

export const slotOf = (value: GuestValue): Slot => (value as GuestSlot).slot;

/**
 * One instance's memory, and a stack of scratch slots in it for the values that the host is working on. No word of it is
 * trusted: a length goes through `extent` before it is used, and a link is followed with `follow`.
 */
export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: MAX_BYTES / PAGE });
  wasm!: WasmExports;
  /** Growth replaces both views, and any call into the engine can grow the memory. */
  bytes = new Uint8Array(this.memory.buffer);
  words = new Int32Array(this.memory.buffer);
  /** The next free scratch slot. Note it before pushing, and `unwind` to it afterwards. */
  top: Slot = Address.scratch;
  /** Counts the times guest code has run, after any of which an object may have changed. */
  guestCalls = 0;
  /** Pays for what the host makes of this memory. It runs on through a call made inside another, by a getter say. */
  readonly meter: Meter;
  /** False until the engine first runs, and so while the memory is known to be all zeros. */
  isUsed = false;
  readonly #checkTime: () => void;
  #steps = 0;

  constructor(meter: Meter, checkTime: () => void) {
    this.meter = meter;
    this.#checkTime = checkTime;
  }

  get runtime(): Pointer {
    return this.word(Address.runtime);
  }

  get context(): Pointer {
    return this.word(Address.context);
  }

  get grownBytes(): number {
    return Math.max(0, this.bytes.length - REUSABLE_BYTES);
  }

  grow(size: number, ceiling: number): boolean {
    if (size > ceiling) return false;
    const { length } = this.bytes;
    if (size <= length) return true;
    const target = Math.min(ceiling, Math.max(size, length + Math.max(MIN_GROWTH, length / 8)));
    try {
      this.memory.grow(Math.ceil((target - length) / PAGE));
    } catch {
      return false;
    }
    this.bytes = new Uint8Array(this.memory.buffer);
    this.words = new Int32Array(this.memory.buffer);
    return true;
  }

  word(address: Pointer): number {
    return this.words[address >> 2] as number;
  }

  /** Returns `count` if that many items of `size` bytes fit in the memory from `start` on. */
  extent(start: Pointer, count: number, size: number): number {
    if (count === 0 || (count > 0 && start >= 0 && start + count * size <= this.bytes.length)) return count;
    throw damaged();
  }

  /** The addresses of the items of an array, which the host is about to make something of. */
  items(first: Pointer, count: number, size: number): Pointer[] {
    this.meter.spend(this.extent(first, count, size) * PRICE_OF_ITEM);
    return Array.from({ length: count }, (_, index) => first + index * size);
  }

  /** For each round of a loop whose end is up to guest memory, so that the guest's time limit ends it. */
  step(): void {
    if (++this.#steps < STEPS_BETWEEN_CLOCKS) return;
    this.#steps = 0;
    this.#checkTime();
  }

  /** The pointer at `address`, in a list that may have been made into a ring. */
  follow(address: Pointer): Pointer {
    this.step();
    return this.word(address);
  }

  /**
   * For a short, bounded look that must not end the guest, or is taken after its end: nothing is paid, and the clock is
   * not checked. Gives undefined if the memory made no sense.
   */
  peek<T>(look: () => T): T | undefined {
    const { spent } = this.meter;
    this.meter.spent = -Infinity;
    try {
      return look();
    } catch {
      return undefined;
    } finally {
      this.meter.spent = spent;
    }
  }

  setWord(address: Pointer, word: number): void {
    this.words[address >> 2] = word;
  }

  tag(slot: Slot): number {
    return this.words[(slot >> 2) + 1] as number;
  }

  set(slot: Slot, payload: number, tag: number): void {
    this.words[slot >> 2] = payload;
    this.words[(slot >> 2) + 1] = tag;
  }

  classOfObject(object: Pointer): number {
    return this.word(object + JSObject.classId - 2) >>> 16;
  }

  /** 0 for a primitive. */
  classOf(slot: Slot): number {
    return this.tag(slot) === Tag.object ? this.classOfObject(this.word(slot)) : 0;
  }

  /** The record that holds the state of a built-in object. */
  payloadOf(slot: Slot): Pointer {
    return this.word(this.word(slot) + JSObject.payload);
  }

  isCounted(slot: Slot): boolean {
    const tag = this.tag(slot);
    return tag < 0 && tag >= Tag.bigInt;
  }

  retain(pointer: Pointer): void {
    (this.words[pointer >> 2] as number)++;
  }

  /** Makes `to`, which holds nothing, a new owner of the value in `from`. */
  copy(to: Slot, from: Slot): void {
    if (this.isCounted(from)) this.retain(this.word(from));
    this.set(to, this.word(from), this.tag(from));
  }

  /** Hands the value in `from` over to `to`, which holds nothing. */
  move(to: Slot, from: Slot): void {
    this.set(to, this.word(from), this.tag(from));
    this.set(from, 0, Tag.undefined);
  }

  /** A new scratch slot, which owns whatever is put in it. */
  push(): Slot {
    const slot = this.top;
    if (slot >= Address.scratchEnd) throw codedError(RangeError, 'ERR_OUT_OF_RANGE', 'Too many values in one call');
    this.top = slot + VALUE_SIZE;
    this.set(slot, 0, Tag.undefined);
    return slot;
  }

  /** Hands the value in `from`, the top scratch slot, over to `to`, which holds nothing. */
  pop(to: Slot, from: Slot): void {
    this.set(to, this.word(from), this.tag(from));
    this.top = from;
  }

  pushCopy(from: Slot): Slot {
    const slot = this.push();
    this.copy(slot, from);
    return slot;
  }

  pushObject(object: Pointer): Slot {
    const slot = this.push();
    this.retain(object);
    this.set(slot, object, Tag.object);
    return slot;
  }

  release(slot: Slot): void {
    if (!this.isCounted(slot)) return;
    const count = this.word(slot) >> 2;
    if ((this.words[count] as number) > 1) (this.words[count] as number)--;
    else this.wasm.release(slot);
  }

  unwind(top: Slot): void {
    while (this.top > top) {
      this.top -= VALUE_SIZE;
      this.release(this.top);
    }
  }

  /** Returns `slot` unless the engine call that filled it threw. */
  checked(slot: Slot): Slot {
    if (this.tag(slot) === Tag.exception) throw GUEST_THREW;
    return slot;
  }

  allocated(pointer: Pointer): Pointer {
    if (pointer === 0) throw GUEST_THREW;
    return pointer;
  }

  /** Calls `callee` on the scratch slots from `args` to the top. The result is a new scratch slot. */
  call(callee: Slot, args: Slot): Slot {
    const out = this.push();
    this.guestCalls++;
    this.wasm.call(out, callee, (out - args) / VALUE_SIZE, args);
    return this.checked(out);
  }

  callHook(hook: Hook, args: Slot): Slot {
    return this.call(hookAddress(hook), args);
  }

  /** Hands the value in `slot` to the engine as the exception being thrown. */
  raise(slot: Slot): void {
    const exception = this.runtime + Runtime.exception;
    this.release(exception);
    this.move(exception, slot);
  }

  isBytes(slot: Slot): boolean {
    const classId = this.classOf(slot);
    return classId >= ClassId.arrayBuffer && classId <= ClassId.dataView;
  }
}
