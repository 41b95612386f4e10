import { disposed } from '../core/errors.ts';
import { type FarSide, FunctionTable } from '../core/function-table.ts';
import type { AnyFunction } from '../values/objects.ts';
import { withDetails } from './call.ts';
import { collectGarbage } from './garbage.ts';
import { HostSignals } from './host-signal.ts';
import { type Link, Live, SETTLE } from './live/index.ts';
import { ignore } from './live/ports.ts';
import type { SavedSandbox } from './protocol.ts';
import {
  type Attachments,
  inheritFunctions,
  type Place,
  placesOf,
  registerSnapshot,
  type SnapshotData,
} from './snapshots.ts';

/** The connection, as the functions see it. */
export interface FunctionsOwner extends Omit<Link, 'callPort'> {
  call(action: 'function' | 'port', args: unknown[]): Promise<unknown>;
  release(id: number, count: number): void;
  /** Why nobody waits for that call any more. */
  abandonmentOf(call: number): Error | undefined;
}

/** All that has crossed by reference between the embedder and one process of a sandbox. */
export class Functions implements FarSide {
  readonly table: FunctionTable = new FunctionTable(this);
  readonly signals = new HostSignals();
  /** From the first use. */
  live: Live | undefined;
  /** While what has been dropped is looked for, nothing that could give the guest more to do is passed on. */
  collecting: Promise<void> | undefined;
  /** Another process has taken the place of this one. */
  isReplaced = false;
  readonly #owner: FunctionsOwner;
  readonly #attachments: Attachments | undefined;
  #places: Place[];
  /** Whether the guest may be keeping something for the sake of what the embedder has dropped. */
  #mayHaveGarbage = false;

  constructor(owner: FunctionsOwner, attachments: Attachments | undefined, snapshot: SnapshotData | undefined) {
    this.#owner = owner;
    this.#attachments = attachments;
    this.#places = snapshot?.places ?? [];
    if (snapshot !== undefined) inheritFunctions(this.table, snapshot, attachments ?? {});
  }

  makeStub(id: number): AnyFunction {
    this.#mayHaveGarbage = true;
    return (...args) => {
      const result = this.#call('function', [id, ...args]);
      // A host that drops the result of a guest's callback must not be brought down when the callback throws.
      result.catch(ignore);
      return result;
    };
  }

  release(id: number, count: number): void {
    if (!this.isReplaced) this.#owner.release(id, count);
  }

  openLive(): Live {
    const owner = this.#owner;
    this.#mayHaveGarbage = true;
    this.live ??= new Live(this.table, {
      callPort: (id, args) => this.#call('port', [id, ...args]),
      keepWithCall: (object) => owner.keepWithCall(object),
      checkHeld: (bytes) => owner.checkHeld(bytes),
      period: () => owner.period(),
    });
    return this.live;
  }

  onReleased(id: number): void {
    this.live?.ports.release(id);
  }

  /** Calls a host function for the call `owner`. */
  invoke(owner: number, id: number, args: unknown[]): unknown {
    if (id !== SETTLE) return this.signals.invoke(this.table, id, args, this.#owner, owner);
    this.live?.outcomes.settle(args);
    return Promise.resolve();
  }

  /** The guest has let go of a host function, or of the source of an outcome. */
  onDropped(id: number, count: number): void {
    if (id > 0) this.live?.outcomes.forget(id);
    else this.table.release(id, count);
  }

  releaseDropped(): void {
    if (!this.#mayHaveGarbage || this.collecting !== undefined) return;
    this.#mayHaveGarbage = false;
    this.collecting = collectGarbage().then(() => {
      this.collecting = undefined;
      this.table.releaseCollected();
    });
  }

  notePlaces(): Place[] {
    if (this.#attachments !== undefined && this.table.lastId > 0)
      this.#places = placesOf(this.table, this.#attachments, this.#places);
    return this.#places;
  }

  async completeSnapshot(saved: SavedSandbox, lastCall: number): Promise<SnapshotData> {
    const snapshot = Object.freeze({ saved, places: this.notePlaces(), lastCall, lastFunctionId: this.table.lastId });
    // A stream has one reader, and must not be shared by the sandboxes that start from here.
    const functions = this.table.save().filter(([id]) => !this.live?.ports.has(id));
    await registerSnapshot(snapshot, functions);
    return snapshot;
  }

  /** Lets go of all that the embedder had under way for the process. */
  end(reason: () => Error, hasFinished: boolean): void {
    if (this.live === undefined && this.signals.isIdle) return;
    const error = withDetails(reason(), 'host');
    this.signals.abort(error);
    this.live?.close(error, hasFinished);
  }

  #call(action: 'function' | 'port', args: unknown[]): Promise<unknown> {
    return this.isReplaced ? Promise.reject(withDetails(disposed(), 'host')) : this.#owner.call(action, args);
  }
}
