import {
  fill,
  listFor,
  MAX_DEPTH,
  notCloneable,
  type References,
  revive,
  setOwn,
  toBuffer,
  tooDeep,
} from '../core/clone.ts';
import { CopyNotes } from '../core/copy-source.ts';
import type { Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import {
  ClassId,
  FAST_ARRAY_FLAG,
  INDEX_ATOM_FLAG,
  JSObject,
  Property,
  Shape,
  Tag,
  Text,
  VALUE_SIZE,
} from './layout.ts';
import { readAtom, readBigInt, readFloat, readRope, readString, viewBytes, withAtom } from './primitives.ts';

export interface CopyMeter {
  /** Ends the guest if a copy of this size, or the time spent making it, is more than it may have. */
  checkCopy(bytes: number): void;
}

interface Field {
  key: string;
  offset: number;
  /** Assigning would reach a property of `Object.prototype`, such as the `__proto__` setter. */
  inherited: boolean;
}

const BYTES_BETWEEN_CHECKS = 1 << 14;
const OBJECT_BYTES = 32;

/** Returns `otherwise` for an object or a rope, which need a `Reader`. */
export function readPrimitive(heap: Heap, slot: Slot, otherwise: unknown): unknown {
  switch (heap.tag(slot)) {
    case Tag.int:
      return heap.word(slot);
    case Tag.string:
      return readString(heap, heap.word(slot));
    case Tag.undefined:
      return undefined;
    case Tag.boolean:
      return heap.word(slot) !== 0;
    case Tag.null:
      return null;
    case Tag.shortBigInt:
      return BigInt(heap.word(slot));
    case Tag.bigInt:
      return readBigInt(heap, heap.word(slot));
    case Tag.rope:
      return readRope(heap, slot);
    case Tag.symbol:
      throw notCloneable('A symbol');
    default:
      return heap.isCounted(slot) ? otherwise : readFloat(heap, slot);
  }
}

/** Copies guest values to the host. Plain data is read straight from memory; `lib` describes the rest. */
export class Reader {
  readonly #heap: Heap;
  readonly #references: References;
  readonly #meter: CopyMeter;
  readonly #keepsIdentity: boolean;
  /** Each object here is retained until `finish`, so that its address cannot come to mean another. */
  readonly #seen = new Map<Pointer, unknown>();
  readonly #shapes = new Map<Pointer, Field[]>();
  readonly #notes = new CopyNotes();
  #shapesValidAt = -1;
  #bytes = 0;
  #nextCheck = BYTES_BETWEEN_CHECKS;

  /** Without `keepsIdentity` the copy is a tree, so that walking it costs no more than the meter has seen. */
  constructor(heap: Heap, references: References, meter: CopyMeter, keepsIdentity: boolean) {
    this.#keepsIdentity = keepsIdentity;
    this.#heap = heap;
    this.#references = references;
    this.#meter = meter;
  }

  /** `holder` is the object that the value is a property of, which a function keeps as its `this`. */
  read(slot: Slot, depth = 0, holder: Slot = 0): unknown {
    const heap = this.#heap;
    const tag = heap.tag(slot);
    if (tag !== Tag.object) {
      const hasLength = tag === Tag.string || tag === Tag.rope || tag === Tag.bigInt;
      const length = hasLength ? heap.word(heap.word(slot) + Text.length) : 0;
      this.#spend(VALUE_SIZE + (length < 0 ? (length & 0x7fffffff) * 2 : tag === Tag.bigInt ? length * 4 : length));
      return readPrimitive(heap, slot, undefined);
    }
    const object = heap.word(slot);
    // An object with one owner cannot be met again, and most have only one.
    const isShared = this.#keepsIdentity && heap.word(object) > 1;
    this.#spend(OBJECT_BYTES);
    if (isShared && this.#seen.has(object)) {
      this.#notes.noteIrregular();
      return this.#seen.get(object);
    }
    if (depth > MAX_DEPTH) throw tooDeep();
    const held = heap.pushObject(object);
    if (holder !== 0 && heap.classOfObject(object) > ClassId.array) heap.pushCopy(holder);
    const copy = this.#readObject(held, isShared, depth + 1);
    heap.unwind(held);
    return copy;
  }

  finish(): void {
    if (this.#keepsIdentity) this.#notes.finish();
    const heap = this.#heap;
    for (const object of this.#seen.keys()) {
      const slot = heap.push();
      heap.set(slot, object, Tag.object);
      heap.unwind(slot);
    }
  }

  #spend(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes < this.#nextCheck) return;
    this.#nextCheck = this.#bytes + BYTES_BETWEEN_CHECKS;
    this.#meter.checkCopy(this.#bytes);
  }

  #remember<T>(slot: Slot, isShared: boolean, copy: T): T {
    const object = this.#heap.word(slot);
    if (isShared && !this.#seen.has(object)) {
      this.#heap.retain(object);
      this.#seen.set(object, copy);
    }
    return copy;
  }

  #readObject(slot: Slot, isShared: boolean, depth: number): unknown {
    const heap = this.#heap;
    const object = heap.word(slot);
    const classId = heap.classOfObject(object);
    if (classId === ClassId.object) {
      const fields = this.#fieldsOf(heap.word(object + JSObject.shape));
      if (fields !== undefined) return this.#readFields(slot, fields, this.#remember(slot, isShared, {}), depth);
    } else if (classId === ClassId.array && this.#isDense(object)) {
      return this.#readElements(
        slot,
        this.#remember(slot, isShared, listFor(heap.word(object + JSObject.elementCount))),
        depth,
      );
    } else if (classId === ClassId.arrayBuffer || classId === ClassId.sharedArrayBuffer) {
      return this.#remember(slot, isShared, this.#copyBytes(slot));
    }
    return this.#readDescribed(slot, isShared, depth);
  }

  #copyBytes(slot: Slot): ArrayBuffer {
    const bytes = viewBytes(this.#heap, slot);
    this.#spend(bytes.length);
    return bytes.slice().buffer;
  }

  /** The enumerable string keys of a shape, or undefined if one is not a plain value. */
  #fieldsOf(shape: Pointer): Field[] | undefined {
    const heap = this.#heap;
    if (this.#shapesValidAt !== heap.guestCalls) this.#shapes.clear();
    this.#shapesValidAt = heap.guestCalls;
    const known = this.#shapes.get(shape);
    if (known !== undefined) return known;
    const fields: Field[] = [];
    for (let index = 0, count = heap.word(shape + Shape.count); index < count; index++) {
      const entry = shape + Shape.properties + index * 8;
      const flags = heap.word(entry) >>> Property.flagShift;
      const key = flags & Property.enumerable ? readAtom(heap, heap.word(entry + 4)) : undefined;
      if (key === undefined) continue;
      if (flags & Property.kindMask) return undefined;
      this.#spend(key.length);
      fields.push({ key, offset: index * VALUE_SIZE, inherited: key in Object.prototype });
    }
    this.#shapes.set(shape, fields);
    return fields;
  }

  #readFields(slot: Slot, fields: Field[], copy: Record<string, unknown>, depth: number): unknown {
    const heap = this.#heap;
    const { guestCalls } = heap;
    const properties = heap.word(heap.word(slot) + JSObject.properties);
    for (const { key, offset, inherited } of fields) {
      const value =
        heap.guestCalls === guestCalls
          ? this.read(properties + offset, depth, slot)
          : withAtom(heap, key, (atom) => this.#readProperty(slot, atom, depth, slot));
      if (inherited) setOwn(copy, key, value);
      else copy[key] = value;
    }
    return copy;
  }

  /** The slow way, for an object that guest code may have changed since its layout was read. */
  #readProperty(object: Slot, atom: number, depth: number, holder: Slot = 0): unknown {
    const heap = this.#heap;
    const out = heap.push();
    heap.guestCalls++;
    heap.wasm.get(out, object, atom);
    const value = this.read(heap.checked(out), depth, holder);
    heap.unwind(out);
    return value;
  }

  #hasElement(array: Pointer, index: number): boolean {
    const heap = this.#heap;
    const isFast = ((heap.bytes[array + JSObject.flags] as number) & FAST_ARRAY_FLAG) !== 0;
    return isFast && index < heap.word(array + JSObject.elementCount);
  }

  #isDense(array: Pointer): boolean {
    const heap = this.#heap;
    const length = heap.word(array + JSObject.properties);
    const hasOnlyLength = heap.word(heap.word(array + JSObject.shape) + Shape.count) === 1;
    return hasOnlyLength && heap.tag(length) === Tag.int && this.#hasElement(array, heap.word(length) - 1);
  }

  #readElements(slot: Slot, copy: unknown[], depth: number): unknown[] {
    const heap = this.#heap;
    const array = heap.word(slot);
    for (let index = 0, length = heap.word(array + JSObject.elementCount); index < length; index++) {
      copy[index] = this.#hasElement(array, index)
        ? this.read(heap.word(array + JSObject.elements) + index * VALUE_SIZE, depth)
        : this.#readProperty(slot, index | INDEX_ATOM_FLAG, depth);
    }
    this.#notes.noteList(copy);
    return copy;
  }

  /** `slot` and its holder, if it has one, are the top scratch slots. */
  #readDescribed(slot: Slot, isShared: boolean, depth: number): unknown {
    const heap = this.#heap;
    const description = heap.callHook('describe', slot);
    const part = (index: number) => this.#readProperty(description, index | INDEX_ATOM_FLAG, depth - 1);
    const kind = String(part(0));
    if (kind === 'Buffer' && heap.isBytes(slot)) return this.#remember(slot, isShared, toBuffer(this.#copyBytes(slot)));
    // One function is a different reference for each holder.
    const copy = this.#remember(slot, isShared && kind !== 'Function', revive(kind, part(1), this.#references));
    const body = part(2);
    if (body !== undefined || Array.isArray(copy)) this.#notes.noteIrregular();
    if (body !== undefined) fill(copy, body as unknown[]);
    return copy;
  }
}
