/** Numbers, strings, BigInts and bytes, read from and written to guest memory without loss. */
import { isWide, readText, writeText } from '../values/code-units.ts';
import { Price } from '../values/prices.ts';
import { damaged, type Heap } from './heap.ts';
import type { Atom, Pointer, Slot } from './interface.ts';
import {
  ArrayBufferData,
  BigInteger,
  ClassId,
  FLOAT_TAG_BIAS,
  INDEX_ATOM_FLAG,
  JSObject,
  Runtime,
  Tag,
  Text,
  ViewData,
} from './layout.ts';

const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);
/** The engine makes no BigInt of more than about a million bits. */
const MAX_LIMBS = 1 << 16;
const ELEMENT_SIZES = [1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8];

export function readFloat(heap: Heap, slot: Slot): number {
  floatWords[0] = heap.word(slot);
  floatWords[1] = heap.tag(slot) + FLOAT_TAG_BIAS;
  return float[0] as number;
}

export function writeNumber(heap: Heap, slot: Slot, value: number): void {
  if ((value | 0) === value && (value !== 0 || 1 / value > 0)) {
    heap.set(slot, value, Tag.int);
  } else if (Number.isNaN(value)) {
    // A NaN with a payload of its own would read as a pointer.
    heap.set(slot, 0, 0x7ff80000 - FLOAT_TAG_BIAS);
  } else {
    float[0] = value;
    heap.set(slot, floatWords[0] as number, (floatWords[1] as number) - FLOAT_TAG_BIAS);
  }
}

/** In bytes. */
export function sizeOfString(heap: Heap, string: Pointer): number {
  const header = heap.word(string + Text.length);
  return heap.extent(string + Text.characters, header < 0 ? (header & 0x7fffffff) * 2 : header, 1);
}

export function readString(heap: Heap, string: Pointer, maxLength = Infinity): string {
  const wide = heap.word(string + Text.length) < 0;
  const size = sizeOfString(heap, string);
  const length = Math.min(wide ? size / 2 : size, maxLength);
  heap.meter.spend(Price.text + (wide ? length * 2 : length));
  return readText(heap.bytes, string + Text.characters, length, wide);
}

/** A rope as a string in a new scratch slot. It is joined in the guest, where its length counts against the limit. */
export function flatten(heap: Heap, rope: Slot): Slot {
  const flat = heap.push();
  heap.wasm.flatten(flat, rope);
  if (heap.tag(heap.checked(flat)) !== Tag.string) throw damaged();
  return flat;
}

/** Puts a new string in `slot`, and returns where its characters go. */
export function allocateString(heap: Heap, slot: Slot, length: number, wide: boolean): Pointer {
  const string = heap.wasm.allocateString(length, wide ? 1 : 0);
  if (string === 0) throw new RangeError('Invalid string length');
  const start = string + Text.characters;
  heap.extent(start, length, wide ? 2 : 1);
  if (!wide) heap.bytes[start + length] = 0;
  heap.set(slot, string, Tag.string);
  return start;
}

export function writeString(heap: Heap, slot: Slot, text: string): void {
  const wide = isWide(text);
  const start = allocateString(heap, slot, text.length, wide);
  writeText(heap.bytes, start, text, wide);
}

export const atomString = (heap: Heap, atom: Atom): Pointer =>
  heap.word(heap.word(heap.runtime + Runtime.atoms) + atom * 4);

/** The text of a property key, or undefined for a symbol. */
export function readAtom(heap: Heap, atom: Atom, maxLength = Infinity): string | undefined {
  if (atom & INDEX_ATOM_FLAG) return String(atom & ~INDEX_ATOM_FLAG);
  const string = atomString(heap, atom);
  const isSymbol = heap.word(string + 8) >>> 30 !== 1;
  return isSymbol ? undefined : readString(heap, string, maxLength);
}

