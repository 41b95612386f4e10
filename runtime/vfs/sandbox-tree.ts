import { hostPaths } from '#platform/files';
import { codedError } from '../core/errors.ts';
import { call } from '../files/errors.ts';
import { toBytes } from '../files/names.ts';
import { resolve } from '../files/paths.ts';
import { MountPolicy } from '../policy/files.ts';
import { MountTable, type OpenMount } from '../policy/mount-table.ts';
import type { SandboxFiles } from './config.ts';
import type { FileOwner } from './file-system.ts';
import { MemoryBackend } from './memory-backend.ts';
import { MountedBackend, WriteQuota } from './mounted-backend.ts';
import { OverlayBackend } from './overlay-backend.ts';
import { Underlay } from './underlay.ts';
import { MEMORY_DEVICE } from './virtual.ts';
import { WindowsMount } from './windows-mount.ts';

export interface SandboxTree {
  memory: MemoryBackend;
  mounts: MountTable;
  /** By mount point. */
  overlays: Map<string, OverlayBackend>;
  quota: WriteQuota;
  policy: MountPolicy;
  cwd: string;
}

/** Lays out a sandbox's first files and mounts. To go on where a snapshot was, pass its `saved.cwd` as `cwd`. */
export function createSandboxTree(config: SandboxFiles, start: string, owner: FileOwner): SandboxTree {
  const { budget, grants, world } = owner;
  const cwd = resolve('/', start);
  const memory = new MemoryBackend({ budget, world, device: MEMORY_DEVICE, edits: 0 }, config.saved);
  const resumed = config.isResumed ? config.saved : undefined;
  const quota = new WriteQuota(budget.limits.writeMb, resumed?.written ?? config.written);
  const overlays = new Map<string, OverlayBackend>();
  const open: OpenMount = (index, point, root, write) => {
    const device = MEMORY_DEVICE + 1 + index;
    const real = new (hostPaths.isWindows ? WindowsMount : MountedBackend)(quota, device);
    owner.witnessMount?.(real, point, root);
    if (write !== 'overlay') return real;
    const disk = new Underlay(real, root, device);
    const overlay = new OverlayBackend({ budget, world, device, edits: 0 }, disk, config.saved?.overlays?.[point]);
    overlays.set(point, overlay);
    return overlay;
  };
  const mounts = new MountTable(memory, config.mounts ?? {}, cwd, open, resumed?.roots);
  const policy = new MountPolicy(mounts, grants, () => budget.checkTime());
  if (resumed !== undefined) return { memory, mounts, overlays, quota, policy, cwd: resumed.cwd };
  for (const folder of ['/tmp', cwd, ...mounts.all.map(({ point }) => point)])
    call('mkdir', folder, () => memory.provide(folder));
  for (const [name, content] of Object.entries(config.files ?? {})) {
    const path = resolve(cwd, name.toWellFormed());
    const mount = mounts.mountOf(path);
    if (mount !== undefined)
      throw codedError(
        TypeError,
        'ERR_INVALID_ARG_VALUE',
        `The file ${path} would be hidden by the mount ${mount.point}`,
      );
    call('open', path, () => memory.provide(path, toBytes(content)));
  }
  return { memory, mounts, overlays, quota, policy, cwd };
}
