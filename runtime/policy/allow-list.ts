import { hostPaths } from '#platform/files';
import { childOf, isWithin, lastName, parentOf } from '../files/paths.ts';
import { rootOf, windowsLocation } from './windows-locations.ts';

export interface AllowedPaths {
  /** Files or folders, relative to the first working folder. A `*` matches the rest of any path. */
  read: readonly string[];
  write: readonly string[];
}

const MAX_LINKS = 40;
const MAX_MISSING_NAMES = 256;

function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/**
 * Where an absolute host path leads, whether or not anything is there yet. Undefined if that cannot be told, or on
 * Windows only by touching a share or a device that is not `isKnown`.
 */
export function realLocation(path: string, follow: boolean, isKnown: (root: string) => boolean): string | undefined {
  if (hostPaths.isWindows) return windowsLocation(path, follow, isKnown);
  const missing: string[] = [];
  let known = path;
  let follows = follow || /\/\.{0,2}$/.test(path);
  for (let links = 0; links <= MAX_LINKS && missing.length <= MAX_MISSING_NAMES; follows = true) {
    const real = follows ? attempt(() => hostPaths.real(known)) : undefined;
    if (real !== undefined) return hostPaths.resolve(real, ...missing);
    const name = lastName(known);
    const parent = parentOf(known.replace(/(\/\.?)+$/, ''));
    const target = follows ? attempt(() => hostPaths.readlink(childOf(parent, name))) : undefined;
    if (target === undefined) missing.unshift(name);
    else links++;
    known = target === undefined ? parent : hostPaths.absolute(parent, target);
  }
  return undefined;
}

/** The values of one `--allow-fs-*` flag. It is asked about real locations only. */
export class AllowList {
  readonly hasAll: boolean;
  /** Each with all that is below it. */
  readonly #trees: string[] = [];
  readonly #prefixes: string[] = [];
  readonly #roots = new Set<string>();

  constructor(patterns: readonly string[], cwd: string) {
    this.hasAll = patterns.includes('*');
    for (const pattern of patterns) {
      const star = pattern.indexOf('*');
      if (pattern === '') continue;
      // Node ignores whatever follows a star. A letter stands in for it, since Windows has no names with stars.
      const path = hostPaths.resolve(cwd, star < 0 ? pattern : `${pattern.slice(0, star)}x`);
      if (star < 0) {
        for (const location of [this.#locate(path, true), this.#locate(path, false)]) this.#trees.push(...location);
        continue;
      }
      const start = hostPaths.comparable(lastName(path).slice(0, -1));
      for (const folder of this.#locate(hostPaths.parent(path), true)) {
        if (start === '') this.#trees.push(folder);
        else this.#prefixes.push(childOf(folder, start));
      }
    }
  }

  /** The user wrote it, so it may lead anywhere. */
  #locate(path: string, follow: boolean): string[] {
    const location = realLocation(path, follow, (root) => Boolean(this.#roots.add(root)));
    if (location === undefined) return [];
    if (hostPaths.isWindows) this.#roots.add(rootOf(location));
    return [hostPaths.comparable(location)];
  }

  /** Whether a grant names this share or device of Windows. A bare `*` names none. */
  hasRoot(root: string): boolean {
    return this.#roots.has(root);
  }

  has(path: string): boolean {
    const location = hostPaths.comparable(path);
    return (
      this.hasAll ||
      this.#trees.some((tree) => isWithin(tree, location)) ||
      this.#prefixes.some((prefix) => location.startsWith(prefix))
    );
  }

  /** Whether `location` is granted by its own name, or along with everything else. */
  names(location: string): boolean {
    return this.hasAll || this.#trees.includes(hostPaths.comparable(location));
  }

  /** Whether `folder` is granted, or holds something that is. */
  leadsTo(folder: string): boolean {
    return this.has(folder) || [...this.#trees, ...this.#prefixes].some((path) => isWithin(folder, path));
  }
}
