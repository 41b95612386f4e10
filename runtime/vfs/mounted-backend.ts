import { hostPaths, RealBackend } from '#platform/files';
import { MB } from '../core/limits.ts';
import type { CheckedPath } from '../files/backend.ts';
import {
  type Backend,
  type Change,
  CURRENT,
  Kind,
  kindOfMode,
  type OpenFile,
  OpenFlag,
  type Stat,
  type Volume,
} from '../files/backend.ts';
import { asOnLinux, fail } from '../files/errors.ts';
import type { Written } from './config.ts';
import { BLOCK_BYTES, checkOwner, GUEST_ID, volumeOf } from './virtual.ts';

/** What a guest may still add to real disks. Empty files use a disk up too, so there is one entry for each block. */
export class WriteQuota {
  readonly #totalBytes: number;
  readonly written: Written;

  constructor(writeMb: number, earlier: Written = { bytes: 0, entries: 0 }) {
    this.#totalBytes = writeMb * MB;
    this.written = { ...earlier };
  }

  get volume(): Volume {
    return volumeOf(this.#totalBytes, this.#totalBytes - this.written.bytes);
  }

  spend(bytes: number): void {
    if (this.written.bytes + bytes > this.#totalBytes) fail('ENOSPC', 'limits.writeMb');
    this.written.bytes += bytes;
  }

  addEntry<T>(create: () => T): T {
    if (this.written.entries * BLOCK_BYTES >= this.#totalBytes) fail('ENOSPC', 'limits.writeMb');
    const result = create();
    this.written.entries++;
    return result;
  }
}

/** Without set-user-id and set-group-id, which would lend the host's rights to whoever runs the file. */
const safeMode = (mode: number): number => mode & 0o1777;

function safeChange(change: Change, apply: (change: Change) => void): void {
  if ('uid' in change) checkOwner(change);
  else apply('mode' in change ? { mode: safeMode(change.mode) } : change);
}

/** Windows says only whether a file is read-only, which for a folder means nothing. */
function posixMode(mode: number): number {
  const kind = kindOfMode(mode);
  return kind === Kind.directory ? kind | 0o755 : kind === Kind.link ? kind | 0o777 : mode & ~0o022;
}

/** Hides the host's user and disks. */
function disguise(stat: Stat, device: number): Stat {
  const as = typeof stat.mode === 'bigint' ? BigInt : Number;
  if (hostPaths.isWindows) stat.mode = as(posixMode(Number(stat.mode)));
  return Object.assign(stat, { dev: as(device), uid: as(GUEST_ID), gid: as(GUEST_ID), rdev: as(0) });
}

class MountedFile implements OpenFile {
  readonly #file: OpenFile;
  readonly #quota: WriteQuota;
  readonly #device: number;

  constructor(file: OpenFile, quota: WriteQuota, device: number) {
    this.#file = file;
    this.#quota = quota;
    this.#device = device;
  }

  get hostDescriptor(): number {
    return this.#file.hostDescriptor as number;
  }

  read(into: Uint8Array, position: number): number {
    return asOnLinux(() => this.#file.read(into, position));
  }

  write(bytes: Uint8Array, position: number): number {
    this.#quota.spend(bytes.length + (position === CURRENT ? 0 : this.#gapTo(position)));
    return asOnLinux(() => this.#file.write(bytes, position));
  }

  truncate(length: number): void {
    this.#quota.spend(this.#gapTo(length));
    asOnLinux(() => this.#file.truncate(length));
  }

  /** A hole costs nothing here, but does wherever the file is read or copied. */
  #gapTo(position: number): number {
    return Math.max(0, position - Number(this.#file.stat(false).size));
  }

  stat(bigint: boolean): Stat {
    return disguise(this.#file.stat(bigint), this.#device);
  }

  change(change: Change): void {
    safeChange(change, (safe) => this.#file.change(safe));
  }

  flush(dataOnly: boolean): void {
    // Windows refuses to flush a folder, whose entries its disks keep in a journal.
    if (hostPaths.isWindows && kindOfMode(this.#file.stat(false).mode) === Kind.directory) return;
    asOnLinux(() => this.#file.flush(dataOnly));
  }

  close(): void {
    this.#file.close();
  }
}

const isStored = (kind: Kind): boolean => kind === Kind.file || kind === Kind.directory;

/** A real folder as a sandbox sees it: with a quota, and with nothing that could block the host. */
export class MountedBackend extends RealBackend {
  override openWaiting: Backend['openWaiting'] = undefined;
  override copy: Backend['copy'] = undefined;
  readonly #quota: WriteQuota;
  readonly #device: number;

  constructor(quota: WriteQuota, device: number) {
    super();
    this.#quota = quota;
    this.#device = device;
  }

  override stat(path: CheckedPath, bigint: boolean): Stat | undefined {
    const stat = super.stat(path, bigint);
    return stat && disguise(stat, this.#device);
  }

  override volume(path: CheckedPath): Volume {
    this.access(path, 0);
    return this.#quota.volume;
  }

  override open(path: CheckedPath, flags: number, mode: number): OpenFile {
    const kind = this.kindOf(path);
    if (kind !== undefined && kind !== Kind.link && !isStored(kind)) fail('EACCES');
    // Another process may have put a link or a FIFO there since.
    const open = () => super.open(path, flags | OpenFlag.O_NOFOLLOW | OpenFlag.O_NONBLOCK, safeMode(mode));
    const file = kind === undefined && flags & OpenFlag.O_CREAT ? this.#quota.addEntry(open) : open();
    if (isStored(kindOfMode(file.stat(false).mode))) return new MountedFile(file, this.#quota, this.#device);
    file.close();
    return fail('EACCES');
  }

  override mkdir(path: CheckedPath, mode: number): void {
    this.#quota.addEntry(() => super.mkdir(path, safeMode(mode)));
  }

  override link(existing: CheckedPath, path: CheckedPath): void {
    // Some systems would link to what a symbolic link leads to.
    if (this.kindOf(existing) === Kind.link) fail('EPERM');
    this.#quota.addEntry(() => super.link(existing, path));
  }

  override symlink(target: string, path: CheckedPath, type: string | undefined): void {
    this.#quota.addEntry(() => super.symlink(target, path, type));
  }

  override change(path: CheckedPath, change: Change): void {
    if (this.kindOf(path) === undefined) fail('ENOENT');
    safeChange(change, (safe) => super.change(path, safe));
  }
}
