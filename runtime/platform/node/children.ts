import type { ChildProcess, SpawnOptions, SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';
import { unsupported } from '../../core/errors.ts';
import { optionsPastHost } from '../../process/arguments.ts';
import { builtin } from './builtin.ts';
import { SERIALIZATION_VARIABLE } from './channel.ts';
import { HOST_FLAGS } from './host-flags.ts';
import { sendSignal } from './process.ts';

const SIGKILL = 9;

export type HostChild = ChildProcess;

export interface Command<Options> {
  /** Undefined for minirt itself. */
  file: string | undefined;
  args: string[];
  options: Options;
}

/** minirt is started through this very Node, because its script's first line would search the child's `PATH`. */
function resolve<Options extends SpawnOptions>({ file, args, options }: Command<Options>): [string, string[], Options] {
  if (file !== undefined) return [file, args, options];
  if (import.meta.url === undefined) throw unsupported('child_process.fork inside a bundled application');
  const script = builtin('url').fileURLToPath(new URL('cli.cjs', import.meta.url));
  const env = { ...options.env, ...optionsPastHost(options.env?.NODE_OPTIONS) };
  if (options.serialization === 'advanced') env[SERIALIZATION_VARIABLE] = 'advanced';
  return [process.execPath, [...HOST_FLAGS, script, ...args], { ...options, env }];
}

export const spawn = (command: Command<SpawnOptions>): HostChild => builtin('child_process').spawn(...resolve(command));

export const spawnSync = (command: Command<SpawnSyncOptions>): SpawnSyncReturns<Uint8Array> =>
  builtin('child_process').spawnSync(...resolve(command)) as SpawnSyncReturns<Uint8Array>;

export const HAS_PROCESS_GROUPS: boolean = process.platform !== 'win32';

/** Kills a child that leads a process group, and the group. Once a child has ended, its number may be another's. */
export function killFamily(child: HostChild): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (!HAS_PROCESS_GROUPS || sendSignal(-child.pid, SIGKILL) !== 0) child.kill('SIGKILL');
}

/** Where a child starts if its guest's working folder is only in memory. */
export const neutralFolder = (): string => builtin('os').tmpdir();
