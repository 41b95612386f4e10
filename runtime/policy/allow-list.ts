import { hostPaths } from '#platform/files';
import { childOf, isWithin, lastName, parentOf } from '../files/paths.ts';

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

/** Where an absolute host path leads, whether or not anything is there yet. Undefined if that cannot be told. */
export function realLocation(path: string, follow: boolean): string | undefined {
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

  constructor(patterns: readonly string[], cwd: string) {
    this.hasAll = patterns.includes('*');
    for (const pattern of patterns) {
      const star = pattern.indexOf('*');
      if (pattern === '') continue;
      // Node ignores whatever follows a star.
      const path = hostPaths.resolve(cwd, star < 0 ? pattern : pattern.slice(0, star + 1));
      const location = realLocation(path, star < 0);
      if (location === undefined) continue;
      if (star < 0) this.#trees.push(location, realLocation(path, false) ?? location);
      else if (location.endsWith('/*')) this.#trees.push(parentOf(location));
      else this.#prefixes.push(location.slice(0, -1));
    }
  }

  has(location: string): boolean {
    return (
      this.hasAll ||
      this.#trees.some((tree) => isWithin(tree, location)) ||
      this.#prefixes.some((prefix) => location.startsWith(prefix))
    );
  }

  /** Whether `location` is granted by its own name, or along with everything else. */
  names(location: string): boolean {
    return this.hasAll || this.#trees.includes(location);
  }

  /** Whether `folder` is granted, or holds something that is. */
  leadsTo(folder: string): boolean {
    return this.has(folder) || [...this.#trees, ...this.#prefixes].some((path) => isWithin(folder, path));
  }
}
