import { createRequire } from 'node:module';
import { GUEST_THREAD_STACK_BYTES, POOL_THREAD_STACK_MB } from '../stack.ts';
import { QUICK_ANSWER_MS, Vigil } from '../waiting.ts';
import { builtin } from './builtin.ts';
import { steadyTime } from './clock.ts';
import { IS_NODE } from './host-flags.ts';

export interface Thread {
  post(message: unknown, transfer?: ArrayBuffer[]): void;
  keepHostAlive(keep: boolean): void;
  terminate(): void;
}

export interface Parent {
  post(message: unknown, transfer?: ArrayBuffer[]): void;
  /** Handles the messages that have arrived, without returning to the thread's loop. Not every host can. */
  readMessages: (() => void) | undefined;
}

const MESSAGE_SLICE_MS = 4;

/** Bun and Deno give a worker a stack of about 2 MB, whatever size is asked for. */
export const guestStackBytes = (): number => (IS_NODE ? GUEST_THREAD_STACK_BYTES : 320 * 1024);

export const coreCount = (): number => builtin('os').availableParallelism();

/** `entry` is the address of a script, or its text. */
export function startThread(
  entry: URL | string,
  onMessage: (message: any) => void,
  onDeath: (cause: unknown) => void,
): Thread {
  const worker = new (builtin('worker_threads').Worker)(entry, {
    eval: typeof entry === 'string',
    resourceLimits: { stackSizeMb: POOL_THREAD_STACK_MB },
    // The host's flags and preloads are meant for its own code.
    execArgv: [],
    ...(IS_NODE && { env: { ...process.env, NODE_OPTIONS: '' } }),
    trackUnmanagedFds: true,
  });
  worker.on('message', onMessage).on('error', onDeath).on('exit', onDeath);
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    keepHostAlive: (keep) => (keep ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

/**
 * Node delivers up to a thousand messages before its loop goes on, and meanwhile no guest's timer, answer or I/O gets
 * a turn. So messages that have kept the thread busy for a slice wait for the loop's next round.
 */
function inSlices(onMessage: (message: unknown) => void): { add(message: unknown): void; drain(): void } {
  const waiting: unknown[] = [];
  let taken = 0;
  let sliceEnd: number | undefined;
  const handleUntil = (end: number) => {
    while (taken < waiting.length && steadyTime() < end) onMessage(waiting[taken++]);
    waiting.splice(0, taken);
    taken = 0;
  };
  const startSlice = () => {
    sliceEnd = steadyTime() + MESSAGE_SLICE_MS;
    setImmediate(endSlice);
    handleUntil(sliceEnd);
  };
  const endSlice = () => {
    sliceEnd = undefined;
    if (waiting.length > 0) startSlice();
  };
  return {
    add(message) {
      waiting.push(message);
      if (sliceEnd === undefined) startSlice();
      else if (waiting.length === 1) handleUntil(sliceEnd);
    },
    drain: () => handleUntil(Infinity),
  };
}

/** On a thread that `startThread` started. */
export function connectToParent(onMessage: (message: any) => void): Parent {
  const { parentPort, receiveMessageOnPort } = builtin('worker_threads');
  const port = parentPort as NonNullable<typeof parentPort>;
  const inbox = inSlices(onMessage);
  const vigil = new Vigil(QUICK_ANSWER_MS);
  port.on('message', (message) => {
    vigil.end();
    inbox.add(message);
  });
  const readMessages = () => {
    inbox.drain();
    for (let next = receiveMessageOnPort(port); next !== undefined; next = receiveMessageOnPort(port))
      onMessage(next.message);
  };
  return {
    post(message, transfer) {
      port.postMessage(message, transfer);
      vigil.begin();
    },
    // Elsewhere a worker's stack has no room for one guest on top of another.
    readMessages: IS_NODE ? readMessages : undefined,
  };
}

/** The value of an expression, on this thread. Like a thread's script, it may `require` the host's modules. */
export const evaluate = async (expression: string): Promise<unknown> =>
  builtin('vm').compileFunction(`return ${expression}`, ['require'], { filename: 'minirt' })(
    createRequire(process.execPath),
  );
