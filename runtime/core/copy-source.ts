/**
 * What a copier must work out about host values: which objects it has met before, and which arrays are dense. Those two
 * are half of its work, and a worker can skip them for the values that it has itself just built and is only passing on.
 */
import { isDenseArray } from './clone.ts';

const LONG_LIST = 32;

/** Lists in which every array is dense and no object comes twice. Only kept where no embedder's code could change one. */
let plainLists: WeakSet<object> | undefined;

export function declareThreadOnlyRelays(): void {
  plainLists = new WeakSet();
}

/** Follows the building of one copy. */
export class CopyNotes {
  #longLists: unknown[][] | undefined = plainLists && [];

  noteList(list: unknown[]): void {
    if (list.length >= LONG_LIST) this.#longLists?.push(list);
  }

  /** An object came twice, an array may have holes or names, or something else has contents, which a Set lists twice. */
  noteIrregular(): void {
    this.#longLists = undefined;
  }

  finish(): void {
    for (const list of this.#longLists ?? []) plainLists?.add(list);
  }
}

/** Follows the walk over one value. Each object is known by a number of the copier's choosing. */
export class CopySource {
  readonly #seen = new Map<object, number>();
  #plainList: unknown[] | undefined;

  recall(object: object): number | undefined {
    return this.#plainList === undefined ? this.#seen.get(object) : undefined;
  }

  remember(object: object, id: number): void {
    if (this.#plainList === undefined) this.#seen.set(object, id);
  }

  isDense(object: object): object is unknown[] {
    if (!Array.isArray(object)) return false;
    return this.#plainList !== undefined || plainLists?.has(object) || isDenseArray(object);
  }

  enter(list: unknown[]): void {
    if (this.#plainList === undefined && plainLists?.has(list)) this.#plainList = list;
  }

  leave(list: unknown[]): void {
    if (this.#plainList === list) this.#plainList = undefined;
  }
}

export function haveSameKeys(known: readonly string[], keys: readonly string[]): boolean {
  if (known.length !== keys.length) return false;
  for (let index = 0; index < keys.length; index++) if (known[index] !== keys[index]) return false;
  return true;
}
