import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

const commandFor = (script: string, args: string[]): string[] => [
  ...process.execArgv,
  '--expose-gc',
  join(import.meta.dirname, script),
  ...args,
];

/** Runs a script of this folder in a new process, and returns the JSON that it prints. */
export function runChild<T>(script: string, ...args: string[]): T {
  const command = commandFor(script, args);
  return JSON.parse(
    execFileSync(process.execPath, command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }),
  );
}

export interface Child {
  next<T>(): Promise<T>;
  ask<T>(request: string): Promise<T>;
  close(): Promise<void>;
}

/** Starts one that answers messages, and ends when it is disconnected. */
export function startChild(script: string, ...args: string[]): Child {
  const child = spawn(process.execPath, commandFor(script, args), { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  const exit = once(child, 'exit');
  const failure = exit.then(([code, signal]) => new Error(`${script} ${args.join(' ')} ended with ${signal ?? code}`));
  async function next<T>(): Promise<T> {
    const outcome = await Promise.race([once(child, 'message'), failure]);
    if (outcome instanceof Error) throw outcome;
    return outcome[0];
  }
  return {
    next,
    ask(request) {
      child.send(request);
      return next();
    },
    async close() {
      child.disconnect();
      await exit;
    },
  };
}
