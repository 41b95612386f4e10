/** Where the user's caches are, and how their files are read and written. What they hold is trusted to run. */
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { COMPILE_CACHE_FOLDER } from '../policy/reserved.ts';

/** A full disk, or another run at work in the same folder, must never fail the program. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === undefined) throw error;
    return undefined;
  }
}

function cacheHome({ NODE_COMPILE_CACHE, XDG_CACHE_HOME = '', HOME = '' }: NodeJS.ProcessEnv): string | undefined {
  if (NODE_COMPILE_CACHE) return resolve(NODE_COMPILE_CACHE);
  if (isAbsolute(XDG_CACHE_HOME)) return XDG_CACHE_HOME;
  return isAbsolute(HOME) ? join(HOME, process.platform === 'darwin' ? 'Library/Caches' : '.cache') : undefined;
}

/** There is none on Windows, where Node cannot tell who may write to a folder. */
export function userCacheFolder(): string | undefined {
  const home = process.env.NODE_DISABLE_COMPILE_CACHE || !process.geteuid ? undefined : cacheHome(process.env);
  return home && join(home, COMPILE_CACHE_FOLDER);
}

/** A link, or a folder that is open to other users, could hold anyone's code. */
export function openPrivateFolder(folder: string): boolean {
  const stats = attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return lstatSync(folder);
  });
  return stats?.isDirectory() === true && stats.uid === process.geteuid?.() && (stats.mode & 0o077) === 0;
}

/** The owner of a folder above the cache can swap it for another at any time, so the open file is what is checked. */
export function withOwnFile<T>(path: string, use: (file: number) => T): T | undefined {
  return attempt(() => {
    const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(file);
      return stats.isFile() && stats.uid === (process.geteuid?.() ?? stats.uid) ? use(file) : undefined;
    } finally {
      closeSync(file);
    }
  });
}

/** Renaming makes an entry appear whole or not at all, however many runs write it at once. */
export function writeWhole(path: string, head: Uint8Array, content: Uint8Array): void {
  const draft = `${path}.${Math.random().toString(36).slice(2)}`;
  try {
    writeFileSync(draft, head, { flag: 'wx', mode: 0o600 });
    writeFileSync(draft, content, { flag: 'a', mode: 0o600 });
    renameSync(draft, path);
  } catch {
    rmSync(draft, { force: true });
  }
}

/** The one that was used last comes first. */
export function filesByUse(folder: string): { path: string; size: number }[] {
  const files = readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? { path, size: stats.size, usedAt: Math.max(stats.atimeMs, stats.mtimeMs) } : [];
  });
  return files.sort((a, b) => b.usedAt - a.usedAt);
}
