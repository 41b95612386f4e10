import { hostPaths, RealBackend } from '#platform/files';
import type { Budget } from '../core/budget.ts';
import { asHalt, codedError } from '../core/errors.ts';
import type { ResourceTable } from '../core/resources.ts';
import type { World } from '../core/world.ts';
import {
  Access,
  type Backend,
  type Change,
  type CheckedPath,
  canRead,
  canWrite,
  type Entry,
  existingKind,
  Kind,
  type OpenFile,
  OpenFlag,
  type Stat,
  type Volume,
  type Watcher,
  type WatchListener,
} from '../files/backend.ts';
import { call, callLater, fail } from '../files/errors.ts';
import { childOf, fromDirectory, lastName, parentOf } from '../files/paths.ts';
import { AllowListPolicy, type FilePolicy, OpenPolicy, type Use } from '../policy/files.ts';
import { accessDenied, type Grants } from '../policy/grants.ts';
import type { Stdio } from '../process/stdio.ts';
import type { FileSystemConfig, SavedFiles } from './config.ts';
import { changeCall, Descriptor, type SavedDescriptor } from './descriptor.ts';
import { openDevice, standardStream } from './devices.ts';
import { MemoryFile } from './memory-backend.ts';
import { changesOf, type FileChange } from './overlay-changes.ts';
import { createSandboxTree, type SandboxTree } from './sandbox-tree.ts';

/** What a file system needs of its guest. */
export interface FileOwner {
  readonly budget: Budget;
  readonly resources: ResourceTable;
  readonly stdio: Stdio;
  readonly grants: Grants;
  readonly world: World;
  /** May change the back end of each real folder that is mounted, to see what it finds. */
  witnessMount?(backend: Backend, point: string, root: string): void;
  /** May give other figures for `statfs` than those that were found. */
  recallVolume?(found: Volume): Volume;
}

const { O_CREAT, O_EXCL, O_NOFOLLOW, O_TRUNC } = OpenFlag;

/** One guest's files: the system calls, on its own paths and descriptors, each checked by its policy. */
export class FileSystem {
  readonly owner: FileOwner;
  readonly #policy: FilePolicy;
  readonly #sandbox: SandboxTree | undefined;
  readonly #isGuarded: boolean;
  readonly #streams: Descriptor[] = [];
  #cwd: string;

  /** Given another guest's file system, it has the same files, and descriptors of its own. */
  constructor(config: FileSystemConfig | FileSystem, cwd: string, owner: FileOwner) {
    this.owner = owner;
    this.#cwd = cwd;
    this.#isGuarded = config instanceof FileSystem ? config.#isGuarded : config.kind !== 'real';
    if (config instanceof FileSystem) {
      this.#sandbox = config.#sandbox;
      this.#policy = config.#policy;
    } else if (config.kind === 'sandbox') {
      this.#sandbox = createSandboxTree(config, cwd, owner);
      this.#policy = this.#sandbox.policy;
      this.#cwd = this.#sandbox.cwd;
    } else if (config.kind === 'allowed') {
      this.#policy = new AllowListPolicy(new RealBackend(), config, cwd, owner.grants);
    } else this.#policy = new OpenPolicy(new RealBackend());
  }

  /** Whether the guest's paths are those of Windows, which a sandbox's never are. */
  get onWindows(): boolean {
    return hostPaths.isWindows && this.#sandbox === undefined;
  }

  get separator(): string {
    return this.onWindows ? '\\' : '/';
  }

  check(path: string, use: Use, follow: boolean): CheckedPath {
    if (path === '') fail('ENOENT');
    return this.#policy.check(this.#cwd, path, use, follow);
  }

