import type { Env } from '../../builtins/env.ts';
import { Kind, kindOfMode } from '../vfs/backend.ts';
import { makeDirectories, removeTree } from '../vfs/recipes.ts';
import type { FileStats } from './types.ts';

const ANYONE = 0o777;

/** One operation of `sandbox.fs`. It goes straight to the file system, so a guest that patches `fs` changes nothing. */
export function useFileSystem({ fs }: Env, args: unknown[]): unknown {
  const [operation, path, data] = args as [string, string, Uint8Array];
  switch (operation) {
    case 'readFile':
      return new Uint8Array(fs.readFile(path)).buffer;
    case 'writeFile': {
      const folder = path.slice(0, Math.max(path.lastIndexOf('/'), 0));
      if (folder !== '' && fs.kindOf(folder) === undefined) makeDirectories(fs, folder, ANYONE);
      return fs.writeFile(path, data);
    }
    case 'readdir':
      return fs.list(path).map(({ name }) => name);
    case 'stat': {
      const { mode, size, mtime } = fs.stat(path, true, false);
      const kind = kindOfMode(mode);
      const type = kind === Kind.file ? 'file' : kind === Kind.directory ? 'directory' : 'other';
      return { type, size: Number(size), mtimeMs: Number(mtime) } satisfies FileStats;
    }
    case 'mkdir':
      return void makeDirectories(fs, path, ANYONE);
    default:
      return removeTree(fs, path);
  }
}
