/** What the command line's flags grant and limit. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Launch } from '../../builtins/env.ts';
import { type Limits, NO_LIMITS } from '../core/limits.ts';
import { ALL_GRANTS, type Grants } from '../policy/grants.ts';
import { validateNetEntry } from '../policy/network-entries.ts';
import type { FileSystemConfig } from '../vfs/config.ts';

type Flags = Launch['flags'];

const valuesOf = (flags: Flags, name: string): string[] => (flags[name] ?? []) as string[];
const listOf = (flags: Flags, name: string): string[] => valuesOf(flags, name).flatMap((value) => value.split(','));

/** Where a module in `folder` looks for packages, and for the manifest that gives its type. */
function packagePlaces(folder: string): string[] {
  const here = [join(folder, 'node_modules'), join(folder, 'package.json')];
  return dirname(folder) === folder ? here : [...here, ...packagePlaces(dirname(folder))];
}

/** A module named on the command line, which may lack its extension, and the packages that it can reach. */
function modulePlaces(path: string): string[] {
  const file = ['', '.js', '.json'].map((extension) => path + extension).find((name) => existsSync(name)) ?? path;
  return [file, ...packagePlaces(dirname(existsSync(file) ? realpathSync(file) : file))];
}

export function filesFor(flags: Flags, script: string | undefined): FileSystemConfig {
  if (!flags.permission) return { kind: 'real' };
  const preloads = [...valuesOf(flags, 'require'), ...valuesOf(flags, 'import')];
  const implied = [
    ...(script === undefined ? [] : modulePlaces(script)),
    ...(script === undefined || preloads.length > 0 ? packagePlaces(process.cwd()) : []),
    ...preloads
      .filter((name) => isAbsolute(name) || /^\.\.?[\\/]/.test(name))
      .flatMap((name) => modulePlaces(resolve(name))),
    ...valuesOf(flags, 'env-file'),
    ...valuesOf(flags, 'env-file-if-exists'),
  ];
  // In a list of grants a star is a wildcard, which a file's name must not become.
  const read = [...implied.filter((path) => !path.includes('*')), ...valuesOf(flags, 'allow-fs-read')];
  return { kind: 'allowed', read, write: valuesOf(flags, 'allow-fs-write') };
}

/** A comma may be part of a name, so it does not separate paths as it does hosts and variables. */
export const commaWarnings = (flags: Flags): string[] =>
  ['allow-fs-read', 'allow-fs-write'].flatMap((name) =>
    valuesOf(flags, name)
      .filter((path) => path.includes(',') && !existsSync(path))
      .map(
        (path) => `minirt: --${name}=${path} names one path, which does not exist. Repeat the flag for each path.\n`,
      ),
  );

export function grantsFor(flags: Flags): Grants {
  if (!flags.permission) return ALL_GRANTS;
  const hosts = listOf(flags, 'allow-net');
  for (const host of hosts) validateNetEntry(host, '--allow-net');
  return {
    net: hosts.includes('*') || hosts,
    childProcess: flags['allow-child-process'] === true,
    addons: flags['allow-addons'] === true,
    workers: flags['allow-worker'] === true,
    inspector: flags['allow-inspector'] === true,
    system: false,
    signals: true,
    grantedBy: 'flags',
  };
}

const comparable = (variable: string): string => (process.platform === 'win32' ? variable.toUpperCase() : variable);

/** A cluster's worker that could not see this would take itself for a primary, and fork without end. */
const WORKER_VARIABLE = 'MINIRT_CLUSTER_WORKER';

export function variablesFor(flags: Flags): Record<string, string> {
  const all = { ...process.env } as Record<string, string>;
  if (!flags.permission) return all;
  const patterns = [WORKER_VARIABLE, ...listOf(flags, 'allow-env')].map(comparable);
  const isAllowed = (name: string) =>
    patterns.some((pattern) => (pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern));
  return Object.fromEntries(Object.entries(all).filter(([name]) => isAllowed(comparable(name))));
}

export const limitsFor = ({ timeout, memory }: Flags): Limits => ({
  ...NO_LIMITS,
  timeMs: Number(timeout ?? Infinity),
  memoryMb: Number(memory ?? Infinity),
});
