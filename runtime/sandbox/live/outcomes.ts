/**
 * A guest's promises, and the signals of both sides. Their source pushes the outcome to the mirror, so nothing waits
 * meanwhile: a signal that never aborts keeps no loop alive. When a source is found to be garbage, its mirror is told.
 */
import type { FunctionTable } from '../../core/function-table.ts';
import { ABORT } from '../../values/kinds.ts';
import { setOwn } from '../../values/objects.ts';
import { copyOf } from '../call.ts';
import type { Link } from './index.ts';
import { ignore } from './ports.ts';

/** What the host holds for each mirror that has no outcome yet. */
const MIRROR_BYTES = 2048;
const NOTICES = 0;

interface Mirror {
  value: object;
  settle(succeeded: boolean, value: unknown): void;
  isSignal: boolean;
}

export class Outcomes {
  readonly #table: FunctionTable;
  readonly #link: Link;
  readonly #mirrors = new Map<number, Mirror>();
  readonly #offered = new WeakMap<AbortSignal, number>();
  /** The listeners on signals that may outlive the sandbox. */
  readonly #listeners = new Map<number, [signal: WeakRef<AbortSignal>, listener: () => void]>();
  readonly #collected = new FinalizationRegistry((id: number) => this.#onCollected(id));
  #gone: number[] = [];

  constructor(table: FunctionTable, link: Link) {
    this.#table = table;
    this.#link = link;
  }

  /** Gives the number under which the guest hears that `signal` has aborted, or 0 if it has already. */
  offer(signal: AbortSignal, mayLast: boolean): number {
    if (signal.aborted) return 0;
    const known = this.#offered.get(signal);
    if (known !== undefined) return known;
    const id = this.#table.takeId();
    const listener = this.#listenerFor(id);
    signal.addEventListener('abort', listener);
    if (mayLast) this.#listeners.set(id, [new WeakRef(signal), listener]);
    this.#offered.set(signal, id);
    this.#collected.register(signal, id);
    return id;
  }

  promise(id: number): Promise<unknown> {
    const known = this.#mirrors.get(id);
    if (known?.isSignal === false) return known.value as Promise<unknown>;
    let settle: Mirror['settle'] = ignore;
    const value = new Promise((resolve, reject) => {
      settle = (succeeded, outcome) => (succeeded ? resolve : reject)(outcome);
    });
    // A guest must not be able to bring the host down with an unhandled rejection.
    value.catch(ignore);
    this.#hold(id, { value, settle, isSignal: false });
    return value;
  }

  /** The number is 0 for one that has aborted already. */
  signal(id: number): AbortSignal {
    const known = this.#mirrors.get(id);
    if (known?.isSignal) return known.value as AbortSignal;
    const controller = new AbortController();
    const value = controller.signal;
    // Later, because the embedder's listeners must not run inside the guest's call.
    const settle = (_: boolean, reason: unknown) => queueMicrotask(() => controller.abort(reason));
    if (id === 0) setOwn(value, ABORT, (reason: unknown) => controller.abort(reason), false);
    else this.#hold(id, { value, settle, isSignal: true });
    return value;
  }

  settle([id, succeeded, value]: unknown[]): void {
    this.#mirrors.get(id as number)?.settle(succeeded === true, value);
    this.forget(id as number);
  }

  forget(id: number): void {
    this.#mirrors.delete(id);
  }

  /** The guest has lost its sources from that number on. */
  failFrom(first: number, reason: Error): void {
    for (const id of this.#mirrors.keys()) if (id >= first) this.settle([id, false, copyOf(reason)]);
  }

  close(reason: Error, sparesSignals: boolean): void {
    for (const { settle, isSignal } of this.#mirrors.values())
      if (!(isSignal && sparesSignals)) settle(false, copyOf(reason));
    this.#mirrors.clear();
    for (const [signal, listener] of this.#listeners.values()) signal.deref()?.removeEventListener('abort', listener);
    this.#listeners.clear();
  }

  #hold(id: number, mirror: Mirror): void {
    this.#mirrors.set(id, mirror);
    this.#link.checkHeld(this.#mirrors.size * MIRROR_BYTES);
  }

  /** Made apart from the signal, so that it does not keep that alive. */
  #listenerFor(id: number): () => void {
    const link = this.#link;
    return function (this: AbortSignal) {
      // The reason may be something that cannot cross.
      link
        .callPort(NOTICES, ['abort', [id, this.reason]])
        .catch(() => link.callPort(NOTICES, ['abort', [id]]))
        .catch(ignore);
    };
  }

  #onCollected(id: number): void {
    this.#listeners.delete(id);
    if (this.#gone.push(id) > 1) return;
    queueMicrotask(() => {
      this.#link.callPort(NOTICES, ['gone', this.#gone]).catch(ignore);
      this.#gone = [];
    });
  }
}
