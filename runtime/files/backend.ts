/** What a place that holds files must offer. Flags, modes and error codes have Linux's values on every host. */
import { fail } from './errors.ts';

declare const checked: unique symbol;

/** Only `runtime/policy/files.ts` makes one. */
export interface CheckedPath {
  readonly [checked]: true;
  readonly backend: Backend;
  /** The path as its back end knows it, which may be a host path. */
  readonly inner: string;
  /** Whether the back end should follow a link at the end. If the policy has followed it already, it must not. */
  readonly follows: boolean;
  /** Whether the guest may also change what is there. */
  readonly isWritable: boolean;
  /** An absolute path to the same place in the guest's own terms. */
  readonly guest: string;
}

export const OpenFlag = {
  O_WRONLY: 0x1,
  O_RDWR: 0x2,
  O_CREAT: 0x40,
  O_EXCL: 0x80,
  O_NOCTTY: 0x100,
  O_TRUNC: 0x200,
  O_APPEND: 0x400,
  O_NONBLOCK: 0x800,
  O_DSYNC: 0x1000,
  O_DIRECT: 0x4000,
  O_DIRECTORY: 0x10000,
  O_NOFOLLOW: 0x20000,
  O_NOATIME: 0x40000,
  O_SYNC: 0x101000,
} as const;

export const canRead = (flags: number): boolean => (flags & OpenFlag.O_WRONLY) === 0;
export const canWrite = (flags: number): boolean => (flags & (OpenFlag.O_WRONLY | OpenFlag.O_RDWR)) !== 0;

export const Access = { execute: 1, write: 2, read: 4 } as const;
export const COPY_EXCLUSIVE = 1;

/** The type bits of a mode. */
export const Kind = {
  fifo: 0o010000,
  characterDevice: 0o020000,
  directory: 0o040000,
  blockDevice: 0o060000,
  file: 0o100000,
  link: 0o120000,
  socket: 0o140000,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

export const kindOfMode = (mode: number | bigint): Kind => (Number(mode) & 0o170000) as Kind;

/** All numbers with times in milliseconds, or all bigints with times in nanoseconds. */
export type Stat = Record<(typeof STAT_FIELDS)[number], number | bigint>;
export const STAT_FIELDS = [
  'dev',
  'mode',
  'nlink',
  'uid',
  'gid',
  'rdev',
  'blksize',
  'ino',
  'size',
  'blocks',
  'atime',
  'mtime',
  'ctime',
  'birthtime',
] as const;

export type Volume = Record<'type' | 'bsize' | 'blocks' | 'bfree' | 'bavail' | 'files' | 'ffree', number>;

export interface Entry {
  name: string;
  kind: Kind;
}

/** Times are in seconds. An id of -1 stays as it is. */
export type Change = { mode: number } | { uid: number; gid: number } | { atime: number; mtime: number };

/** The position that stands for a file's own, which then moves on. */
export const CURRENT = -1;

export interface OpenFile {
  /** The host's number for it, if it has one. */
  readonly hostDescriptor?: number;
  read(into: Uint8Array, position: number): number;
  write(bytes: Uint8Array, position: number): number;
  stat(bigint: boolean): Stat;
  truncate(length: number): void;
  change(change: Change): void;
  flush(dataOnly: boolean): void;
  close(): void;
  /** Present if a transfer can wait on another process, as with a FIFO or a terminal. */
  readonly waiting?: Waiting | undefined;
}

export interface Waiting {
  read(into: Uint8Array, position: number): Promise<number>;
  write(bytes: Uint8Array, position: number): Promise<number>;
}

export type WatchListener = (event: 'rename' | 'change', name: string) => void;

export interface Watcher {
  keepHostAlive(keep: boolean): void;
  close(): void;
}

/** Failures are errors with a `code` such as ENOENT. Nothing else of them reaches the guest. */
export interface Backend {
  /** Undefined if there is no such entry. */
  kindOf(path: CheckedPath): Kind | undefined;
  stat(path: CheckedPath, bigint: boolean): Stat | undefined;
  volume(path: CheckedPath): Volume;
  access(path: CheckedPath, mode: number): void;
  open(path: CheckedPath, flags: number, mode: number): OpenFile;
  /** Present if opening can wait on another process. */
  openWaiting?: ((path: CheckedPath, flags: number, mode: number) => Promise<OpenFile>) | undefined;
  /** Present if it is quicker than reading and writing. */
  copy?: ((from: CheckedPath, to: CheckedPath, mode: number) => void) | undefined;
  /** Sorted by name. */
  list(path: CheckedPath): Entry[];
  mkdir(path: CheckedPath, mode: number): void;
  rmdir(path: CheckedPath): void;
  unlink(path: CheckedPath): void;
  rename(from: CheckedPath, to: CheckedPath): void;
  link(existing: CheckedPath, path: CheckedPath): void;
  /** `type` matters to Windows only. */
  symlink(target: string, path: CheckedPath, type: string | undefined): void;
  readlink(path: CheckedPath): string;
  change(path: CheckedPath, change: Change): void;
  /** Reports changes to a file, or to a directory and the entries directly in it. */
  watch(path: CheckedPath, listener: WatchListener): Watcher;
}

/** Throws if there is nothing there. `kindOf` is quick about that, and only `stat` is sure to tell why. */
export function existingKind(path: CheckedPath): Kind {
  return path.backend.kindOf(path) ?? kindOfMode((path.backend.stat(path, false) ?? fail('ENOENT')).mode);
}
