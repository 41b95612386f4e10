import { hostPaths } from '#platform/files';
import { codedError } from '../core/errors.ts';
import type { Backend } from '../files/backend.ts';
import { codeOf, fail } from '../files/errors.ts';
import { childOf, isWithin, lastName, namesIn, parentOf, resolve } from '../files/paths.ts';

export interface Mount {
  from: string;
  write?: boolean | 'overlay' | undefined;
}

export type OpenMount = (index: number, point: string, root: string, write: Mount['write']) => Backend;

export interface Place {
  backend: Backend;
  inner: string;
  isWritable: boolean;
}

export interface Mounted {
  /** Where the guest sees it. */
  point: string;
  /** Its host path, with no links in it. */
  root: string;
  /** Its host path as the embedder wrote it, which is how absolute links inside may spell it. */
  alias: string;
  backend: Backend;
  isWritable: boolean;
}

const rebase = (path: string, from: string, to: string): string =>
  path === from ? to : childOf(to, path.slice(from.endsWith('/') ? from.length : from.length + 1));

function realRoot(from: string, point: string): string {
  try {
    return hostPaths.real(from);
  } catch (error) {
    throw codedError(Error, 'ERR_INVALID_ARG_VALUE', `The folder to mount at ${point} is unusable (${codeOf(error)})`);
  }
}

/** Which back end holds each guest path. Paths here are absolute and resolved. */
export class MountTable {
  /** Inner mounts come before the ones they are in. */
  readonly all: Mounted[];
  readonly #memory: Backend;

  /** `roots` are those that an earlier table of the same process found, by mount point. */
  constructor(
    memory: Backend,
    mounts: Record<string, Mount>,
    cwd: string,
    open: OpenMount,
    roots?: Record<string, string>,
  ) {
    this.#memory = memory;
    this.all = Object.entries(mounts)
      .map(([path, { from, write }], index) => {
        const point = resolve(cwd, path);
        const root = roots?.[point] ?? realRoot(from, path);
        const backend = open(index, point, root, write);
        return { point, root, alias: hostPaths.resolve(from), backend, isWritable: Boolean(write) };
      })
      .sort((a, b) => b.point.length - a.point.length);
  }

  mountOf(path: string): Mounted | undefined {
    return this.all.find(({ point }) => isWithin(point, path));
  }

  placeOf(path: string): Place {
    const mount = this.mountOf(path);
    if (mount === undefined) return { backend: this.#memory, inner: path, isWritable: true };
    if (path !== mount.point && !hostPaths.isPlainName(path.slice(path.lastIndexOf('/') + 1))) fail('EINVAL');
    return { backend: mount.backend, inner: rebase(path, mount.point, mount.root), isWritable: mount.isWritable };
  }

  /** Memory has a folder for every mount point, and so for everything above one. */
  standInFor(path: string): Place {
    return { backend: this.#memory, inner: path, isWritable: false };
  }

  isOnWayToMount(path: string): boolean {
    return this.all.some(({ point }) => isWithin(path, point));
  }

  isAboveMount(path: string): boolean {
    return this.isOnWayToMount(path) && !this.all.some(({ point }) => point === path);
  }

  /** The entries of `directory` that are mounts or lead to one. */
  namesToMounts(directory: string): string[] {
    return this.all
      .filter(({ point }) => point !== directory && isWithin(directory, point))
      .map(({ point }) => namesIn(point.slice(directory.length))[0] ?? lastName(point));
  }

  /** How many folders lie between a mounted path and the root of its mount. */
  depthInMount(path: string): number {
    return namesIn(parentOf(path).slice(this.mountOf(path)?.point.length)).length;
  }

  guestPathOf(hostPath: string, preferred: Mounted): string | undefined {
    const { comparable } = hostPaths;
    for (const { point, root, alias } of [preferred, ...this.all]) {
      const spelling = [root, alias].find((folder) => isWithin(comparable(folder), comparable(hostPath)));
      if (spelling !== undefined) return rebase(hostPath, spelling, point);
    }
    return undefined;
  }
}
