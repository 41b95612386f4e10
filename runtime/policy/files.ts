/** Decides which files a guest may touch. Back ends take no path that was not made here. */
import { hostPaths } from '#platform/files';
import { type Backend, type CheckedPath, Kind } from '../files/backend.ts';
import { fail, isSystemError } from '../files/errors.ts';
import { toBytes } from '../files/names.ts';
import { childOf, isWithin, lastName, namesIn, parentOf } from '../files/paths.ts';
import { type AllowedPaths, AllowList, realLocation } from './allow-list.ts';
import { accessDenied, type Grants } from './grants.ts';
import { LinkChains } from './link-chains.ts';
import type { MountTable, Place } from './mount-table.ts';
import { isInCompileCache } from './reserved.ts';

/** `entry` is to add, remove or move the name itself, and `update` is to read and write. */
export type Use = 'read' | 'write' | 'update' | 'entry';

export interface FilePolicy {
  /** Throws unless the guest may use `path` so. A relative path starts at `cwd`. */
  check(cwd: string, path: string, use: Use, follow: boolean): CheckedPath;
  /** `path` exists, and was checked with its links followed. */
  realpath(path: CheckedPath, isNative: boolean): string;
  readlink(link: CheckedPath): string;
  /** What to store in a new link that the guest wants to lead to `target`. */
  linkTarget(target: string, link: CheckedPath): string;
  /** Throws unless what is at `from` may also, or instead, be at `to`. */
  checkMove(from: CheckedPath, to: CheckedPath): void;
  /** Throws if what is at `path` must not be opened, whatever the guest's rights to it. */
  checkOpen?(path: CheckedPath): void;
}

type Naming = Pick<Grants, 'grantedBy'>;

const approve = (backend: Backend, inner: string, guest: string, follows: boolean, isWritable: boolean) =>
  ({ backend, inner, follows, isWritable, guest }) as CheckedPath;

/** For reading what lies beneath an overlay, at a host path with no link on the way to it. */
export const beneathOverlay = (backend: Backend, inner: string): CheckedPath =>
  approve(backend, inner, inner, false, false);

export class OpenPolicy implements FilePolicy {
  protected readonly backend: Backend;

  constructor(backend: Backend) {
    this.backend = backend;
  }

  check(cwd: string, path: string, _use: Use, follow: boolean): CheckedPath {
    const absolute = hostPaths.absolute(cwd, path);
    return approve(this.backend, absolute, absolute, follow, true);
  }

  realpath(path: CheckedPath, isNative: boolean): string {
    return hostPaths.native((isNative ? hostPaths.real : hostPaths.withoutLinks)(path.inner));
  }

  readlink(link: CheckedPath): string {
    return hostPaths.native(this.backend.readlink(link));
  }

  linkTarget(target: string, _link: CheckedPath): string {
    return target;
  }

  checkMove(_from: CheckedPath, _to: CheckedPath): void {}
}

/** Judges a path by where it really leads, so that no link opens more than was granted. */
export class AllowListPolicy extends OpenPolicy {
  readonly #readable: AllowList;
  readonly #writable: AllowList;
  readonly #naming: Naming;
  readonly #isKnown = (root: string) => this.#readable.hasRoot(root) || this.#writable.hasRoot(root);

  constructor(backend: Backend, { read, write }: AllowedPaths, cwd: string, naming: Naming) {
    super(backend);
    this.#readable = new AllowList(read, cwd);
    this.#writable = new AllowList(write, cwd);
    this.#naming = naming;
  }

