import type { Builder } from './builder.ts';
import { readText } from './code-units.ts';
import type { Filling, Head, Kind } from './kinds.ts';
import { COMMON_USES, type Layout } from './layouts.ts';
import { type Primitive, setOwn, toBuffer } from './objects.ts';
import type { References } from './references.ts';

type Maker = NonNullable<Layout['make']>;

/** V8 takes one long step to convert a list when it meets an item of another type. */
const MAX_CONVERTIBLE_LIST = 1 << 19;
const MAX_MAKERS = 256;
const MAX_MAKER_NAME = 4096;

/** Kept from copy to copy, so that the host's code sees the same hidden class each time. */
const makers = new Map<string, { make: Maker; model: object }>();

/**
 * A constructor of plain objects with a hidden class that nothing else shares. A guest could fill up the tree of classes
 * that `{}` starts from, after which every record costs ten times as much, and so could a field that changes its type.
 */
function makerOf(keys: readonly string[]): Maker {
  const name = JSON.stringify(keys);
  const known = makers.get(name);
  if (known !== undefined) return known.make;
  // biome-ignore lint/complexity/useArrowFunction: it is called with `new`, and debuggers show its name.
  const make = { Object: function () {} }.Object as unknown as Maker;
  make.prototype = Object.prototype;
  const model = new make();
  for (const key of keys) setOwn(model, key, null);
  if (makers.size === MAX_MAKERS) makers.clear();
  if (name.length <= MAX_MAKER_NAME) makers.set(name, { make, model });
  return make;
}

/** Makes values on the host. */
export class HostBuilder implements Builder<unknown> {
  readonly #references: References;

  constructor(references: References) {
    this.#references = references;
  }

  primitive(value: Primitive): unknown {
    return value;
  }

  units(memory: Uint8Array, start: number, length: number, wide: boolean): unknown {
    return readText(memory, start, length, wide);
  }

  bytes(bytes: Uint8Array, isBuffer: boolean): unknown {
    const { buffer } = new Uint8Array(bytes);
    return isBuffer ? toBuffer(buffer) : buffer;
  }

  list(length: number): unknown {
    return length <= MAX_CONVERTIBLE_LIST ? new Array(length) : Object.assign([undefined], { length });
  }

  putItem(list: unknown, index: number, item: unknown): void {
    (list as unknown[])[index] = item;
  }

  record(layout: Layout): unknown {
    if (layout.make !== undefined) return new layout.make();
    if (++layout.built === COMMON_USES) layout.make = makerOf(layout.keys);
    return {};
  }

  putField(record: unknown, layout: Layout, index: number, value: unknown): void {
    (record as Record<string, unknown>)[layout.keys[index] as string] = value;
  }

  special(kind: Kind, head: Head, count: number, base?: () => unknown): unknown {
    return kind.make(head, count, this.#references, base?.());
  }

  openParts(target: unknown): Filling {
    return { target: target as object, key: undefined, isSparse: false };
  }

  putPart(parts: unknown, kind: Kind, index: number, part: unknown): void {
    const filling = parts as Filling;
    if (kind.putMember !== undefined) kind.putMember(filling.target, part);
    else if (index % 2 === 0) filling.key = part;
    else kind.putEntry?.(filling, part);
  }

  closeParts(): void {}

  mark(object: unknown): unknown {
    return object;
  }

  again(mark: unknown): unknown {
    return mark;
  }
}
