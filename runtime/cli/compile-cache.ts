/** The compile cache on disk. An entry is named by a hash of all that it was made from, and starts with a checksum. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { builtin } from '#platform/builtin';
import type { CacheEntry, CodeUnits, CompileCache, Producer } from '../code/compile-cache.ts';
import type { Library } from '../code/library.ts';
import { MB } from '../core/limits.ts';
import { attempt, filesByUse, openPrivateFolder, userCacheFolder, withOwnFile, writeWhole } from './cache-files.ts';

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
    this.#isUsable ??= openPrivateFolder(this.directory);
    if (!this.#isUsable) return undefined;
    this.#builds[producer] ??= this.#buildOf(producer);
    const context = JSON.stringify([this.#builds[producer], isWide, settings]);
    const name = builtin('crypto').createHash('sha256').update(context).update(bytes).digest('hex');
    return {
      read: () => this.#read(name),
      write: (content) => attempt(() => this.#write(name, content)),
    };
  }

  #buildOf(producer: Producer): string {
    if (producer === 'engine') return this.#library.manifest.buildId;
    return checksum(producer, readFileSync(new URL(`chunk-${producer}.cjs`, import.meta.url))).toString('hex');
  }

  #read(name: string): Uint8Array | undefined {
    return withOwnFile(join(this.directory, name), (file) => {
      const bytes = readFileSync(file);
      const content = bytes.subarray(CHECKSUM_BYTES);
      return checksum(name, content).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? content : undefined;
    });
  }

  #write(name: string, content: Uint8Array): void {
    if (content.length > MAX_BYTES / 2) return;
    const since = this.#sincePruning;
    since.bytes += content.length;
    if (since.bytes > PRUNE_AFTER.bytes || ++since.entries > PRUNE_AFTER.entries) this.#makeRoom(content.length);
    writeWhole(join(this.directory, name), checksum(name, content), content);
  }

  /** Drops what was used longest ago, leaving room for all that this run may write before it next looks. */
  #makeRoom(neededBytes: number): void {
    this.#sincePruning = { bytes: 0, entries: 0 };
    let bytes = neededBytes + PRUNE_AFTER.bytes;
    let entries = 1 + PRUNE_AFTER.entries;
    for (const { path, size } of filesByUse(this.directory)) {
      bytes += size;
      if (bytes > MAX_BYTES || ++entries > MAX_ENTRIES) rmSync(path, { force: true });
    }
  }
}

export function openCompileCache(library: Library): CompileCache | undefined {
  const folder = userCacheFolder();
  return folder === undefined ? undefined : new DiskCache(folder, library);
}
