/**
 * A lock that guests, threads and processes share, since Node offers none of the system's. Each holder has an entry in
 * one folder, named for its level and its owner. It renames that to the level it wants, and then looks for a rival.
 */
import { hasProcessEnded, processName } from '#platform/process';
import { asHalt } from '../core/errors.ts';
import type { Resource } from '../core/resources.ts';
import type { FileSystem } from './file-system.ts';

const ENTRY = /^(\d)\.([\w-]+)\.\w+$/;
const IN_MEMORY = 'memory';
const UNWRITABLE = ['EROFS', 'EACCES', 'EPERM', 'ERR_ACCESS_DENIED'];
/** The last holder to leave removes the folder, perhaps just as this one comes. */
const ATTEMPTS = 5;

/** Gives the code of the error instead, if it is one of those `expected`. */
function attempt(expected: string[], work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    const { code = '' } = error as { code?: string };
    if (asHalt(error) || !expected.includes(code)) throw error;
    return code;
  }
}

export interface SavedLock {
  folder: string;
  id: string;
  name: string | undefined;
  level: number;
}

export class FileLock implements Resource {
  readonly #fs: FileSystem;
  readonly #folder: string;
  readonly #id: string;
  /** Its entry's name after the level, once it has one. A guest that may not write there has none, and only looks. */
  #name: string | undefined;
  #isBarred = false;
  #level = 0;

  constructor(fs: FileSystem, folder: string, id: string) {
    this.#fs = fs;
    this.#folder = folder;
    this.#id = id;
  }

  /** Its entry is still there if it was in memory, and was removed if it was on a disk. */
  static reopen(fs: FileSystem, { folder, id, name, level }: SavedLock): FileLock {
    const lock = new FileLock(fs, folder, id);
    if (name === undefined) return lock;
    attempt(['ENOENT'], () => fs.rmdir(lock.#path(level, name)));
    lock.claim(level);
    return lock;
  }

  save(): SavedLock {
    return { folder: this.#folder, id: this.#id, name: this.#name, level: this.#level };
  }

  /** The highest level that any other holder has. */
  get rivalLevel(): number {
    let highest = 0;
    attempt(['ENOENT'], () => {
      for (const { name } of this.#fs.list(this.#folder)) {
        const [, level = '0', owner = ''] = ENTRY.exec(name) ?? [];
        if (level === '0' || name === `${level}.${this.#name}`) continue;
        if (owner === IN_MEMORY || !hasProcessEnded(owner)) highest = Math.max(highest, Number(level));
        else attempt(['ENOENT', ...UNWRITABLE], () => this.#fs.rmdir(`${this.#folder}/${name}`));
      }
    });
    return highest;
  }

  /** Returns false if it may not write an entry. */
  claim(level: number): boolean {
    if (this.#name === undefined && !this.#isBarred)
      this.#isBarred = attempt(UNWRITABLE, () => this.#join()) !== undefined;
    if (this.#isBarred) return false;
    if (level !== this.#level) this.#fs.move('rename', this.#path(this.#level), this.#path(level));
    this.#level = level;
    return true;
  }

  close(): void {
    if (this.#name === undefined) return;
    attempt(['ENOENT'], () => this.#fs.rmdir(this.#path(this.#level)));
    attempt(['ENOENT', 'ENOTEMPTY', 'EEXIST'], () => this.#fs.rmdir(this.#folder));
  }

  #path(level: number, name = this.#name): string {
    return `${this.#folder}/${level}.${name}`;
  }

  #join(): void {
    for (let left = ATTEMPTS; this.#name === undefined; left--) {
      attempt(['EEXIST'], () => this.#fs.mkdir(this.#folder, 0o777));
      attempt(left > 1 ? ['ENOENT'] : [], () => {
        const isInMemory = attempt(['ERR_MINIRT_UNSUPPORTED'], () => this.#fs.hostPathOf(this.#folder));
        const name = `${isInMemory ? IN_MEMORY : processName()}.${this.#id}`;
        this.#fs.mkdir(this.#path(0, name), 0o777);
        this.#name = name;
      });
    }
  }
}
