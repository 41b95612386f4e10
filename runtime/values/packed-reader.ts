import type { Builder } from './builder.ts';
import { readText } from './code-units.ts';
import { KIND_LIST, type Kind } from './kinds.ts';
import { Layout } from './layouts.ts';
import type { Primitive } from './objects.ts';
import { Header, REPEATED, TOKEN_SIZE, Token } from './packed-format.ts';

/** A container that is being filled: a record if it has a layout, a special if it has a kind, and otherwise a list. */
class Level<T> {
  target!: T;
  parts!: T;
  layout: Layout | undefined = undefined;
  kind: Kind | undefined = undefined;
  index = 0;
  count = 0;
  readonly outer: Level<T> | undefined;
  /** Kept for the next container at that depth. */
  inner: Level<T> | undefined = undefined;

  constructor(outer?: Level<T>) {
    this.outer = outer;
  }
}

/** Walks a packed value for a builder. It keeps its own stack, so that it can stop anywhere and go on later. */
export class PackedReader<T> {
  /** The value, once `advance` has returned true. */
  result!: T;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #builder: Builder<T>;
  readonly #layouts: Layout[] = [];
  #marks: Map<number, T> | undefined;
  #level = new Level<T>();
  #position: number = Header.size;
  #pauseAt = 0;

  constructor(bytes: Uint8Array, builder: Builder<T>) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#builder = builder;
  }

  readAll(): T {
    while (!this.advance(this.#bytes.length));
    return this.result;
  }

  /** Reads about `size` bytes, or up to something that may have been slow to make. Returns whether that was all. */
  advance(size: number): boolean {
    const builder = this.#builder;
    this.#pauseAt = Math.min(this.#position + size, this.#bytes.length);
    do {
      let level = this.#level;
      let value = this.#next();
      if (this.#level !== level) continue;
      for (;;) {
        const { outer, layout, kind } = level;
        if (outer === undefined) {
          this.result = value;
          return true;
        }
        if (layout !== undefined) builder.putField(level.target, layout, level.index, value);
        else if (kind === undefined) builder.putItem(level.target, level.index, value);
        else builder.putPart(level.parts, kind, level.index, value);
        if (++level.index < level.count) break;
        value = level.target;
        if (kind !== undefined) builder.closeParts(value, kind, level.parts);
        level = outer;
        this.#level = outer;
      }
    } while (this.#position < this.#pauseAt);
    return false;
  }

  #skip(size: number): number {
    const start = this.#position;
    this.#position = start + size;
    return start;
  }

  /** Builds one value. If that has parts still to come, it becomes the current level. */
  #next(): T {
    const builder = this.#builder;
    const bytes = this.#bytes;
    const place = this.#skip(TOKEN_SIZE);
    const token = (bytes[place] as number) & ~REPEATED;
    const number = this.#view.getInt32(place + 1, true);
    switch (token) {
      case Token.int:
        return builder.primitive(number);
      case Token.latin1:
        return builder.units(bytes, this.#skip(number), number, false);
      case Token.utf16:
        return builder.units(bytes, this.#skip(number * 2), number, true);
      case Token.list:
        return this.#open(place, builder.list(number), number, undefined, undefined);
      case Token.record: {
        const layout = this.#layouts[number] as Layout;
        return this.#open(place, builder.record(layout), layout.keys.length, layout, undefined);
      }
      case Token.layout:
        this.#layouts.push(new Layout(this.#primitives(number) as string[]));
        return this.#next();
      case Token.large:
        return this.#next();
      case Token.arrayBuffer:
      case Token.buffer: {
        const made = builder.bytes(bytes.subarray(this.#skip(number), this.#position), token === Token.buffer);
        return this.#open(place, made, 0, undefined, undefined);
      }
      case Token.special:
        return this.#special(place, number);
      case Token.again:
        return builder.again(this.#marks?.get(number) as T);
      default:
        return builder.primitive(this.#primitive(token, number));
    }
  }

  #special(place: number, count: number): T {
    const kind = KIND_LIST[this.#bytes[this.#skip(1)] as number] as Kind;
    const head = this.#primitives(kind.headLength);
    const base = kind.hasBase(head) ? () => this.#next() : undefined;
    if (kind.isParsed) this.#pauseAt = 0;
    return this.#open(place, this.#builder.special(kind, head, count, base), count, undefined, kind);
  }

  #open(place: number, target: T, count: number, layout: Layout | undefined, kind: Kind | undefined): T {
    if ((this.#bytes[place] as number) & REPEATED) {
      this.#marks ??= new Map();
      this.#marks.set(place, this.#builder.mark(target));
    }
    if (count === 0) return target;
    this.#level.inner ??= new Level(this.#level);
    const level = this.#level.inner;
    level.target = target;
    level.layout = layout;
    level.kind = kind;
    level.index = 0;
    level.count = count;
    if (kind !== undefined) level.parts = this.#builder.openParts(target, kind, count);
    this.#level = level;
    return target;
  }

  #primitives(count: number): Primitive[] {
    const values: Primitive[] = [];
    while (values.length < count) {
      const place = this.#skip(TOKEN_SIZE);
      const token = this.#bytes[place] as number;
      if (token !== Token.large) values.push(this.#primitive(token, this.#view.getInt32(place + 1, true)));
    }
    return values;
  }

  #primitive(token: number, number: number): Primitive {
    switch (token) {
      case Token.float:
        return this.#view.getFloat64(this.#skip(8), true);
      case Token.boolean:
        return number !== 0;
      case Token.null:
        return null;
      case Token.int:
        return number;
      case Token.latin1:
        return readText(this.#bytes, this.#skip(number), number, false);
      case Token.utf16:
        return readText(this.#bytes, this.#skip(number * 2), number, true);
      case Token.bigint:
        return BigInt(number) * BigInt(`0x${this.#primitives(1)[0]}`);
      default:
        return undefined;
    }
  }
}
