import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Runs a script of this folder in a new process, and returns the JSON that it prints. */
export function runChild<T>(script: string, ...args: string[]): T {
  const command = [...process.execArgv, '--expose-gc', join(import.meta.dirname, script), ...args];
  return JSON.parse(
    execFileSync(process.execPath, command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }),
  );
}
