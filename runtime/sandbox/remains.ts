/** The files of a sandbox that has ended, which its embedder may still read. */
import { Budget } from '../core/budget.ts';
import { ResourceTable } from '../core/resources.ts';
import { REAL_WORLD } from '../core/world.ts';
import { NO_GRANTS } from '../policy/grants.ts';
import type { SavedFiles } from '../vfs/config.ts';
import { FileSystem } from '../vfs/file-system.ts';
import type { Config } from './protocol.ts';
import { useFileSystem } from './services.ts';
import { SandboxStdio } from './stdio.ts';

export interface Remains extends Pick<Config, 'mounts' | 'limits'> {
  files: SavedFiles;
  /** Where relative mount points start. */
  cwd: string;
}

const NO_HEAP = { usedBytes: 0, grownBytes: 0, reservedBytes: 0, setLimit() {} };

/** Gives a function that does what the `fs` service did. A limit now fails only the one operation. */
export async function openRemains({ files, mounts, limits, cwd }: Remains): Promise<(args: unknown[]) => unknown> {
  // The files may fill the sandbox's memory, and a copy of any one of them must still fit.
  const budget = new Budget({ ...limits, memoryMb: limits.memoryMb * 2 }, NO_HEAP, (reason) => {
    throw reason;
  });
  const fs = new FileSystem({ kind: 'sandbox', mounts, saved: files, isResumed: true }, cwd, {
    budget,
    resources: new ResourceTable(0, () => {}),
    stdio: new SandboxStdio('', () => undefined),
    grants: NO_GRANTS,
    world: REAL_WORLD,
  });
  return (args) => {
    budget.callDeadline = budget.clock() + limits.timeMs;
    return useFileSystem({ fs }, args);
  };
}
