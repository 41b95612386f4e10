/** The files, directories and links of an in-memory tree, each paid for from the guest's budget. */
import type { Budget } from '../core/budget.ts';
import type { World } from '../core/world.ts';
import { type Change, Kind, kindOfMode, type WatchListener } from '../files/backend.ts';
import { fail } from '../files/errors.ts';
import { checkOwner, type Inode } from './virtual.ts';

/** Roughly what the host spends on a node, and on a name besides its characters. */
const NODE_BYTES = 512;
const ENTRY_BYTES = 96;
const MAX_FILE_BYTES = 2 ** 31 - 1;
const MAX_SECONDS = 8.64e12;
const MICROSECOND = 0.001;
const NO_BYTES = new Uint8Array(0);

export interface NodeOwner {
  readonly budget: Budget;
  readonly world: World;
  readonly device: number;
  /** Goes up with each change to one of its nodes. */
  edits: number;
}

/** A name cut from a long path would keep all of that path in memory. */
const ownCopy = (name: string): string => [...name].join('');
const priceOfName = (name: string): number => ENTRY_BYTES + name.length * 2;

/** `access` is a sum of 4, 2 and 1. The guest owns every file, so only the owner's bits count. */
export function requireAccess(mode: number, access: number): void {
  if (((mode >> 6) & access) !== access) fail('EACCES');
}

export abstract class MemoryNode implements Inode {
  readonly device: number;
  readonly ino: number;
  mode: number;
  atime: number;
  mtime: number;
  ctime: number;
  birthtime: number;
  /** Its names. */
  nlink = 0;
  watchers: Set<WatchListener> | undefined;
  /** Where it was last named, for watchers. */
  parent: DirectoryNode | undefined;
  name = '';
  /** In an overlay, the place on the disk that has this file's bytes, or more of this directory's entries. */
  origin: string | undefined;
  /** Whether it differs from its origin, if only in its name or its times. */
  isEdited = true;
  protected readonly budget: Budget;
  readonly #owner: NodeOwner;
  #users = 0;
  #chargedBytes = 0;

  abstract readonly size: number;

  constructor(owner: NodeOwner, ino: number, mode: number) {
    const { budget, world, device } = owner;
    this.device = device;
    this.#owner = owner;
    this.atime = this.mtime = this.ctime = this.birthtime = world.now();
    this.budget = budget;
    this.ino = ino;
    this.mode = mode;
    this.charge(NODE_BYTES);
  }

  get kind(): Kind {
    return kindOfMode(this.mode);
  }

  /** Whether nothing would be lost without it, since the disk has the same. */
  get isAsLifted(): boolean {
    return !this.isEdited && this.#users === 1;
  }

  standFor({
    origin,
    mode,
    atime,
    mtime,
    ctime,
    birthtime,
  }: Omit<Inode, 'device' | 'size'> & { origin: string }): void {
    this.charge(origin.length * 2);
    Object.assign(this, { origin: ownCopy(origin), mode, atime, mtime, ctime, birthtime, isEdited: false });
  }

  protected charge(bytes: number): void {
    if (bytes > 0) this.budget.charge(bytes);
    else this.budget.refund(-bytes);
    this.#chargedBytes += bytes;
    this.#owner.edits++;
  }

  /** Each name, open descriptor and watcher keeps the node, and its charge. */
  retain(): void {
    this.#users++;
  }

  release(): void {
    if (--this.#users === 0) this.charge(-this.#chargedBytes);
  }

  require(access: number): void {
    requireAccess(this.mode, access);
  }

  change(change: Change): void {
    if ('mode' in change) this.mode = this.kind | (change.mode & 0o7777);
    else if ('uid' in change) checkOwner(change);
    else if (Math.abs(change.atime) <= MAX_SECONDS && Math.abs(change.mtime) <= MAX_SECONDS) {
      this.atime = Math.round(change.atime * 1e6) / 1000;
      this.mtime = Math.round(change.mtime * 1e6) / 1000;
    } else fail('EINVAL');
    this.ctime = this.#owner.world.now();
    this.#owner.edits++;
    this.isEdited = true;
    this.announce('change');
  }

  protected touch(): void {
    this.#owner.edits++;
    this.mtime = this.#owner.world.now();
    // Two writes within a tick of the clock must still be told apart.
    this.ctime = Math.max(this.mtime, this.ctime + MICROSECOND);
    this.isEdited = true;
  }

  announce(event: 'rename' | 'change'): void {
    for (const listener of [...(this.watchers ?? []), ...(this.parent?.watchers ?? [])]) listener(event, this.name);
  }
}

export class LinkNode extends MemoryNode {
  readonly target: string;

  constructor(owner: NodeOwner, ino: number, target: string) {
    super(owner, ino, Kind.link | 0o777);
    this.charge(target.length * 2);
    this.target = target;
  }

