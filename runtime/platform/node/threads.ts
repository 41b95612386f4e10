import { GUEST_THREAD_STACK_MB } from '../../core/stack.ts';
import { builtin } from './builtin.ts';

export interface Thread {
  post(message: unknown): void;
  keepHostAlive(keep: boolean): void;
  terminate(): void;
}

export const coreCount = (): number => builtin('os').availableParallelism();

export function startThread(onMessage: (message: any) => void, onDeath: (cause: unknown) => void): Thread {
  const worker = new (builtin('worker_threads').Worker)(new URL('sandbox-worker.cjs', import.meta.url), {
    resourceLimits: { stackSizeMb: GUEST_THREAD_STACK_MB },
    // The host's flags and preloads are meant for its own code.
    execArgv: [],
    trackUnmanagedFds: true,
  });
  worker.on('message', onMessage).on('error', onDeath).on('exit', onDeath);
  return {
    post: (message) => worker.postMessage(message),
    keepHostAlive: (keep) => (keep ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

/** On a thread that `startThread` started. Returns the function that posts to its parent. */
export function connectToParent(onMessage: (message: any) => void): (message: unknown) => void {
  const port = builtin('worker_threads').parentPort;
  port?.on('message', onMessage);
  return (message) => port?.postMessage(message);
}
