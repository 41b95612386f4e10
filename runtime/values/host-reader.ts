import { textOf } from '../core/errors.ts';
import type { Builder } from './builder.ts';
import { classMembersOf, isNodeStream, isOffered, isStreamPair, methodNamesOf, offeredKeysOf } from './instances.ts';
import { describe, type Head, type Kind, Kinds, priceOfSpecial } from './kinds.ts';
import { Layouts } from './layouts.ts';
import { entriesOf, isBuffer, isDenseArray, isPlainObject, isPrimitive, MAX_DEPTH, tagOf } from './objects.ts';
import { type Meter, Price, priceOfPrimitive } from './prices.ts';
import type { References } from './references.ts';
import { notCloneable, tooDeep } from './refusals.ts';

/** A call wraps its values in a few levels of its own. */
const DEPTH_ALLOWED = MAX_DEPTH + 4;

/** A small integer has no price, but takes time. */
const PRICE_PER_STEP = 16;
const PRICE_BETWEEN_CLOCKS = 1 << 16;

/** The parts of a container that a pause has left unread. */
interface Rest {
  parts: unknown[];
  index: number;
  holder: object | undefined;
  depth: number;
}

const valuesOf = (source: object, keys: string[]): unknown[] => keys.map((key) => Reflect.get(source, key));

/** A getter may have changed its length since that was written. */
const copyOf = (items: unknown[], length: number): unknown[] => Object.assign(items.slice(), { length });

/** Walks a value of the host's for a builder. */
export class HostReader<T> {
  readonly #builder: Builder<T>;
  readonly #references: References;
  readonly #meter: Meter;
  readonly #marks = new Map<object, T>();
  readonly #layouts = new Layouts();
  /** The objects whose instances keep their methods, and those instances. */
  #offering: Set<object | undefined> | undefined;
  #offered: Set<object> | undefined;
  #isInOffered = false;
  readonly #isTimeUp: (() => boolean) | undefined;
  #stepsPrice = 0;
  #nextClock = PRICE_BETWEEN_CLOCKS;
  /** The innermost comes last. A pause puts those that it leaves at `#restsFrom`, from the inside out. */
  readonly #rests: Rest[] = [];
  #restsFrom = 0;

  /**
   * Once `isTimeUp`, reading stops, and `advance` goes on with it. That suits only a builder for which the order of the
   * parts says where each belongs.
   */
  constructor(builder: Builder<T>, references: References, meter: Meter, isTimeUp?: () => boolean) {
    this.#isTimeUp = isTimeUp;
    this.#builder = builder;
    this.#references = references;
    this.#meter = meter;
  }

