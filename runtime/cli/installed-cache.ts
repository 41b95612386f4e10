/** What V8 has made of one of minirt's own files. It is kept beside them if they are the user's to change. */
import { accessSync, constants, mkdirSync, readvSync, rmSync, statSync } from 'node:fs';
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

/** V8 checks neither that it has the same source nor that all of an entry is there, so the name and the first word do. */
export class InstalledCache {
  readonly source: string;
  readonly #name: string;
  readonly #folder: string | undefined;

  constructor(name: string) {
    this.source = join(__dirname, name);
    const { uid, ino, size, ctimeMs } = statSync(this.source);
    this.#name = PREFIX + [name, ino, size, ctimeMs, process.version, process.arch, hostTag()].join('-');
    this.#folder = folderFor(uid);
  }

  get isAvailable(): boolean {
    return this.#folder !== undefined;
  }

  /** The result fills its ArrayBuffer, which V8 wants for machine code. */
  read(): Uint8Array | undefined {
    if (this.#folder === undefined) return undefined;
    return withOwnFile(join(this.#folder, this.#name), (file, size) => {
      const length = new Uint32Array(1);
      const content = Buffer.allocUnsafeSlow(Math.max(0, size - length.byteLength));
      const count = readvSync(file, [length, content]) - length.byteLength;
      return count === content.length && count === length[0] ? content : undefined;
    });
  }

  write(make: () => Uint8Array): void {
    const folder = this.#folder;
    if (folder === undefined) return;
    const content = make();
    attempt(() => {
      const entries = filesByUse(folder).filter(({ path }) => basename(path).startsWith(PREFIX));
      for (const { path } of entries.slice(MAX_ENTRIES - 1)) rmSync(path, { force: true });
      // Machine code has no checksum, so it must be on the disk before it has its name.
      writeWhole(join(folder, this.#name), Uint32Array.of(content.length), content, { flush: true });
    });
  }
}
