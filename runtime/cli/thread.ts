/** The main thread of a command line whose guest runs on a worker, which can be given a deep stack on any system. */
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { builtin } from '#platform/builtin';
import { HOST_FLAGS, hasHostFlags } from '#platform/host-flags';
import { serveWorker } from '#platform/main-thread';
import { GUEST_THREAD_STACK_MB } from '../platform/stack.ts';
import { type Job, loadEngine, obey, reportOwnFault } from './command.ts';

const DEFAULT_STACK_KB = process.arch === 'arm64' ? 864 : 984;

// Node's modules, and a worker, load from Node's own code cache only while V8's flags are at their defaults.
if (hasHostFlags()) {
  setFlagsFromString(`--stack-size=${DEFAULT_STACK_KB}`);
  process.execArgv = process.execArgv.filter((flag) => !HOST_FLAGS.includes(flag));
}

/** Kept for the next guest that `process.execve` starts. */
let engine: WebAssembly.Module | undefined;

/** A worker takes a while to boot, so it is started first and the rest is done meanwhile. */
function runWorker(job: Job): void {
  const threads = builtin('worker_threads');
  const worker = new threads.Worker(join(__dirname, 'cli-worker.cjs'), {
    resourceLimits: { stackSizeMb: GUEST_THREAD_STACK_MB },
    env: threads.SHARE_ENV,
    trackUnmanagedFds: false,
    // Otherwise Node opens this thread's streams, which takes time and makes the descriptors non-blocking.
    stdout: true,
    stderr: true,
  });
  engine ??= loadEngine();
  worker.postMessage([job, engine]);
  serveWorker(worker, startOnWorker);
  worker.stdout.on('data', (bytes) => writeSync(1, bytes));
  worker.stderr.on('data', (bytes) => writeSync(2, bytes));
  worker.on('error', reportOwnFault);
}

export const startOnWorker = (args: string[]): void => obey(args, runWorker);
