/** How a guest's loop waits on the host's. Each function returns one that cancels the wait. */

const waiting = new Map<number, () => void>();
let lastWait = 0;
let channel: MessageChannel | undefined;

/** A message comes back at once, where a timer could be held for 4 ms. */
export function soon(callback: () => void): () => void {
  if (channel === undefined) {
    channel = new MessageChannel();
    channel.port1.onmessage = ({ data: wait }) => {
      const due = waiting.get(wait);
      waiting.delete(wait);
      due?.();
    };
  }
  const wait = ++lastWait;
  waiting.set(wait, callback);
  channel.port2.postMessage(wait);
  return () => void waiting.delete(wait);
}

const LONGEST_DELAY = 2 ** 31 - 1;

/** May call back early, so the caller checks its clock. */
export function later(callback: () => void, delayMs: number, _keepsHostAlive: boolean): () => void {
  let cancel = () => clearTimeout(timer);
  // A browser slows down a timer that was set from inside another, and a message breaks that chain.
  const timer = setTimeout(
    () => {
      cancel = soon(callback);
    },
    Math.min(Math.ceil(delayMs), LONGEST_DELAY),
  );
  return () => cancel();
}

/** Holds the thread. Only a worker with shared memory is allowed to do that without spinning. */
export function block(ms: number): void {
  if (typeof SharedArrayBuffer === 'function' && !('document' in globalThis)) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  } else for (const end = performance.now() + ms; performance.now() < end; );
}
