/** The `collect` option: the files of one folder that a `run` or a cell has made or changed. */
import { Kind, kindOfMode } from '../files/backend.ts';
import { childOf, resolve } from '../files/paths.ts';
import type { Guest } from '../guest/guest.ts';
import { makeDirectories } from '../vfs/recipes.ts';

/** How the folder was before the code ran, as plain data. */
export interface Collecting {
  folder: string;
  versions: Map<string, string>;
}

export type Collected = [path: string, content: ArrayBuffer][];

const ANYONE = 0o777;
/** Roughly what the host spends on a file besides its name and content. */
const FILE_BYTES = 256;

/** Something for each file that changes whenever it is written. Links are not followed. */
function versionsIn({ fs, budget }: Guest, folder: string): Map<string, string> {
  const versions = new Map<string, string>();
  const folders = fs.kindOf(folder) === Kind.directory ? [folder] : [];
  let bytes = 0;
  for (const parent of folders) {
    for (const { name } of fs.list(parent)) {
      const path = childOf(parent, name);
      bytes += FILE_BYTES + path.length * 2;
      budget.checkTime();
      budget.requireCopy(bytes, 0);
      const { mode, ino, size, mtime, ctime } = fs.stat(path, false, false);
      if (kindOfMode(mode) === Kind.directory) folders.push(path);
      else if (kindOfMode(mode) === Kind.file) versions.set(path, `${ino} ${size} ${mtime} ${ctime}`);
    }
  }
  return versions;
}

export function startCollecting(guest: Guest, given: string): Collecting {
  const folder = resolve(guest.launch.cwd, given.toWellFormed());
  if (guest.fs.kindOf(folder) !== Kind.directory) makeDirectories(guest.fs, folder, ANYONE);
  return { folder, versions: versionsIn(guest, folder) };
}

export function collect(guest: Guest, { folder, versions }: Collecting): Collected {
  const files: Collected = [];
  let bytes = 0;
  for (const [path, version] of versionsIn(guest, folder)) {
    if (versions.get(path) === version) continue;
    const content = guest.fs.readFile(path);
    bytes += FILE_BYTES + content.length;
    guest.budget.requireCopy(bytes, 0);
    files.push([path.toWellFormed(), new Uint8Array(content).buffer]);
  }
  return files.sort(([a], [b]) => (a < b ? -1 : 1));
}
