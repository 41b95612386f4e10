/** File errors as Node words them, naming only the paths that the guest gave. */
import { GuestPathError } from '../core/errors.ts';
import { showName } from './names.ts';

const ERRORS = {
  EPERM: [1, 'operation not permitted'],
  ENOENT: [2, 'no such file or directory'],
  EBADF: [9, 'bad file descriptor'],
  EACCES: [13, 'permission denied'],
  EBUSY: [16, 'resource busy or locked'],
  EEXIST: [17, 'file already exists'],
  EXDEV: [18, 'cross-device link not permitted'],
  ENOTDIR: [20, 'not a directory'],
  EISDIR: [21, 'illegal operation on a directory'],
  EINVAL: [22, 'invalid argument'],
  EMFILE: [24, 'too many open files'],
  EFBIG: [27, 'file too large'],
  ENOSPC: [28, 'no space left on device'],
  ESPIPE: [29, 'invalid seek'],
  ENAMETOOLONG: [36, 'name too long'],
  ENOTEMPTY: [39, 'directory not empty'],
  ELOOP: [40, 'too many symbolic links encountered'],
  ENOTSUP: [95, 'operation not supported on socket'],
} as const;

/** `limit` names the option whose limit is the cause. */
export function fail(code: keyof typeof ERRORS, limit?: string): never {
  const [number, description] = ERRORS[code];
  const message = `${code}: ${description}${limit === undefined ? '' : ` (${limit})`}`;
  throw Object.assign(new Error(message), { errno: -number, code });
}

export const codeOf = (error: unknown): unknown => (error as { code?: unknown } | undefined)?.code;

/** Whether the system refused, as opposed to a policy or a limit that ends the guest. */
export const isSystemError = (error: unknown): error is Error & { errno: number; code: string } =>
  error instanceof Error && typeof (error as { errno?: unknown }).errno === 'number';

/** For a sandbox on a host whose errors have other numbers. */
export function asOnLinux<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (isSystemError(error) && Object.hasOwn(ERRORS, error.code))
      error.errno = -ERRORS[error.code as keyof typeof ERRORS][0];
    throw error;
  }
}

/** Makes a system error anew for a call, which drops any host path. One that already names its call is final. */
export function inCall(error: unknown, syscall: string, path?: string, dest?: string): unknown {
  if (!isSystemError(error) || error instanceof FileError) return error;
  const description = /^\w+: ([^,']*)/.exec(error.message)?.[1] ?? 'unknown error';
  return new FileError(error, description, syscall, path && showName(path), dest && showName(dest));
}

class FileError extends GuestPathError {
  constructor(
    { errno, code }: { errno: number; code: string },
    description: string,
    syscall: string,
    path: string | undefined,
    dest: string | undefined,
  ) {
    const paths = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`);
    super(`${code}: ${description}, ${syscall}${paths}`);
    Object.assign(this, { errno, code, syscall }, path !== undefined && { path }, dest !== undefined && { dest });
  }
}

export function call<T>(syscall: string, path: string | undefined, work: () => T, dest?: string): T {
  try {
    return work();
  } catch (error) {
    throw inCall(error, syscall, path, dest);
  }
}

export const callLater = <T>(syscall: string, path: string | undefined, work: Promise<T>): Promise<T> =>
  work.catch((error) => Promise.reject(inCall(error, syscall, path)));
