/** The host's own file system. Paths here use forward slashes on every platform. */
import type { BigIntStats, Dirent, Stats } from 'node:fs';
import type { CheckedPath } from '../../files/backend.ts';
import {
  type Backend,
  type Change,
  CURRENT,
  type Entry,
  Kind,
  kindOfMode,
  type OpenFile,
  OpenFlag,
  type Stat,
  type Volume,
  type Waiting,
  type Watcher,
  type WatchListener,
} from '../../files/backend.ts';
import { nameFromBytes } from '../../files/names.ts';
import { builtin } from './builtin.ts';
import { hostPaths, toHost } from './host-paths.ts';
import { waitingCall } from './waiting-calls.ts';

const fs = () => builtin('fs');

export { hostPaths };

const FLAGS = Object.entries(OpenFlag) as [keyof typeof OpenFlag, number][];

function hostFlags(flags: number): number {
  const { constants } = fs();
  let result = 0;
  for (const [name, bits] of FLAGS) if ((flags & bits) === bits) result |= constants[name] ?? 0;
  return result;
}

function toStat(stats: Stats | BigIntStats): Stat {
  const { dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks } = stats;
  const [atime, mtime, ctime, birthtime] =
    'atimeNs' in stats
      ? [stats.atimeNs, stats.mtimeNs, stats.ctimeNs, stats.birthtimeNs]
      : [stats.atimeMs, stats.mtimeMs, stats.ctimeMs, stats.birthtimeMs];
  return { dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks, atime, mtime, ctime, birthtime };
}

function kindOfEntry(entry: Dirent<string | Buffer>): Kind {
  if (entry.isFile()) return Kind.file;
  if (entry.isDirectory()) return Kind.directory;
  if (entry.isSymbolicLink()) return Kind.link;
  if (entry.isFIFO()) return Kind.fifo;
  if (entry.isSocket()) return Kind.socket;
  return entry.isBlockDevice() ? Kind.blockDevice : Kind.characterDevice;
}

/** Node reads a negative number of seconds as "now", and a string as it stands. */
const hostTimes = (change: { atime: number; mtime: number }) => [`${change.atime}`, `${change.mtime}`] as const;

const readPosition = (position: number) => (Number.isSafeInteger(position) ? position : BigInt(position));
const writePosition = (position: number) => (position === CURRENT ? null : position);

export class RealFile implements OpenFile {
  readonly hostDescriptor: number;
  #mayWait: boolean | undefined;
  #transfers = 0;
  #isClosed = false;

  constructor(descriptor: number) {
    this.hostDescriptor = descriptor;
  }

  read(into: Uint8Array, position: number): number {
    return fs().readSync(this.hostDescriptor, into, 0, into.length, readPosition(position));
  }

  write(bytes: Uint8Array, position: number): number {
    return fs().writeSync(this.hostDescriptor, bytes, 0, bytes.length, writePosition(position));
  }

