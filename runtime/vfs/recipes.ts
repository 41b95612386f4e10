/** Operations made of several system calls, each of which the policy checks. */
import { hostPaths } from '#platform/files';
import { COPY_EXCLUSIVE, CURRENT, type Entry, existingKind, Kind, kindOfMode, OpenFlag } from '../files/backend.ts';
import { call, codeOf, fail } from '../files/errors.ts';
import { childOf, parentOf } from '../files/paths.ts';
import type { FileSystem } from './file-system.ts';

const COPY_CHUNK_BYTES = 1024 * 1024;
const COPY_FORCE_CLONE = 4;
const LISTED_ENTRY_BYTES = 64;
const NAME_CHARACTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** Returns the first directory that it had to make. */
export function makeDirectories(fs: FileSystem, path: string, mode: number): string | undefined {
  const pending = [fs.onWindows ? hostPaths.absolute(fs.cwd(), path) : path];
  const parent = fs.onWindows ? hostPaths.parent : parentOf;
  let first: string | undefined;
  let hasParent = false;
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    fs.owner.budget.checkTime();
    try {
      if (fs.kindOf(next) !== Kind.directory) {
        fs.mkdir(next, mode);
        first ??= next;
      }
      hasParent = true;
    } catch (error) {
      const code = codeOf(error);
      if (code === 'ENOENT' && !hasParent && parent(next) !== next) pending.push(next, parent(next));
      else if (code !== 'EEXIST' || !isDirectoryEntry(fs, next)) throw error;
    }
  }
  return first && fs.onWindows ? hostPaths.native(first.replace(/^(?=[a-z]:)/i, '//?/')) : first;
}

/** Also for a directory that may be written but not read. */
function isDirectoryEntry(fs: FileSystem, path: string): boolean {
  const checked = call('mkdir', path, () => fs.check(path, 'write', true));
  return call('mkdir', path, () => existingKind(checked)) === Kind.directory;
}

export function makeTemporaryDirectory(fs: FileSystem, prefix: string): string {
  const randomCharacter = () => NAME_CHARACTERS[(fs.owner.world.randomWord() >>> 0) % NAME_CHARACTERS.length];
  return call('mkdtemp', `${prefix}XXXXXX`, () => {
    for (;;) {
      const path = prefix + Array.from({ length: 6 }, randomCharacter).join('');
      try {
        const checked = fs.check(path, 'entry', false);
        checked.backend.mkdir(checked, 0o700);
        return path;
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') throw error;
      }
    }
  });
}

/** Removes links, never what they lead to. What someone else removes meanwhile is no failure. */
export function removeTree(fs: FileSystem, path: string): void {
  const pending = [{ path, kind: kindOfMode(fs.stat(path, false, false).mode), isEmptied: false }];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    fs.owner.budget.checkTime();
    try {
      if (next.kind !== Kind.directory) fs.unlink(next.path);
      else if (next.isEmptied) fs.rmdir(next.path);
      else if (!removeIfEmpty(fs, next.path)) {
        pending.push({ ...next, isEmptied: true });
        for (const { name, kind } of fs.list(next.path))
          pending.push({ path: childOf(next.path, name), kind, isEmptied: false });
      }
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
  }
}

/** A mount point cannot go, but what is in it can, as with `rm -r`. */
function removeIfEmpty(fs: FileSystem, path: string): boolean {
  try {
    fs.rmdir(path);
    return true;
  } catch (error) {
    if (['ENOTEMPTY', 'EEXIST', 'EBUSY'].includes(codeOf(error) as string)) return false;
    throw error;
  }
}

export interface Listing {
  /** From the directory where the listing began, which is ''. */
  directory: string;
  entries: Entry[];
}

/** Every directory from `path` down, level by level. */
export function listTree(fs: FileSystem, path: string, followLinks: boolean): Listing[] {
  const listings = [{ directory: '', entries: fs.list(path) }];
  let bytes = 0;
  for (const { directory, entries } of listings) {
    for (const { name, kind } of entries) {
      const child = directory === '' ? name : directory + fs.separator + name;
      bytes += LISTED_ENTRY_BYTES + child.length;
      const isLinked = followLinks && kind === Kind.link && fs.kindOf(childOf(path, child)) === Kind.directory;
      if (kind !== Kind.directory && !isLinked) continue;
      fs.owner.budget.checkTime();
      fs.owner.budget.require(bytes);
      listings.push({ directory: child, entries: fs.list(childOf(path, child)) });
    }
  }
  return listings;
}

export function copyFile(fs: FileSystem, from: string, to: string, mode: number): void {
  const copy = () => {
    const flags = OpenFlag.O_WRONLY | OpenFlag.O_CREAT | (mode & COPY_EXCLUSIVE ? OpenFlag.O_EXCL : 0);
    const source = fs.checkOpen(from, 0);
    existingKind(source);
    const target = fs.checkOpen(to, flags);
    if (source.backend === target.backend && source.backend.copy) return source.backend.copy(source, target, mode);
    if (mode & COPY_FORCE_CLONE) fail('ENOTSUP');
    const input = source.backend.open(source, 0, 0);
    try {
      const { dev, ino, size, mode: fileMode } = input.stat(true);
      if (kindOfMode(fileMode) === Kind.directory) fail('EISDIR');
      const output = target.backend.open(target, flags, Number(fileMode));
      try {
        const existing = output.stat(true);
        if (existing.dev === dev && existing.ino === ino) return;
        output.truncate(0);
        output.change({ mode: Number(fileMode) & 0o7777 });
        const chunk = new Uint8Array(Math.min(Number(size) + 1, COPY_CHUNK_BYTES));
        for (let count = input.read(chunk, CURRENT); count > 0; count = input.read(chunk, CURRENT)) {
          for (let done = 0; done < count; ) done += output.write(chunk.subarray(done, count), CURRENT);
          fs.owner.budget.tally.writtenBytes += count;
          fs.owner.budget.checkTime();
        }
      } finally {
        output.close();
      }
    } finally {
      input.close();
    }
  };
  call('copyfile', from, copy, to);
}
