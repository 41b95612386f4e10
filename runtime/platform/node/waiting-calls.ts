/** System calls that wait on another process. Nothing can cancel one, and Node cannot exit while one is under way. */

const underWay = new Set<Promise<unknown>>();

export function waitingCall<T>(start: (callback: (error: Error | null, result: T) => void) => void): Promise<T> {
  const call: Promise<T> = new Promise<T>((fulfil, reject) =>
    start((error, result) => (error ? reject(error) : fulfil(result))),
  ).finally(() => underWay.delete(call));
  underWay.add(call);
  return call;
}

export async function afterWaitingCalls(): Promise<void> {
  while (underWay.size > 0) await Promise.allSettled(underWay);
}

export const hasWaitingCalls = (): boolean => underWay.size > 0;
