/** Turns what a script was refused into the fewest and narrowest flags that would grant it. */
import { dirname, isAbsolute, relative, sep } from 'node:path';
import type { Refusal } from '../core/trace.ts';
import { parseEntry } from '../policy/network-entries.ts';

/** A script that needs this many names in one folder is making them up, or wants them all. */
const NAMES_BEFORE_FOLDER = 6;
const PORTS_BEFORE_HOST = 3;

const SWITCHES: Record<string, string> = {
  ChildProcess: '--allow-child-process',
  Addon: '--allow-addons',
  Inspector: '--allow-inspector',
  WorkerThreads: '--allow-worker',
};

function groupBy(items: Iterable<string>, keyOf: (item: string) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}

function commonStart([first = '', ...others]: string[]): string {
  let length = 0;
  while (length < first.length && others.every((other) => other[length] === first[length])) length++;
  return first.slice(0, length);
}

function covers(grant: string, path: string): boolean {
  return grant !== path && path.startsWith(grant.endsWith('*') ? grant.slice(0, -1) : grant + sep);
}

/** `all` has the paths for reading and for writing, since a script reads back the names that it makes up. */
function narrowPaths(paths: string[], all: string[]): string[] {
  if (paths.some((path) => path.startsWith('*'))) return ['*'];
  const byFolder = groupBy(new Set(all), dirname);
  const widened = [...groupBy(paths, dirname)].flatMap(([folder, own]) => {
    const siblings = byFolder.get(folder) ?? [];
    if (siblings.length < NAMES_BEFORE_FOLDER || dirname(folder) === folder) return own;
    const start = commonStart(siblings);
    if (start !== folder + sep) return [`${start}*`];
    return own.length < NAMES_BEFORE_FOLDER ? own : [folder];
  });
  return widened.filter((path) => !widened.some((grant) => covers(grant, path)));
}

function narrowHosts(entries: string[]): string[] {
  const byHost = groupBy(entries, (entry) => entry.replace(/:\d+$/, ''));
  return [...byHost].flatMap(([host, each]) =>
    each.length >= PORTS_BEFORE_HOST || each.includes(host) ? [host] : each,
  );
}

function fromFolder(cwd: string, path: string): string {
  const inside = path === '*' ? '..' : relative(cwd, path);
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? path : inside || '.';
}

/** Paths within `cwd` are relative to it. */
export function flagsGranting(refusals: Refusal[], cwd: string): string[] {
  const wanted = (reason: string) => [
    ...new Set(refusals.filter((each) => each.reason === reason).map((each) => each.resource)),
  ];
  const allPaths = [...wanted('FileSystemRead'), ...wanted('FileSystemWrite')];
  const paths = (reason: string) => narrowPaths(wanted(reason), allPaths).map((path) => fromFolder(cwd, path));
  const listed = (flag: string, values: string[]) => values.sort().map((value) => `${flag}=${value}`);
  // A variable that is not set looks the same to the script whether or not it is hidden.
  const variables = wanted('Env').filter((name) => name === '*' || Object.hasOwn(process.env, name));
  return [
    ...listed('--allow-fs-read', paths('FileSystemRead')),
    ...listed('--allow-fs-write', paths('FileSystemWrite')),
    ...listed('--allow-net', narrowHosts(wanted('Net').filter(parseEntry))),
    ...(variables.includes('*') ? ['--allow-env'] : listed('--allow-env', variables)),
    ...Object.entries(SWITCHES).flatMap(([reason, flag]) => (wanted(reason).length > 0 ? [flag] : [])),
  ];
}
