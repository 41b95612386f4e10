/**
 * Values as a state stores them: one more builder and reader (see `runtime/values/builder.ts`). Unlike the packed form,
 * this one is fixed for good. `docs/state-format.md` describes it.
 */
import { notReplayable } from '../../core/errors.ts';
import type { Builder } from '../../values/builder.ts';
import { isWide, readText, writeText } from '../../values/code-units.ts';
import { HostBuilder } from '../../values/host-builder.ts';
import { HostReader } from '../../values/host-reader.ts';
import { type Head, type Kind, Kinds } from '../../values/kinds.ts';
import { type Layout, Layouts } from '../../values/layouts.ts';
import type { Primitive } from '../../values/objects.ts';
import { type Packed, priceOfPacked } from '../../values/packed.ts';
import { PackedBuilder } from '../../values/packed-builder.ts';
import { PackedReader } from '../../values/packed-reader.ts';
import { Meter } from '../../values/prices.ts';
import { NO_REFERENCES, type References } from '../../values/references.ts';
import { ByteReader, ByteWriter } from './bytes.ts';
import { damaged } from './errors.ts';

const Tag = {
  undefined: 0,
  null: 1,
  false: 2,
  true: 3,
  whole: 4,
  negative: 5,
  float: 6,
  latin1: 7,
  utf16: 8,
  bigint: 9,
  arrayBuffer: 10,
  buffer: 11,
  list: 12,
  newRecord: 13,
  record: 14,
  again: 15,
  firstKind: 16,
} as const;

/** Their tags count up from `firstKind`. Add only at the end. */
const STORED_KINDS: readonly Kind[] = [
  Kinds.Object,
  Kinds.Array,
  Kinds.Map,
  Kinds.Set,
  Kinds.Error,
  Kinds.Date,
  Kinds.RegExp,
  Kinds.Boxed,
  Kinds.View,
  Kinds.Function,
  Kinds.URL,
];

/** The others are alive, and stay in touch with the side that they came from. */
function tagOfKind(kind: Kind): number {
  const index = STORED_KINDS.indexOf(kind);
  if (index < 0) throw notReplayable(`Passing a value of the type ${kind.name} to or from the host`);
  return Tag.firstKind + index;
}

/** Gives the number by which the other side knows a function. It may throw to refuse it. */
export type Renumber = (id: number, name: string) => number;

const scratch = new DataView(new ArrayBuffer(8));
const scratchBytes = new Uint8Array(scratch.buffer);
const unmetered = () => new Meter(() => {});

/** What has been built is known by how many objects came before it. */
class StoredBuilder implements Builder<number> {
  readonly out = new ByteWriter();
  readonly #renumber: Renumber;
  #objects = 0;
  #layouts = 0;

  constructor(renumber: Renumber) {
    this.#renumber = renumber;
  }

  primitive(value: Primitive): number {
    const { out } = this;
    if (typeof value === 'string') {
      const wide = isWide(value);
      this.token(wide ? Tag.utf16 : Tag.latin1, value.length);
      const at = out.extend(wide ? value.length * 2 : value.length);
      writeText(out.bytes, at, value, wide);
    } else if (typeof value === 'bigint') {
      this.token(Tag.bigint, Number(value < 0n));
      this.primitive((value < 0n ? -value : value).toString(16));
    } else if (typeof value === 'boolean') out.byte(value ? Tag.true : Tag.false);
    else if (typeof value !== 'number') out.byte(value === null ? Tag.null : Tag.undefined);
    else if (Number.isSafeInteger(value) && !Object.is(value, -0))
      this.token(value < 0 ? Tag.negative : Tag.whole, Math.abs(value));
    else {
      scratch.setFloat64(0, value, true);
      if (Number.isNaN(value)) scratch.setBigUint64(0, 0x7ff8n << 48n, true);
      out.byte(Tag.float);
      out.raw(scratchBytes);
    }
    return 0;
  }

  units(memory: Uint8Array, start: number, length: number, wide: boolean): number {
    this.token(wide ? Tag.utf16 : Tag.latin1, length);
    this.out.raw(memory.subarray(start, start + (wide ? length * 2 : length)));
    return 0;
  }

  bytes(bytes: Uint8Array, isBuffer: boolean): number {
    this.out.byte(isBuffer ? Tag.buffer : Tag.arrayBuffer);
    this.out.sized(bytes);
    return this.#objects++;
  }

  list(length: number): number {
    this.token(Tag.list, length);
    return this.#objects++;
  }

  record(layout: Layout): number {
    if (layout.built++ > 0) this.token(Tag.record, layout.note);
    else {
      layout.note = this.#layouts++;
      this.token(Tag.newRecord, layout.keys.length);
      for (const key of layout.keys) this.primitive(key);
    }
    return this.#objects++;
  }

