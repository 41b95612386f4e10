import type { Parent, Thread } from '../node/threads.ts';

export type { Thread };

/** A page cannot choose the size of a worker's stack, and Chromium's is half that of its main thread. */
export const guestStackBytes = (): number => 112 * 1024;

export const coreCount = (): number => navigator.hardwareConcurrency;

const scriptUrls = new Map<string, string>();

function urlOf(source: string): string {
  if (!scriptUrls.has(source)) {
    scriptUrls.set(source, URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
  }
  return scriptUrls.get(source) as string;
}

/** `entry` is the address of a script, or its text. */
export function startThread(
  entry: URL | string,
  onMessage: (message: any) => void,
  onDeath: (cause: unknown) => void,
): Thread {
  const worker = new Worker(typeof entry === 'string' ? urlOf(entry) : entry, { name: 'minirt' });
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = (event) => {
    event.preventDefault();
    // Unlike one of Node's, a browser's worker would go on after an error that it did not catch.
    worker.terminate();
    onDeath(new Error(event.message ?? "It could not start. A Content-Security-Policy needs 'worker-src blob:'"));
  };
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer),
    keepHostAlive() {},
    terminate: () => worker.terminate(),
  };
}

/** On a thread that `startThread` started. */
export function connectToParent(onMessage: (message: any) => void): Parent {
  addEventListener('message', ({ data }) => onMessage(data));
  return { post: (message, transfer = []) => postMessage(message, { transfer }), readMessages: undefined };
}

/** The value of an expression, on this thread. */
export async function evaluate(expression: string): Promise<unknown> {
  const url = urlOf(`export default ${expression}`);
  return (await import(/* @vite-ignore */ /* webpackIgnore: true */ url)).default;
}
