/**
 * What a copy costs the host, in bytes of V8's heap. Each price is the most that a guest can make the thing cost, given
 * how `host-builder.ts` makes it. `test/sandbox/prices.test.js` holds them to what V8 really takes.
 */
import type { Primitive } from './objects.ts';
import { LARGE_BYTES } from './packed-format.ts';

export const Price = {
  /** A number that is not a small integer. */
  float: 16,
  /** A string or a BigInt, before its contents. */
  text: 24,
  /** An ArrayBuffer with the records that are kept for it outside the heap, before its contents. */
  bytes: 512,
  list: 48,
  /** Twice the slot, because V8 copies a list when it learns that the items are of another type. */
  item: 16,
  record: 96,
  /** In a record that shares its hidden class with many others. */
  field: 8,
  /** In a record that may get a chain of hidden classes all to itself. */
  rareField: 120,
  /** A key and its value in a hash table that has just doubled, and in the table that this replaced. */
  entry: 128,
  /** A web stream, a signal or a blob, with its port. */
  stream: 8192,
  /** A request or a response with its stream and signal, before its URL and headers. */
  message: 16384,
  /** Finding an object again. */
  repeat: 64,
} as const;

/** Work that leaves little behind is priced at the rate at which ordinary data is built. */
const BYTES_PER_MICROSECOND = 256;
/** Parsing cannot be interrupted, so this is the dearest RegExp, URL or set of headers that a guest may send. */
export const MAX_PARSING_PRICE = 25_000 * BYTES_PER_MICROSECOND;

export function priceOfPrimitive(value: Primitive): number {
  if (typeof value === 'string') return Price.text + value.length;
  if (typeof value === 'number') return (value | 0) === value ? 0 : Price.float;
  return typeof value === 'bigint' ? Price.text + value.toString(16).length : 0;
}

/** Beyond its ordinary price, for text that cannot be built in slices: a key, or a part of a head. */
export const surchargeOfText = (size: number): number => (size > LARGE_BYTES ? size * 3 : 0);

/** V8 parses a pattern as soon as the RegExp is made. The figures are microseconds, from the slower of Node 20 and 24. */
export function priceOfPattern(source: string, flags: string): number {
  let time = source.length / 10;
  if (time * BYTES_PER_MICROSECOND > MAX_PARSING_PRICE) return time * BYTES_PER_MICROSECOND;
  const count = (part: RegExp): number => source.match(part)?.length ?? 0;
  // Groups of one name are compared with each other, and the ranges of a class are sorted by insertion.
  time += count(/\(\?</g) ** 2 / 1000;
  if (/[uv]/.test(flags)) {
    const ignoresCase = flags.includes('i');
    const classes = count(/\[/g);
    time += source.length ** 2 / 10_000 + count(/\\p/gi) * 80 + (ignoresCase ? classes * 40 : 0);
    // These stand for thousands of strings, which each enclosing class works through again.
    const stringSets = flags.includes('v') ? count(/\\p\{(RGI_|Basic_|Emoji_Keycap)/g) : 0;
    time += stringSets * (ignoresCase ? 10_000 : 700) * (1 + classes);
  }
  return Math.ceil(time * BYTES_PER_MICROSECOND);
}

export const priceOfUrl = (href: string): number => 1024 + href.length * 4;

/** `text` has two lines for each. */
export function priceOfHeaders(text: string): number {
  let price = 1024 + text.length * 8;
  for (let at = text.indexOf('\n'); at >= 0 && price <= MAX_PARSING_PRICE; at = text.indexOf('\n', at + 1))
    price += 512;
  return price;
}

const BYTES_BETWEEN_CHECKS = 1 << 14;

/** Adds up prices. A reader pays before it builds, so `check` can throw before the memory is taken. */
export class Meter {
  spent = 0;
  #nextCheck = BYTES_BETWEEN_CHECKS;
  readonly #check: (spent: number) => void;

  constructor(check: (spent: number) => void) {
    this.#check = check;
  }

  spend(price: number): void {
    this.spent += price;
    if (this.spent < this.#nextCheck) return;
    this.#nextCheck = this.spent + BYTES_BETWEEN_CHECKS;
    this.#check(this.spent);
  }

  /** What was copied since `spent` stood at this is garbage, or is paid for in some other way. */
  rewind(spent: number): void {
    this.spent = spent;
    // Never later, or a copy that keeps calling ops would never be checked.
    this.#nextCheck = Math.min(this.#nextCheck, spent + BYTES_BETWEEN_CHECKS);
  }
}
