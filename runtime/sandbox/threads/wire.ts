/** Values as bytes, for the way between threads. Bytes, because a waiting guest can only be answered in shared memory. */
import {
  describe,
  fill,
  isArrayBuffer,
  isBuffer,
  isPlainObject,
  listFor,
  MAX_DEPTH,
  notCloneable,
  type References,
  revive,
  setOwn,
  toBuffer,
  tooDeep,
} from '../../core/clone.ts';
import { isWide, readText, writeText } from '../../core/code-units.ts';
import { CopyNotes, CopySource, haveSameKeys } from '../../core/copy-source.ts';

const Kind = {
  undefined: 0,
  null: 1,
  false: 2,
  true: 3,
  int: 4,
  float: 5,
  latin1: 6,
  utf16: 7,
  bigint: 8,
  seen: 9,
  array: 10,
  object: 11,
  /** An object with the same keys as an earlier one. */
  objectLike: 12,
  arrayBuffer: 13,
  buffer: 14,
  described: 15,
} as const;

/** A message wraps its values in a few levels of its own. */
const DEPTH_ALLOWED = MAX_DEPTH + 4;

const MAX_SPARE_BYTES = 1 << 21;

/** The last encoder's room, which saves the next from growing its own. A getter may start one inside another. */
let spare: DataView<ArrayBuffer> | undefined;

function takeRoom(): DataView<ArrayBuffer> {
  const room = spare ?? new DataView(new ArrayBuffer(256));
  spare = undefined;
  return room;
}

/** The first byte says whether any object comes twice. */
class Encoder {
  #view = takeRoom();
  #bytes = new Uint8Array(this.#view.buffer);
  #length = 1;
  #hasRepeats = false;
  readonly #source = new CopySource();
  #objectCount = 0;
  /** The latest list of keys for each first key. */
  readonly #layouts = new Map<string | undefined, { keys: string[]; index: number }>();
  #layoutCount = 0;
  readonly #references: References;
  readonly #fromGuest: boolean;

  constructor(references: References, fromGuest: boolean) {
    this.#references = references;
    this.#fromGuest = fromGuest;
  }

  finish(): Uint8Array<ArrayBuffer> {
    this.#bytes[0] = Number(this.#hasRepeats);
    if (this.#bytes.length > MAX_SPARE_BYTES) return this.#bytes.subarray(0, this.#length);
    spare = this.#view;
    return this.#bytes.slice(0, this.#length);
  }

  write(value: unknown, holder: object | undefined, depth: number): void {
    if (typeof value === 'string') this.#writeString(value);
    else if (typeof value === 'number') this.#writeNumber(value);
    else if (value === undefined) this.#header(Kind.undefined, 0);
    else if (value === null) this.#header(Kind.null, 0);
    else if (typeof value === 'boolean') this.#header(value ? Kind.true : Kind.false, 0);
    else if (typeof value === 'symbol') throw notCloneable('A symbol');
    else if (typeof value === 'bigint') {
      this.#header(Kind.bigint, value < 0n ? -1 : 1);
      this.#writeString((value < 0n ? -value : value).toString(16));
    } else this.#writeObject(value as object, holder, depth + 1);
  }

  /** Writes a kind and a number, and returns the place of `extra` more bytes. */
  #header(kind: number, number: number, extra = 0): number {
    const start = this.#length;
    this.#length += 5 + extra;
    if (this.#length > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(this.#length + 256, this.#bytes.length * 2));
      larger.set(this.#bytes);
      this.#bytes = larger;
      this.#view = new DataView(larger.buffer);
    }
    this.#bytes[start] = kind;
    this.#view.setInt32(start + 1, number, true);
    return start + 5;
  }

  #writeNumber(value: number): void {
    if (Object.is(value | 0, value)) {
      this.#header(Kind.int, value);
      return;
    }
    const place = this.#header(Kind.float, 0, 8);
    this.#view.setFloat64(place, value, true);
  }

  #writeString(text: string): void {
    const { length } = text;
    const wide = isWide(text);
    const place = this.#header(wide ? Kind.utf16 : Kind.latin1, length, wide ? length * 2 : length);
    writeText(this.#bytes, place, text, wide);
  }

  #writeBytes(kind: number, bytes: Uint8Array): void {
    const place = this.#header(kind, bytes.length, bytes.length);
    this.#bytes.set(bytes, place);
  }

  #writeItems(items: unknown[], depth: number): void {
    this.#source.enter(items);
    for (const item of items) this.write(item, undefined, depth);
    this.#source.leave(items);
  }

  #writeObject(value: object, holder: object | undefined, depth: number): void {
    const seen = this.#source.recall(value);
    if (seen !== undefined) {
      this.#hasRepeats = true;
      this.#header(Kind.seen, seen);
      return;
    }
    if (depth > DEPTH_ALLOWED) throw tooDeep();
    if (typeof value !== 'function') this.#source.remember(value, this.#objectCount);
    this.#objectCount++;
    if (this.#source.isDense(value)) {
      this.#header(Kind.array, value.length);
      this.#writeItems(value, depth);
    } else if (isPlainObject(value)) this.#writeFields(value, depth);
    else if (isBuffer(value)) this.#writeBytes(Kind.buffer, value);
    else if (isArrayBuffer(value)) this.#writeBytes(Kind.arrayBuffer, new Uint8Array(value));
    else {
      const [kind, head, body = []] = describe(value, holder, this.#references, this.#fromGuest);
      this.#header(Kind.described, body.length);
      this.#writeItems([kind, head, ...body], depth - Number(body.length === 0));
    }
  }

  #writeFields(source: Record<string, unknown>, depth: number): void {
    const keys = Object.keys(source);
    const layout = this.#layouts.get(keys[0]);
    if (layout !== undefined && haveSameKeys(layout.keys, keys)) {
      this.#header(Kind.objectLike, layout.index);
    } else {
      this.#layouts.set(keys[0], { keys, index: this.#layoutCount++ });
      this.#header(Kind.object, keys.length);
      this.#writeItems(keys, depth);
    }
    for (const key of keys) this.write(source[key], source, depth);
  }
}

