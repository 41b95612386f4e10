/** Runs a program to its end, and leaves none of its processes behind. */
import { spawn, spawnSync } from 'node:child_process';
import type { SharedInput } from './input.ts';
import { CompareError, type Outcome, STREAMS, TIMED_OUT } from './outcome.ts';

const LARGEST_OUTPUT_MB = 64;
const IS_WINDOWS = process.platform === 'win32';

export interface Command {
  program: string;
  args: string[];
  /** What the script sees as `process.execPath`. */
  executable: string;
  cwd: string;
  env?: Record<string, string>;
  input: SharedInput;
  timeoutMs: number;
}

const running = new Set<number>();

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** A process group holds all of a script's children but the detached ones, which are found by their parents. */
function killFamily(leader: number): void {
  if (IS_WINDOWS) {
    // Without `taskkill`, Windows still ends the children that Node has not detached.
    if (spawnSync('taskkill', ['/pid', `${leader}`, '/t', '/f']).status !== 0) kill(leader);
    return;
  }
  const listing = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' }).stdout ?? '';
  const rows = listing.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set([leader]);
  for (const member of family) {
    for (const [pid, parent, group] of rows) if (parent === member || group === member) family.add(pid as number);
  }
  kill(-leader);
  for (const pid of family) kill(pid);
}

export function killAllRunning(): void {
  for (const leader of running) killFamily(leader);
}

export function runCommand({ program, args, executable, cwd, env, input, timeoutMs }: Command): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, detached: !IS_WINDOWS });
    child.on('error', (error) => reject(new CompareError(`cannot start ${program}: ${error.message}`)));
    const { pid } = child;
    if (pid === undefined) return;
    running.add(pid);
    input.feed(child.stdin);

    const output = { stdout: '', stderr: '' };
    let wasStopped = false;
    const stop = () => {
      wasStopped = true;
      killFamily(pid);
      for (const stream of STREAMS) child[stream].destroy();
    };
    const timer = setTimeout(stop, timeoutMs);
    const isFlooded = () => output.stdout.length + output.stderr.length > LARGEST_OUTPUT_MB * 2 ** 20;
    for (const stream of STREAMS) {
      child[stream].setEncoding('latin1').on('data', (bytes) => {
        output[stream] += bytes;
        if (isFlooded()) stop();
      });
    }
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      if (!IS_WINDOWS) kill(-pid);
      running.delete(pid);
      if (isFlooded()) return reject(new CompareError(`the script printed more than ${LARGEST_OUTPUT_MB} MB`));
      const ending = wasStopped ? TIMED_OUT : (signal ?? `${code}`);
      resolve({ ...output, ending, pids: [`${pid}`, `${process.pid}`], executable });
    });
  });
}
