/**
 * A port is an asynchronous function that takes the name of an operation and an argument. Nothing moves until the mirror
 * asks, which is all the backpressure there is. A source whose mirror is dropped, or whose sandbox ends, is cancelled.
 */
import { CELL_UNDONE, codedError } from '../../core/errors.ts';
import type { FunctionTable } from '../../core/function-table.ts';
import type { Link } from './index.ts';

/** What `next` and `return` give. */
export type Step = [isDone: boolean, value: unknown];

export interface Source {
  /** By name. A guest may ask for any of them, at any time, with any argument. */
  operations: Record<string, (argument: any) => unknown>;
  /** Nobody will ask again. */
  drop?(reason: unknown): unknown;
}

export interface Port {
  use(operation: string, argument?: unknown): Promise<any>;
  /** Lets the guest free its end now, and not when this one is found to be garbage. */
  close(): void;
}

/** From the start of one cell to that of the next, or to its undoing. */
export interface Period {
  cell: number;
  isUndone: boolean;
}

export const ignore = (): void => {};

export class Ports {
  readonly #table: FunctionTable;
  readonly #link: Link;
  readonly #sources = new Map<number, Source>();

  constructor(table: FunctionTable, link: Link) {
    this.#table = table;
    this.#link = link;
  }

  /** A port that gives the items of a list. */
  static over(list: Promise<unknown>): Port {
    let index = 0;
    return {
      async use(operation): Promise<Step> {
        const items = operation === 'next' ? await list : [];
        if (!Array.isArray(items) || index >= items.length) return [true, undefined];
        return [false, items[index++]];
      },
      close: ignore,
    };
  }

  has(id: number): boolean {
    return this.#sources.has(id);
  }

  /** A stream that was used in a cell that was then undone has lost chunks, or would give them twice. */
  #guardUses(): () => void {
    let last: Period | undefined;
    return () => {
      if (last?.isUndone) throw codedError(Error, CELL_UNDONE, 'This was in use when a cell failed and was undone');
      last = this.#link.period();
    };
  }

  /** Gives the number by which the guest can work `source`. */
  offer(source: Source): number {
    const { operations } = source;
    const noteUse = this.#guardUses();
    const id = this.#table.toReference(async (operation: unknown, argument: unknown) => {
      noteUse();
      if (typeof operation === 'string' && Object.hasOwn(operations, operation))
        return operations[operation]?.(argument);
      throw codedError(TypeError, 'ERR_INVALID_STATE', 'This value has no such operation');
    }, undefined);
    this.#sources.set(id, source);
    return id;
  }

  open(id: number): Port {
    if (!(id > 0)) throw codedError(TypeError, 'ERR_INVALID_STATE', 'The guest has no such stream');
    const table = this.#table;
    // The guest keeps its end for as long as this is kept.
    const stub = table.fromReference(id, '');
    const noteUse = this.#guardUses();
    return {
      use: (operation, argument) => {
        try {
          noteUse();
        } catch (error) {
          return Promise.reject(error);
        }
        return this.#link.callPort(id, [operation, argument]);
      },
      close: () => table.drop(stub),
    };
  }

  release(id: number, reason?: Error): void {
    const source = this.#sources.get(id);
    if (source === undefined) return;
    this.#sources.delete(id);
    // Later, because the embedder's code must not run inside the guest's.
    Promise.resolve(reason).then(source.drop).catch(ignore);
  }

  close(reason: Error): void {
    for (const id of this.#sources.keys()) this.release(id, reason);
  }
}
