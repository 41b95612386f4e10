import type { Builder } from '../values/builder.ts';
import { type Head, type Kind, Kinds, kindNamed, priceOfSpecial } from '../values/kinds.ts';
import { type Layout, Layouts } from '../values/layouts.ts';
import { MAX_DEPTH, type Primitive } from '../values/objects.ts';
import { MAX_PARSING_PRICE, type Meter, Price, surchargeOfText } from '../values/prices.ts';
import { notCloneable, tooDeep, tooLarge } from '../values/refusals.ts';
import type { Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import {
  ClassId,
  FAST_ARRAY_FLAG,
  INDEX_ATOM_FLAG,
  JSObject,
  KnownAtom,
  Property,
  Shape,
  Tag,
  Text,
  VALUE_SIZE,
} from './layout.ts';
import {
  flatten,
  readAtom,
  readBigInt,
  readFloat,
  readString,
  sizeOfString,
  viewBytes,
  withAtom,
} from './primitives.ts';

/** The enumerable string keys of a shape, and where each value is. */
interface Fields {
  keys: string[];
  offsets: number[];
  layout: Layout | undefined;
}

/** What `lib` gives as the description of an object. */
const Described = { kind: 0, head: 1, parts: 2 } as const;
const SHAPE_ENTRY_SIZE = 8;

/** Throws for an object. */
export function readPrimitive(heap: Heap, slot: Slot): Primitive {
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
      heap.meter.spend(Price.text);
      return BigInt(heap.word(slot));
    case Tag.bigInt:
      return readBigInt(heap, heap.word(slot));
    case Tag.rope: {
      const flat = flatten(heap, slot);
      const text = readPrimitive(heap, flat);
      heap.unwind(flat);
      return text;
    }
    default:
      if (heap.isCounted(slot)) throw notCloneable(heap.tag(slot) === Tag.symbol ? 'A symbol' : 'A value');
      heap.meter.spend(Price.float);
      return readFloat(heap, slot);
  }
}

/** Walks a guest's value for a builder. Plain data is read straight from memory; `lib` describes the rest. */
export class Reader<T> {
  readonly #heap: Heap;
  readonly #builder: Builder<T>;
  readonly #meter: Meter;
  readonly #keepsIdentity: boolean;
  /** Each object here is retained until `finish`, so that its address cannot come to mean another. */
  readonly #marks = new Map<Pointer, T>();
  readonly #shapes = new Map<Pointer, Fields | undefined>();
  readonly #layouts = new Layouts();
  #plainPrototypes: Set<Pointer> | undefined;
  #shapesValidAt = -1;

  /** Without `keepsIdentity` the copy is a tree, so that walking it costs no more than the meter has seen. */
  constructor(heap: Heap, builder: Builder<T>, keepsIdentity: boolean) {
    this.#heap = heap;
    this.#builder = builder;
    this.#meter = heap.meter;
    this.#keepsIdentity = keepsIdentity;
  }

  /** `holder` is the object that the value is a property of, which a function keeps as its `this`. */
  read(slot: Slot, depth = 0, holder: Slot = 0): T {
    const heap = this.#heap;
    const tag = heap.tag(slot);
    if (tag === Tag.string) return this.#readString(heap.word(slot));
    if (tag === Tag.rope) return this.#readAndDrop(flatten(heap, slot), depth);
    if (tag !== Tag.object) return this.#builder.primitive(readPrimitive(heap, slot));
    const object = heap.word(slot);
    // An object with one owner cannot be met again, and most have only one.
    const isShared = this.#keepsIdentity && heap.word(object) > 1;
    const mark = isShared ? this.#marks.get(object) : undefined;
    if (mark !== undefined) return this.#builder.again(mark);
    if (depth > MAX_DEPTH) throw tooDeep();
    const held = heap.pushObject(object);
    if (holder !== 0 && heap.classOfObject(object) > ClassId.array) heap.pushCopy(holder);
    const copy = this.#readObject(held, isShared, depth + 1);
    heap.unwind(held);
    return copy;
  }

