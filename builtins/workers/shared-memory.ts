/**
 * A guest's typed arrays lie in its own wasm memory, so each guest has a copy of a SharedArrayBuffer, and the host has
 * the master. A twin of each copy shows which bytes the guest has changed, and only those go to the master, so writes
 * to neighbouring bytes never undo each other. `Atomics` work on the master itself.
 */
import type { Resource } from '../../runtime/core/resources.ts';
import type { Engine } from '../../runtime/engine/engine.ts';
import { hostText } from '../../runtime/platform/native.ts';

type Pinned = ReturnType<Engine['reflection']['pin']>;

/** The master, as plain data that can be posted to another thread. */
export interface Memory {
  key: string;
  bytes: Uint8Array;
  /** How often each page has changed and, last, how often any has. */
  versions: Int32Array;
}

export const CELLS = {
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  BigInt64Array,
  BigUint64Array,
};
export type CellType = keyof typeof CELLS;

const PAGE = 4096;
/** Below this, a loop finds the changes sooner than a call of native code can rule them out. */
const FEWEST_TO_COMPARE = 256;

export function newMemory(key: string, length: number, Store: new (length: number) => ArrayBufferLike): Memory {
  const versions = new Int32Array(new Store(4 * (Math.ceil(length / PAGE) + 1)));
  return { key, bytes: new Uint8Array(new Store(length)), versions };
}

export class SharedCopy implements Resource {
  readonly memory: Memory;
  readonly pinned: Pinned;
  readonly #twin: Uint8Array;
  /** The `versions` that the copy has caught up with. */
  readonly #seen: Int32Array;
  readonly #onClose: () => void;
  readonly #cells: Partial<Record<CellType, Int32Array>> = {};

  /** Either the master or the guest's buffer is new, and so all zeros. */
  constructor(memory: Memory, pinned: Pinned, onClose: () => void) {
    this.memory = memory;
    this.pinned = pinned;
    this.#twin = new Uint8Array(pinned.length);
    this.#seen = new Int32Array(memory.versions.length).fill(-1);
    this.#onClose = onClose;
  }

  /** The master as an array of `type`, which for the sake of `Atomics`' overloads passes for one of them. */
  cells(type: CellType): Int32Array {
    const { buffer, length } = this.memory.bytes;
    const Cells = CELLS[type] as Int32ArrayConstructor;
    this.#cells[type] ??= new Cells(buffer, 0, Math.floor(length / Cells.BYTES_PER_ELEMENT));
    return this.#cells[type];
  }

  /** Gives the master what the guest has written in this range. */
  publish(start = 0, end = this.#twin.length, own = this.pinned.bytes): void {
    const twin = this.#twin;
    if (end - start >= FEWEST_TO_COMPARE && hostText.compare(own.subarray(start, end), twin.subarray(start, end)) === 0)
      return;
    if (end - start > PAGE) {
      const middle = start + Math.ceil((end - start) / PAGE / 2) * PAGE;
      this.publish(start, middle, own);
      this.publish(middle, end, own);
      return;
    }
    const master = this.memory.bytes;
    let hasChanged = false;
    for (let at = start; at < end; at++) {
      if (own[at] === twin[at]) continue;
      master[at] = twin[at] = own[at] as number;
      hasChanged = true;
    }
    if (hasChanged) this.noteChange(start);
  }

  /** Gives the guest what others have published. */
  catchUp(): void {
    const { versions } = this.memory;
    const last = versions.length - 1;
    if (!this.#isBehind(last)) return;
    for (let page = 0; page < last; page++)
      if (this.#isBehind(page)) this.refresh(page * PAGE, Math.min((page + 1) * PAGE, this.#twin.length));
  }

  /** Makes a range within one page the same in the copy as in the master. */
  refresh(start: number, end: number): void {
    const own = this.pinned.bytes;
    this.publish(start, end, own);
    this.#twin.set(this.memory.bytes.subarray(start, end), start);
    own.set(this.#twin.subarray(start, end), start);
  }

  /** This guest has changed the master at `offset`. That alone does not put its own copy behind. */
  noteChange(offset: number): void {
    const { versions } = this.memory;
    for (const place of [Math.floor(offset / PAGE), versions.length - 1]) {
      const before = Atomics.add(versions, place, 1);
      if (this.#seen[place] === before) this.#seen[place] = before + 1;
    }
  }

  #isBehind(place: number): boolean {
    const before = this.#seen[place];
    this.#seen[place] = Atomics.load(this.memory.versions, place);
    return this.#seen[place] !== before;
  }

  close(): void {
    this.publish();
    this.#onClose();
  }
}
