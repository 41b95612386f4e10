import { hostPaths } from '#platform/files';
import { type Backend, type Entry, Kind, kindOfMode, type OpenFile } from '../files/backend.ts';
import { codeOf, fail } from '../files/errors.ts';
import { childOf } from '../files/paths.ts';
import { beneathOverlay } from '../policy/files.ts';
import type { Inode } from './virtual.ts';

export const originIn = (directory: string, name: string): string => (directory === '' ? name : `${directory}/${name}`);

/** Each name is a file of its own, even among hard links, and has its number on any copy of the tree. */
function inodeNumberOf(origin: string): number {
  let low = 0x811c9dc5;
  let high = origin.length;
  for (let index = 0; index < origin.length; index++) {
    low = Math.imul(low ^ origin.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ low, 0x85ebca6b);
  }
  return 2 ** 52 + (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/**
 * The real folder beneath an overlay, which is only ever read. An origin is a path from its root, which is ''. The
 * folders on the way to one must be known to be no links: from `stat`, or from `isDirect`.
 */
export class Underlay {
  readonly root: string;
  readonly #backend: Backend;
  readonly #device: number;

  constructor(backend: Backend, root: string, device: number) {
    this.root = root;
    this.#backend = backend;
    this.#device = device;
  }

  #at(origin: string) {
    return beneathOverlay(this.#backend, origin === '' ? this.root : childOf(this.root, origin));
  }

  /** Whether it is still there with no link on the way. A snapshot's edits may be laid over quite another folder. */
  isDirect(origin: string): boolean {
    const { inner } = this.#at(origin);
    try {
      return origin === '' || hostPaths.real(inner) === inner;
    } catch {
      return false;
    }
  }

  stat(origin: string): Inode | undefined {
    const path = this.#at(origin);
    const stat = this.#unlessReplaced(() => this.#backend.stat(path, false)) as Inode | undefined;
    // Or a file that the guest has removed would still be there under another spelling.
    if (stat === undefined || (origin !== '' && !hostPaths.isSpelledAsStored(path.inner))) return undefined;
    const { mode, size, atime, mtime, ctime, birthtime } = stat;
    return { device: this.#device, ino: inodeNumberOf(origin), mode, nlink: 1, size, atime, mtime, ctime, birthtime };
  }

  list(origin: string): Entry[] {
    return this.#unlessReplaced(() => this.#backend.list(this.#at(origin))) ?? [];
  }

  readlink(origin: string): string {
    return this.#backend.readlink(this.#at(origin));
  }

  openFile(origin: string): OpenFile {
    if (!this.isDirect(origin) || kindOfMode(this.stat(origin)?.mode ?? 0) === Kind.directory) fail('ENOENT');
    return this.#backend.open(this.#at(origin), 0, 0);
  }

  /** The host may have put a file where a folder was. */
  #unlessReplaced<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (codeOf(error) === 'ENOTDIR') return undefined;
      throw error;
    }
  }
}