  #on<T>(syscall: string, path: string, use: Use, follow: boolean, work: (checked: CheckedPath) => T): T {
    return call(syscall, path, () => work(this.check(path, use, follow)));
  }

  cwd(): string {
    return this.#cwd;
  }

  /** A worker is always in the folder that its main guest has entered. */
  followCwd(path: string): void {
    this.#cwd = path;
  }

  chdir(path: string): void {
    const enter = () => {
      const directory = this.check(path, 'read', true);
      if (existingKind(directory) !== Kind.directory) fail('ENOTDIR');
      directory.backend.access(directory, Access.execute);
      return this.onWindows ? hostPaths.native(directory.inner) : this.#policy.realpath(directory, false);
    };
    this.#cwd = call('chdir', this.#cwd, enter, path);
  }

  /** Undefined for anything that is missing, out of reach or denied. */
  kindOf(path: string, follow = true): Kind | undefined {
    try {
      const checked = this.check(path, 'read', follow);
      return checked.backend.kindOf(checked);
    } catch (error) {
      if (asHalt(error)) throw error;
      return undefined;
    }
  }

  stat(path: string, follow: boolean, bigint: boolean): Stat {
    const stat = (checked: CheckedPath) => checked.backend.stat(checked, bigint) ?? fail('ENOENT');
    return this.#on(follow ? 'stat' : 'lstat', path, 'read', follow, stat);
  }

  statIfThere(path: string, follow: boolean, bigint: boolean): Stat | undefined {
    try {
      return this.#on(follow ? 'stat' : 'lstat', path, 'read', follow, (found) => found.backend.stat(found, bigint));
    } catch (error) {
      if (['ENOENT', 'ENOTDIR'].includes((error as { code: string }).code)) return undefined;
      throw error;
    }
  }

  volume(path: string): Volume {
    const found = this.#on('statfs', path, 'read', true, (checked) => checked.backend.volume(checked));
    return this.owner.recallVolume?.(found) ?? found;
  }

  access(path: string, mode: number): void {
    const use = mode & Access.write ? 'write' : 'read';
    this.#on('access', path, use, true, (checked) => checked.backend.access(checked, mode));
  }

  /** Only `realpath`, when it is asked for by name, is the system's own. */
  realpath(path: string, syscall?: string): string {
    return this.#on(syscall ?? 'realpath', path, 'read', true, (checked) => {
      existingKind(checked);
      return this.#policy.realpath(checked, syscall === 'realpath');
    });
  }

  list(path: string, syscall = 'scandir'): Entry[] {
    return this.#on(syscall, path, 'read', true, (directory) => {
      const entries = directory.backend.list(directory);
      const mounted = this.#sandbox?.mounts.namesToMounts(directory.guest) ?? [];
      if (mounted.length === 0) return entries;
      const kinds = new Map(entries.map(({ name, kind }) => [name, kind]));
      for (const name of mounted) kinds.set(name, this.kindOf(childOf(directory.guest, name)) ?? Kind.directory);
      return [...kinds.keys()].sort().map((name) => ({ name, kind: kinds.get(name) as Kind }));
    });
  }

  /** That a name is taken counts for more than that it is read-only, a mount point, or no directory. */
  #checkNew(path: string): CheckedPath {
    const name = path.endsWith('/') ? childOf(parentOf(path), lastName(path)) : path;
    if (this.#sandbox !== undefined && this.kindOf(name, false) !== undefined) fail('EEXIST');
    return this.check(path, 'entry', false);
  }

  mkdir(path: string, mode: number): void {
    call('mkdir', path, () => {
      const checked = this.#checkNew(path);
      checked.backend.mkdir(checked, mode);
    });
  }

  rmdir(path: string): void {
    this.#on('rmdir', path, 'entry', false, (checked) => checked.backend.rmdir(checked));
  }

  unlink(path: string): void {
    this.#on('unlink', path, 'entry', false, (checked) => checked.backend.unlink(checked));
  }

  /** `rename` gives a file another name in place of its own, and `link` as well as its own. */
  move(syscall: 'rename' | 'link', from: string, to: string): void {
    const move = () => {
      const source = this.check(from, 'entry', false);
      const destination = syscall === 'link' ? this.#checkNew(to) : this.check(to, 'entry', false);
      if (source.backend !== destination.backend) fail('EXDEV');
      this.#policy.checkMove(source, destination);
      source.backend[syscall](source, destination);
    };
    call(syscall, from, move, to);
  }

  symlink(target: string, path: string, type?: string): void {
    const create = () => {
      if (target === '') fail('ENOENT');
      const link = this.#checkNew(path);
      link.backend.symlink(this.#policy.linkTarget(target, link), link, type);
    };
    call('symlink', target, create, path);
  }

  readlink(path: string): string {
    return this.#on('readlink', path, 'read', false, (link) => this.#policy.readlink(link));
  }

  change(path: string, follow: boolean, change: Change): void {
    const syscall = changeCall(change, follow ? '' : 'l');
    this.#on(syscall, path, 'write', follow, (checked) => checked.backend.change(checked, change));
  }

  watch(path: string, listener: WatchListener): Watcher {
    return this.#on('watch', path, 'read', true, (checked) => checked.backend.watch(checked, listener));
  }

  checkOpen(path: string, flags: number): CheckedPath {
    if (flags & O_CREAT && path.endsWith('/') && this.kindOf(parentOf(path)) === Kind.directory) fail('EISDIR');
    const changes = canWrite(flags) || (flags & (O_CREAT | O_TRUNC)) !== 0;
    const reads = canRead(flags) || (flags & OpenFlag.O_RDWR) !== 0;
    const isExclusive = (flags & O_CREAT) !== 0 && (flags & O_EXCL) !== 0;
    const use = changes ? (reads ? 'update' : 'write') : 'read';
    const checked = this.check(path, use, !(flags & O_NOFOLLOW || isExclusive));
    this.#policy.checkOpen?.(checked);
    return checked;
  }

  #describe(file: OpenFile, path: string, isWritable: boolean): Descriptor {
    const refuse = () => accessDenied(this.owner.grants, 'FileSystemWrite', path);
    return new Descriptor(file, this.owner.budget, isWritable ? undefined : refuse);
  }

  /** Opens a file that has no number. The caller closes it. */
  openFile(path: string, flags: number, mode: number): Descriptor {
    const device = this.#sandbox && openDevice(this.owner.stdio, path);
    if (device !== undefined) return this.#describe(device, path, false);
    const checked = this.checkOpen(path, flags);
    return this.#describe(checked.backend.open(checked, flags, mode), path, checked.isWritable);
  }

  /** Undefined unless opening or using the file could wait on another process. */
  openFileWaiting(path: string, flags: number, mode: number): Promise<Descriptor> | undefined {
    if (this.#sandbox !== undefined) return undefined;
    const checked = call('open', path, () => this.checkOpen(path, flags));
    const kind = call('open', path, () => checked.backend.kindOf(checked));
    const opening = kind === Kind.fifo || kind === Kind.characterDevice ? checked.backend.openWaiting : undefined;
    return (
      opening &&
      callLater('open', path, opening(checked, flags, mode)).then((file) =>
        this.#describe(file, path, checked.isWritable),
      )
    );
  }

  open(path: string, flags: number, mode: number): number {
    const origin = { path: fromDirectory(this.#cwd, path), flags };
    const open = () => Object.assign(this.openFile(path, flags, mode), { origin });
    return call('open', path, () => this.owner.resources.addHandle(open));
  }

  /** A real file is found by its path, so this fails if that has come to name another. */
  reopen(fd: number, { path, flags, ino, position }: SavedDescriptor): Descriptor {
    const { memory, overlays } = this.#sandbox as SandboxTree;
    const [file] = [memory, ...overlays.values()].flatMap((tree) => tree.reopen(fd, flags) ?? []);
    const descriptor = file
      ? this.#describe(file, path, true)
      : this.openFile(path, flags & ~(O_CREAT | O_EXCL | O_TRUNC), 0);
    if (Number(descriptor.stat(false).ino) !== ino) {
      descriptor.close();
      fail('ENOENT');
    }
    descriptor.seek(position);
    return Object.assign(descriptor, { origin: { path, flags } });
  }

  descriptor(fd: number, syscall: string): Descriptor {
    if (fd === 0 || fd === 1 || fd === 2) {
      this.#streams[fd] ??= this.#describe(standardStream(this.owner.stdio, fd), `/dev/fd/${fd}`, !this.#isGuarded);
      return this.#streams[fd];
    }
    return this.owner.resources.find(fd, Descriptor) ?? call(syscall, undefined, () => fail('EBADF'));
  }

  close(fd: number): void {
    this.descriptor(fd, 'close');
    this.owner.resources.close(fd);
  }

  /** Lends `use` a file that is given by its number, or by a path and then open for just that long. */
  withFile<T>(file: string | number, flags: number, mode: number, use: (descriptor: Descriptor) => T): T {
    if (typeof file === 'number') return use(this.descriptor(file, canWrite(flags) ? 'write' : 'fstat'));
    const descriptor = call('open', file, () => this.openFile(file, flags, mode));
    try {
      return use(descriptor);
    } finally {
      descriptor.close();
    }
  }

  withFileWaiting<T>(
    file: string | number,
    flags: number,
    mode: number,
    use: (descriptor: Descriptor) => Promise<T>,
  ): Promise<T> | undefined {
    if (typeof file === 'string')
      return this.openFileWaiting(file, flags, mode)?.then((opened) => use(opened).finally(() => opened.close()));
    const descriptor = this.descriptor(file, canWrite(flags) ? 'write' : 'fstat');
    return descriptor.file.waiting && use(descriptor);
  }

  readFile(file: string | number, flags = 0): Uint8Array {
    return this.withFile(file, flags, 0o666, (descriptor) => descriptor.readAll());
  }

  writeFile(file: string | number, bytes: Uint8Array, flags = OpenFlag.O_WRONLY | O_CREAT | O_TRUNC, mode = 0o666) {
    this.withFile(file, flags, mode, (descriptor) => descriptor.writeAll(bytes));
  }

  /** For what the host itself must open, such as a child's working folder. Never show the result to the guest. */
  hostPathOf(path: string): string {
    return this.#on('access', path, 'read', true, (checked) => {
      if (checked.backend instanceof RealBackend) return hostPaths.native(checked.inner);
      existingKind(checked);
      throw codedError(
        Error,
        'ERR_MINIRT_UNSUPPORTED',
        `'${path}' is in memory or in an overlay, and only a real path will do here`,
      );
    });
  }

  /** For handing an open file to a child process. */
  hostDescriptorOf(fd: number): number {
    const { hostDescriptor } = this.descriptor(fd, 'fstat').file;
    if (hostDescriptor !== undefined) return hostDescriptor;
    throw codedError(
      Error,
      'ERR_MINIRT_UNSUPPORTED',
      `Descriptor ${fd} is in memory, and only a real file will do here`,
    );
  }

  /** How the overlays differ from the disk, in the order of their paths. */
  changes(): FileChange[] {
    return [...(this.#sandbox?.overlays ?? [])]
      .flatMap(([point, overlay]) => changesOf(overlay, point, this.owner.budget))
      .sort((one, other) => (one.path < other.path ? -1 : 1));
  }

  /** The in-memory files and the edits to overlays as they are now, for `SandboxFiles.saved`. It reuses what still holds of `earlier`. */
  save(earlier?: SavedFiles): SavedFiles {
    if (this.#sandbox === undefined) throw codedError(Error, 'ERR_INVALID_STATE', 'Only a sandbox has files to save');
    const { memory, mounts, overlays, quota } = this.#sandbox;
    const roots = Object.fromEntries(mounts.all.map(({ point, root }) => [point, root]));
    const open: [number, MemoryFile][] = [];
    for (const [fd, resource] of this.owner.resources.entries)
      if (resource instanceof Descriptor && resource.file instanceof MemoryFile) open.push([fd, resource.file]);
    const edits = Object.fromEntries(
      Array.from(overlays, ([point, overlay]) => [point, overlay.save(open, earlier?.overlays?.[point])]),
    );
    return { ...memory.save(open, earlier), overlays: edits, cwd: this.#cwd, written: { ...quota.written }, roots };
  }
}
