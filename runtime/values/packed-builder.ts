import type { Builder } from './builder.ts';
import { copyBytes, isWide, writeText } from './code-units.ts';
import { type Head, KIND_LIST, type Kind } from './kinds.ts';
import type { Layout } from './layouts.ts';
import type { Primitive } from './objects.ts';
import { Header, LARGE_BYTES, REPEATED, TOKEN_SIZE, Token } from './packed-format.ts';
import { tooLarge } from './refusals.ts';

const MAX_SPARE_BYTES = 1 << 21;
/** Pages that are never written cost nothing, while each move to a larger room leaves the old one as garbage. */
const GROWTH = 8;
const MAX_SLACK_BYTES = 1 << 27;
const MAX_BYTES = 2 ** 31 - 1;

interface Room {
  bytes: Uint8Array<ArrayBuffer>;
  view: DataView;
}

function newRoom(size: number): Room {
  const bytes = new Uint8Array(size);
  return { bytes, view: new DataView(bytes.buffer) };
}

/** The last builder's room, which saves the next from growing its own. A getter may start one inside another. */
let spare: Room | undefined;

/** Writes a value as bytes. What has been built is known by the place of its token. */
export class PackedBuilder implements Builder<number> {
  #bytes: Uint8Array<ArrayBuffer>;
  #view: DataView;
  #length: number = Header.size;
  #layoutCount = 0;
  #lastLarge = 0;

  constructor() {
    ({ bytes: this.#bytes, view: this.#view } = spare ?? newRoom(512));
    spare = undefined;
  }

  /** The result shares its memory with nothing. */
  finish(price: number): Uint8Array<ArrayBuffer> {
    const bytes = this.#bytes;
    this.#view.setFloat64(Header.price, Math.max(price, this.#length), true);
    this.#view.setInt32(Header.lastLarge, this.#lastLarge, true);
    if (bytes.length > MAX_SPARE_BYTES) return bytes.subarray(0, this.#length);
    spare = { bytes, view: this.#view };
    return bytes.slice(0, this.#length);
  }

  primitive(value: Primitive): number {
    if (typeof value === 'string') {
      const wide = isWide(value);
      const place = this.#text(value.length, wide);
      writeText(this.#bytes, place + TOKEN_SIZE, value, wide);
      return place;
    }
    if (typeof value === 'number') {
      if (Object.is(value | 0, value)) return this.#token(Token.int, value);
      const place = this.#token(Token.float, 0, 8);
      this.#view.setFloat64(place + TOKEN_SIZE, value, true);
      return place;
    }
    if (typeof value === 'boolean') return this.#token(Token.boolean, Number(value));
    if (typeof value !== 'bigint') return this.#token(value === null ? Token.null : Token.undefined, 0);
    const place = this.#token(Token.bigint, value < 0n ? -1 : 1);
    this.primitive((value < 0n ? -value : value).toString(16));
    return place;
  }

  units(memory: Uint8Array, start: number, length: number, wide: boolean): number {
    const place = this.#text(length, wide);
    copyBytes(memory, start, wide ? length * 2 : length, this.#bytes, place + TOKEN_SIZE);
    return place;
  }

  bytes(bytes: Uint8Array, isBuffer: boolean): number {
    const place = this.#contents(isBuffer ? Token.buffer : Token.arrayBuffer, bytes.length, bytes.length);
    this.#bytes.set(bytes, place + TOKEN_SIZE);
    return place;
  }

  list(length: number): number {
    return this.#token(Token.list, length);
  }

  record(layout: Layout): number {
    if (layout.built++ === 0) {
      layout.note = this.#layoutCount++;
      this.#token(Token.layout, layout.keys.length);
      for (const key of layout.keys) this.primitive(key);
    }
    return this.#token(Token.record, layout.note);
  }

  special(kind: Kind, head: Head, count: number, base?: () => number): number {
    const place = this.#token(Token.special, count, 1);
    this.#bytes[place + TOKEN_SIZE] = KIND_LIST.indexOf(kind);
    for (const part of head) this.primitive(part);
    base?.();
    return place;
  }

  // The order of the tokens says where each belongs.
  putItem(): void {}
  putField(): void {}
  putPart(): void {}
  closeParts(): void {}

  openParts(target: number): number {
    return target;
  }

  mark(place: number): number {
    return place;
  }

  again(place: number): number {
    (this.#bytes[place] as number) |= REPEATED;
    return this.#token(Token.again, place);
  }

  #text(length: number, wide: boolean): number {
    return wide ? this.#contents(Token.utf16, length, length * 2) : this.#contents(Token.latin1, length, length);
  }

  #contents(token: number, length: number, size: number): number {
    if (size > LARGE_BYTES) this.#lastLarge = this.#token(Token.large, this.#lastLarge);
    return this.#token(token, length, size);
  }

  /** Leaves room for `extra` bytes after it. */
  #token(token: number, number: number, extra = 0): number {
    const place = this.#length;
    this.#length = place + TOKEN_SIZE + extra;
    if (this.#length > this.#bytes.length) this.#grow(place);
    this.#bytes[place] = token;
    this.#view.setInt32(place + 1, number, true);
    return place;
  }

  #grow(used: number): void {
    const needed = this.#length;
    if (needed > MAX_BYTES) throw tooLarge('A value of more than 2 GB');
    const ceiling = needed <= MAX_SPARE_BYTES ? MAX_SPARE_BYTES : Math.min(needed + MAX_SLACK_BYTES, MAX_BYTES);
    const room = newRoom(Math.min(Math.max(needed + (needed >> 3), used * GROWTH), ceiling));
    room.bytes.set(this.#bytes.subarray(0, used));
    ({ bytes: this.#bytes, view: this.#view } = room);
  }
}
