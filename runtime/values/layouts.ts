import { mayBeIndex } from './objects.ts';
import { Price } from './prices.ts';

/** V8 keeps an object with more keys than this as a hash table. */
const MAX_KEYS = 128;
/** After this many records with the same keys, they get a hidden class of their own. */
export const COMMON_USES = 32;
const MAX_LAYOUTS_PER_FIRST_KEY = 8;

/** The keys that some records of one copy share. */
export class Layout {
  readonly keys: readonly string[];
  /** How many records the builder has made with it, and whatever else it wants to remember. */
  built = 0;
  note = 0;
  make: (new () => Record<string, unknown>) | undefined;
  #priced = 0;

  constructor(keys: readonly string[]) {
    this.keys = keys;
  }

  /** The price of one more record, without its values. */
  priceNext(): number {
    const { keys } = this;
    if (++this.#priced > COMMON_USES) return Price.record + keys.length * Price.field;
    const text = this.#priced === 1 ? keys.reduce((sum, key) => sum + Price.text + key.length * 2, 0) : 0;
    return Price.record + keys.length * Price.rareField + text;
  }
}

function haveSameKeys(known: readonly string[], keys: readonly string[]): boolean {
  if (known.length !== keys.length) return false;
  for (let index = 0; index < keys.length; index++) if (known[index] !== keys[index]) return false;
  return true;
}

/** Assigning it would reach a property of `Object.prototype`, such as the `__proto__` setter, or make room for holes. */
const needsCare = (key: string): boolean => mayBeIndex(key) || key in Object.prototype;

export class Layouts {
  #latest: Layout | undefined;
  readonly #byFirstKey = new Map<string | undefined, Layout[]>();

  /** Undefined for keys that do not suit a record. Such an object crosses entry by entry, as the kind `Object`. */
  find(keys: readonly string[]): Layout | undefined {
    if (this.#latest === undefined || !haveSameKeys(this.#latest.keys, keys)) this.#latest = this.#search(keys);
    return this.#latest;
  }

  #search(keys: readonly string[]): Layout | undefined {
    if (keys.length > MAX_KEYS) return undefined;
    const known = this.#byFirstKey.get(keys[0]) ?? [];
    for (const layout of known) if (haveSameKeys(layout.keys, keys)) return layout;
    if (keys.some(needsCare)) return undefined;
    const layout = new Layout(keys);
    this.#byFirstKey.set(keys[0], [layout, ...known.slice(0, MAX_LAYOUTS_PER_FIRST_KEY - 1)]);
    return layout;
  }
}