/** Runs `use` with the atom for a property name. */
export function withAtom<T>(heap: Heap, name: string, use: (atom: Atom) => T): T {
  const slot = heap.push();
  writeString(heap, slot, name);
  const atom = heap.allocated(heap.wasm.toAtom(slot));
  heap.unwind(slot);
  const result = use(atom);
  heap.wasm.releaseAtom(atom);
  return result;
}

export function readBigInt(heap: Heap, big: Pointer): bigint {
  const count = heap.extent(big + BigInteger.limbs, heap.word(big + BigInteger.length), 4);
  if (count === 0 || count > MAX_LIMBS) throw damaged();
  // It passes through hex digits, two to a byte.
  heap.meter.spend(Price.text + count * 8);
  const limbs = new Uint32Array(heap.bytes.buffer, big + BigInteger.limbs, count);
  const digits = Array.from(limbs, (limb) => limb.toString(16).padStart(8, '0')).reverse();
  return BigInt.asIntN(count * 32, BigInt(`0x${digits.join('')}`));
}

export function writeBigInt(heap: Heap, slot: Slot, value: bigint): void {
  if (BigInt.asIntN(32, value) === value) {
    heap.set(slot, Number(value), Tag.shortBigInt);
    return;
  }
  // Two's complement in as few limbs as hold the sign.
  const count = ((value < 0n ? ~value : value).toString(2).length >> 5) + 1;
  const digits = BigInt.asUintN(count * 32, value)
    .toString(16)
    .padStart(count * 8, '0');
  const big = heap.allocated(heap.wasm.allocate(BigInteger.limbs + count * 4));
  heap.set(big, 1, count);
  for (let limb = 0; limb < count; limb++) {
    const end = digits.length - limb * 8;
    heap.setWord(big + BigInteger.limbs + limb * 4, Number.parseInt(digits.slice(end - 8, end), 16));
  }
  heap.set(slot, big, Tag.bigInt);
}

/** A window on the bytes of a guest ArrayBuffer or view. It is valid until the engine next runs. */
export function viewBytes(heap: Heap, slot: Slot): Uint8Array {
  const object = heap.word(slot);
  const classId = heap.classOfObject(object);
  const window = (start: Pointer, length: number) =>
    new Uint8Array(heap.bytes.buffer, length > 0 ? start : 0, heap.extent(start, length, 1));
  if (classId >= ClassId.firstTypedArray && classId < ClassId.dataView) {
    const elementSize = ELEMENT_SIZES[classId - ClassId.firstTypedArray] as number;
    return window(heap.word(object + JSObject.elements), heap.word(object + JSObject.elementCount) * elementSize);
  }
  const payload = heap.payloadOf(slot);
  if (classId !== ClassId.dataView) {
    return window(heap.word(payload + ArrayBufferData.data), heap.word(payload + ArrayBufferData.length));
  }
  const buffer = heap.word(heap.word(payload + ViewData.buffer) + JSObject.payload);
  const offset = heap.word(payload + ViewData.offset);
  const room = Math.max(0, heap.word(buffer + ArrayBufferData.length) - offset);
  const length = heap.word(payload + ViewData.tracksBuffer) ? room : heap.word(payload + ViewData.length);
  return window(heap.word(buffer + ArrayBufferData.data) + offset, length <= room ? length : 0);
}

export function writeArrayBuffer(heap: Heap, slot: Slot, bytes: Uint8Array): void {
  // `bytes` may be a window on guest memory, which the allocation can detach.
  const { byteOffset, length } = bytes;
  const isWindow = bytes.buffer === heap.bytes.buffer;
  const data = heap.allocated(heap.wasm.allocate(Math.max(length, 1)));
  if (isWindow) heap.bytes.copyWithin(data, byteOffset, byteOffset + length);
  else heap.bytes.set(bytes, data);
  heap.wasm.newArrayBuffer(slot, data, length);
  heap.checked(slot);
}
