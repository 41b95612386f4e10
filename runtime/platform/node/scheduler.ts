/** How a guest's loop waits on the host's. Each function returns one that cancels the wait. */

export function soon(callback: () => void): () => void {
  const immediate = setImmediate(callback);
  return () => clearImmediate(immediate);
}

const LONGEST_DELAY = 2 ** 31 - 1;

/** May call back early, so the caller checks its clock. */
export function later(callback: () => void, delayMs: number, keepsHostAlive: boolean): () => void {
  const timer = setTimeout(callback, Math.min(Math.ceil(delayMs), LONGEST_DELAY));
  if (!keepsHostAlive) timer.unref();
  return () => clearTimeout(timer);
}

/** Holds the thread. */
export function block(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
