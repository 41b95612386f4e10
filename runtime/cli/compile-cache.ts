/** The compile cache on disk. An entry is named by a hash of all that it was made from, and starts with a checksum. */
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { builtin } from '#platform/builtin';
import type { CacheEntry, CodeUnits, CompileCache, Producer } from '../core/compile-cache.ts';
import type { Library } from '../core/library.ts';
import { MB } from '../core/limits.ts';
import { COMPILE_CACHE_FOLDER } from '../policy/reserved.ts';
import { attempt } from './attempt.ts';

const MAX_BYTES = 256 * MB;
const MAX_ENTRIES = 4096;
/** Reading the whole folder is slow, so a run does it at its first write and then after each share this large. */
const PRUNE_AFTER = { bytes: MAX_BYTES / 16, entries: MAX_ENTRIES / 16 };
const CHECKSUM_BYTES = 20;

/** In bytes of source: the least that is worth an entry, and how much a run handles before it opens the cache. */
const THRESHOLDS: Record<Producer, { each: number; total: number }> = {
  engine: { each: 4096, total: 128 * 1024 },
  commonjs: { each: 32 * 1024, total: 0 },
  typescript: { each: 0, total: 0 },
};

/** It guards against accidents only, so speed decides the algorithm. */
const checksum = (name: string, content: Uint8Array): Buffer =>
  builtin('crypto').createHash('sha1').update(name).update(content).digest();

class DiskCache implements CompileCache {
  readonly directory: string;
  readonly #library: Library;
  readonly #builds: Partial<Record<Producer, string>> = {};
  #sourceLength = 0;
  #isUsable: boolean | undefined;
  #sincePruning = { bytes: Infinity, entries: 0 };

  constructor(directory: string, library: Library) {
    this.directory = directory;
    this.#library = library;
  }

  entryFor(producer: Producer, { bytes, isWide }: CodeUnits, settings?: unknown): CacheEntry | undefined {
    const { each, total } = THRESHOLDS[producer];
    if (bytes.length < each) return undefined;
    this.#sourceLength += bytes.length;
    if (this.#sourceLength < total) return undefined;
    this.#isUsable ??= attempt(() => this.#open()) ?? false;
    if (!this.#isUsable) return undefined;
    this.#builds[producer] ??= this.#buildOf(producer);
    const context = JSON.stringify([this.#builds[producer], isWide, settings]);
    const name = builtin('crypto').createHash('sha256').update(context).update(bytes).digest('hex');
    return {
      read: () => attempt(() => this.#read(name)),
      write: (content) => attempt(() => this.#write(name, content)),
    };
  }

  /** A link, or a folder that is open to other users, could hold anyone's bytecode. */
  #open(): boolean {
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    const stats = lstatSync(this.directory);
    return stats.isDirectory() && stats.uid === process.geteuid?.() && (stats.mode & 0o077) === 0;
  }

  #buildOf(producer: Producer): string {
    if (producer === 'engine') return this.#library.manifest.buildId;
    return checksum(producer, readFileSync(new URL(`syntax-${producer}.cjs`, import.meta.url))).toString('hex');
  }

  #read(name: string): Uint8Array | undefined {
    const path = join(this.directory, name);
    // The owner of a folder above the cache can swap it for another at any time.
    const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(file);
      if (!stats.isFile() || stats.uid !== process.geteuid?.()) return undefined;
      const bytes = readFileSync(file);
      const content = bytes.subarray(CHECKSUM_BYTES);
      return checksum(name, content).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? content : undefined;
    } finally {
      closeSync(file);
    }
  }

  /** Renaming makes an entry appear whole or not at all, however many runs write it at once. */
  #write(name: string, content: Uint8Array): void {
    if (content.length > MAX_BYTES / 2) return;
    const since = this.#sincePruning;
    since.bytes += content.length;
    if (since.bytes > PRUNE_AFTER.bytes || ++since.entries > PRUNE_AFTER.entries) this.#makeRoom(content.length);
    const draft = join(this.directory, `${name}.${Math.random().toString(36).slice(2)}`);
    try {
      writeFileSync(draft, checksum(name, content), { flag: 'wx', mode: 0o600 });
      writeFileSync(draft, content, { flag: 'a', mode: 0o600 });
      renameSync(draft, join(this.directory, name));
    } catch {
      rmSync(draft, { force: true });
    }
  }

  /** Drops what was used longest ago, leaving room for all that this run may write before it next looks. */
  #makeRoom(neededBytes: number): void {
    this.#sincePruning = { bytes: 0, entries: 0 };
    const files = readdirSync(this.directory).flatMap((name) => {
      const path = join(this.directory, name);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? { path, size: stats.size, usedAt: Math.max(stats.atimeMs, stats.mtimeMs) } : [];
    });
    let bytes = neededBytes + PRUNE_AFTER.bytes;
    let entries = 1 + PRUNE_AFTER.entries;
    for (const { path, size } of files.sort((a, b) => b.usedAt - a.usedAt)) {
      bytes += size;
      if (bytes > MAX_BYTES || ++entries > MAX_ENTRIES) rmSync(path, { force: true });
    }
  }
}

function cacheHome({ NODE_COMPILE_CACHE, XDG_CACHE_HOME = '', HOME = '' }: NodeJS.ProcessEnv): string | undefined {
  if (NODE_COMPILE_CACHE) return resolve(NODE_COMPILE_CACHE);
  if (isAbsolute(XDG_CACHE_HOME)) return XDG_CACHE_HOME;
  return isAbsolute(HOME) ? join(HOME, process.platform === 'darwin' ? 'Library/Caches' : '.cache') : undefined;
}

/** There is none on Windows, where Node cannot tell who may write to a folder. */
export function openCompileCache(library: Library): CompileCache | undefined {
  const home = process.env.NODE_DISABLE_COMPILE_CACHE || !process.geteuid ? undefined : cacheHome(process.env);
  return home === undefined ? undefined : new DiskCache(join(home, COMPILE_CACHE_FOLDER), library);
}
