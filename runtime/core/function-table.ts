import { type AnyFunction, setOwn } from '../values/objects.ts';
import type { LiveValues, References } from '../values/references.ts';
import { codedError } from './errors.ts';

interface Export {
  id: number;
  callable: AnyFunction;
  holder: unknown;
  /** How many times the number has been sent and not yet given back. */
  count: number;
}

interface Import {
  id: number;
  stub: WeakRef<AnyFunction>;
  count: number;
}

export interface FarSide {
  /** A function that calls the far side's function of that number. */
  makeStub(id: number): AnyFunction;
  /** The stub is garbage, having been received `count` times. */
  release(id: number, count: number): void;
  /** Only a sandbox's embedder has them. They are made on first use. */
  openLive?(): LiveValues;
  /** The far side has let go of one of our functions. */
  onReleased?(id: number): void;
}

export type SavedFunction = [id: number, count: number, callable: AnyFunction];

const stubs = new WeakMap<AnyFunction, { table: FunctionTable; id: number }>();
const isAsyncFunction = (callable: AnyFunction): boolean =>
  Reflect.get(callable, Symbol.toStringTag) === 'AsyncFunction';
const bound = ({ callable, holder }: Export): AnyFunction => (holder === undefined ? callable : callable.bind(holder));

/**
 * The functions that have crossed to or from one guest, by number. The host's numbers are negative, and an odd one marks
 * a function that is sure to return a promise. A function is kept until the far side has collected its stub, which is
 * why nobody has a handle to free. Counting sends makes that safe while the number is on its way again.
 */
export class FunctionTable implements References {
  /** Never reused, so a stale number cannot come to mean another function. */
  lastId: number;
  readonly #farSide: FarSide;
  readonly #exports = new Map<number, Export>();
  readonly #exportsByFunction = new Map<AnyFunction, Map<unknown, Export>>();
  readonly #imports = new Map<number, Import>();
  /** The one that was called last. */
  #latest: Export | undefined;
  #collected: FinalizationRegistry<Import> | undefined;

  constructor(farSide: FarSide, lastId = 0) {
    this.lastId = lastId;
    this.#farSide = farSide;
  }

  get live(): LiveValues | undefined {
    return this.#farSide.openLive?.();
  }

  /** A number that no function has. */
  takeId(): number {
    this.lastId += 2;
    return -this.lastId;
  }

  toReference(callable: AnyFunction, foundOn: unknown): number {
    const stub = stubs.get(callable);
    if (stub?.table === this) return stub.id;
    const holder = stub === undefined ? foundOn : undefined;
    let entry = this.#exportsByFunction.get(callable)?.get(holder);
    if (entry === undefined) {
      this.lastId += 2;
      entry = this.#add({
        id: -(this.lastId + Number(isAsyncFunction(callable))),
        callable,
        holder,
        count: 0,
      });
    }
    entry.count++;
    return entry.id;
  }

  fromReference(id: number, name: string): AnyFunction {
    if (id < 0) return this.#export(id).callable;
    const known = this.#imports.get(id);
    const existing = known?.stub.deref();
    if (known !== undefined && existing !== undefined) {
      known.count++;
      return existing;
    }
    const stub = this.#farSide.makeStub(id);
    setOwn(stub, 'name', name, false);
    stubs.set(stub, { table: this, id });
    const entry = { id, stub: new WeakRef(stub), count: 1 };
    this.#imports.set(id, entry);
    this.#collected ??= new FinalizationRegistry((gone) => this.#giveBack(gone));
    this.#collected.register(stub, entry);
    return stub;
  }

  /** The far side's number for one of its functions. */
  idOfStub(callable: AnyFunction): number | undefined {
    const stub = stubs.get(callable);
    return stub?.table === this ? stub.id : undefined;
  }

  find(callable: AnyFunction, holder: unknown): number | undefined {
    return this.#exportsByFunction.get(callable)?.get(stubs.has(callable) ? undefined : holder)?.id;
  }

  /** Empty for one that has been released. */
  nameOf(id: number): string {
    const name: unknown = this.#exports.get(id)?.callable.name;
    return typeof name === 'string' ? name : '';
  }

  invoke(id: number, args: unknown[]): unknown {
    if (this.#latest?.id !== id) this.#latest = this.#export(id);
    const { callable, holder } = this.#latest;
    // V8 makes a plain call of the first.
    return args.length === 1 ? Reflect.apply(callable, holder, [args[0]]) : Reflect.apply(callable, holder, args);
  }

  release(id: number, count: number): void {
    const entry = this.#exports.get(id);
    if (entry === undefined) return;
    entry.count -= count;
    if (entry.count > 0) return;
    this.#remove(entry);
    this.#farSide.onReleased?.(id);
  }

  /** Gives back a stub that will not be called again. */
  drop(stub: AnyFunction): void {
    const entry = this.#imports.get(this.idOfStub(stub) ?? 0);
    if (entry !== undefined) this.#giveBack(entry);
  }

  /** The far side has lost all that was first sent after `lastId` had this value. */
  releaseAfter(lastId: number): void {
    for (const id of this.#exports.keys()) if (-id > lastId + 1) this.release(id, Number.MAX_SAFE_INTEGER);
  }

  /** Does not wait for the registry, whose callbacks may come much later. */
  releaseCollected(): void {
    for (const entry of this.#imports.values()) if (entry.stub.deref() === undefined) this.#giveBack(entry);
  }

  /** Puts another function behind a number that the guest may hold. */
  replace(id: number, callable: AnyFunction, holder: unknown): void {
    const old = this.#exports.get(id);
    if (old !== undefined) this.#remove(old);
    const breaksPromise = id % 2 !== 0 && !isAsyncFunction(callable);
    const kept: AnyFunction = breaksPromise ? async (...args) => Reflect.apply(callable, holder, args) : callable;
    // The guest's count is unknown here, so it stays for good.
    this.#add({ id, callable: kept, holder, count: Infinity });
  }

  save(): SavedFunction[] {
    return Array.from(this.#exports.values(), (entry) => [entry.id, entry.count, bound(entry)]);
  }

  restore(lastId: number, saved: SavedFunction[]): void {
    this.lastId = lastId;
    for (const [id, count, callable] of saved) this.#add({ id, callable, holder: undefined, count });
  }

  #add(entry: Export): Export {
    const siblings = this.#exportsByFunction.get(entry.callable) ?? new Map<unknown, Export>();
    this.#exportsByFunction.set(entry.callable, siblings.set(entry.holder, entry));
    this.#exports.set(entry.id, entry);
    this.#latest = undefined;
    return entry;
  }

  #remove({ id, callable, holder }: Export): void {
    this.#exports.delete(id);
    this.#latest = undefined;
    const siblings = this.#exportsByFunction.get(callable);
    if (siblings?.get(holder)?.id === id) siblings.delete(holder);
    if (siblings?.size === 0) this.#exportsByFunction.delete(callable);
  }

  #giveBack(gone: Import): void {
    if (this.#imports.get(gone.id) === gone) this.#imports.delete(gone.id);
    if (gone.count > 0) this.#farSide.release(gone.id, gone.count);
    gone.count = 0;
  }

  #export(id: number): Export {
    const entry = this.#exports.get(id);
    if (entry !== undefined) return entry;
    const reason = 'A snapshot that is sent to another thread leaves its host functions behind';
    throw codedError(Error, 'ERR_MINIRT_UNKNOWN_FUNCTION', `This host function is not available. ${reason}`);
  }
}
