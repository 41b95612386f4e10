import { MB } from '../core/limits.ts';
import type { CheckedPath } from '../files/backend.ts';
import {
  Access,
  type Backend,
  type Change,
  CURRENT,
  canRead,
  canWrite,
  type Entry,
  Kind,
  type OpenFile,
  OpenFlag,
  type Stat,
  type Volume,
  type Watcher,
  type WatchListener,
} from '../files/backend.ts';
import { fail } from '../files/errors.ts';
import { isWithin, namesIn } from '../files/paths.ts';
import type { SavedNode, SavedTree } from './config.ts';
import { DirectoryNode, FileNode, LinkNode, type MemoryNode, type NodeOwner } from './memory-nodes.ts';
import { statOf, volumeOf } from './virtual.ts';

const UMASK = 0o022;

export const byName = (one: Entry, other: Entry): number => (one.name < other.name ? -1 : 1);

export class MemoryFile implements OpenFile {
  readonly node: MemoryNode;
  readonly #flags: number;
  #position = 0;

  constructor(node: MemoryNode, flags: number) {
    this.node = node;
    this.#flags = flags;
    node.retain();
  }

  get #file(): FileNode {
    return this.node instanceof FileNode ? this.node : fail('EISDIR');
  }

  protected readAt(into: Uint8Array, position: number): number {
    return this.#file.read(into, position);
  }

  /** The file, with at least its first `keptBytes` in memory. */
  protected toEdit(_keptBytes: number): FileNode {
    return this.#file;
  }

  read(into: Uint8Array, position: number): number {
    if (!canRead(this.#flags)) fail('EBADF');
    const count = this.readAt(into, position === CURRENT ? this.#position : position);
    if (position === CURRENT) this.#position += count;
    return count;
  }

  write(bytes: Uint8Array, position: number): number {
    if (!canWrite(this.#flags)) fail('EBADF');
    if (bytes.length === 0) return 0;
    const file = this.toEdit(Infinity);
    const asked = position === CURRENT ? this.#position : position;
    const start = this.#flags & OpenFlag.O_APPEND ? file.size : asked;
    file.write(bytes, start);
    if (position === CURRENT) this.#position = start + bytes.length;
    return bytes.length;
  }

  stat(bigint: boolean): Stat {
    return statOf(this.node, bigint);
  }

  truncate(length: number): void {
    if (!canWrite(this.#flags)) fail('EINVAL');
    this.toEdit(length).truncate(length);
  }

  change(change: Change): void {
    this.node.change(change);
  }

  flush(): void {}

  close(): void {
    this.node.release();
  }
}

/** A name in a directory, and the node that has it, if any. */
interface Slot {
  directory: DirectoryNode;
  name: string;
  node: MemoryNode | undefined;
}

/** A tree of files in memory. Its paths hold no links and no `..`, because the policy has followed them. */
export class MemoryBackend implements Backend {
  protected readonly owner: NodeOwner;
  readonly root: DirectoryNode;
  #lastIno = 0;
  /** By descriptor, until that is opened again. */
  readonly #wereOpen = new Map<number, MemoryNode>();

  constructor(owner: NodeOwner, saved?: SavedTree) {
    this.owner = owner;
    this.root = saved === undefined ? this.#newDirectory(0o777) : this.#restore(saved);
    this.#lastIno = saved?.lastIno ?? this.#lastIno;
    this.root.retain();
    this.root.nlink++;
  }

  #newDirectory(mode: number): DirectoryNode {
    return new DirectoryNode(this.owner, ++this.#lastIno, Kind.directory | (mode & 0o7777 & ~UMASK));
  }

  #newFile(mode: number): FileNode {
    return new FileNode(this.owner, ++this.#lastIno, Kind.file | (mode & 0o7777 & ~UMASK));
  }

  #restore({ nodes: saved, open = new Map() }: SavedTree): DirectoryNode {
    const nodes = saved.map(({ ino, content }) => {
      this.#lastIno = ino - 1;
      if (typeof content === 'string') return new LinkNode(this.owner, ++this.#lastIno, content);
      if (Array.isArray(content)) return this.#newDirectory(0);
      const file = this.#newFile(0);
      file.adopt(content);
      return file;
    });
    saved.forEach(({ mode, times, content, origin, hidden = [] }, index) => {
      const node = nodes[index] as MemoryNode;
      if (Array.isArray(content))
        for (const [name, child] of content) (node as DirectoryNode).add(name, nodes[child] as MemoryNode);
      for (const name of hidden) (node as DirectoryNode).hide(name);
      if (origin !== undefined) node.standFor({ ...node, origin });
      node.isEdited = true;
      node.mode = mode;
      [node.atime, node.mtime, node.ctime, node.birthtime] = times;
    });
    for (const [fd, index] of open) this.#wereOpen.set(fd, nodes[index] as MemoryNode);
    return nodes[0] as DirectoryNode;
  }

  /** `files` are the open ones of all trees, by descriptor. `earlier` is what this has given before. */
  save(files: [number, MemoryFile][] = [], earlier?: SavedTree): SavedTree {
    if (earlier?.edits === this.owner.edits && files.length === 0 && earlier.open === undefined) return earlier;
    const indexes = new Map<MemoryNode, number>([[this.root, 0]]);
    const indexOf = (node: MemoryNode) => indexes.get(node) ?? indexes.set(node, indexes.size).size - 1;
    const contentOf = (node: MemoryNode): SavedNode['content'] => {
      if (node instanceof DirectoryNode) return Array.from(node.entries, ([name, child]) => [name, indexOf(child)]);
      return node instanceof FileNode ? node.share() : (node as LinkNode).target;
    };
    const own = files.filter(([, { node }]) => node.device === this.owner.device);
    const open = new Map(own.map(([fd, { node }]) => [fd, indexOf(node)]));
    // The iterator goes on to the children that each directory adds.
    const nodes = Array.from(
      indexes.keys(),
      (node): SavedNode => ({
        ino: node.ino,
        mode: node.mode,
        times: [node.atime, node.mtime, node.ctime, node.birthtime],
        content: contentOf(node),
        ...(node.origin !== undefined && { origin: node.origin }),
        ...(node.origin !== undefined && node instanceof DirectoryNode && { hidden: [...node.hiddenNames] }),
      }),
    );
    return { nodes, lastIno: this.#lastIno, edits: this.owner.edits, ...(open.size > 0 && { open }) };
  }

  /** The file that `fd` had open when the tree was saved, if it was one of this tree's. */
  reopen(fd: number, flags: number): OpenFile | undefined {
    const node = this.#wereOpen.get(fd);
    this.#wereOpen.delete(fd);
    return node && this.openNode(node, flags);
  }

  /** Sets up a folder, or a file if there is `content`, and the folders above it. For the embedder's paths only. */
  provide(path: string, content?: Uint8Array): void {
    const names = namesIn(path);
    let node: MemoryNode = this.root;
    for (const [index, name] of names.entries()) {
      const directory: DirectoryNode = node instanceof DirectoryNode ? node : fail('ENOTDIR');
      const isFile = content !== undefined && index === names.length - 1;
      if (!directory.entries.has(name)) directory.add(name, isFile ? this.#newFile(0o666) : this.#newDirectory(0o777));
      node = directory.entries.get(name) as MemoryNode;
    }
    if (content !== undefined) (node instanceof FileNode ? node : fail('EISDIR')).adopt(content);
  }

  protected pathInTree({ inner }: CheckedPath): string {
    return inner;
  }

  protected isEmpty(directory: DirectoryNode): boolean {
    return directory.entries.size === 0;
  }

  protected openNode(node: MemoryNode, flags: number): OpenFile {
    return new MemoryFile(node, flags);
  }

  #slot(path: CheckedPath): Slot {
    const slot: Slot = { directory: this.root, name: '', node: this.root };
    for (const name of this.pathInTree(path).split('/')) {
      if (name === '') continue;
      slot.directory = slot.node instanceof DirectoryNode ? slot.node : fail(slot.node ? 'ENOTDIR' : 'ENOENT');
      slot.directory.require(Access.execute);
      slot.name = name;
      slot.node = slot.directory.entries.get(name);
    }
    return slot;
  }

  #node(path: CheckedPath): MemoryNode {
    return this.#slot(path).node ?? fail('ENOENT');
  }

  #create<Node extends MemoryNode>(path: CheckedPath, make: () => Node, isDirectory = false): Node {
    const { directory, name, node } = this.#slot(path);
    if (node !== undefined) fail('EEXIST');
    if (path.inner.endsWith('/') && !isDirectory) fail('ENOENT');
    directory.require(Access.write);
    const created = make();
    directory.add(name, created);
    return created;
  }

  #removable(path: CheckedPath): Slot & { node: MemoryNode } {
    const { directory, name, node = fail('ENOENT') } = this.#slot(path);
    if (node === this.root) fail('EBUSY');
    directory.require(Access.write);
    return { directory, name, node };
  }

  kindOf(path: CheckedPath): Kind | undefined {
    return this.#slot(path).node?.kind;
  }

  stat(path: CheckedPath, bigint: boolean): Stat | undefined {
    const { node } = this.#slot(path);
    return node && statOf(node, bigint);
  }

  volume(path: CheckedPath): Volume {
    this.#node(path);
    return volumeOf(this.owner.budget.limits.memoryMb * MB, this.owner.budget.availableBytes);
  }

  access(path: CheckedPath, mode: number): void {
    this.#node(path).require(mode);
  }

  open(path: CheckedPath, flags: number, mode: number): OpenFile {
    const { node } = this.#slot(path);
    const creates = (flags & OpenFlag.O_CREAT) !== 0;
    const changes = canWrite(flags) || (flags & OpenFlag.O_TRUNC) !== 0;
    if (node === undefined) {
      if (!creates) fail('ENOENT');
      if (path.inner.endsWith('/')) fail('EISDIR');
      const file = this.#create(path, () => this.#newFile(mode));
      return this.openNode(file, flags);
    }
    if (creates && flags & OpenFlag.O_EXCL) fail('EEXIST');
    if (node instanceof LinkNode) fail('ELOOP');
    if (node instanceof DirectoryNode && (changes || creates)) fail('EISDIR');
    if (node instanceof FileNode && flags & OpenFlag.O_DIRECTORY) fail('ENOTDIR');
    node.require((canRead(flags) ? Access.read : 0) | (changes ? Access.write : 0));
    if (node instanceof FileNode && node.kind !== Kind.file) fail('EACCES');
    if (node instanceof FileNode && flags & OpenFlag.O_TRUNC) {
      if (node.origin !== undefined) node.adopt(new Uint8Array());
      node.truncate(0);
    }
    return this.openNode(node, flags);
  }

  list(path: CheckedPath): Entry[] {
    const node = this.#node(path);
    if (!(node instanceof DirectoryNode)) fail('ENOTDIR');
    node.require(Access.read);
    return Array.from(node.entries, ([name, { kind }]) => ({ name, kind })).sort(byName);
  }

  mkdir(path: CheckedPath, mode: number): void {
    this.#create(path, () => this.#newDirectory(mode), true);
  }

  rmdir(path: CheckedPath): void {
    const { directory, name, node } = this.#removable(path);
    if (!(node instanceof DirectoryNode)) fail('ENOTDIR');
    if (!this.isEmpty(node)) fail('ENOTEMPTY');
    directory.remove(name);
  }

  unlink(path: CheckedPath): void {
    const { directory, name, node } = this.#removable(path);
    if (node instanceof DirectoryNode) fail('EISDIR');
    directory.remove(name);
  }

  rename(from: CheckedPath, to: CheckedPath): void {
    const { directory, name, node } = this.#removable(from);
    const target = this.#slot(to);
    if (target.node === node) return;
    if (isWithin(to.guest, from.guest)) fail('ENOTEMPTY');
    target.directory.requireRoomFor(target.name);
    if (node instanceof DirectoryNode) {
      if (isWithin(from.guest, to.guest)) fail('EINVAL');
      if (target.node !== undefined) this.rmdir(to);
    } else if (to.inner.endsWith('/')) fail('ENOTDIR');
    else if (target.node !== undefined) this.unlink(to);
    target.directory.require(Access.write);
    node.retain();
    directory.remove(name);
    target.directory.add(target.name, node);
    node.release();
  }

  link(existing: CheckedPath, path: CheckedPath): void {
    const node = this.#node(existing);
    this.#create(path, () => (node instanceof DirectoryNode ? fail('EPERM') : node));
  }

  symlink(target: string, path: CheckedPath): void {
    this.#create(path, () => new LinkNode(this.owner, ++this.#lastIno, target));
  }

  readlink(path: CheckedPath): string {
    const node = this.#node(path);
    return node instanceof LinkNode ? node.target : fail('EINVAL');
  }

  change(path: CheckedPath, change: Change): void {
    this.#node(path).change(change);
  }

  watch(path: CheckedPath, listener: WatchListener): Watcher {
    const node = this.#node(path);
    const watchers = node.watchers ?? new Set();
    node.watchers = watchers.add(listener);
    node.retain();
    return {
      keepHostAlive() {},
      close() {
        if (watchers.delete(listener)) node.release();
      },
    };
  }
}
