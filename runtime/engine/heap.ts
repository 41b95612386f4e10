import type { GuestValue } from '../core/codecs.ts';
import { codedError } from '../core/errors.ts';
import type { Pointer, Slot, WasmExports } from './interface.ts';
import { Address, ClassId, type Hook, hookAddress, JSObject, Runtime, Tag, VALUE_SIZE } from './layout.ts';

export const PAGE = 65_536;
export const INITIAL_PAGES = 256;
/** Addresses above 2 GB would reach JavaScript as negative numbers. */
export const MAX_BYTES = 32_767 * PAGE;

/** Thrown on the host while the engine holds a guest exception that is waiting to be rethrown. */
export const GUEST_THREW = new Error('The guest threw');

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

/** One instance's memory, and a stack of scratch slots in it for the values that the host is working on. */
export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: MAX_BYTES / PAGE });
  wasm!: WasmExports;
  /** Growth replaces both views, and any call into the engine can grow the memory. */
  bytes = new Uint8Array(this.memory.buffer);
  words = new Int32Array(this.memory.buffer);
  /** The next free scratch slot. Note it before pushing, and `unwind` to it afterwards. */
  top: Slot = Address.scratch;
  highestTop: Slot = Address.scratch;
  /** Counts the times guest code has run, after any of which an object may have changed. */
  guestCalls = 0;

  get runtime(): Pointer {
    return this.word(Address.runtime);
  }

  get context(): Pointer {
    return this.word(Address.context);
  }

  get hasGrown(): boolean {
    return this.bytes.length > INITIAL_PAGES * PAGE;
  }

  grow(size: number, ceiling: number): boolean {
    if (size > ceiling) return false;
    const target = Math.min(ceiling, Math.max(size, this.bytes.length * 1.5));
    try {
      this.memory.grow(Math.ceil((target - this.bytes.length) / PAGE));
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
    if (slot >= this.highestTop) {
      if (slot >= Address.scratchEnd) throw codedError(RangeError, 'ERR_OUT_OF_RANGE', 'Too many values in one call');
      this.highestTop = slot + VALUE_SIZE;
    }
    this.top = slot + VALUE_SIZE;
    this.set(slot, 0, Tag.undefined);
    return slot;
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
