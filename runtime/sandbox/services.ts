/** What a session does for the embedder without running the guest's own code. */
import type { Env } from '../../builtins/env.ts';
import { asHalt, codedError } from '../core/errors.ts';
import { unbooked } from '../core/usage.ts';
import { Kind, kindOfMode } from '../files/backend.ts';
import { fromDirectory, parentOf } from '../files/paths.ts';
import type { Guest } from '../guest/guest.ts';
import type { SavedFiles } from '../vfs/config.ts';
import type { FileSystem } from '../vfs/file-system.ts';
import { makeDirectories, removeTree } from '../vfs/recipes.ts';
import type { SavedSandbox } from './protocol.ts';
import type { FileStats, SandboxFileSystem } from './types.ts';

const ANYONE = 0o777;

const OPERATIONS: Record<keyof SandboxFileSystem, (fs: FileSystem, path: string, data: Uint8Array) => unknown> = {
  readFile: (fs, path) => new Uint8Array(fs.readFile(path)).buffer,
  writeFile(fs, path, data) {
    if (fs.kindOf(parentOf(path)) === undefined) makeDirectories(fs, parentOf(path), ANYONE);
    fs.writeFile(path, data);
  },
  readdir: (fs, path) => fs.list(path).map(({ name }) => name.toWellFormed()),
  stat(fs, path): FileStats {
    const { mode, size, mtime } = fs.stat(path, true, false);
    const kind = kindOfMode(mode);
    const type = kind === Kind.file ? 'file' : kind === Kind.directory ? 'directory' : 'other';
    return { type, size: Number(size), mtimeMs: Number(mtime) };
  },
  mkdir: (fs, path) => void makeDirectories(fs, path, ANYONE),
  rm: removeTree,
  changes: (fs) => fs.changes(),
};

/** One operation of `sandbox.fs`. It goes straight to the file system, so a guest that patches `fs` changes nothing. */
export function useFileSystem({ fs }: Pick<Env, 'fs'>, args: unknown[]): unknown {
  const [operation, path, data] = args as [keyof SandboxFileSystem, string, Uint8Array];
  if (path.includes('\0')) throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'A path cannot hold a null byte');
  return OPERATIONS[operation](fs, path.toWellFormed(), data);
}

/** A copy of such an operation, if it has changed what is in memory. */
export function editInMemory({ fs }: Guest, args: unknown[]): unknown[] | undefined {
  const [operation, path, data] = args as [keyof SandboxFileSystem, string, Uint8Array | undefined];
  if (operation !== 'writeFile' && operation !== 'mkdir' && operation !== 'rm') return undefined;
  try {
    fs.hostPathOf(path);
    return undefined;
  } catch (error) {
    if (asHalt(error)) throw error;
    return [operation, fromDirectory(fs.cwd(), path), data && new Uint8Array(data)];
  }
}

/** On the files from before a cell. */
export function editAgain(guest: Guest, edit: unknown[]): void {
  try {
    unbooked(guest.budget.tally, () => useFileSystem(guest, edit));
  } catch (error) {
    // It rested on what the cell had done, such as the file that it removed.
    if (asHalt(error)) throw error;
  }
}

/** Of a guest that has ended. It has none if it ended because they could not be laid out. */
export function lastFiles(guest: Guest | undefined): SavedFiles | undefined {
  try {
    return guest?.fs.save();
  } catch {
    return undefined;
  }
}

const busy = (what: string): Error =>
  codedError(Error, 'ERR_MINIRT_SNAPSHOT_BUSY', `A snapshot cannot be taken while the guest has ${what}`);

export function takeSnapshot(guest: Guest, hasCalls: boolean, buildId: string): SavedSandbox {
  if (hasCalls) throw busy('a call under way');
  // The first collection closes what the guest has abandoned, and the second frees what that lets go of.
  guest.engine.collectGarbage();
  guest.send(['tidy']);
  guest.engine.collectGarbage();
  if (guest.loop.hasPendingWork) throw busy('I/O or a host call under way');
  if (guest.resources.size > 0) throw busy('a file, socket, hash or other host resource open');
  const saved = guest.save(typeof SharedArrayBuffer === 'function');
  const hasTimers = saved.loop.timerDue < Infinity || saved.loop.hasImmediates || saved.loop.hasClosers;
  return { ...saved, buildId, id: guest.world.randomUUID(), hasTimers };
}
