/**
 * A value can be in three places: on the host, in a guest's heap, or packed as bytes on its way between threads. Each
 * place has one reader and one builder, and a copy is a reader calling a builder. So nothing is built on the way, and
 * what can cross is said once: here and in `kinds.ts`. What it costs is in `prices.ts`.
 *
 *            reader               builder
 *   host     host-reader.ts       host-builder.ts
 *   guest    engine/reader.ts     engine/writer.ts
 *   packed   packed-reader.ts     packed-builder.ts
 */
import type { Head, Kind } from './kinds.ts';
import type { Layout } from './layouts.ts';
import type { Primitive } from './objects.ts';

/**
 * `T` stands for a value that has been built. A container is made first and filled in order, each part being put in as
 * soon as it is whole.
 */
export interface Builder<T> {
  primitive(value: Primitive): T;
  /** A string, from Latin-1 or UTF-16 in `memory`. */
  units(memory: Uint8Array, start: number, length: number, wide: boolean): T;
  /** A Buffer or an ArrayBuffer, with a copy of `bytes`. */
  bytes(bytes: Uint8Array, isBuffer: boolean): T;

  /** An array with no holes and no names. */
  list(length: number): T;
  putItem(list: T, index: number, item: T): void;

  record(layout: Layout): T;
  putField(record: T, layout: Layout, index: number, value: T): void;

  /** Anything else, still empty. It has `count` parts. `base` builds the buffer of a view. */
  special(kind: Kind, head: Head, count: number, base?: () => T): T;
  /** These three are called only if there are parts. */
  openParts(target: T, kind: Kind, count: number): T;
  putPart(parts: T, kind: Kind, index: number, part: T): void;
  closeParts(target: T, kind: Kind, parts: T): void;

  /** What `again` needs to give the same object once more, even while it is being filled. */
  mark(object: T): T;
  again(mark: T): T;

  /** Lets a builder take a host object in a way of its own. */
  adopt?(object: object): T | undefined;
}
