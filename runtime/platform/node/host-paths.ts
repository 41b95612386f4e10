/** The host's own paths, with forward slashes on every platform. */
import { dirname, isAbsolute, resolve, sep } from 'node:path';
import { isText, nameFromBytes, nameToBytes } from '../../files/names.ts';
import { fromDirectory, lastName, parentOf } from '../../files/paths.ts';
import { builtin } from './builtin.ts';

const fs = () => builtin('fs');

const isWindows = sep === '\\';
const ignoresCase = isWindows || process.platform === 'darwin';

/** Separators, streams, wildcards, what Windows trims from a name's end, and its devices with any extension. */
const NOT_PLAIN_ON_WINDOWS = /[^ -\uffff]|[\\:<>"|?*]|[. ]$|^(con(in\$|out\$)?|nul|aux|prn|(com|lpt)[\d¹²³]) *(\.|$)/i;

export const toHost = (path: string): string | Buffer => (isText(path) ? path : Buffer.from(nameToBytes(path)));
const withSlashes = (path: string): string => (isWindows ? path.replaceAll(sep, '/') : path);

/** Reads a name as text, and again as bytes if that may have lost some. */
function exactName(read: (encoding: any) => string | Buffer): string {
  const text = read('utf8') as string;
  return text.includes('\ufffd') ? nameFromBytes(read('buffer') as Buffer) : text;
}

export const hostPaths = {
  isWindows,
  /** Whether its disks usually do. */
  ignoresCase,
  /** Whether `name` can only mean one entry of a directory. */
  isPlainName: (name: string): boolean => !isWindows || !NOT_PLAIN_ON_WINDOWS.test(name),
  /** For an entry that exists, which may also be found by another case of its last name, or by a short form of it. */
  isSpelledAsStored(path: string): boolean {
    if (!ignoresCase) return true;
    if (!fs().lstatSync(toHost(path)).isSymbolicLink()) return lastName(hostPaths.real(path)) === lastName(path);
    return fs().readdirSync(dirname(path)).includes(lastName(path));
  },
  /** Equal for paths that Windows takes for the same. Beyond ASCII each disk has its own rule, so those stay apart. */
  comparable: (path: string): string => (isWindows ? path.replace(/[A-Z]+/g, (part) => part.toLowerCase()) : path),
  isAbsolute,
  /** The longest path that the system takes. */
  maxBytes: process.platform === 'darwin' ? 1023 : 4095,
  absolute: (directory: string, path: string): string =>
    isWindows ? withSlashes(resolve(directory, path)) : fromDirectory(directory, path),
  resolve: (...paths: string[]): string => withSlashes(resolve(...paths)),
  /** A root, such as that of a drive or a share, is its own parent. */
  parent: (path: string): string => (isWindows ? withSlashes(dirname(path)) : parentOf(path)),
  real: (path: string): string =>
    withSlashes(exactName((encoding) => fs().realpathSync.native(toHost(path), encoding))),
  /** Follows links, but on Windows keeps a mapped drive, and each name as it was spelled. */
  withoutLinks: (path: string): string => (isWindows ? withSlashes(fs().realpathSync(path)) : hostPaths.real(path)),
  /** Undefined if nothing is there. */
  isLink: (path: string): boolean | undefined =>
    fs().lstatSync(toHost(path), { throwIfNoEntry: false })?.isSymbolicLink(),
  readlink: (path: string): string => withSlashes(exactName((encoding) => fs().readlinkSync(toHost(path), encoding))),
  /** As programs on this platform expect to see it. */
  native: (path: string): string => (isWindows ? path.replaceAll('/', sep) : path),
};
