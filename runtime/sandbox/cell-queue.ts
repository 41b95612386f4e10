/** `sandbox.run`, on the embedder's thread. Cells run one at a time, in the order that they were given. */
import { withDetails } from './call.ts';
import { aborted, type Connection } from './connection.ts';
import type { CellOptions } from './types.ts';

export class CellQueue {
  readonly #connection: Connection;
  readonly #defaults: CellOptions;
  /** Each starts a cell. The first has been called. */
  readonly #starts = new Set<() => void>();
  #count: number;

  constructor(connection: Connection, defaults: CellOptions, earlierCalls: number) {
    this.#defaults = defaults;
    this.#count = earlierCalls;
    this.#connection = connection;
  }

  run(code: string, given: CellOptions): Promise<unknown> {
    const defaults = this.#defaults;
    // A cell may wait, and its options are those that it had when it was given.
    const options = {
      ...given,
      limits: { ...given.limits },
      collect: given.collect ?? defaults.collect,
    } as CellOptions;
    const { signal, typescript = defaults.typescript } = options;
    const filename = options.filename ?? defaults.filename ?? `[cell-${this.#count + 1}]`;
    this.#count++;
    return new Promise((resolve, reject) => {
      const leave = () => {
        this.#starts.delete(start);
        reject(withDetails(aborted(signal as AbortSignal), 'host'));
      };
      const start = () => {
        signal?.removeEventListener('abort', leave);
        const result = this.#connection.callWithTerms('cell', [code, typescript, filename], options, false);
        const next = () => {
          this.#starts.delete(start);
          resolve(result);
          this.#starts.values().next().value?.();
        };
        result.then(next, next);
      };
      if (signal?.aborted) return leave();
      if (this.#starts.add(start).size === 1) start();
      else signal?.addEventListener('abort', leave);
    });
  }
}
