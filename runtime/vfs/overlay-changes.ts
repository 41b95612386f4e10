/** How an overlay differs from its disk. Only folders that the guest has edited, moved or removed are looked into. */
import type { Budget } from '../core/budget.ts';
import { CURRENT, Kind, kindOfMode, type OpenFile } from '../files/backend.ts';
import { call } from '../files/errors.ts';
import { showName } from '../files/names.ts';
import { childOf } from '../files/paths.ts';
import { isInCompileCache } from '../policy/reserved.ts';
import { Descriptor } from './descriptor.ts';
import { MemoryFile } from './memory-backend.ts';
import { DirectoryNode, type FileNode } from './memory-nodes.ts';
import type { Found, OnDisk, OverlayBackend } from './overlay-backend.ts';
import { originIn } from './underlay.ts';

export interface FileChange {
  path: string;
  kind: 'added' | 'changed' | 'removed';
}

const CHUNK_BYTES = 256 * 1024;
const CHANGE_BYTES = 64;
const EXECUTABLE = 0o100;

const isFolder = (found: Found | undefined): found is Found => kindOfMode(found?.mode ?? 0) === Kind.directory;

function haveSameBytes(one: OpenFile, other: OpenFile, budget: Budget): boolean {
  const size = Number(one.stat(false).size);
  if (size !== other.stat(false).size) return false;
  const ours = new Uint8Array(Math.min(size, CHUNK_BYTES));
  const theirs = new Uint8Array(ours.length);
  for (let count = one.read(ours, CURRENT); count > 0; count = one.read(ours, CURRENT)) {
    if (new Descriptor(other, budget).fill(theirs.subarray(0, count)) !== count) return false;
    for (let index = 0; index < count; index++) if (ours[index] !== theirs[index]) return false;
    budget.checkTime();
  }
  return true;
}

function closing<T>(file: OpenFile, use: (file: OpenFile) => T): T {
  try {
    return use(file);
  } finally {
    file.close();
  }
}

/** As in git, a file is its bytes and whether it is executable. */
function isSame(overlay: OverlayBackend, now: Found, before: OnDisk, budget: Budget): boolean {
  const kind = kindOfMode(now.mode);
  if (kind !== kindOfMode(before.mode)) return false;
  if (kind === Kind.directory) return true;
  if (kind === Kind.link) return overlay.targetOf(now) === overlay.targetOf(before);
  if ((now.mode ^ before.mode) & EXECUTABLE) return false;
  if (now.origin === before.origin) return true;
  if (kind !== Kind.file || (now.origin !== undefined && !overlay.disk.isDirect(now.origin))) return false;
  const edited = now.origin === undefined ? new MemoryFile(now as FileNode, 0) : overlay.disk.openFile(now.origin);
  return closing(edited, () =>
    closing(overlay.disk.openFile(before.origin), (original) => haveSameBytes(edited, original, budget)),
  );
}

function namesToCompare(overlay: OverlayBackend, now: Found | undefined, before: OnDisk | undefined): Set<string> {
  if (isFolder(now) && isFolder(before) && now.origin === before.origin)
    return new Set(now instanceof DirectoryNode ? [...now.entries.keys(), ...now.hiddenNames] : []);
  const entries = [now, before].flatMap((found) => (isFolder(found) ? overlay.entriesIn(found) : []));
  return new Set(entries.map(({ name }) => name));
}

export function changesOf(overlay: OverlayBackend, point: string, budget: Budget): FileChange[] {
  const changes: FileChange[] = [];
  const onDisk = (origin: string): OnDisk | undefined => {
    const stat = overlay.disk.stat(origin);
    return stat && { ...stat, origin };
  };
  const pending: [path: string, now: Found | undefined, before: OnDisk | undefined][] = [];
  let bytes = 0;

  function compare(path: string, now: Found | undefined, before: OnDisk | undefined): void {
    const names = namesToCompare(overlay, now, before);
    const report = (kind: FileChange['kind']) => {
      bytes += CHANGE_BYTES + path.length;
      budget.require(bytes);
      changes.push({ path: showName(path), kind });
    };
    if (now === undefined) before !== undefined && report('removed');
    else if (before === undefined) names.size === 0 && report('added');
    else if (!isSame(overlay, now, before, budget)) report('changed');
    for (const name of names) {
      budget.checkTime();
      if (isInCompileCache(`/${name}`)) continue;
      pending.push([
        childOf(path, name),
        isFolder(now) ? overlay.childIn(now, name) : undefined,
        isFolder(before) ? onDisk(originIn(before.origin, name)) : undefined,
      ]);
    }
  }

  pending.push([point, overlay.root, onDisk('')]);
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [path, now, before] = next;
    budget.checkTime();
    call('scandir', path, () => compare(path, now, before));
  }
  return changes;
}
