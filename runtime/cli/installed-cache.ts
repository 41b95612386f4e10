/** What V8 has made of one of minirt's own files. It is kept beside them if they are the user's to change. */
import { accessSync, constants, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';
import { attempt, filesByUse, openPrivateFolder, userCacheFolder, withOwnFile, writeWhole } from './cache-files.ts';

const PREFIX = 'host-';
const MAX_ENTRIES = 16;

/** V8 refuses what another version, or the same with other flags, has made. Its header has a hash of each. */
const hostTag = (): string => new Script('').createCachedData().toString('hex', 4, 16);

function ownFolder(): string {
  const folder = join(__dirname, '.cache');
  mkdirSync(folder, { recursive: true, mode: 0o755 });
  accessSync(folder, constants.W_OK);
  return folder;
}

function folderFor(owner: number): string | undefined {
  const own = owner === (process.geteuid?.() ?? owner) ? attempt(ownFolder) : undefined;
  if (own !== undefined) return own;
  const folder = userCacheFolder();
  return folder !== undefined && openPrivateFolder(folder) ? folder : undefined;
}

/**
 * V8 checks neither that it has the same source nor that an entry is sound, and crashes on one that is not. The name
 * tells the source. The entry is there twice, because to compare is far quicker than to load a module that can hash.
 */
export class InstalledCache {
  readonly source: string;
  readonly size: number;
  readonly #name: string;
  readonly #folder: string | undefined;

  constructor(name: string) {
    this.source = join(__dirname, name);
    const { uid, ino, size, ctimeMs } = statSync(this.source);
    this.size = size;
    this.#name = PREFIX + [name, ino, size, ctimeMs, process.version, process.arch, hostTag()].join('-');
    this.#folder = folderFor(uid);
  }

  /** Undefined unless it is there and whole. The next `write` replaces one that is not. */
  read(): Uint8Array | undefined {
    if (this.#folder === undefined) return undefined;
    return withOwnFile(join(this.#folder, this.#name), (file) => {
      const both = readFileSync(file);
      const content = both.subarray(0, both.length >> 1);
      return content.length > 0 && content.equals(both.subarray(content.length)) ? content : undefined;
    });
  }

  write(make: () => Uint8Array): void {
    const folder = this.#folder;
    if (folder === undefined) return;
    const content = make();
    attempt(() => {
      const entries = filesByUse(folder).filter(({ path }) => basename(path).startsWith(PREFIX));
      for (const { path } of entries.slice(MAX_ENTRIES - 1)) rmSync(path, { force: true });
      writeWhole(join(folder, this.#name), content, content);
    });
  }
}
