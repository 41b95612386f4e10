import { CELL_UNDONE, codedError } from './errors.ts';

/** Something the host keeps for a guest, such as a file, a socket or a hash in progress. */
export interface Resource {
  /** Lets go of it. Called once: when the guest closes it, or when the guest ends. */
  close(): void;
  /** It learns that it is done when the host's loop runs dry, so the guest must not hold that loop for its sake. */
  readonly endsWithHostLoop?: boolean;
}

/** Keeps resources as they were before a cell. */
export interface ResourceKeeper {
  beforeChange(id: number): void;
  /** Whether it takes one that is about to be closed. */
  keeps(id: number): boolean;
}

/** 0, 1 and 2 are the standard streams. */
const FIRST_ID = 3;

export const tooManyHandles = (): Error =>
  Object.assign(codedError(Error, 'EMFILE', 'EMFILE: too many open files (limits.handles)'), { errno: -24 });

/** The numbers by which one guest knows its resources. No number means anything to another guest. */
export class ResourceTable {
  /** Never reused, even by a start from a snapshot, so closing a number twice cannot close something else. */
  nextId = FIRST_ID;
  keptAliveToEnd = false;
  keeper: ResourceKeeper | undefined;
  /** What is missing below this number did not outlast a cell that was undone. */
  lostBelow = 0;
  readonly #entries = new Map<number, Resource>();
  readonly #handles = new Set<number>();
  readonly #keepingAlive = new Set<number>();
  readonly #caches: Resource[] = [];
  readonly #onIdle: () => void;
  readonly #handleLimit: number;
  readonly #taken: { count: number };

  /** A table counts its handles together with those of `sharer`. */
  constructor(handleLimit: number, onIdle: () => void, sharer?: ResourceTable) {
    this.#taken = sharer === undefined ? { count: 0 } : sharer.#taken;
    this.#handleLimit = handleLimit;
    this.#onIdle = onIdle;
  }

  get size(): number {
    return this.#entries.size;
  }

  get entries(): ReadonlyMap<number, Resource> {
    return this.#entries;
  }

  get keepsAlive(): boolean {
    return this.#keepingAlive.size > 0;
  }

  get holdsHost(): boolean {
    for (const id of this.#keepingAlive) if (!this.#entries.get(id)?.endsWithHostLoop) return true;
    return false;
  }

  get keepingAlive(): number[] {
    return [...this.#keepingAlive];
  }

  /** Adds something that costs memory only. The caller charges that to the budget. */
  add(resource: Resource, id = this.nextId++): number {
    this.#entries.set(id, resource);
    return id;
  }

  /** Adds something that counts against the `handles` limit. `open` runs only if there is room, and gets the number. */
  addHandle(open: (id: number) => Resource, formerId?: number): number {
    this.takeHandle();
    const id = formerId ?? this.nextId++;
    try {
      this.#entries.set(id, open(id));
    } catch (error) {
      this.returnHandle();
      throw error;
    }
    this.#handles.add(id);
    return id;
  }

  /** For what the guest has no number for and a snapshot can do without, such as idle connections. */
  closeAtEnd(cache: Resource): void {
    this.#caches.push(cache);
  }

  get handleCount(): number {
    return this.#taken.count;
  }

  get hasFreeHandle(): boolean {
    return this.#taken.count + 1 <= this.#handleLimit;
  }

  /** One that `isOwed` is taken even past the limit. */
  takeHandle(isOwed = false): void {
    if (!this.hasFreeHandle && !isOwed) throw tooManyHandles();
    this.#taken.count++;
  }

  returnHandle(): void {
    this.#taken.count--;
  }

  find<R extends Resource>(id: number, kind: abstract new (...args: never[]) => R): R | undefined {
    const resource = this.#entries.get(id);
    return resource instanceof kind ? resource : undefined;
  }

  get<R extends Resource>(id: number, kind: abstract new (...args: never[]) => R, mayChange = true): R {
    if (mayChange) this.keeper?.beforeChange(id);
    const resource = this.find(id, kind);
    if (resource !== undefined) return resource;
    if (id < this.lostBelow) throw codedError(Error, CELL_UNDONE, 'This was in use when a cell failed and was undone');
    throw Object.assign(codedError(Error, 'EBADF', 'EBADF: bad file descriptor'), { errno: -9 });
  }

  /** Node's ref and unref. A new resource does not keep the loop alive. */
  keepAlive(id: number, keep: boolean): void {
    if (keep && this.#entries.has(id)) this.#keepingAlive.add(id);
    else if (this.#keepingAlive.delete(id) && !this.keepsAlive) this.#onIdle();
  }

  /** Does nothing for a number that is already closed. */
  close(id: number): void {
    const resource = this.#entries.get(id);
    if (resource === undefined) return;
    this.#entries.delete(id);
    if (this.#handles.delete(id)) this.returnHandle();
    this.keepAlive(id, false);
    if (!this.keeper?.keeps(id)) resource.close();
  }

  closeAll(): void {
    this.keptAliveToEnd = this.keepsAlive;
    for (const cache of this.#caches.splice(0)) cache.close();
    for (const id of this.#entries.keys()) {
      try {
        this.close(id);
      } catch {
        // The guest that could have been told has ended, and the other resources must still be closed.
      }
    }
  }
}
