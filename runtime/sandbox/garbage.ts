/**
 * A small object here can keep megabytes alive where this thread's collector does not look: in a guest's heap, in
 * shared memory or on a worker. So it is made to look, by the one means that every host has: memory that it does count.
 */
import { steadyTime } from '#platform/clock';
import { later } from '#platform/scheduler';
import { MB } from '../core/limits.ts';

/** Never written to, so it takes address space only. */
const BALLAST_BYTES = 64 * MB;
const MOST_BALLAST = 8;
const PATIENCE_MS = 1000;
/** Collections that guests bring about take at most a quarter of the time, however large the host's heap. */
const REST_PER_MS = 3;
const FEWEST_BYTES = 64 * MB;

const pause = (ms: number): Promise<void> => new Promise((resolve) => later(resolve, ms, true));

/** Made long before it is dropped, so that only a full collection finds it. */
let canary = {};
let canariesLeft = 0;
const canaries = new FinalizationRegistry(() => canariesLeft--);
let restsUntil = 0;
let collecting: Promise<void> | undefined;

async function provokeCollection(restPerMs: number): Promise<void> {
  await pause(Math.max(0, restsUntil - steadyTime()));
  const start = steadyTime();
  canaries.register(canary, undefined);
  canariesLeft++;
  canary = {};
  const ballast: ArrayBuffer[] = [];
  try {
    while (canariesLeft > 0 && steadyTime() - start < PATIENCE_MS) {
      if (ballast.length < MOST_BALLAST) ballast.push(new ArrayBuffer(BALLAST_BYTES));
      await pause(1);
    }
  } catch {
    // A host with no room for the ballast has collected before it gave up.
  }
  restsUntil = steadyTime() + (steadyTime() - start) * restPerMs;
  collecting = undefined;
}

export function collectGarbage(restPerMs = REST_PER_MS): Promise<void> {
  collecting ??= provokeCollection(restPerMs);
  return collecting;
}

let unseenBytes = 0;
/** The least since the last collection. Any more may be garbage. */
let settledBytes = 0;

/** Counts memory that this thread's objects keep alive unseen. Returns a promise if that sets off a collection. */
export function countUnseen(bytes: number): Promise<void> | undefined {
  unseenBytes += bytes;
  settledBytes = Math.min(settledBytes, unseenBytes);
  if (unseenBytes - settledBytes < Math.max(FEWEST_BYTES, settledBytes / 2)) return undefined;
  settledBytes = unseenBytes;
  return collectGarbage();
}
