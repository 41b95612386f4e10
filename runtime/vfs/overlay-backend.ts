/**
 * A real folder with the guest's edits laid over it, in memory. Reading leaves nothing there. To change or open an
 * entry, it is first lifted into the memory tree as a node that names its origin on the disk, and is dropped again if
 * it stays as it was. So a rename copies nothing, and a file's bytes are copied only when some are written.
 */
import type { Budget } from '../core/budget.ts';
import { codedError } from '../core/errors.ts';
import {
  Access,
  type Change,
  type CheckedPath,
  type Entry,
  Kind,
  kindOfMode,
  type OpenFile,
  type Stat,
  type Volume,
  type Watcher,
  type WatchListener,
} from '../files/backend.ts';
import { fail } from '../files/errors.ts';
import { isWithin, namesIn } from '../files/paths.ts';
import type { SavedTree } from './config.ts';
import { Descriptor } from './descriptor.ts';
import { byName, MemoryBackend, MemoryFile } from './memory-backend.ts';
import { DirectoryNode, FileNode, LinkNode, MemoryNode, type NodeOwner, requireAccess } from './memory-nodes.ts';
import { originIn, type Underlay } from './underlay.ts';
import { type Inode, statOf } from './virtual.ts';

/** An entry that is only on the disk. */
export interface OnDisk extends Inode {
  origin: string;
}
export type Found = MemoryNode | OnDisk;

/** Stands for the real folder in a link's target, so that saved edits fit any copy of that folder. */
const ROOT_MARK = '\0';

/** Drops what was lifted for nothing, from `node` upwards. */
function dropUnedited(node: MemoryNode): void {
  for (let next = node; next.parent !== undefined && next.isAsLifted; ) {
    const { parent } = next;
    parent.lower(next.name);
    next = parent;
  }
}

class OverlayFile extends MemoryFile {
  readonly #budget: Budget;
  readonly #original: OpenFile | undefined;

  constructor(node: MemoryNode, flags: number, budget: Budget, original: OpenFile | undefined) {
    super(node, flags);
    this.#budget = budget;
    this.#original = original;
  }

  protected override readAt(into: Uint8Array, position: number): number {
    const original = this.node.origin === undefined ? undefined : this.#original;
    return original === undefined ? super.readAt(into, position) : original.read(into, position);
  }

  protected override toEdit(keptBytes: number): FileNode {
    const file = super.toEdit(keptBytes);
    if (file.origin === undefined || this.#original === undefined) return file;
    const length = Math.min(keptBytes, Number(this.#original.stat(false).size));
    file.adopt(length === 0 ? new Uint8Array() : new Descriptor(this.#original, this.#budget).readAll(length), false);
    return file;
  }

  override close(): void {
    super.close();
    dropUnedited(this.node);
    this.#original?.close();
  }
}

export class OverlayBackend extends MemoryBackend {
  readonly disk: Underlay;

  constructor(owner: NodeOwner, disk: Underlay, saved: SavedTree | undefined) {
    super(owner, saved);
    this.disk = disk;
    const stat = disk.stat('');
    if (stat === undefined || kindOfMode(stat.mode) !== Kind.directory)
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `A mount with write: 'overlay' must be a folder`);
    if (saved === undefined) this.root.standFor({ ...stat, origin: '' });
  }

  protected override pathInTree({ inner }: CheckedPath): string {
    return inner.slice(this.disk.root.length);
  }

  /** What `directory` has under `name`. */
  childIn(directory: Found, name: string): Found | undefined {
    if (directory instanceof DirectoryNode) {
      const node = directory.entries.get(name);
      if (node !== undefined || directory.hides(name) || !this.#showsDisk(directory)) return node;
    }
    const origin = originIn(directory.origin as string, name);
    const stat = this.disk.stat(origin);
    return stat && { ...stat, origin };
  }

  entriesIn(directory: Found): Entry[] {
    if (!(directory instanceof DirectoryNode)) return this.disk.list(directory.origin as string);
    const onDisk = this.#showsDisk(directory) ? this.disk.list(directory.origin as string) : [];
    return onDisk
      .filter(({ name }) => !directory.hides(name) && !directory.entries.has(name))
      .concat(Array.from(directory.entries, ([name, { kind }]) => ({ name, kind })))
      .sort(byName);
  }

  targetOf(link: Found): string {
    if (!(link instanceof LinkNode)) return this.disk.readlink(link.origin as string);
    return link.target.startsWith(ROOT_MARK) ? this.disk.root + link.target.slice(1) : link.target;
  }

  #showsDisk({ origin }: DirectoryNode): boolean {
    return origin !== undefined && this.disk.isDirect(origin);
  }

  #withRootMarked(target: string): string {
    return isWithin(this.disk.root, target) ? ROOT_MARK + target.slice(this.disk.root.length) : target;
  }

  /** The policy has seen that each name but the last is a folder, so those on the disk need no second look. */
  #find(path: CheckedPath): Found | undefined {
    const names = namesIn(this.pathInTree(path));
    let node: MemoryNode = this.root;
    for (const [index, name] of names.entries()) {
      const directory: DirectoryNode = node instanceof DirectoryNode ? node : fail('ENOTDIR');
      directory.require(Access.execute);
      const child = directory.entries.get(name);
      if (child === undefined)
        return directory.hides(name) ? undefined : this.childIn(directory, names.slice(index).join('/'));
      node = child;
    }
    return node;
  }

  #existing(path: CheckedPath): Found {
    return this.#find(path) ?? fail('ENOENT');
  }

  #liftEntry(directory: DirectoryNode, name: string, entry: OnDisk): MemoryNode {
    const { owner } = this;
    const kind = kindOfMode(entry.mode);
    const node =
      kind === Kind.link
        ? new LinkNode(owner, entry.ino, this.#withRootMarked(this.targetOf(entry)))
        : new (kind === Kind.directory ? DirectoryNode : FileNode)(owner, entry.ino, entry.mode);
    node.standFor(entry);
    directory.lift(name, node);
    return node;
  }

  /** Runs one of the memory tree's operations, with all of `paths` that the disk has in that tree. */
  #lifting<T>(paths: CheckedPath[], work: () => T): T {
    const deepest = paths.map((): MemoryNode => this.root);
    try {
      for (const [index, path] of paths.entries()) {
        for (const name of namesIn(this.pathInTree(path))) {
          const directory = deepest[index];
          const found = directory instanceof DirectoryNode ? this.childIn(directory, name) : undefined;
          if (found === undefined) break;
          deepest[index] =
            found instanceof MemoryNode ? found : this.#liftEntry(directory as DirectoryNode, name, found);
        }
      }
      return work();
    } finally {
      for (const node of deepest) dropUnedited(node);
    }
  }

