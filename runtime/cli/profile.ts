/** `--cpu-prof`. The file is the user's and not the guest's, so no grant is needed for it, and no guest can name it. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { realStdio } from '#platform/stdio';
import type { Env } from '../../builtins/env.ts';

/** Node's: the local date and time, the process, the thread and a serial number. */
function usualName(threadId: number): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const stamp = local.slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
  return `CPU.${stamp}.${process.pid}.${threadId}.001.cpuprofile`;
}

/** Starts the profile if the flags ask for one, and gives the function that writes it. */
export function profileToFile(env: Env, threadId = 0): (() => void) | undefined {
  const { flags, cwd } = env.launch;
  if (!flags['cpu-prof']) return undefined;
  const {
    'cpu-prof-dir': folder = '',
    'cpu-prof-name': name,
    'cpu-prof-interval': interval,
  } = flags as Record<string, string>;
  // A worker must not write over the main thread's.
  const given = name
    ?.replaceAll('${pid}', `${process.pid}`)
    .replace(/(\.cpuprofile)?$/, threadId ? `.${threadId}$1` : '$1');
  const path = resolve(cwd, folder, given ?? usualName(threadId));
  const recording = env.startProfile(interval === undefined ? undefined : Number(interval) / 1000);
  return () => {
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, JSON.stringify(recording.stop()));
    } catch (error) {
      realStdio.write(2, `minirt: The CPU profile could not be written: ${(error as Error).message}\n`);
    }
  };
}