  /** `holder` is the object that the value is a property of, which a function keeps as its `this`. */
  read(value: unknown, holder?: object, depth = 0): T {
    if (isPrimitive(value)) {
      this.#meter.spend(priceOfPrimitive(value));
      return this.#builder.primitive(value);
    }
    if (typeof value === 'symbol') throw notCloneable('A symbol');
    const object = value as object;
    if (this.#offering?.has(holder) && this.#takeOffer(object)) return this.#readOffered(object, depth + 1);
    const mark = this.#marks.get(object);
    if (mark !== undefined) return this.#builder.again(mark);
    if (depth > DEPTH_ALLOWED) throw tooDeep();
    if (isDenseArray(object)) return this.#readList(object, depth + 1);
    if (Object.getPrototypeOf(object) === Object.prototype && !(Symbol.asyncIterator in object))
      return this.#readFields(object as Record<string, unknown>, Object.keys(object), depth + 1);
    return this.#readOther(object, holder, depth + 1);
  }

  get isDone(): boolean {
    return this.#rests.length === 0;
  }

  advance(): void {
    const rests = this.#rests;
    this.#nextClock = this.#meter.spent + this.#stepsPrice + PRICE_BETWEEN_CLOCKS;
    while (rests.length > 0 && !this.#mustPause()) {
      const rest = rests[rests.length - 1] as Rest;
      const part = rest.parts[rest.index++];
      if (rest.index === rest.parts.length) rests.pop();
      this.#restsFrom = rests.length;
      this.read(part, rest.holder, rest.depth);
    }
  }

  #mustPause(): boolean {
    if (this.#isTimeUp === undefined) return false;
    this.#stepsPrice += PRICE_PER_STEP;
    const progress = this.#meter.spent + this.#stepsPrice;
    if (progress < this.#nextClock) return false;
    if (this.#isTimeUp()) return true;
    this.#nextClock = progress + PRICE_BETWEEN_CLOCKS;
    return false;
  }

  /** `parts` is a copy, so each container crosses as it was at one moment. */
  #putOff(parts: unknown[], index: number, holder: object | undefined, depth: number): void {
    this.#rests.splice(this.#restsFrom, 0, { parts, index, holder, depth });
  }

  #remember(object: object, built: T): T {
    this.#marks.set(object, this.#builder.mark(built));
    return built;
  }

  #readList(items: unknown[], depth: number): T {
    const builder = this.#builder;
    const { length } = items;
    this.#meter.spend(Price.list + length * Price.item);
    const list = this.#remember(items, builder.list(length));
    let index = 0;
    for (; index < length && !this.#mustPause(); index++)
      builder.putItem(list, index, this.read(items[index], undefined, depth));
    if (index < length) this.#putOff(copyOf(items, length), index, undefined, depth);
    return list;
  }

  #readFields(source: Record<string, unknown>, keys: string[], depth: number): T {
    const builder = this.#builder;
    const layout = this.#layouts.find(keys);
    if (layout === undefined) return this.#readSpecial(source, Kinds.Object, [], entriesOf(source, keys), depth);
    this.#meter.spend(layout.priceNext());
    const record = this.#remember(source, builder.record(layout));
    let index = 0;
    for (; index < keys.length && !this.#mustPause(); index++)
      builder.putField(record, layout, index, this.read(source[keys[index] as string], source, depth));
    if (index < keys.length) this.#putOff(valuesOf(source, keys.slice(index)), 0, source, depth);
    return record;
  }

  #readOther(object: object, holder: object | undefined, depth: number): T {
    const adopted = this.#builder.adopt?.(object);
    if (adopted !== undefined) return adopted;
    // Only a Buffer's own bytes cross, because the memory around them belongs to other Buffers.
    if (isBuffer(object)) return this.#readBytes(object, object, true);
    if (typeof object !== 'function' && !Array.isArray(object)) {
      if (isPlainObject(object) && !this.#isIterable(object) && !isStreamPair(object))
        return this.#readInstance(object, depth);
      if (tagOf(object) === 'ArrayBuffer') return this.#readBytes(object, new Uint8Array(object as ArrayBuffer), false);
    }
    const [kind, head, parts = []] = describe(object, holder, this.#references);
    return this.#readSpecial(object, kind, head, parts, depth);
  }

  #isIterable(object: object): boolean {
    return Symbol.asyncIterator in object && this.#references.live !== undefined;
  }

  #readInstance(instance: Record<string, unknown>, depth: number): T {
    const keys = Object.keys(instance);
    if (isOffered(instance)) {
      this.#offering = new Set([instance]);
      this.#offered = new Set();
    }
    // The methods of an offered instance work on the host's own, so its helpers need not arrive whole.
    if (keys.length === 0 && !this.#isInOffered && classMembersOf(instance).size > 0) {
      throw notCloneable(`#<${textOf(instance.constructor?.name)}>`);
    }
    return this.#readFields(instance, keys, depth);
  }

  /** Whether it is an instance that has yet to cross with its methods. It may have crossed already without them. */
  #takeOffer(object: object): boolean {
    if (Array.isArray(object) || !isPlainObject(object) || this.#offered?.has(object)) return false;
    if (this.#isIterable(object) && isNodeStream(object)) return false;
    if (classMembersOf(object).size === 0) this.#offering?.add(object);
    if (methodNamesOf(object).length === 0) return false;
    this.#offered?.add(object);
    return true;
  }

  #readOffered(instance: object, depth: number): T {
    const wasInOffered = this.#isInOffered;
    this.#isInOffered = true;
    const keys = offeredKeysOf(instance);
    const entries = () => entriesOf(instance, keys);
    const copy = this.#isIterable(instance)
      ? this.#readSpecial(
          instance,
          Kinds.AsyncIterable,
          describe(instance, undefined, this.#references)[1],
          entries(),
          depth,
        )
      : this.#readFields(instance as Record<string, unknown>, keys, depth);
    this.#isInOffered = wasInOffered;
    return copy;
  }

  #readBytes(object: object, bytes: Uint8Array, asBuffer: boolean): T {
    this.#meter.spend(Price.bytes + bytes.length);
    return this.#remember(object, this.#builder.bytes(bytes, asBuffer));
  }

  #readSpecial(object: object, kind: Kind, head: Head, items: unknown[], depth: number): T {
    const builder = this.#builder;
    const count = items.length;
    this.#meter.spend(
      head.reduce<number>((sum, part) => sum + priceOfPrimitive(part), priceOfSpecial(kind, head, count)),
    );
    const base = kind === Kinds.View ? () => this.#readBufferOf(object as ArrayBufferView) : undefined;
    const target = builder.special(kind, head, count, base);
    // One function is a different reference for each holder.
    if (kind !== Kinds.Function) this.#remember(object, target);
    if (count === 0) return target;
    const holder = kind === Kinds.Object || kind === Kinds.AsyncIterable ? object : undefined;
    const parts = builder.openParts(target, kind, count);
    let index = 0;
    for (; index < count && !this.#mustPause(); index++)
      builder.putPart(parts, kind, index, this.read(items[index], holder, depth));
    if (index < count) this.#putOff(items, index, holder, depth);
    builder.closeParts(target, kind, parts);
    return target;
  }

  #readBufferOf({ buffer }: ArrayBufferView): T {
    if (tagOf(buffer) !== 'ArrayBuffer') throw notCloneable(`#<${tagOf(buffer)}>`);
    return this.read(buffer);
  }
}