  get size(): number {
    return this.target.length;
  }
}

export class DirectoryNode extends MemoryNode {
  readonly entries = new Map<string, MemoryNode>();
  readonly size = 4096;
  #hidden: Set<string> | undefined;

  override get isAsLifted(): boolean {
    return super.isAsLifted && this.entries.size === 0;
  }

  /** The entries of its origin that have been lifted, and so no longer show through. */
  get hiddenNames(): Iterable<string> {
    return this.#hidden ?? [];
  }

  hides(name: string): boolean {
    return this.#hidden?.has(name) === true;
  }

  hide(name: string): void {
    this.charge(priceOfName(name));
    this.#hidden = (this.#hidden ?? new Set()).add(ownCopy(name));
  }

  /** Puts a node in the place of its origin, which the guest cannot tell. */
  lift(name: string, node: MemoryNode): void {
    this.budget.require(2 * priceOfName(name));
    this.hide(name);
    this.#attach(name, node);
  }

  /** Undoes `lift`. */
  lower(name: string): void {
    this.#detach(name);
    this.#hidden?.delete(name);
    this.charge(-priceOfName(name));
  }

  add(name: string, node: MemoryNode): void {
    this.#attach(name, node);
    node.isEdited = true;
    this.#report(node.name);
  }

  remove(name: string): void {
    const node = this.#detach(name);
    node.isEdited = true;
    for (const listener of node.watchers ?? []) listener('rename', name);
    this.#report(name);
  }

  /** So that a limit cannot strike between the two halves of a rename. */
  requireRoomFor(name: string): void {
    this.budget.require(priceOfName(name));
  }

  #attach(name: string, node: MemoryNode): void {
    this.charge(priceOfName(name));
    const ownName = ownCopy(name);
    this.entries.set(ownName, node);
    node.retain();
    node.nlink++;
    node.parent = this;
    node.name = ownName;
  }

  #detach(name: string): MemoryNode {
    const node = this.entries.get(name) as MemoryNode;
    this.entries.delete(name);
    this.charge(-priceOfName(name));
    if (node.parent === this && node.name === name) node.parent = undefined;
    node.nlink--;
    node.release();
    return node;
  }

  #report(name: string): void {
    this.touch();
    for (const listener of [...(this.watchers ?? [])]) listener('rename', name);
  }
}

export class FileNode extends MemoryNode {
  size = 0;
  /** Zero from `size` on. */
  #bytes: Uint8Array = NO_BYTES;
  /** Whether the embedder or a snapshot also has these bytes, which must then be copied before a change. */
  #isShared = false;

  /** Takes `bytes` as the content without copying them. */
  adopt(bytes: Uint8Array, isShared = true): void {
    this.charge(bytes.length - this.#bytes.length);
    this.#bytes = bytes;
    this.size = bytes.length;
    this.#isShared = isShared;
    this.origin = undefined;
  }

  /** The content, which no later write will change. */
  share(): Uint8Array {
    if (this.#bytes.buffer.byteLength > this.size) this.#reallocate(this.size);
    this.#isShared = true;
    return this.#bytes;
  }

  read(into: Uint8Array, position: number): number {
    const part = this.#bytes.subarray(Math.min(position, this.size), Math.min(position + into.length, this.size));
    into.set(part);
    return part.length;
  }

  write(bytes: Uint8Array, position: number): void {
    if (bytes.length === 0) return;
    const end = position + bytes.length;
    if (end > this.#bytes.length) this.#growTo(end);
    else if (this.#isShared) this.#reallocate(this.size);
    this.#bytes.set(bytes, position);
    this.size = Math.max(this.size, end);
    this.#changed();
  }

  truncate(length: number): void {
    if (length > this.#bytes.length) this.#growTo(length);
    else if (length < this.size && (this.#isShared || length < this.#bytes.length / 4)) this.#reallocate(length);
    else this.#bytes.fill(0, length, this.size);
    this.size = length;
    this.#changed();
  }

  #changed(): void {
    this.touch();
    this.announce('change');
  }

  /** Room to spare keeps growth linear, but must not be what uses the budget up. */
  #growTo(end: number): void {
    const spare = Math.min(this.size, (this.budget.availableBytes - (end - this.#bytes.length)) / 4);
    this.#reallocate(Math.max(end, Math.min(end + Math.floor(spare), MAX_FILE_BYTES)));
  }

  #reallocate(capacity: number): void {
    if (capacity > this.#bytes.length) this.budget.require(capacity - this.#bytes.length);
    if (capacity > MAX_FILE_BYTES) fail('EFBIG');
    const bytes = new Uint8Array(capacity);
    bytes.set(this.#bytes.subarray(0, Math.min(this.size, capacity)));
    this.charge(capacity - this.#bytes.length);
    this.#bytes = bytes;
    this.#isShared = false;
  }
}
