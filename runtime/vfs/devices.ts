/** A guest's standard streams, and the null device, as open files. */
import { RealFile } from '#platform/files';
import { CURRENT, Kind, type OpenFile, type Stat } from '../files/backend.ts';
import { fail } from '../files/errors.ts';
import type { Stdio } from '../process/stdio.ts';
import { MEMORY_DEVICE, statOf } from './virtual.ts';

class NullDevice implements OpenFile {
  protected readonly kind: Kind = Kind.characterDevice;

  read(_into: Uint8Array, _position: number): number {
    return 0;
  }

  write(bytes: Uint8Array, _position: number): number {
    return bytes.length;
  }

  stat(bigint: boolean): Stat {
    const times = { atime: 0, mtime: 0, ctime: 0, birthtime: 0 };
    return statOf({ device: MEMORY_DEVICE, ino: 0, mode: this.kind | 0o666, nlink: 1, size: 0, ...times }, bigint);
  }

  truncate(): void {
    fail('EINVAL');
  }

  change(): void {
    fail('EPERM');
  }

  flush(): void {
    fail('EINVAL');
  }

  close(): void {}
}

class CapturedStream extends NullDevice {
  protected override readonly kind = Kind.fifo;
  readonly #stdio: Stdio;
  readonly #fd: 0 | 1 | 2;

  constructor(stdio: Stdio, fd: 0 | 1 | 2) {
    super();
    this.#stdio = stdio;
    this.#fd = fd;
  }

  override read(into: Uint8Array, position: number): number {
    if (this.#fd !== 0) fail('EBADF');
    return position === CURRENT ? this.#stdio.read(into) : fail('ESPIPE');
  }

  override write(bytes: Uint8Array, position: number): number {
    if (this.#fd === 0) fail('EBADF');
    if (position !== CURRENT) fail('ESPIPE');
    this.#stdio.write(this.#fd, bytes);
    return bytes.length;
  }
}

class RealStream extends RealFile {
  readonly #stdio: Stdio;

  constructor(stdio: Stdio, fd: 0 | 1 | 2) {
    super(fd);
    this.#stdio = stdio;
  }

  override read(into: Uint8Array, position: number): number {
    return this.hostDescriptor === 0 && position === CURRENT ? this.#stdio.read(into) : super.read(into, position);
  }

  override write(bytes: Uint8Array, position: number): number {
    if (this.hostDescriptor === 0 || position !== CURRENT) return super.write(bytes, position);
    this.#stdio.write(this.hostDescriptor as 1 | 2, bytes);
    return bytes.length;
  }

  /** Output goes out at once, so that it stays in order with the console's. */
  override get waiting() {
    return this.hostDescriptor === 0 ? super.waiting : undefined;
  }

  /** The host still needs its streams, if only to report how the guest ended. */
  override close(): void {}
}

export const standardStream = (stdio: Stdio, fd: 0 | 1 | 2): OpenFile =>
  stdio.isReal ? new RealStream(stdio, fd) : new CapturedStream(stdio, fd);

/** A sandbox has no `/dev` to list, but scripts commonly open these. */
export function openDevice(stdio: Stdio, path: string): OpenFile | undefined {
  if (path === '/dev/null') return new NullDevice();
  const fd = ['/dev/stdin', '/dev/stdout', '/dev/stderr'].indexOf(path);
  return fd < 0 ? undefined : standardStream(stdio, fd as 0 | 1 | 2);
}
