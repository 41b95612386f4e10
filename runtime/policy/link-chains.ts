/**
 * A link that leads nowhere today may lead out of its mount tomorrow, through one of the host's that does. The missing
 * step can only be a link to a folder, since nothing that leads out can be made or moved. So each such step is checked.
 */
import { type CheckedPath, Kind } from '../files/backend.ts';
import { isSystemError } from '../files/errors.ts';
import { childOf } from '../files/paths.ts';

/** A mount as it would be after the change that is being checked. */
export interface LinkTree {
  at(guest: string): CheckedPath;
  /** Where a link leads. Undefined if that is nowhere. */
  follow(link: string): CheckedPath | 'out' | undefined;
  /** Whether the link leads out without the change too. */
  ledOut(link: string): boolean;
  checkTime(): void;
}

const MOST_REMEMBERED = 1 << 14;

export class LinkChains {
  readonly #tree: LinkTree;
  /** Folders from which no way leads out, so that many links to one do not each search it. */
  readonly #closed = new Set<string>();

  constructor(tree: LinkTree) {
    this.#tree = tree;
  }

  /** For when folders or links change their places. */
  forget(): void {
    this.#closed.clear();
  }

  /** Whether one of these new links would make another of the mount at `point` lead out. */
  wouldOpen(links: string[], point: string): boolean {
    const folders = links.flatMap((link) => this.#folderAt(this.#tree.follow(link)) ?? []);
    const seen = new Set<string>();
    if (this.#exitsFrom(folders, seen, point).next().done) {
      for (const folder of seen) if (this.#closed.size < MOST_REMEMBERED) this.#closed.add(folder);
      return false;
    }
    this.forget();
    for (const exit of this.#exitsFrom([point], new Set(), point))
      if (exit === undefined || !this.#tree.ledOut(exit)) return true;
    return false;
  }

  #folderAt(end: ReturnType<LinkTree['follow']>): string | undefined {
    return typeof end === 'object' && end.backend.kindOf(end) === Kind.directory ? end.guest : undefined;
  }

  /** Each link that leads out, of those that can be reached. Undefined stands for a folder that could hide one. */
  *#exitsFrom(pending: string[], seen: Set<string>, point: string): Generator<string | undefined> {
    const tree = this.#tree;
    const { backend } = tree.at(point);
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      if (seen.has(folder) || this.#closed.has(folder)) continue;
      seen.add(folder);
      tree.checkTime();
      const entries = this.#list(folder, backend);
      if (entries === undefined) yield undefined;
      for (const { name, kind } of entries ?? []) {
        const guest = childOf(folder, name);
        const end = kind === Kind.link ? tree.follow(guest) : undefined;
        if (end === 'out') yield guest;
        const next = kind === Kind.directory ? guest : this.#folderAt(end);
        if (next !== undefined) pending.push(next);
      }
    }
  }

  #list(folder: string, backend: CheckedPath['backend']): ReturnType<CheckedPath['backend']['list']> | undefined {
    try {
      const path = this.#tree.at(folder);
      return path.backend === backend ? backend.list(path) : [];
    } catch (error) {
      if (!isSystemError(error)) throw error;
      return undefined;
    }
  }
}
