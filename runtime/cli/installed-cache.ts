/** What V8 has made of one of minirt's own files. It is kept beside them, since whoever can write it can run code. */
import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readvSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { attempt } from './attempt.ts';

const FOLDER = join(__dirname, '.cache');
const MAX_FILES = 16;
const STAMP_BYTES = 128;

/** V8 refuses what another version, or the same with other flags, has made. Its header has a hash of each. */
const hostTag = (): string => new Script('').createCachedData().toString('hex', 4, 16);

export class InstalledCache {
  readonly source: string;
  readonly #file: string;

  constructor(name: string) {
    this.source = join(__dirname, name);
    this.#file = join(FOLDER, `${name}-${process.version}-${process.arch}-${hostTag()}`);
  }

  /** Starts an entry. V8 checks neither that it has the same source nor that all of the entry is there. */
  #stamp(length: number): string {
    const { ino, size, ctimeMs } = statSync(this.source);
    return `${ino} ${size} ${ctimeMs} ${length}`.padEnd(STAMP_BYTES);
  }

  /** The result fills its ArrayBuffer, which V8 wants for machine code. */
  read(): Uint8Array | undefined {
    return attempt(() => {
      const file = openSync(this.#file, 'r');
      try {
        const stamp = Buffer.allocUnsafe(STAMP_BYTES);
        const content = Buffer.allocUnsafeSlow(Math.max(0, fstatSync(file).size - STAMP_BYTES));
        const isWhole = readvSync(file, [stamp, content]) === STAMP_BYTES + content.length;
        return isWhole && stamp.toString() === this.#stamp(content.length) ? content : undefined;
      } finally {
        closeSync(file);
      }
    });
  }

  /** Where it is not, as in a read-only installation, every start is a first one. */
  get isWritable(): boolean {
    const hasRoom = attempt(() => {
      mkdirSync(FOLDER, { recursive: true, mode: 0o755 });
      accessSync(FOLDER, constants.W_OK);
      return readdirSync(FOLDER).filter((name) => join(FOLDER, name) !== this.#file).length < MAX_FILES;
    });
    return hasRoom === true;
  }

  write(make: () => Uint8Array): void {
    if (!this.isWritable) return;
    const content = make();
    const draft = `${this.#file}.${process.pid}`;
    attempt(() => {
      writeFileSync(draft, Buffer.concat([Buffer.from(this.#stamp(content.length)), content]), {
        mode: 0o644,
        flush: true,
      });
      renameSync(draft, this.#file);
    });
  }
}
