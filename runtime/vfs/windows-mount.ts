import { type Change, type CheckedPath, canWrite, Kind, type OpenFile, OpenFlag } from '../files/backend.ts';
import { asOnLinux, fail } from '../files/errors.ts';
import { isWithin } from '../files/paths.ts';
import { MountedBackend } from './mounted-backend.ts';

const { O_CREAT, O_DIRECTORY, O_EXCL, O_TRUNC } = OpenFlag;

/** A folder of a Windows host, which refuses what Linux refuses, with the same errors. */
export class WindowsMount extends MountedBackend {
  /** Windows has no O_NOFOLLOW, and follows a link even for O_EXCL. */
  override open(path: CheckedPath, flags: number, mode: number): OpenFile {
    const kind = this.kindOf(path);
    if (kind !== undefined && flags & O_CREAT && flags & O_EXCL) fail('EEXIST');
    if (kind === Kind.link) fail('ELOOP');
    if (kind === Kind.directory && (canWrite(flags) || flags & (O_CREAT | O_TRUNC))) fail('EISDIR');
    if (kind === Kind.file && flags & O_DIRECTORY) fail('ENOTDIR');
    return asOnLinux(() => super.open(path, flags, mode));
  }

  override kindOf(path: CheckedPath) {
    return asOnLinux(() => super.kindOf(path));
  }

  override stat(path: CheckedPath, bigint: boolean) {
    return asOnLinux(() => super.stat(path, bigint));
  }

  override access(path: CheckedPath, mode: number): void {
    asOnLinux(() => super.access(path, mode));
  }

  override list(path: CheckedPath) {
    if (this.kindOf(path) === Kind.file) fail('ENOTDIR');
    return asOnLinux(() => super.list(path)).sort((one, other) => (one.name < other.name ? -1 : 1));
  }

  override mkdir(path: CheckedPath, mode: number): void {
    asOnLinux(() => super.mkdir(path, mode));
  }

  override rmdir(path: CheckedPath): void {
    if ((this.kindOf(path) ?? fail('ENOENT')) !== Kind.directory) fail('ENOTDIR');
    asOnLinux(() => super.rmdir(path));
  }

  override unlink(path: CheckedPath): void {
    if (this.kindOf(path) === Kind.directory) fail('EISDIR');
    asOnLinux(() => super.unlink(path));
  }

  override rename(from: CheckedPath, to: CheckedPath): void {
    const isDirectory = (this.kindOf(from) ?? fail('ENOENT')) === Kind.directory;
    const replaced = this.kindOf(to);
    if (from.guest === to.guest) return;
    if (isWithin(to.guest, from.guest)) fail('ENOTEMPTY');
    if (isDirectory && isWithin(from.guest, to.guest)) fail('EINVAL');
    if (!isDirectory && to.inner.endsWith('/')) fail('ENOTDIR');
    if (!isDirectory && replaced === Kind.directory) fail('EISDIR');
    // Windows does not replace an empty folder by itself. One that is found under another spelling is not replaced.
    if (isDirectory && replaced !== undefined && this.stat(from, true)?.ino !== this.stat(to, true)?.ino)
      this.rmdir(to);
    asOnLinux(() => super.rename(from, to));
  }

  override link(existing: CheckedPath, path: CheckedPath): void {
    if (this.kindOf(existing) === Kind.directory) fail('EPERM');
    asOnLinux(() => super.link(existing, path));
  }

  override symlink(target: string, path: CheckedPath, type: string | undefined): void {
    asOnLinux(() => super.symlink(target, path, type));
  }

  override readlink(path: CheckedPath): string {
    if ((this.kindOf(path) ?? fail('ENOENT')) !== Kind.link) fail('EINVAL');
    return asOnLinux(() => super.readlink(path));
  }

  override change(path: CheckedPath, change: Change): void {
    asOnLinux(() => super.change(path, change));
  }
}