class Decoder {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #references: References;
  readonly #objects: unknown[] | undefined;
  readonly #layouts: { keys: string[]; hasInheritedKey: boolean }[] = [];
  readonly notes = new CopyNotes();
  #position = 1;

  constructor(bytes: Uint8Array, references: References) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#references = references;
    this.#objects = bytes[0] ? [] : undefined;
  }

  read(): unknown {
    const start = this.#skip(5);
    const kind = this.#bytes[start];
    const number = this.#view.getInt32(start + 1, true);
    switch (kind) {
      case Kind.int:
        return number;
      case Kind.latin1:
        return readText(this.#bytes, this.#skip(number), number, false);
      case Kind.utf16:
        return readText(this.#bytes, this.#skip(number * 2), number, true);
      case Kind.float:
        return this.#view.getFloat64(this.#skip(8), true);
      case Kind.undefined:
        return undefined;
      case Kind.null:
        return null;
      case Kind.false:
      case Kind.true:
        return kind === Kind.true;
      case Kind.bigint:
        return BigInt(number) * BigInt(`0x${this.read()}`);
      case Kind.seen:
        this.notes.noteIrregular();
        return this.#objects?.[number];
      case Kind.array:
        return this.#readItems(number, this.#remember(listFor(number)));
      case Kind.object: {
        const keys = this.#readItems(number, []) as string[];
        return this.#readFields(
          this.#layouts.push({ keys, hasInheritedKey: keys.some((key) => key in Object.prototype) }) - 1,
        );
      }
      case Kind.objectLike:
        return this.#readFields(number);
      case Kind.arrayBuffer:
        return this.#remember(this.#readBytes(number));
      case Kind.buffer:
        return this.#remember(toBuffer(this.#readBytes(number)));
      default:
        return this.#readDescribed(number);
    }
  }

  #skip(length: number): number {
    this.#position += length;
    return this.#position - length;
  }

  #remember<T>(object: T): T {
    this.#objects?.push(object);
    return object;
  }

  #readBytes(length: number): ArrayBuffer {
    return this.#bytes.slice(this.#skip(length), this.#position).buffer;
  }

  #readItems(count: number, items: unknown[]): unknown[] {
    for (let index = 0; index < count; index++) items[index] = this.read();
    this.notes.noteList(items);
    return items;
  }

  #readFields(layoutIndex: number): object {
    const { keys, hasInheritedKey } = this.#layouts[layoutIndex] as { keys: string[]; hasInheritedKey: boolean };
    const object = this.#remember<Record<string, unknown>>({});
    for (const key of keys) {
      if (hasInheritedKey) setOwn(object, key, this.read());
      else object[key] = this.read();
    }
    return object;
  }

  #readDescribed(bodyLength: number): object {
    const count = this.#objects?.push(undefined) ?? 0;
    const object = revive(this.read() as string, this.read(), this.#references);
    if (this.#objects !== undefined) this.#objects[count - 1] = object;
    if (bodyLength > 0 || Array.isArray(object)) this.notes.noteIrregular();
    if (bodyLength > 0) fill(object, this.#readItems(bodyLength, []));
    return object;
  }
}

export function encode(value: unknown, references: References, fromGuest: boolean): Uint8Array<ArrayBuffer> {
  const encoder = new Encoder(references, fromGuest);
  encoder.write(value, undefined, 0);
  return encoder.finish();
}

export function decode(bytes: Uint8Array, references: References): unknown {
  const decoder = new Decoder(bytes, references);
  const value = decoder.read();
  decoder.notes.finish();
  return value;
}

type Primitive = string | number | boolean | bigint | null | undefined;

/** A value in a message: a primitive as it is, and anything else encoded. Arguments that are all primitives stay a list. */
export type Packed = Uint8Array | Primitive | Primitive[];

const isPrimitive = (value: unknown): value is Primitive => Object(value) !== value && typeof value !== 'symbol';

export const pack = (value: unknown, references: References, fromGuest: boolean): Packed =>
  isPrimitive(value) ? value : encode(value, references, fromGuest);

export const packArguments = (args: unknown[], references: References, fromGuest: boolean): Packed =>
  args.every(isPrimitive) ? args : encode(args, references, fromGuest);

export const unpack = (packed: Packed, references: References): unknown =>
  packed instanceof Uint8Array ? decode(packed, references) : packed;
