/**
 * Where a path leads on Windows. Merely looking at `\\server\share` makes Windows call that server with the user's
 * credentials, and `\\.\` names devices. So a path is judged by its text first, and its links are followed by hand.
 */
import { hostPaths } from '#platform/files';
import { childOf, namesIn } from '../files/paths.ts';

const MAX_LINKS = 40;
const ROOT = /^(?:[a-z]:|\/\/[^/]*\/?[^/]*)/i;

/** `\\?\C:\a` is `C:\a`, and `\\?\UNC\server\share` is `\\server\share`. `path` is resolved. */
const withoutNamespace = (path: string): string => path.replace(/^\/\/\?\/(?:(?=[a-z]:\/)|unc(\/))/i, '$1$1');

/** A drive such as `c:`, a share such as `//server/share`, or a device such as `//./nul`. */
export const rootOf = (path: string): string => hostPaths.comparable(ROOT.exec(withoutNamespace(path))?.[0] ?? '');

export const isDrive = (root: string): boolean => /^[a-z]:$/.test(root);

/** The spelling that the disk has, with no short names. Some drivers cannot tell. */
function asStored(path: string): string {
  try {
    return hostPaths.real(path);
  } catch {
    return path;
  }
}

function linkOrNot(path: string): boolean | undefined {
  try {
    return hostPaths.isLink(path);
  } catch {
    // What cannot be looked at cannot be passed through either.
    return undefined;
  }
}

/** Undefined, with nothing there touched, if it leads to a name that is not plain, or to a root that is not `isKnown`. */
export function windowsLocation(path: string, follow: boolean, isKnown: (root: string) => boolean): string | undefined {
  let next = withoutNamespace(path);
  for (let links = 0; links <= MAX_LINKS; links++) {
    const root = rootOf(next);
    const names = namesIn(next.slice(root.length));
    if (!(isDrive(root) || isKnown(root)) || !names.every(hostPaths.isPlainName)) return undefined;
    if (/^\/\/[.?]\//.test(root)) return [root, ...names].join('/');
    let here = `${next.slice(0, root.length)}/`;
    let isLink: boolean | undefined = false;
    while (names.length > 0 && isLink === false) {
      isLink = linkOrNot(childOf(here, names[0] as string));
      if (isLink === false) here = childOf(here, names.shift() as string);
    }
    if (!isLink || (names.length === 1 && !follow)) return hostPaths.resolve(asStored(here), names.join('/'));
    const target = hostPaths.readlink(childOf(here, names.shift() as string));
    next = withoutNamespace(hostPaths.resolve(here, target, names.join('/')));
  }
  return undefined;
}