  get waiting(): Waiting | undefined {
    const fd = this.hostDescriptor;
    this.#mayWait ??= !fs().fstatSync(fd).isFile();
    if (!this.#mayWait) return undefined;
    return {
      read: (into, position) =>
        this.#transfer((done) => fs().read(fd, into, 0, into.length, readPosition(position), done)),
      write: (bytes, position) =>
        this.#transfer((done) => fs().write(fd, bytes, 0, bytes.length, writePosition(position), done)),
    };
  }

  /** The descriptor stays open until the transfer ends, or its number could by then mean another file. */
  #transfer(start: Parameters<typeof waitingCall<number>>[0]): Promise<number> {
    this.#transfers++;
    return waitingCall(start).finally(() => {
      this.#transfers--;
      if (this.#isClosed) this.close();
    });
  }

  stat(bigint: boolean): Stat {
    return toStat(fs().fstatSync(this.hostDescriptor, { bigint }));
  }

  truncate(length: number): void {
    fs().ftruncateSync(this.hostDescriptor, length);
  }

  change(change: Change): void {
    if ('mode' in change) fs().fchmodSync(this.hostDescriptor, change.mode);
    else if ('uid' in change) fs().fchownSync(this.hostDescriptor, change.uid, change.gid);
    else fs().futimesSync(this.hostDescriptor, ...hostTimes(change));
  }

  flush(dataOnly: boolean): void {
    (dataOnly ? fs().fdatasyncSync : fs().fsyncSync)(this.hostDescriptor);
  }

  close(): void {
    this.#isClosed = true;
    if (this.#transfers === 0) fs().closeSync(this.hostDescriptor);
  }
}

const statOf = ({ inner, follows }: CheckedPath, bigint: boolean, throwIfNoEntry = false) =>
  (follows ? fs().statSync : fs().lstatSync)(toHost(inner), { bigint, throwIfNoEntry });

export class RealBackend implements Backend {
  kindOf(path: CheckedPath): Kind | undefined {
    const stats = statOf(path, false);
    return stats && kindOfMode(stats.mode);
  }

  stat(path: CheckedPath, bigint: boolean): Stat | undefined {
    try {
      // If it is not to throw, Node 24 hides ENOTDIR as well.
      return toStat(statOf(path, bigint, true) as Stats | BigIntStats);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    }
  }

  volume(path: CheckedPath): Volume {
    const { type, bsize, blocks, bfree, bavail, files, ffree } = fs().statfsSync(toHost(path.inner));
    return { type, bsize, blocks, bfree, bavail, files, ffree };
  }

  access(path: CheckedPath, mode: number): void {
    fs().accessSync(toHost(path.inner), mode);
  }

  open(path: CheckedPath, flags: number, mode: number): OpenFile {
    return new RealFile(fs().openSync(toHost(path.inner), hostFlags(flags), mode));
  }

  openWaiting: Backend['openWaiting'] = async (path, flags, mode) =>
    new RealFile(await waitingCall((done) => fs().open(toHost(path.inner), hostFlags(flags), mode, done)));

  copy: Backend['copy'] = (from, to, mode) => fs().copyFileSync(toHost(from.inner), toHost(to.inner), mode);

  list(path: CheckedPath): Entry[] {
    const directory = toHost(path.inner);
    const entries = fs().readdirSync(directory, { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes('\ufffd')))
      return entries.map((entry) => ({ name: entry.name, kind: kindOfEntry(entry) }));
    return fs()
      .readdirSync(directory, { withFileTypes: true, encoding: 'buffer' })
      .map((entry) => ({ name: nameFromBytes(entry.name), kind: kindOfEntry(entry) }));
  }

  mkdir(path: CheckedPath, mode: number): void {
    fs().mkdirSync(toHost(path.inner), mode);
  }

  rmdir(path: CheckedPath): void {
    fs().rmdirSync(toHost(path.inner));
  }

  unlink(path: CheckedPath): void {
    fs().unlinkSync(toHost(path.inner));
  }

  rename(from: CheckedPath, to: CheckedPath): void {
    fs().renameSync(toHost(from.inner), toHost(to.inner));
  }

  link(existing: CheckedPath, path: CheckedPath): void {
    fs().linkSync(toHost(existing.inner), toHost(path.inner));
  }

  symlink(target: string, path: CheckedPath, type: string | undefined): void {
    fs().symlinkSync(toHost(target), toHost(path.inner), type as 'file' | undefined);
  }

  readlink(path: CheckedPath): string {
    return hostPaths.readlink(path.inner);
  }

  change({ inner, follows }: CheckedPath, change: Change): void {
    const path = toHost(inner);
    if ('mode' in change) fs().chmodSync(path, change.mode);
    else if ('uid' in change) (follows ? fs().chownSync : fs().lchownSync)(path, change.uid, change.gid);
    else (follows ? fs().utimesSync : fs().lutimesSync)(path, ...hostTimes(change));
  }

  watch(path: CheckedPath, listener: WatchListener): Watcher {
    const watcher = fs().watch(toHost(path.inner), { encoding: 'buffer' }, (event, name) =>
      listener(event, name ? nameFromBytes(name) : ''),
    );
    // Windows ends a watcher with an error when its folder is removed, where others report a rename.
    watcher.on('error', () => listener('rename', ''));
    return { keepHostAlive: (keep) => (keep ? watcher.ref() : watcher.unref()), close: () => watcher.close() };
  }
}
