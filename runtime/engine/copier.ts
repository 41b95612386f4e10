/** Joins one guest's heap to the reader or builder that each wire calls for. */
import { type Codec, t, type Wire } from '../core/codecs.ts';
import type { Builder } from '../values/builder.ts';
import { HostBuilder } from '../values/host-builder.ts';
import { HostReader } from '../values/host-reader.ts';
import { isPrimitive } from '../values/objects.ts';
import { PackedBuilder } from '../values/packed-builder.ts';
import { PackedReader } from '../values/packed-reader.ts';
import { Meter, Price } from '../values/prices.ts';
import { NO_REFERENCES, type References } from '../values/references.ts';
import { GuestSlot, type Heap } from './heap.ts';
import type { Slot } from './interface.ts';
import { Tag, VALUE_SIZE } from './layout.ts';
import { sizeOfString, viewBytes } from './primitives.ts';
import { Reader, readPrimitive } from './reader.ts';
import { Writer, writePrimitive } from './writer.ts';

export interface CopyHost {
  /** For the `crossing` and `rest` wires. Undefined where the embedder is on another thread, so values are packed. */
  readonly references: References | undefined;
  /** For the `value` wire. */
  readonly localReferences: References;
  /**
   * Ends the guest if it may not have a copy of this price, or the time spent making it. A packed copy also takes
   * `packedBytes` until it has been unpacked.
   */
  checkCopy(price: number, packedBytes?: number): void;
  checkTime(): void;
}

/** Anything shorter makes no difference to a limit. */
const NOTABLE_BYTES = 1 << 16;

export class Copier {
  readonly #heap: Heap;
  readonly #owner: { readonly host: CopyHost };

  constructor(heap: Heap, owner: { readonly host: CopyHost }) {
    this.#heap = heap;
    this.#owner = owner;
  }

  read(slot: Slot, wire: Wire): unknown {
    if (this.#isSimple(slot, wire)) return readPrimitive(this.#heap, slot);
    return this.#copyOut(wire, (reader) => reader.read(slot));
  }

  /** Puts a copy of `value` in a new scratch slot. */
  push(value: unknown, wire: Wire): Slot {
    const heap = this.#heap;
    if (isPrimitive(value)) {
      const slot = heap.push();
      writePrimitive(heap, slot, value);
      return slot;
    }
    if (value instanceof GuestSlot) return heap.pushCopy(value.slot);
    const references = this.#referencesFor(wire);
    const writer = new Writer(heap, references === NO_REFERENCES);
    if (value instanceof Uint8Array) {
      if (references === undefined) return new PackedReader(value, writer).readAll();
      if (references === NO_REFERENCES) return writer.bytes(value, true);
    }
    // The guest's own allocator bounds the size of this copy.
    const clock = new Meter(() => this.#owner.host.checkTime());
    return new HostReader(writer, references ?? NO_REFERENCES, clock).read(value);
  }

  /** With `lend`, bytes are windows on guest memory. */
  readArguments(codecs: readonly Codec[], count: number, first: Slot, lend: boolean): unknown[] {
    const heap = this.#heap;
    const args = new Array<unknown>(codecs.length);
    let views = 0;
    for (let index = 0; index < codecs.length; index++) {
      const codec = codecs[index] as Codec;
      const slot = index < count ? first + index * VALUE_SIZE : heap.push();
      if (codec === t.int32 && heap.tag(slot) === Tag.int) args[index] = heap.word(slot);
      else if (codec.wire === 'guest') args[index] = new GuestSlot(slot);
      else if (codec.wire === 'rest') args[index] = this.#readRest(slot, Math.max(0, count - index));
      else if (codec.wire === 'view' && heap.isBytes(slot)) views |= 1 << index;
      else args[index] = codec.parse(this.read(slot, codec.wire));
    }
    // Views come last, because reading another argument can run guest code that moves or frees their memory.
    for (let index = 0; views !== 0; index++, views >>= 1) {
      if ((views & 1) === 0) continue;
      const view = viewBytes(heap, first + index * VALUE_SIZE);
      if (!lend) heap.meter.spend(Price.bytes + view.length);
      args[index] = lend ? view : view.slice();
    }
    return args;
  }

  #readRest(first: Slot, count: number): unknown {
    const heap = this.#heap;
    const end = first + heap.extent(first, count, VALUE_SIZE) * VALUE_SIZE;
    for (let slot = first; slot < end; slot += VALUE_SIZE) {
      if (!this.#isSimple(slot, 'rest')) return this.#copyOut('rest', (reader) => reader.readSlots(first, count));
    }
    heap.meter.spend(count * Price.item);
    const values = new Array<unknown>(count);
    for (let index = 0; index < count; index++) values[index] = readPrimitive(heap, first + index * VALUE_SIZE);
    return values;
  }

  /** Long text is packed too, because posting it as a string would copy it twice more. */
  #isSimple(slot: Slot, wire: Wire): boolean {
    const heap = this.#heap;
    const tag = heap.tag(slot);
    const isLong = tag === Tag.rope || (tag === Tag.string && sizeOfString(heap, heap.word(slot)) > NOTABLE_BYTES);
    return tag !== Tag.object && !(isLong && this.#referencesFor(wire) === undefined);
  }

  #referencesFor(wire: Wire): References | undefined {
    if (wire === 'crossing' || wire === 'rest') return this.#owner.host.references;
    return wire === 'value' ? this.#owner.host.localReferences : NO_REFERENCES;
  }

  #copyOut(wire: Wire, read: <T>(reader: Reader<T>) => T): unknown {
    const { meter } = this.#heap;
    const references = this.#referencesFor(wire);
    const walk = <T>(builder: Builder<T>): T => {
      const reader = new Reader(this.#heap, builder, references !== NO_REFERENCES);
      try {
        return read(reader);
      } finally {
        reader.finish();
      }
    };
    if (references !== undefined) return walk(new HostBuilder(references));
    const { spent } = meter;
    const builder = new PackedBuilder();
    walk(builder);
    const packed = builder.finish(meter.spent - spent);
    if (packed.length > NOTABLE_BYTES) this.#owner.host.checkCopy(meter.spent, packed.length);
    return packed;
  }
}
