import { Holding } from '../core/holding.ts';
import type { ResourceKeeper, ResourceTable } from '../core/resources.ts';
import type { Guest } from '../guest/guest.ts';

/**
 * The hashes, ciphers and codecs that a guest had before a cell, which no copy of its heap has. Most cannot be copied,
 * so one that the cell changes is lost if the cell is undone. The others are as that heap remembers them.
 */
export class Spares implements ResourceKeeper {
  readonly #table: ResourceTable;
  readonly #unchanged: Map<number, Holding>;
  /** Copies, and those that the table has let go of. */
  readonly #aside = new Map<number, Holding>();

  static of(table: ResourceTable): Spares | undefined {
    const holdings = [...table.entries].filter((entry): entry is [number, Holding] => entry[1] instanceof Holding);
    return holdings.length === 0 ? undefined : new Spares(table, new Map(holdings));
  }

  private constructor(table: ResourceTable, holdings: Map<number, Holding>) {
    this.#table = table;
    this.#unchanged = holdings;
    table.keeper = this;
  }

  beforeChange(id: number): void {
    const copy = this.#unchanged.get(id)?.copy();
    this.#unchanged.delete(id);
    if (copy !== undefined) this.#aside.set(id, copy);
  }

  keeps(id: number): boolean {
    const holding = this.#unchanged.get(id);
    if (holding !== undefined) this.#aside.set(id, holding);
    return this.#unchanged.delete(id);
  }

  /** The cell's guest has ended, and this one has taken its place. */
  giveTo({ budget, resources }: Guest): void {
    for (const [id, holding] of this.#aside) {
      holding.moveTo(budget);
      resources.add(holding, id);
    }
  }

  drop(): void {
    this.#table.keeper = undefined;
    for (const holding of this.#aside.values()) holding.close();
  }
}
