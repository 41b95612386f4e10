/** The made-up facts of a sandbox's files, which stand in for the host's users and disks. */
import type { Stat, Volume } from '../files/backend.ts';
import { fail } from '../files/errors.ts';

/** The user and group that own every file. */
export const GUEST_ID = 1000;
export const MEMORY_DEVICE = 1;
export const BLOCK_BYTES = 4096;
const SECTOR_BYTES = 512;
const TMPFS_MAGIC = 0x01021994;

export function checkOwner({ uid, gid }: { uid: number; gid: number }): void {
  if (![uid, gid].every((id) => id === GUEST_ID || (id | 0) === -1)) fail('EPERM');
}

export function volumeOf(totalBytes: number, freeBytes: number): Volume {
  const inBlocks = (bytes: number) => Math.floor(Math.min(bytes, Number.MAX_SAFE_INTEGER) / BLOCK_BYTES);
  const blocks = inBlocks(totalBytes);
  const free = inBlocks(Math.max(freeBytes, 0));
  return { type: TMPFS_MAGIC, bsize: BLOCK_BYTES, blocks, bfree: free, bavail: free, files: blocks, ffree: free };
}

export interface Inode {
  device: number;
  ino: number;
  mode: number;
  nlink: number;
  size: number;
  atime: number;
  mtime: number;
  ctime: number;
  birthtime: number;
}

const toNanoseconds = (ms: number): bigint =>
  BigInt(Math.trunc(ms)) * 1_000_000n + BigInt(Math.round((ms % 1) * 1000) * 1000);

export function statOf(node: Inode, bigint: boolean): Stat {
  const count = bigint ? BigInt : Number;
  const time = bigint ? toNanoseconds : Number;
  return {
    dev: count(node.device),
    mode: count(node.mode),
    nlink: count(node.nlink),
    uid: count(GUEST_ID),
    gid: count(GUEST_ID),
    rdev: count(0),
    blksize: count(BLOCK_BYTES),
    ino: count(node.ino),
    size: count(node.size),
    blocks: count(Math.ceil(node.size / SECTOR_BYTES)),
    atime: time(node.atime),
    mtime: time(node.mtime),
    ctime: time(node.ctime),
    birthtime: time(node.birthtime),
  };
}
