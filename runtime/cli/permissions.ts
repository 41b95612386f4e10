/** What the command line's flags grant and limit. */
import type { Launch } from '../../builtins/env.ts';
import { type Limits, NO_LIMITS } from '../core/limits.ts';
import { ALL_GRANTS, type Grants } from '../policy/grants.ts';

type Flags = Launch['flags'];

const listOf = (flags: Flags, name: string): string[] =>
  ((flags[name] ?? []) as string[]).flatMap((value) => value.split(','));

export function grantsFor(flags: Flags): Grants {
  if (!flags.permission) return ALL_GRANTS;
  const hosts = listOf(flags, 'allow-net');
  return {
    net: hosts.includes('*') || hosts,
    childProcess: flags['allow-child-process'] === true,
    addons: flags['allow-addons'] === true,
    system: false,
    grantedBy: 'flags',
  };
}

export function variablesFor(flags: Flags): Record<string, string> {
  const all = { ...process.env } as Record<string, string>;
  if (!flags.permission) return all;
  const patterns = listOf(flags, 'allow-env');
  const isAllowed = (name: string) =>
    patterns.some((pattern) => (pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern));
  return Object.fromEntries(Object.entries(all).filter(([name]) => isAllowed(name)));
}

export const limitsFor = ({ timeout, memory }: Flags): Limits => ({
  ...NO_LIMITS,
  timeMs: Number(timeout ?? Infinity),
  memoryMb: Number(memory ?? Infinity),
});