  override check(cwd: string, path: string, use: Use, follow: boolean): CheckedPath {
    const absolute = hostPaths.absolute(cwd, path);
    const location = realLocation(absolute, follow, this.#isKnown);
    const isReachable = location !== undefined && this.#climbsOnlyKnownFolders(cwd, absolute);
    if (isReachable && isInCompileCache(location)) fail('EACCES');
    const isWritable = isReachable && this.#writable.has(location);
    if (use !== 'read' && !isWritable) throw accessDenied(this.#naming, 'FileSystemWrite', hostPaths.native(absolute));
    if ((use === 'read' || use === 'update') && !(isReachable && this.#readable.has(location)))
      throw accessDenied(this.#naming, 'FileSystemRead', hostPaths.native(absolute));
    return approve(this.backend, absolute, location as string, follow, isWritable);
  }

  /** Whether `secret/../granted` works would tell whether `secret` exists. */
  #climbsOnlyKnownFolders(cwd: string, path: string): boolean {
    return [...path.matchAll(/\/\.\.(?=\/|$)/g)].every(({ index }) => {
      const folder = realLocation(path.slice(0, index + 1), true, this.#isKnown);
      if (folder === undefined) return false;
      return isWithin(folder, cwd) || this.#readable.leadsTo(folder) || this.#writable.leadsTo(folder);
    });
  }

  /** As in Node, because other programs would follow the link with their own rights. */
  override linkTarget(target: string, link: CheckedPath): string {
    if (!this.#readable.hasAll) throw accessDenied(this.#naming, 'FileSystemRead', `* (to link ${link.guest})`);
    if (!this.#writable.hasAll) throw accessDenied(this.#naming, 'FileSystemWrite', `* (to link ${link.guest})`);
    if (hostPaths.isWindows) this.check(hostPaths.parent(link.inner), target, 'read', true);
    return target;
  }

  /** A FIFO or a device can block for ever, so the grant of its folder does not open it, as a mount would not. */
  checkOpen(path: CheckedPath): void {
    if (this.#readable.names(path.guest) || this.#writable.names(path.guest)) return;
    const kind = path.backend.kindOf(path);
    if (kind === Kind.fifo || kind === Kind.characterDevice || kind === Kind.blockDevice) fail('EACCES');
  }

  /** A file that may only be written must not become readable under another name. */
  override checkMove(from: CheckedPath): void {
    if (!this.#readable.has(from.guest))
      throw accessDenied(this.#naming, 'FileSystemRead', hostPaths.native(from.inner));
  }
}

const MAX_LINKS = 40;
const MAX_PATH_LENGTH = 4095;
const MAX_NAME_LENGTH = 255;

/**
 * Walks each path a name at a time through the guest's own tree, following links itself. A back end is therefore only
 * ever given a path with no link and no `..` in it.
 */
export class MountPolicy implements FilePolicy {
  readonly #mounts: MountTable;
  readonly #naming: Naming;
  readonly #checkTime: () => void;
  /** While one of these is set, paths are walked as they would be after it. */
  #move: { from: string; to: string } | undefined;
  #newLink: { guest: string; target: string } | undefined;
  #chains: LinkChains | undefined;

  constructor(mounts: MountTable, naming: Naming, checkTime: () => void) {
    this.#mounts = mounts;
    this.#naming = naming;
    this.#checkTime = checkTime;
  }

  check(cwd: string, path: string, use: Use, follow: boolean): CheckedPath {
    if (path.length > MAX_PATH_LENGTH) fail('ENAMETOOLONG');
    const found = this.#walk(path.startsWith('/') ? path : childOf(cwd, path), path, use, follow);
    if (use === 'entry' && this.#mounts.isOnWayToMount(found.guest)) fail('EBUSY');
    if (use !== 'read' && !found.isWritable) throw accessDenied(this.#naming, 'FileSystemWrite', path);
    return found;
  }

  #at(guest: string): CheckedPath {
    const stamp = ({ backend, inner, isWritable }: Place) => approve(backend, inner, guest, false, isWritable);
    const move = this.#move;
    const today = move !== undefined && isWithin(move.to, guest) ? move.from + guest.slice(move.to.length) : guest;
    const path = stamp(this.#mounts.placeOf(today));
    if (isInCompileCache(path.inner) || this.#mayBypassMount(path)) fail('EACCES');
    // The way to a mount inside another is made of folders, whatever the outer one has there.
    const isMissing =
      this.#isInStandIn(guest) || (this.#mounts.isAboveMount(guest) && path.backend.kindOf(path) !== Kind.directory);
    return isMissing ? stamp(this.#mounts.standInFor(guest)) : path;
  }

  /** By another spelling, a disk that ignores case would show what an inner mount covers, with the outer one's rights. */
  #mayBypassMount(path: CheckedPath): boolean {
    if (!hostPaths.ignoresCase || this.#mounts.isOnWayToMount(path.guest)) return false;
    const covered = this.#mounts.namesToMounts(parentOf(path.guest));
    if (covered.length === 0 || this.#mounts.mountOf(path.guest) === undefined || this.#isInStandIn(path.guest))
      return false;
    const fold = (name: string) => name.normalize().toUpperCase().toLowerCase();
    const isCovered = (name: string) => covered.some((other) => fold(other) === fold(name));
    if (isCovered(lastName(path.guest))) return true;
    const isShort = hostPaths.isWindows && path.guest.includes('~') && path.backend.kindOf(path) !== undefined;
    return isShort && hostPaths.isLink(path.inner) !== undefined && !hostPaths.isSpelledAsStored(path.inner);
  }

  /** What the outer mount has in place of such a folder may be a link, which the back end must not pass through. */
  #isInStandIn(guest: string): boolean {
    const parent = parentOf(guest);
    if (!this.#mounts.isAboveMount(parent) || parent === guest) return false;
    const mount = this.#mounts.mountOf(guest);
    return mount !== undefined && mount.point !== guest && this.#at(parent).backend !== mount.backend;
  }

  /** `asked` is for the denial of a link that leads out. With none, the guest is not the one who asks, and hears of none. */
  #walk(absolute: string, asked: string | undefined, use: Use, follow: boolean): CheckedPath {
    const ahead = absolute.split('/').reverse();
    let here = '/';
    let links = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === '') continue;
      const isLast = ahead.findLastIndex((next) => next !== '') < 0;
      if (name === '.' || name === '..') {
        if (isLast && use === 'entry') fail('EINVAL');
        if (name === '..') here = parentOf(here);
        continue;
      }
      if (name.length > MAX_NAME_LENGTH || here.length + name.length > MAX_PATH_LENGTH) fail('ENAMETOOLONG');
      const path = this.#at(childOf(here, name));
      const mustBeDirectory = ahead.length > 0;
      if (!mustBeDirectory && !follow) return path;
      const newTarget = path.guest === this.#newLink?.guest ? this.#newLink.target : undefined;
      const kind = newTarget === undefined ? path.backend.kindOf(path) : Kind.link;
      if (kind === undefined && !isLast) fail('ENOENT');
      if (kind === undefined || (isLast && use === 'entry' && kind === Kind.directory)) {
        return mustBeDirectory ? approve(path.backend, `${path.inner}/`, path.guest, false, path.isWritable) : path;
      }
      if (kind === Kind.link && !(isLast && use === 'entry')) {
        if (++links > MAX_LINKS) fail('ELOOP');
        const target = newTarget ?? this.#readlink(path, asked);
        if (target.startsWith('/')) here = '/';
        ahead.push(...target.split('/').reverse());
      } else if (!mustBeDirectory) return path;
      else if (kind === Kind.directory) here = path.guest;
      else fail('ENOTDIR');
      if (ahead.length % 64 === 63) this.#checkTime();
    }
    return this.#at(here);
  }

  realpath(path: CheckedPath): string {
    return path.guest;
  }

  readlink(link: CheckedPath): string {
    return this.#readlink(link, link.guest);
  }

  /** A real link's target is in the host's terms, and is only shown or followed if the guest has a name for it. */
  #readlink(link: CheckedPath, asked: string | undefined): string {
    const target = link.backend.readlink(link);
    const mount = this.#mounts.mountOf(link.guest);
    if (mount === undefined || this.#staysInside(target, link.guest)) return target;
    const guestPath = this.#mounts.guestPathOf(hostPaths.resolve(hostPaths.parent(link.inner), target), mount);
    if (guestPath !== undefined) return guestPath;
    if (asked === undefined) fail('EXDEV');
    throw accessDenied(this.#naming, 'FileSystemRead', asked);
  }

  /** Only a `..` at the start is safe: after a name, it climbs from wherever that name may one day lead. */
  #staysInside(target: string, link: string): boolean {
    const names = namesIn(target);
    const climbs = names.lastIndexOf('..') + 1;
    return (
      !hostPaths.isAbsolute(target) &&
      names.every((name, index) => (index < climbs ? name === '..' : hostPaths.isPlainName(name))) &&
      climbs <= this.#mounts.depthInMount(link)
    );
  }

  /** The host's own programs follow the links in a real folder, so they must lead nowhere but into it. */
  linkTarget(target: string, link: CheckedPath): string {
    if (target.length > MAX_PATH_LENGTH) fail('ENAMETOOLONG');
    const mount = this.#mounts.mountOf(link.guest);
    if (mount === undefined) return target;
    const names = namesIn(target);
    const absolute = `/${names.join('/')}`;
    const isAbsolute = target.startsWith('/');
    const isInside = isAbsolute
      ? !names.includes('..') && names.every(hostPaths.isPlainName) && this.#mounts.mountOf(absolute) === mount
      : this.#staysInside(target, link.guest);
    if (!isInside) throw accessDenied(this.#naming, 'FileSystemWrite', target);
    this.#newLink = { guest: link.guest, target };
    try {
      this.#refuseWaysOut([link.guest], mount.point, target);
    } finally {
      this.#newLink = undefined;
    }
    return isAbsolute ? this.#mounts.placeOf(absolute).inner : target;
  }

  /** A target may pass through a link that the host put there. One that is merely missing is fine. */
  #refuseWaysOut(links: string[], point: string, asked: string): void {
    if (links.length === 0) return;
    this.#chains ??= new LinkChains({
      at: (guest) => this.#at(guest),
      follow: (link) => this.#follow(link),
      ledOut: (link) => this.#ledOut(link),
      checkTime: this.#checkTime,
    });
    if (links.some((link) => this.#follow(link) === 'out') || this.#chains.wouldOpen(links, point))
      throw accessDenied(this.#naming, 'FileSystemWrite', asked);
  }

  /** What cannot be looked at counts as leading out, since a guest can close a folder for a while. */
  #follow(link: string): CheckedPath | 'out' | undefined {
    this.#checkTime();
    try {
      const end = this.#walk(link, undefined, 'read', true);
      return end.backend === this.#at(parentOf(link)).backend ? end : 'out';
    } catch (error) {
      if (!isSystemError(error)) throw error;
      return ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(error.code) ? undefined : 'out';
    }
  }

  #ledOut(link: string): boolean {
    const [move, newLink] = [this.#move, this.#newLink];
    this.#move = undefined;
    this.#newLink = undefined;
    try {
      return this.#follow(link) === 'out';
    } finally {
      this.#move = move;
      this.#newLink = newLink;
    }
  }

  /** All that moves must be such as the guest could have made where it ends up. */
  checkMove(from: CheckedPath, to: CheckedPath): void {
    const mount = this.#mounts.mountOf(from.guest);
    if (mount === undefined) return;
    const pending = [{ guest: to.guest, kind: from.backend.kindOf(from) }];
    const links: string[] = [];
    this.#move = { from: from.guest, to: to.guest };
    try {
      for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
        const { guest, kind } = next;
        this.#checkTime();
        if (guest.length > MAX_PATH_LENGTH || toBytes(this.#mounts.placeOf(guest).inner).length > hostPaths.maxBytes)
          fail('ENAMETOOLONG');
        if (kind === Kind.link) links.push(guest);
        if (kind !== Kind.directory) continue;
        for (const entry of from.backend.list(this.#at(guest)))
          pending.push({ guest: childOf(guest, entry.name), kind: entry.kind });
      }
      for (const link of links) this.#checkMovedLink(this.#at(link), mount.root);
      this.#chains?.forget();
      this.#refuseWaysOut(links, mount.point, to.guest);
    } finally {
      this.#chains?.forget();
      this.#move = undefined;
    }
  }

  /** A relative link means something else from another folder. */
  #checkMovedLink(link: CheckedPath, root: string): void {
    this.#checkTime();
    const target = link.backend.readlink(link);
    const isInside = hostPaths.isAbsolute(target)
      ? isWithin(hostPaths.comparable(root), hostPaths.comparable(hostPaths.resolve(target)))
      : this.#staysInside(target, link.guest);
    if (!isInside) throw accessDenied(this.#naming, 'FileSystemWrite', link.guest);
  }
}