  protected override isEmpty(directory: DirectoryNode): boolean {
    return super.isEmpty(directory) && this.entriesIn(directory).length === 0;
  }

  protected override openNode(node: MemoryNode, flags: number): OpenFile {
    const isOnDisk = node instanceof FileNode && node.origin !== undefined;
    const original = isOnDisk ? this.disk.openFile(node.origin as string) : undefined;
    if (isOnDisk) node.size = Number(original?.stat(false).size);
    return new OverlayFile(node, flags, this.owner.budget, original);
  }

  override kindOf(path: CheckedPath): Kind | undefined {
    const found = this.#find(path);
    return found && kindOfMode(found.mode);
  }

  override stat(path: CheckedPath, bigint: boolean): Stat | undefined {
    const found = this.#find(path);
    if (found instanceof FileNode && found.origin !== undefined)
      found.size = (this.disk.isDirect(found.origin) && this.disk.stat(found.origin)?.size) || 0;
    return found && statOf(found, bigint);
  }

  override volume(path: CheckedPath): Volume {
    return this.#lifting([path], () => super.volume(path));
  }

  override access(path: CheckedPath, mode: number): void {
    requireAccess(this.#existing(path).mode, mode);
  }

  override list(path: CheckedPath): Entry[] {
    const found = this.#existing(path);
    if (kindOfMode(found.mode) !== Kind.directory) fail('ENOTDIR');
    requireAccess(found.mode, Access.read);
    return this.entriesIn(found);
  }

  override readlink(path: CheckedPath): string {
    const found = this.#existing(path);
    return kindOfMode(found.mode) === Kind.link ? this.targetOf(found) : fail('EINVAL');
  }

  override open(path: CheckedPath, flags: number, mode: number): OpenFile {
    return this.#lifting([path], () => super.open(path, flags, mode));
  }

  override mkdir(path: CheckedPath, mode: number): void {
    this.#lifting([path], () => super.mkdir(path, mode));
  }

  override rmdir(path: CheckedPath): void {
    this.#lifting([path], () => super.rmdir(path));
  }

  override unlink(path: CheckedPath): void {
    this.#lifting([path], () => super.unlink(path));
  }

  override rename(from: CheckedPath, to: CheckedPath): void {
    this.#lifting([from, to], () => super.rename(from, to));
  }

  override link(existing: CheckedPath, path: CheckedPath): void {
    this.#lifting([existing, path], () => super.link(existing, path));
  }

  override symlink(target: string, path: CheckedPath): void {
    this.#lifting([path], () => super.symlink(this.#withRootMarked(target), path));
  }

  override change(path: CheckedPath, change: Change): void {
    this.#lifting([path], () => super.change(path, change));
  }

  /** Reports the guest's own edits only. */
  override watch(path: CheckedPath, listener: WatchListener): Watcher {
    return this.#lifting([path], () => {
      const node = this.#existing(path) as MemoryNode;
      const watcher = super.watch(path, listener);
      const close = () => {
        watcher.close();
        dropUnedited(node);
      };
      return { ...watcher, close };
    });
  }
}