  special(kind: Kind, head: Head, count: number, base?: () => number): number {
    this.token(tagOfKind(kind), count);
    for (const part of kind === Kinds.Function ? [this.#renumber(Number(head[0]), String(head[1])), head[1]] : head)
      this.primitive(part);
    base?.();
    return this.#objects++;
  }

  // The order says where each belongs.
  putItem(): void {}
  putField(_record: number, _layout: Layout, _index: number): void {}
  putPart(): void {}
  closeParts(): void {}

  openParts(target: number): number {
    return target;
  }

  mark(object: number): number {
    return object;
  }

  again(object: number): number {
    this.token(Tag.again, object);
    return object;
  }

  protected token(tag: number, number: number): void {
    this.out.byte(tag);
    this.out.number(number);
  }
}

const STACK_FRAME = /\n +at [^\n]*/g;
const SURE_DIGITS = 12;

/**
 * One spelling for each value, whatever layouts and widths it came with. It leaves out what may differ between two
 * hosts or releases that take the same path: the frames of stacks, and the last bits of `Math`'s results.
 */
class PlainBuilder extends StoredBuilder {
  override primitive(value: Primitive): number {
    if (typeof value === 'string') return super.primitive(value.replace(STACK_FRAME, ''));
    const isInexact = typeof value === 'number' && !Number.isSafeInteger(value);
    return super.primitive(isInexact ? Number(value.toPrecision(SURE_DIGITS)) : value);
  }

  override units(memory: Uint8Array, start: number, length: number, wide: boolean): number {
    return this.primitive(readText(memory, start, length, wide));
  }

  override record(layout: Layout): number {
    const object = this.special(Kinds.Object, [], layout.keys.length * 2);
    this.putField(object, layout, -1);
    return object;
  }

  override putField(_record: number, { keys }: Layout, index: number): void {
    if (index + 1 < keys.length) this.primitive(keys[index + 1]);
  }
}

function readPacked<T>(value: Packed | unknown[], builder: Builder<T>): void {
  if (value instanceof Uint8Array) new PackedReader(value, builder).readAll();
  else new HostReader(builder, NO_REFERENCES, unmetered()).read(value);
}

export function storePacked(value: Packed, renumber: Renumber): Uint8Array {
  const builder = new StoredBuilder(renumber);
  readPacked(value, builder);
  return builder.out.written;
}

/** For a value of the host's own. */
export function store(value: unknown, references = NO_REFERENCES, renumber: Renumber = (id) => id): Uint8Array {
  const builder = new StoredBuilder(renumber);
  new HostReader(builder, references, unmetered()).read(value);
  return builder.out.written;
}

/** A copy with other numbers for its functions. It refuses what could not be stored. */
export function renumberPacked(value: Uint8Array, renumber: Renumber): Uint8Array {
  const builder = new PackedBuilder();
  const special = builder.special.bind(builder);
  builder.special = (kind, head, count, base) => {
    tagOfKind(kind);
    return special(kind, kind === Kinds.Function ? [renumber(Number(head[0]), ''), head[1]] : head, count, base);
  };
  readPacked(value, builder);
  return builder.finish(priceOfPacked(value));
}

export const FINGERPRINT_BYTES = 4;

/** FNV-1a, which is enough to notice an accident. A guest gains nothing by misleading it. */
export function fingerprintOf(value: Packed | unknown[], renumber: Renumber = (id) => id): Uint8Array {
  const builder = new PlainBuilder(renumber);
  readPacked(value, builder);
  const { bytes, length } = builder.out;
  let hash = 0x811c9dc5;
  for (let index = 0; index < length; index++) hash = Math.imul(hash ^ (bytes[index] as number), 0x01000193);
  return Uint8Array.of(hash, hash >>> 8, hash >>> 16, hash >>> 24);
}

class StoredReader<T> {
  readonly #in: ByteReader;
  readonly #builder: Builder<T>;
  readonly #renumber: Renumber;
  readonly #objects: T[] = [];
  readonly #keys: string[][] = [];
  readonly #layouts = new Layouts();

  constructor(bytes: Uint8Array, builder: Builder<T>, renumber: Renumber) {
    this.#in = new ByteReader(bytes);
    this.#builder = builder;
    this.#renumber = renumber;
  }

  read(): T {
    const [source, builder] = [this.#in, this.#builder];
    const tag = source.byte();
    switch (tag) {
      case Tag.latin1:
      case Tag.utf16: {
        const length = source.number();
        return builder.units(source.bytes, source.skip(length * (tag - Tag.latin1 + 1)), length, tag === Tag.utf16);
      }
      case Tag.arrayBuffer:
      case Tag.buffer:
        return this.#note(builder.bytes(source.sized(), tag === Tag.buffer));
      case Tag.list: {
        const length = this.#count();
        const list = this.#note(builder.list(length));
        for (let index = 0; index < length; index++) builder.putItem(list, index, this.read());
        return list;
      }
      case Tag.newRecord:
        this.#keys.push(this.#primitives(this.#count()).map(String));
        return this.#record(this.#keys.at(-1));
      case Tag.record:
        return this.#record(this.#keys[source.number()]);
      case Tag.again: {
        const index = source.number();
        if (index >= this.#objects.length) throw damaged();
        return builder.again(this.#objects[index] as T);
      }
      default:
        return tag < Tag.firstKind ? builder.primitive(readPrimitive(source, tag)) : this.#special(tag);
    }
  }

  #count(): number {
    const count = this.#in.number();
    if (count > this.#in.left) throw damaged();
    return count;
  }

  #note(object: T): T {
    this.#objects.push(this.#builder.mark(object));
    return object;
  }

  #primitives(count: number): Primitive[] {
    return Array.from({ length: count }, () => readPrimitive(this.#in, this.#in.byte()));
  }

  #record(keys: string[] | undefined): T {
    if (keys === undefined) throw damaged();
    const builder = this.#builder;
    const layout = this.#layouts.find(keys);
    if (layout === undefined) {
      const part = (index: number) => (index % 2 === 0 ? builder.primitive(keys[index / 2]) : this.read());
      return this.#fill(Kinds.Object, [], keys.length * 2, part);
    }
    const record = this.#note(builder.record(layout));
    for (let index = 0; index < keys.length; index++) builder.putField(record, layout, index, this.read());
    return record;
  }

  #special(tag: number): T {
    const kind = STORED_KINDS[tag - Tag.firstKind];
    if (kind === undefined) throw damaged();
    const count = this.#count();
    const head = this.#primitives(kind.headLength);
    if (kind === Kinds.Function) head[0] = this.#renumber(Number(head[0]), String(head[1]));
    return this.#fill(kind, head, count, () => this.read());
  }

  #fill(kind: Kind, head: Head, count: number, part: (index: number) => T): T {
    const builder = this.#builder;
    const target = this.#note(builder.special(kind, head, count, kind === Kinds.View ? () => this.read() : undefined));
    if (count === 0) return target;
    const parts = builder.openParts(target, kind, count);
    for (let index = 0; index < count; index++) builder.putPart(parts, kind, index, part(index));
    builder.closeParts(target, kind, parts);
    return target;
  }
}

function readPrimitive(source: ByteReader, tag: number): Primitive {
  switch (tag) {
    case Tag.whole:
      return source.number();
    case Tag.negative:
      return -source.number();
    case Tag.float:
      scratchBytes.set(source.raw(8));
      return scratch.getFloat64(0, true);
    case Tag.latin1:
    case Tag.utf16: {
      const length = source.number();
      return readText(source.bytes, source.skip(length * (tag - Tag.latin1 + 1)), length, tag === Tag.utf16);
    }
    case Tag.bigint:
      return (source.number() === 0 ? 1n : -1n) * BigInt(`0x${readPrimitive(source, source.byte())}`);
    default:
      if (tag > Tag.true) throw damaged();
      return [undefined, null, false, true][tag];
  }
}

export function loadPacked(bytes: Uint8Array, renumber: Renumber = (id) => id): Packed {
  const source = new ByteReader(bytes);
  const tag = source.byte();
  if (tag < Tag.arrayBuffer) return readPrimitive(source, tag);
  const builder = new PackedBuilder();
  new StoredReader(bytes, builder, renumber).read();
  return builder.finish(0);
}

export const load = <T>(bytes: Uint8Array, references: References = NO_REFERENCES): T =>
  new StoredReader(bytes, new HostBuilder(references), (id) => id).read() as T;

/** Takes the first item, a primitive, off a stored list. It is not an object, so the others keep their numbers. */
export function shiftStored(list: Uint8Array): [first: Primitive, rest: Uint8Array] {
  const source = new ByteReader(list);
  const out = new ByteWriter(list.length);
  out.byte(source.byte());
  out.number(source.number() - 1);
  const first = readPrimitive(source, source.byte());
  out.raw(source.raw(source.left));
  return [first, out.written];
}

export function unshiftStored(first: Primitive, list: Uint8Array): Uint8Array {
  const source = new ByteReader(list);
  const builder = new StoredBuilder((id) => id);
  source.byte();
  builder.list(source.number() + 1);
  builder.primitive(first);
  builder.out.raw(source.raw(source.left));
  return builder.out.written;
}