  /** The values in `count` slots, as one list, so that an object that is passed twice arrives as one object. */
  readSlots(first: Slot, count: number): T {
    this.#meter.spend(Price.list + count * Price.item);
    const list = this.#builder.list(count);
    for (let index = 0; index < count; index++)
      this.#builder.putItem(list, index, this.read(first + index * VALUE_SIZE));
    return list;
  }

  finish(): void {
    const heap = this.#heap;
    for (const object of this.#marks.keys()) {
      const slot = heap.push();
      heap.set(slot, object, Tag.object);
      heap.unwind(slot);
    }
  }

  /** `slot` is the top scratch slot. */
  #readAndDrop(slot: Slot, depth: number, holder: Slot = 0): T {
    const value = this.read(slot, depth, holder);
    this.#heap.unwind(slot);
    return value;
  }

  #readString(string: Pointer): T {
    const heap = this.#heap;
    const size = sizeOfString(heap, string);
    const wide = heap.word(string + Text.length) < 0;
    this.#meter.spend(Price.text + size);
    return this.#builder.units(heap.bytes, string + Text.characters, wide ? size / 2 : size, wide);
  }

  #remember(slot: Slot, isShared: boolean, copy: T): T {
    const object = this.#heap.word(slot);
    if (isShared && !this.#marks.has(object)) {
      this.#meter.spend(Price.repeat);
      this.#heap.retain(object);
      this.#marks.set(object, this.#builder.mark(copy));
    }
    return copy;
  }

  #readObject(slot: Slot, isShared: boolean, depth: number): T {
    const heap = this.#heap;
    const object = heap.word(slot);
    const classId = heap.classOfObject(object);
    if (classId === ClassId.object) {
      const fields = this.#fieldsOf(heap.word(object + JSObject.shape));
      if (fields !== undefined) return this.#readFields(slot, isShared, fields, depth);
    } else if (classId === ClassId.array && this.#isDense(object)) {
      return this.#readList(slot, isShared, depth);
    } else if (classId === ClassId.arrayBuffer || classId === ClassId.sharedArrayBuffer) {
      return this.#readBytes(slot, isShared, false);
    }
    return this.#readDescribed(slot, isShared, depth);
  }

  #readBytes(slot: Slot, isShared: boolean, isBuffer: boolean): T {
    const bytes = viewBytes(this.#heap, slot);
    this.#meter.spend(Price.bytes + bytes.length);
    return this.#remember(slot, isShared, this.#builder.bytes(bytes, isBuffer));
  }

  /** Undefined if `lib` must describe the object. */
  #fieldsOf(shape: Pointer): Fields | undefined {
    const heap = this.#heap;
    if (this.#shapesValidAt !== heap.guestCalls && this.#shapes.size > 0) this.#shapes.clear();
    this.#shapesValidAt = heap.guestCalls;
    const known = this.#shapes.get(shape);
    if (known !== undefined) return known;
    const keys: string[] = [];
    const offsets: number[] = [];
    const count = heap.extent(shape + Shape.properties, heap.word(shape + Shape.count), SHAPE_ENTRY_SIZE);
    for (let index = 0; index < count; index++) {
      heap.step();
      const entry = shape + Shape.properties + index * SHAPE_ENTRY_SIZE;
      const flags = heap.word(entry) >>> Property.flagShift;
      if (this.#keepsIdentity && heap.word(entry + 4) === KnownAtom.asyncIterator) return undefined;
      const key = flags & Property.enumerable ? readAtom(heap, heap.word(entry + 4)) : undefined;
      if (key === undefined) continue;
      if (flags & Property.kindMask) return undefined;
      this.#meter.spend(surchargeOfText(key.length * 2));
      keys.push(key);
      offsets.push(index * VALUE_SIZE);
    }
    if (this.#keepsIdentity && this.#mayHideContent(shape, keys)) return undefined;
    const fields = { keys, offsets, layout: this.#layouts.find(keys) };
    this.#shapes.set(shape, fields);
    return fields;
  }

  /** `lib` judges the first instance of each class, and every instance that shows no fields. */
  #mayHideContent(shape: Pointer, keys: string[]): boolean {
    const heap = this.#heap;
    const prototype = heap.word(shape + Shape.prototype);
    if (prototype === 0 || heap.word(heap.word(prototype + JSObject.shape) + Shape.prototype) === 0) return false;
    return keys.length === 0 || !this.#plainPrototypes?.has(prototype);
  }

  #readFields(slot: Slot, isShared: boolean, { keys, offsets, layout }: Fields, depth: number): T {
    const heap = this.#heap;
    const builder = this.#builder;
    const { guestCalls } = heap;
    const properties = heap.word(heap.word(slot) + JSObject.properties);
    const count = keys.length * 2;
    const kind = Kinds.Object;
    this.#meter.spend(layout === undefined ? priceOfSpecial(kind, [], count) : layout.priceNext());
    const copy = this.#remember(slot, isShared, layout ? builder.record(layout) : builder.special(kind, [], count));
    const parts = layout ? copy : builder.openParts(copy, kind, count);
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] as string;
      if (layout === undefined) {
        this.#meter.spend(key.length);
        builder.putPart(parts, kind, index * 2, builder.primitive(key));
      }
      const value =
        heap.guestCalls === guestCalls
          ? this.read(properties + (offsets[index] as number), depth, slot)
          : this.#readByName(slot, key, depth);
      if (layout === undefined) builder.putPart(parts, kind, index * 2 + 1, value);
      else builder.putField(copy, layout, index, value);
    }
    if (layout === undefined) builder.closeParts(copy, kind, parts);
    return copy;
  }

  /** The slow way, for an object that guest code may have changed since its shape was read. */
  #readByName(object: Slot, key: string, depth: number): T {
    return this.#readAndDrop(
      withAtom(this.#heap, key, (atom) => this.#pushProperty(object, atom)),
      depth,
      object,
    );
  }

  #pushProperty(object: Slot, atom: number): Slot {
    const heap = this.#heap;
    const out = heap.push();
    heap.guestCalls++;
    heap.wasm.get(out, object, atom);
    return heap.checked(out);
  }

  #hasElement(array: Pointer, index: number): boolean {
    const heap = this.#heap;
    const isFast = ((heap.bytes[array + JSObject.flags] as number) & FAST_ARRAY_FLAG) !== 0;
    return isFast && index < heap.word(array + JSObject.elementCount);
  }

  #elementAt(array: Pointer, index: number): Slot {
    return this.#heap.word(array + JSObject.elements) + index * VALUE_SIZE;
  }

  #lengthOf(array: Pointer): number {
    return this.#heap.extent(this.#elementAt(array, 0), this.#heap.word(array + JSObject.elementCount), VALUE_SIZE);
  }

  #isDense(array: Pointer): boolean {
    const heap = this.#heap;
    const length = heap.word(array + JSObject.properties);
    const hasOnlyLength = heap.word(heap.word(array + JSObject.shape) + Shape.count) === 1;
    return hasOnlyLength && heap.tag(length) === Tag.int && this.#hasElement(array, heap.word(length) - 1);
  }

  #readItem(list: Slot, index: number, depth: number): T {
    const array = this.#heap.word(list);
    if (this.#hasElement(array, index)) return this.read(this.#elementAt(array, index), depth);
    return this.#readAndDrop(this.#pushProperty(list, index | INDEX_ATOM_FLAG), depth);
  }

  #readList(slot: Slot, isShared: boolean, depth: number): T {
    const builder = this.#builder;
    const length = this.#lengthOf(this.#heap.word(slot));
    this.#meter.spend(Price.list + length * Price.item);
    const list = this.#remember(slot, isShared, builder.list(length));
    for (let index = 0; index < length; index++) builder.putItem(list, index, this.#readItem(slot, index, depth));
    return list;
  }

  #isList(slot: Slot): boolean {
    return this.#heap.classOf(slot) === ClassId.array && this.#isDense(this.#heap.word(slot));
  }

  /** A part of a description, in a new scratch slot. */
  #pushPart(list: Slot, index: number): Slot {
    const array = this.#heap.word(list);
    const isThere = this.#isList(list) && this.#hasElement(array, index);
    return isThere ? this.#heap.pushCopy(this.#elementAt(array, index)) : this.#heap.push();
  }

  #readHead(list: Slot, length: number): Head {
    const head: Primitive[] = [];
    while (head.length < length) {
      const part = this.#pushPart(list, head.length);
      this.#surcharge(part);
      head.push(readPrimitive(this.#heap, part));
    }
    return head;
  }

  #surcharge(slot: Slot): void {
    const heap = this.#heap;
    const { top } = heap;
    const text = heap.tag(slot) === Tag.rope ? flatten(heap, slot) : slot;
    if (heap.tag(text) === Tag.string) this.#meter.spend(surchargeOfText(sizeOfString(heap, heap.word(text))));
    heap.unwind(top);
  }

  /** `slot` and its holder, if it has one, are the top scratch slots. */
  #readDescribed(slot: Slot, isShared: boolean, depth: number): T {
    const heap = this.#heap;
    const description = heap.callHook('describe', slot);
    const name = String(readPrimitive(heap, this.#pushPart(description, Described.kind)));
    if (name === 'Buffer' && heap.isBytes(slot)) return this.#readBytes(slot, isShared, true);
    const headList = this.#pushPart(description, Described.head);
    const kind = kindNamed(name);
    if (kind === undefined) throw notCloneable(`#<${String(this.#readHead(headList, 1)[0]).slice(0, 64)}>`);
    if (kind === Kinds.Object) {
      this.#plainPrototypes ??= new Set();
      this.#plainPrototypes.add(heap.word(heap.word(heap.word(slot) + JSObject.shape) + Shape.prototype));
    }
    const head = this.#readHead(headList, kind.headLength);
    if (kind.isParsed && kind.price(head) > MAX_PARSING_PRICE)
      throw tooLarge(kind === Kinds.RegExp ? 'This regular expression' : `This ${kind.name}`);
    const list = this.#pushPart(description, Described.parts);
    const count = (kind.putEntry ?? kind.putMember) && this.#isList(list) ? this.#lengthOf(heap.word(list)) : 0;
    if (kind.putEntry !== undefined && count % 2 !== 0) throw notCloneable('A key with no value');
    this.#meter.spend(priceOfSpecial(kind, head, count));
    const base = kind.hasBase(head) ? () => this.#readBuffer(this.#pushPart(headList, head.length), kind) : undefined;
    // One function is a different reference for each holder.
    const copy = this.#remember(
      slot,
      isShared && kind !== Kinds.Function,
      this.#builder.special(kind, head, count, base),
    );
    if (count > 0) this.#readParts(copy, kind, list, count, depth);
    return copy;
  }

  #readBuffer(slot: Slot, kind: Kind): T {
    const classId = this.#heap.classOf(slot);
    if (classId !== ClassId.arrayBuffer && classId !== ClassId.sharedArrayBuffer) throw notCloneable('A view');
    // A view shares its buffer. The others copy theirs, however many have the same one.
    if (kind !== Kinds.View) this.#meter.spend(viewBytes(this.#heap, slot).length);
    const mark = this.#marks.get(this.#heap.word(slot));
    return mark === undefined ? this.#readBytes(slot, this.#keepsIdentity, false) : this.#builder.again(mark);
  }

  #readParts(copy: T, kind: Kind, list: Slot, count: number, depth: number): void {
    const builder = this.#builder;
    const parts = builder.openParts(copy, kind, count);
    for (let index = 0; index < count; index++) {
      const array = this.#heap.word(list);
      const isKey = kind.putMember !== undefined || index % 2 === 0;
      if (isKey && this.#hasElement(array, index)) this.#surcharge(this.#elementAt(array, index));
      builder.putPart(parts, kind, index, this.#readItem(list, index, depth));
    }
    builder.closeParts(copy, kind, parts);
  }
}
