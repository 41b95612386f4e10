/** The facts of one machine that turn up in output, and the names that a recording holds in their place. */
import { homedir, hostname, tmpdir, userInfo } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Bytes, bytesOf } from './outcome.ts';

/** These identify nobody, and are far more often ordinary words in a script's output. */
const COMMON = new Set('/ /tmp root node user admin app dev test runner ubuntu localhost'.split(' '));

export interface Site {
  /** The folder that holds the script. */
  folder: string;
  cwd: string;
  executable: string;
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user often has no entry in the system's list.
    return '';
  }
}

const FACTS: Record<string, (site: Site) => string> = {
  cwd: (site) => site.cwd,
  executable: (site) => site.executable,
  home: homedir,
  tmp: tmpdir,
  host: hostname,
  user: userName,
};

/** What `name` stands for here, or undefined if it is no placeholder. */
export function placeholderValue(name: string, site: Site): string | undefined {
  if (name.startsWith('url:')) {
    const path = placeholderValue(name.slice('url:'.length), site);
    return path && pathToFileURL(path).href;
  }
  if (/^folder(\/\.\.)*$/.test(name)) return resolve(site.folder, name.replace('folder', '.'));
  return Object.hasOwn(FACTS, name) ? FACTS[name]?.(site) : undefined;
}

function placeholdersByValue(site: Site): Map<Bytes, string> {
  const folders = ['folder'];
  // A folder at the top, such as /home, is the same everywhere.
  for (let up = dirname(site.folder); dirname(dirname(up)) !== dirname(up); up = dirname(up)) {
    folders.push(`${folders.at(-1)}/..`);
  }
  const names = new Map<Bytes, string>();
  for (const name of [...folders, ...Object.keys(FACTS)]) {
    const value = placeholderValue(name, site) as string;
    if (value.length < 3 || COMMON.has(value) || names.has(bytesOf(value))) continue;
    names.set(bytesOf(value), name);
    if (isAbsolute(value)) names.set(pathToFileURL(value).href, `url:${name}`);
  }
  return names;
}

/** Makes a function that passes the facts in some output to `hide` by name, and the stretches between to `keep`. */
export function factHider(site: Site, keep: (bytes: Bytes) => string, hide: (name: string) => string) {
  const names = placeholdersByValue(site);
  const values = [...names.keys()].sort((a, b) => b.length - a.length).map((value) => value.replace(/\W/g, '\\$&'));
  // A colour's escape sequence ends in a letter, but a word starts after it.
  const pattern = new RegExp(`(?:(?<![\\w.-])|(?<=\\x1b\\[[\\d;]*m))(${values.join('|')})(?![\\w-])`);
  return (bytes: Bytes): string =>
    bytes
      .split(pattern)
      .map((part, index) => (index % 2 === 0 ? keep(part) : hide(names.get(part) as string)))
      .join('');
}
